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

/** Cutting a line pays from so many unused members, and only where they are twice as many as those before them. */
const LEAST_UNUSED = { array: 4, lines: 16 };

function keysIn(type: Type): string[] {
  if (type.kind === 'array') return keysIn(type.element);
  return type.kind === 'struct' ? type.fields.flatMap((field) => [field.name, ...keysIn(field.type)]) : [];
}

/** The same document with only its first members, where that pays and the next one's key can be found. */
function firstMembers({ columns, form, lines }: JsonTable, count: number, line: Column): Expr | undefined {
  const unused = columns.length - count;
  const name = columns[count]?.name ?? '';
  const pays = unused >= Math.max(LEAST_UNUSED[form === 'array' ? 'array' : 'lines'], 2 * count);
  // In a string, a quote has a backslash before it. So only an earlier key can be mistaken for this one.
  const isFirst = !keysIn(structOf(columns.slice(0, count))).some((key) => `"${key}`.endsWith(`"${name}`));
  return pays && lines?.areAsWritten && /^\w+$/.test(name) && isFirst
    ? sql(STRING, "concat(left($0, instr($0, $1) - 1), '}')", line, text(`"${name}":`))
    : undefined;
}

/**
 * The engine reads a JSON array on one thread, and parses every member. Where each line is one document, with all keys
 * in their order, it can read lines on every thread, and parse only as far as the last member that is used.
 */
export function documentScan(node: RelationOf<'scan'>, table: JsonTable, newColumn: NewColumn): Relation {
  const { lines, columns, form } = table;
  if (lines === undefined || table.asText) return node;
  const members = node.fields.flatMap(({ column, field }) => (field === 'file' ? [] : [{ column, field }]));
  const used = [...new Set(members.map(({ field }) => field))].sort((a, b) => a - b);
  const line = newColumn('line', STRING);
  const start = firstMembers(table, (used.at(-1) ?? -1) + 1, line);
  const isArray = form === 'array';
  if (!isArray && start === undefined) return node;
  const all = lineScan(node, lines, line);
  const rows = isArray
    ? { ...filter(all, sql(BOOLEAN, "$0 <> ']'", line)), bytes: node.bytes, step: node.step }
    : all;
  const type = structOf(used.map((at) => columns[at] as StructField));
  // The engine allows a comma at the end of an object or a list.
  const list = sql(STRING, "concat('[', $0, ']')", start ?? line);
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
