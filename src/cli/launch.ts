import { closeSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the command takes longer than a small flow does, so the first run keeps the compiled code for the next.
const program = join(__dirname, 'command.cjs');
const cache = `${program}.${process.version}-${process.arch}.cache`;

function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const cachedData = orNothing(() => readFileSync(cache));
const script = new Script(readFileSync(program, 'utf8'), {
  filename: program,
  ...(cachedData && { cachedData }),
});
if (cachedData === undefined && process.argv[2] === 'run')
  process.on('exit', () =>
    orNothing(() => {
      const draft = `${program}.${process.pid}.cache`;
      // Opened first, so that a folder that cannot be written costs nothing.
      const file = openSync(draft, 'w');
      writeFileSync(file, script.createCachedData());
      closeSync(file);
      renameSync(draft, cache);
    }),
  );
script.runInThisContext()(require, (name: string) => import(name), program);
