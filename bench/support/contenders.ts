import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { string } from '../../src/sql/duckdb/quote.ts';
import { query } from './data.ts';
import { type Command, WEIR } from './measure.ts';

export function weirCommand(folder: string, script: string, ...flags: string[]): Command {
  writeFileSync(join(folder, 'flow.dfs'), script);
  return [process.execPath, WEIR, 'run', 'flow.dfs', ...flags];
}

export function duckdbCommand(sql: string): Command {
  return [process.execPath, resolve('bench/peers/duckdb.js'), sql];
}

/** A count and a digest of a file, or of a folder of parts, with its columns in order of name. */
async function digestOf(path: string, ordered: boolean): Promise<[rows: string, order?: string]> {
  const isParts = statSync(path).isDirectory();
  const table = string(isParts ? join(path, `part-*${extname(path).replace('jsonl', 'json')}`) : path);
  const columns = (await query(
    `SELECT column_name, column_type FROM (DESCRIBE FROM ${table}) ORDER BY 1`,
  )) as [string, string][];
  // Peers differ in the width of a number's type, and in the last bits of a sum.
  const values = columns.map(([name, type]) =>
    /^(DOUBLE|FLOAT|DECIMAL[^[]*|[A-Z]*INT[A-Z]*)$/.test(type)
      ? `round(CAST("${name}" AS DOUBLE), 4)`
      : `CAST("${name}" AS VARCHAR)`,
  );
  const place = ordered && !isParts ? 'rowid' : 'NULL';
  const [[count, rows, order] = []] = await query(
    `CREATE TABLE hashes AS SELECT hash(${values.join(', ')}) AS h FROM ${table};
    SELECT count(*), sum(h), sum(hash(h, ${place})) FROM hashes`,
  );
  const digest = JSON.stringify([columns.map(([name]) => name), count, rows]);
  return place === 'NULL' ? [digest] : [digest, String(order)];
}

/** Call it after each contender's run: it throws where one wrote other rows than the first. */
export function agreement(folder: string, job: string, ordered = false): (index: number) => Promise<void> {
  const first = new Map<string, readonly (string | undefined)[]>();
  return async (index) => {
    const files = readdirSync(join(folder, 'out'));
    for (const file of new Set([...files, ...first.keys()])) {
      const digest = await digestOf(join(folder, 'out', file), ordered);
      if (index === 0) first.set(file, digest);
      if (digest.some((part, at) => part !== first.get(file)?.[at]))
        throw new Error(
          `${job}: in ${file}, contender ${index} wrote ${digest}, and Weir ${first.get(file)}`,
        );
    }
  };
}
