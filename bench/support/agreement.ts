import { readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { string } from '../../src/sql/duckdb/quote.ts';
import { query } from './data.ts';

/** Of a file's rows, and of their order where that counts. */
type Digest = readonly [rows: string, order?: string];

async function digest(label: unknown, values: string, table: string, ordered: boolean): Promise<Digest> {
  const [[count, rows, order] = []] = await query(
    `CREATE TABLE hashes AS SELECT hash(${values}) AS h FROM ${table};
    SELECT count(*), sum(h), sum(hash(h, rowid)) FROM hashes`,
  );
  const all = JSON.stringify([label, count, rows]);
  return ordered ? [all, String(order)] : [all];
}

/** A file, or a folder of parts, whose order does not count. */
function filesAt(path: string, ordered: boolean): [pattern: string, ordered: boolean] {
  if (!statSync(path).isDirectory()) return [string(path), ordered];
  return [string(join(path, `part-*${extname(path).replace('jsonl', 'json')}`)), false];
}

/** With its columns in order of name. */
async function byValues(path: string, wantsOrder: boolean): Promise<Digest> {
  const [table, ordered] = filesAt(path, wantsOrder);
  const columns = (await query(
    `SELECT column_name, column_type FROM (DESCRIBE FROM ${table}) ORDER BY 1`,
  )) as [string, string][];
  // Peers differ in the width of a number's type, and in the last bits of a sum.
  const values = columns.map(([name, type]) =>
    /^(DOUBLE|FLOAT|DECIMAL[^[]*|[A-Z]*INT[A-Z]*)$/.test(type)
      ? `round(CAST("${name}" AS DOUBLE), 4)`
      : `CAST("${name}" AS VARCHAR)`,
  );
  return digest(
    columns.map(([name]) => name),
    values.join(', '),
    table,
    ordered,
  );
}

/** Many times faster for a text file, but it also tells apart two spellings of a value. */
async function byLines(path: string, wantsOrder: boolean): Promise<Digest> {
  if (extname(path) === '.parquet') return byValues(path, wantsOrder);
  const [files, ordered] = filesAt(path, wantsOrder);
  const linesAfter = (skipped: number): string =>
    `read_csv(${files}, skip = ${skipped}, auto_detect = false, header = false, delim = chr(1), quote = '', columns = {line: 'VARCHAR'})`;
  // Each part has the header again.
  const headerLines = extname(path) === '.csv' ? 1 : 0;
  const header = await query(`FROM ${linesAfter(0)} LIMIT ${headerLines}`);
  return digest(header, 'line', linesAfter(headerLines), ordered);
}

async function digestsIn(
  folder: string,
  how: typeof byValues,
  ordered: boolean,
): Promise<Map<string, Digest>> {
  const digests = new Map<string, Digest>();
  for (const file of readdirSync(join(folder, 'out')))
    digests.set(file, await how(join(folder, 'out', file), ordered));
  return digests;
}

function areAlike(own: ReadonlyMap<string, Digest>, first: ReadonlyMap<string, Digest>): boolean {
  return (
    own.size === first.size &&
    [...own].every(([file, parts]) => parts.every((part, at) => part === first.get(file)?.[at]))
  );
}

/**
 * Call it after each contender's run: it throws where one wrote other rows than the first. With `rerunFirst`, values are
 * only parsed where the lines differ.
 */
export function agreement(
  folder: string,
  job: string,
  ordered = false,
  rerunFirst?: () => void,
): (index: number) => Promise<void> {
  let firstLines: Map<string, Digest> | undefined;
  let firstValues: Map<string, Digest> | undefined;
  return async (index) => {
    if (rerunFirst) {
      const lines = await digestsIn(folder, byLines, ordered);
      firstLines ??= lines;
      if (areAlike(lines, firstLines)) return;
    }
    const values = await digestsIn(folder, byValues, ordered);
    if (firstValues === undefined) rerunFirst?.();
    firstValues ??= rerunFirst ? await digestsIn(folder, byValues, ordered) : values;
    if (!areAlike(values, firstValues))
      throw new Error(`${job}: contender ${index} wrote ${[...values]}, and Weir ${[...firstValues]}`);
  };
}
