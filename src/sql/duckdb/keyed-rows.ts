import type { KeyedRows } from '../../plan/output.ts';
import { identifier, string } from './quote.ts';

export type KeyedWrite = KeyedRows & { readonly path: string };

/** A key's values, and the first and last row that have them. */
export interface KeySpan {
  readonly key: readonly (string | null)[];
  readonly first: number;
  readonly last: number;
}

function keyList({ keys }: KeyedRows): string {
  return Array.from({ length: keys }, (_, at) => `c${at}`).join(', ');
}

/** Each distinct key's first row and last row, then its values. */
export function printKeySpans(rows: KeyedWrite, limit: number): string {
  const keys = keyList(rows);
  return `SELECT min(rowid), max(rowid), ${keys} FROM ${identifier(rows.path)} GROUP BY ALL ORDER BY ${keys} LIMIT ${limit}`;
}

/** Puts the rows of each key together, in the order that they had. */
export function printGathering(rows: KeyedWrite): string {
  const table = identifier(rows.path);
  return `CREATE OR REPLACE TABLE ${table} AS FROM ${table} ORDER BY ${keyList(rows)}, rowid`;
}

/** The rows of one key, in their order, under these names. */
export function printRowsOfKey(
  { path }: KeyedWrite,
  { key, first, last }: KeySpan,
  names: readonly string[],
): string {
  const columns = names.map((name, at) => `keyed.c${key.length + at} AS ${identifier(name)}`);
  const conditions = key.map(
    (value, at) => `keyed.c${at} ${value === null ? 'IS NULL' : `= ${string(value)}`}`,
  );
  return `SELECT ${columns.join(', ')} FROM ${identifier(path)} AS keyed WHERE keyed.rowid BETWEEN ${first} AND ${last} AND ${conditions.join(' AND ')}`;
}

export function printDrop({ path }: KeyedWrite): string {
  return `DROP TABLE IF EXISTS ${identifier(path)}`;
}
