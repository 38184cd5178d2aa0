import { field as fieldOf, integer, sql, text } from '../../../expressions/build.ts';
import type { Column, Expr } from '../../../expressions/expr.ts';
import { arrayOf, STRING, structOf } from '../../../expressions/types.ts';
import { compute, scan } from '../../build.ts';
import type { NewColumn, Relation, RelationOf } from '../../relation.ts';
import type { DelimitedTable } from '../../tables/delimited.ts';
import { type Form, isWithin, type LineShape } from '../../tables/line-shape.ts';
import { lineScan } from './line-scan.ts';

type Scan = RelationOf<'scan'>;

/** With more groups, the engine's regular expressions take a far slower way. */
const MOST_GROUPS = 4;
/** Nanoseconds for each field of a row, as measured: to pass over it, to read and write it, to split it off, to match it. */
const COST = { passing: 6, carrying: 40, splitting: 12, matching: 25 };

/** A way to get fields out of a line. */
interface Cutter {
  readonly cost: number;
  /** What is worked out once for all fields. */
  parts(line: Column): Expr;
  field(parts: Column, at: number): Expr;
}

/** The places of the fields that a scan gives by themselves. */
function cutsOf({ fields }: Scan, width: number): number[] {
  const places = fields.flatMap(({ field }) => (field === 'file' || field === width ? [] : field));
  return [...new Set(places)].sort((a, b) => a - b);
}

export function carriesLines({ fields }: Scan, { width }: DelimitedTable): boolean {
  return fields.some(({ field }) => field === width);
}

function matcher(cuts: readonly number[], reached: readonly Form[], delimiter: string): Cutter {
  const bare = `[^${delimiter}"]*`;
  const groups = reached.map(
    (form, at) =>
      `(${cuts.includes(at) ? '' : '?:'}${isWithin(form, 'bare') ? bare : `"(?:[^"]|"")*"|${bare}`})`,
  );
  const pattern = text(`^${groups.join(`[${delimiter}]`)}`);
  const names = cuts.map((at) => `f${at}`);
  const type = structOf(names.map((name) => ({ name, type: STRING })));
  return {
    cost: cuts.length > MOST_GROUPS ? Number.POSITIVE_INFINITY : COST.matching * (reached.length + 1),
    parts: (line) => sql(type, 'regexp_extract($0, $1, [$2..])', line, pattern, ...names.map(text)),
    field: (parts, at) => fieldOf(parts, `f${at}`, STRING),
  };
}

function cheapestCutter(cuts: readonly number[], { forms }: LineShape, delimiter: string): Cutter {
  const reached = forms.slice(0, (cuts.at(-1) ?? -1) + 1);
  const byPattern = matcher(cuts, reached, delimiter);
  if (!reached.every((form) => isWithin(form, 'bare'))) return byPattern;
  if (reached.length <= 1)
    return {
      cost: COST.matching * reached.length,
      parts: (line) => sql(STRING, 'left($0, instr($0, $1) - 1)', line, text(delimiter)),
      field: (first) => first,
    };
  const bySplit: Cutter = {
    cost: COST.splitting * forms.length,
    parts: (line) => sql(arrayOf(STRING), 'string_split($0, $1)', line, text(delimiter)),
    field: (parts, at) => sql(STRING, '$0[$1]', parts, integer(at + 1)),
  };
  return bySplit.cost < byPattern.cost ? bySplit : byPattern;
}

/** Whether reading whole lines, and cutting the fields out of them, beats having the engine split them. */
export function linesPay(node: Scan, table: DelimitedTable, shape: LineShape): boolean {
  const saving = table.width * (COST.passing + (carriesLines(node, table) ? COST.carrying : 0));
  return !shape.hasBreaks && cheapestCutter(cutsOf(node, table.width), shape, table.delimiter).cost < saving;
}

function unquoted(written: Expr): Expr {
  return sql(
    STRING,
    `CASE WHEN starts_with($0, '"') THEN replace(substr($0, 2, length($0) - 2), '""', '"') ELSE $0 END`,
    written,
  );
}

function asType(value: Expr, { type }: Column): Expr {
  return type.kind === 'string' ? value : sql(type, 'CAST($0 AS $T)', value);
}

function byLines(node: Scan, table: DelimitedTable, shape: LineShape, newColumn: NewColumn): Relation {
  const { width, delimiter } = table;
  const line = newColumn('line', STRING);
  const lines = lineScan(node, table, line);
  const cuts = cutsOf(node, width);
  const cutter = cheapestCutter(cuts, shape, delimiter);
  const value = cutter.parts(line);
  const parts = { column: newColumn('fields', value.type), value };
  const fieldAt = (at: number): Expr => {
    const written = cutter.field(parts.column, at);
    return sql(STRING, "nullif($0, '')", isWithin(shape.forms[at], 'bare') ? written : unquoted(written));
  };
  const values = node.fields.flatMap(({ column, field }) =>
    field === 'file' ? [] : [{ column, value: field === width ? line : asType(fieldAt(field), column) }],
  );
  return {
    ...compute({ ...compute(lines, cuts.length > 0 ? [parts] : []), step: node.step }, values),
    columns: node.columns,
    step: node.step,
  };
}

/** A field that is wanted as text too is read as text, and cast. */
function byFields(node: Scan, table: DelimitedTable): Relation {
  const read = Array.from({ length: table.width }, (_, at) => {
    const columns = node.fields.filter(({ field }) => field === at).map(({ column }) => column);
    return columns.find(({ type }) => type.kind === 'string') ?? columns[0];
  });
  const fields = node.fields.filter(({ column, field }) => field === 'file' || read[field] === column);
  const casts = node.fields
    .filter((field) => !fields.includes(field))
    .map(({ column, field }) => ({ column, value: asType(read[field as number] as Column, column) }));
  const typed = { ...table, types: read.map((column) => column?.type ?? STRING) };
  const rows = { ...scan(typed, fields, node.bytes), ordered: node.ordered, step: node.step };
  return { ...compute(rows, casts), step: node.step };
}

/** The cheapest scan for the same columns of a table that has a shape. */
export function shapedScan(
  node: Scan,
  table: DelimitedTable,
  shape: LineShape,
  newColumn: NewColumn,
): Relation {
  return carriesLines(node, table) || linesPay(node, table, shape)
    ? byLines(node, table, shape, newColumn)
    : byFields(node, table);
}
