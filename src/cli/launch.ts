import { closeSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// Compiling the command takes longer than a small flow does, so the first run keeps the compiled code for the next.
const program = join(__dirname, 'command.cjs');
const cache = `${program}.${process.version}-${process.arch}.cache`;
const source = readFileSync(program);
const SEAL_BYTES = 4;

function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** V8 crashes on damaged code, and takes the code of any source that has the same length. */
function sealOf(code: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(code, crc32(source))).buffer);
}

function keptCode(): Buffer | undefined {
  const kept = readFileSync(cache);
  const code = kept.subarray(0, -SEAL_BYTES);
  return sealOf(code).equals(kept.subarray(-SEAL_BYTES)) ? code : undefined;
}

function keepCode(script: Script): void {
  const draft = `${program}.${process.pid}.cache`;
  // Opened first, so that a folder that cannot be written costs nothing.
  const file = openSync(draft, 'w');
  try {
    const code = script.createCachedData();
    writeFileSync(file, Buffer.concat([code, sealOf(code)]));
    closeSync(file);
    renameSync(draft, cache);
  } finally {
    rmSync(draft, { force: true });
  }
}

const cachedData = orNothing(keptCode);
const script = new Script(source.toString(), { filename: program, ...(cachedData && { cachedData }) });
if ((cachedData === undefined || script.cachedDataRejected) && process.argv[2] === 'run')
  process.on('exit', () => orNothing(() => keepCode(script)));
script.runInThisContext()(require, (name: string) => import(name), program);
