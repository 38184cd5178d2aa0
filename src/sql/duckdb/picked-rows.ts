import type { RelationOf, SortKey } from '../../plan/relation.ts';
import { columnList, orderList } from '../print-query.ts';

/** The engine copies a constant for each 2,048 rows, so with one bitmap the time would grow with the square of the rows. */
const BYTES_PER_SLICE = 64 << 20;
const MOST_SLICES = 64;

/** A bit for each row of a table, set where the row is picked. Reading the table through it keeps the order. */
export interface PickedRows {
  /** Two statements, to run in turn. */
  readonly sizing: string;
  readonly picking: string;
  /** Whether the row with this `rowid` is picked. */
  readonly test: string;
}

function reversed({ column, descending, nullsFirst }: SortKey): SortKey {
  return { column, descending: !descending, nullsFirst: !nullsFirst };
}

function pickedIds({ keys, order, keep }: RelationOf<'pick'>, table: string): string {
  const isFirst = keep === 'first';
  const row =
    order.length === 0
      ? `${isFirst ? 'min' : 'max'}(rowid)`
      : `first(rowid ORDER BY ${orderList(isFirst ? order : order.map(reversed))}, rowid ${isFirst ? 'ASC' : 'DESC'})`;
  return `SELECT ${row} AS picked FROM ${table}${keys.length > 0 ? ` GROUP BY ${columnList(keys)}` : ''}`;
}

/** The bitmap is kept in slices of equal length, in the variable `name`. */
export function pickedRows(node: RelationOf<'pick'>, table: string, name: string): PickedRows {
  const slices = Math.min(1 + Math.floor(node.bytes / BYTES_PER_SLICE), MOST_SLICES);
  const length = `getvariable('${name}_length')`;
  const bitAmong = (from: number, to: number): string => {
    if (to - from === 1)
      return `get_bit(getvariable('${name}')[${from}], CAST(rowid - ${from} * ${length} AS INTEGER))`;
    const middle = (from + to) >> 1;
    return `CASE WHEN rowid < ${middle} * ${length} THEN ${bitAmong(from, middle)} ELSE ${bitAmong(middle, to)} END`;
  };
  // Without keys, no rows still give one id, which is null.
  const bitmaps = `SELECT picked // ${length} AS slice, bitstring_agg(picked % ${length}, 0, ${length}) AS bits FROM (${pickedIds(node, table)}) WHERE picked IS NOT NULL GROUP BY 1`;
  return {
    sizing: `SET VARIABLE ${name}_length = (SELECT count(*) // ${slices} + 1 FROM ${table})`,
    picking: `SET VARIABLE ${name} = (SELECT map_from_entries(list((slice, bits))) FROM (${bitmaps}))`,
    // A slice without a picked row has no bitmap.
    test: `(${bitAmong(0, slices)} IS NOT DISTINCT FROM 1)`,
  };
}
