import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const WEIR = resolve('dist/weir.cjs');

/** A command that is this far behind three times the best is not run again. */
const HOPELESS_SECONDS = 8;

export interface Measure {
  readonly seconds: number;
  readonly megabytes: number;
}

/** The system ends a process for which it has no more memory. */
export const KILLED: Measure = { seconds: Number.POSITIVE_INFINITY, megabytes: Number.NaN };

export type Command = readonly [program: string, ...args: string[]];

/** Where commands run, and the files there that they read. */
export interface Ground {
  readonly folder: string;
  readonly files?: readonly string[];
}

/** One whole process, from cold: no earlier output and no cache. GNU time reports the peak memory. */
export function measure(command: Command, { folder, files = [] }: Ground): Measure {
  for (const made of ['out', '.weir']) rmSync(join(folder, made), { recursive: true, force: true });
  mkdirSync(join(folder, 'out'));
  // Large files fall out of the page cache, and whoever came next would wait for the disk.
  spawnSync('cat', files, { cwd: folder, stdio: 'ignore' });
  const started = performance.now();
  const { status, stderr, error } = spawnSync('/usr/bin/time', ['-f', '%M', ...command], {
    cwd: folder,
    encoding: 'utf8',
  });
  const seconds = (performance.now() - started) / 1000;
  if (stderr?.includes('terminated by signal 9')) return KILLED;
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${error?.message ?? stderr}`);
  return { seconds, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

export function fastest(measures: readonly Measure[]): Measure {
  return measures.reduce((best, each) => (each.seconds < best.seconds ? each : best));
}

/** Each command's best run. They take turns, so that a slow spell of the machine hits all alike. */
export async function race(
  commands: readonly Command[],
  ground: Ground,
  runs: number,
  afterFirstRun?: (index: number) => Promise<void>,
): Promise<Measure[]> {
  const measures = commands.map((): Measure[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, command] of commands.entries()) {
      const own = measures[index] as Measure[];
      if (run > 0 && fastest(own).seconds > HOPELESS_SECONDS + 3 * fastest(measures.flat()).seconds) continue;
      own.push(measure(command, ground));
      if (run === 0 && own[0] !== KILLED) await afterFirstRun?.(index);
    }
  }
  return measures.map(fastest);
}

/** The best time of work in this process, in milliseconds. */
export async function bestMilliseconds(runs: number, work: () => Promise<unknown>): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    best = Math.min(best, performance.now() - started);
  }
  return best;
}
