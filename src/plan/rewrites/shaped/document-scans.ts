import { field as fieldOf, sql, text } from '../../../expressions/build.ts';
import type { Column, Expr } from '../../../expressions/expr.ts';
import {
  arrayOf,
  BOOLEAN,
  STRING,
  type StructField,
  structOf,
  type Type,
} from '../../../expressions/types.ts';
import { compute, filter } from '../../build.ts';
import type { NewColumn, Relation, RelationOf } from '../../relation.ts';
import type { JsonTable } from '../../tables/typed.ts';
import { lineScan } from './line-scan.ts';

/** Neighbouring members of a document. */
interface Gap {
  readonly from: number;
  readonly to: number;
}

/** Finding the ends of a gap costs about as much as parsing so many members. */
const LEAST_GAP = { array: 4, lines: 16 };

function keysIn(type: Type): string[] {
  if (type.kind === 'array') return keysIn(type.element);
  return type.kind === 'struct' ? type.fields.flatMap((field) => [field.name, ...keysIn(field.type)]) : [];
}

/** Whether the first `"key":` of every line is this member's. In a string, a quote has a backslash before it. */
function canBeFound(columns: readonly StructField[], at: number): boolean {
  const name = columns[at]?.name;
  if (name === undefined) return true;
  return (
    /^\w+$/.test(name) &&
    !keysIn(structOf(columns.slice(0, at))).some((key) => `"${key}`.endsWith(`"${name}`))
  );
}

function longestGap(columns: readonly StructField[], used: readonly number[]): Gap {
  const gaps = [-1, ...used].map((last, at) => ({ from: last + 1, to: used[at] ?? columns.length }));
  const longest = gaps.reduce((best, gap) => (gap.to - gap.from > best.to - best.from ? gap : best));
  return canBeFound(columns, longest.from) && canBeFound(columns, longest.to) ? longest : { from: 0, to: 0 };
}

/** The same document without those members. A comma before its end does no harm. */
function without({ from, to }: Gap, columns: readonly StructField[], line: Column): Expr[] {
  const keyAt = (at: number): Expr => text(`"${columns[at]?.name}":`);
  return [
    sql(STRING, 'left($0, instr($0, $1) - 1)', line, keyAt(from)),
    to < columns.length ? sql(STRING, 'substr($0, instr($0, $1))', line, keyAt(to)) : text('}'),
  ];
}

/**
 * The engine reads a JSON array on one thread, and parses every member. Where each line is one document, with all keys
 * in their order, it can read lines on every thread, and parse only the members around the longest unused stretch.
 */
export function documentScan(node: RelationOf<'scan'>, table: JsonTable, newColumn: NewColumn): Relation {
  const { lines, columns, form } = table;
  if (lines === undefined || table.asText) return node;
  const members = node.fields.flatMap(({ column, field }) => (field === 'file' ? [] : [{ column, field }]));
  const used = [...new Set(members.map(({ field }) => field))].sort((a, b) => a - b);
  const gap = longestGap(columns, used);
  const isArray = form === 'array';
  const skips = lines.areAsWritten && gap.to - gap.from >= LEAST_GAP[isArray ? 'array' : 'lines'];
  if (!isArray && !skips) return node;
  const line = newColumn('line', STRING);
  const all = lineScan(node, lines, line);
  const rows = isArray
    ? { ...filter(all, sql(BOOLEAN, "$0 <> ']'", line)), bytes: node.bytes, step: node.step }
    : all;
  const type = structOf(used.map((at) => columns[at] as StructField));
  // Inside a list, the comma after an item does no harm either.
  const list = sql(STRING, "concat('[', $0.., ']')", ...(skips ? without(gap, columns, line) : [line]));
  const parsed = sql(arrayOf(type), 'json_transform($0, to_json(typeof(CAST(NULL AS $T))))', list);
  const document = { column: newColumn('document', type), value: sql(type, '$0[1]', parsed) };
  const values = members.map(({ column, field }) => ({
    column,
    value: fieldOf(document.column, columns[field]?.name ?? '', column.type),
  }));
  return {
    ...compute({ ...compute(rows, used.length > 0 ? [document] : []), step: node.step }, values),
    columns: node.columns,
    step: node.step,
  };
}
