import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, WEIR } from './measure.ts';

export function weirCommand(folder: string, script: string, ...flags: string[]): Command {
  writeFileSync(join(folder, 'flow.dfs'), script);
  return [process.execPath, WEIR, 'run', 'flow.dfs', ...flags];
}

export function duckdbCommand(sql: string): Command {
  return [process.execPath, resolve('bench/peers/duckdb.js'), sql];
}
