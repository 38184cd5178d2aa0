import { isTrue } from '../expressions/build.ts';
import type { Column, Expr, GroupExpr } from '../expressions/expr.ts';
import type { FileTable } from './file-table.ts';
import type {
  Computed,
  JoinType,
  Relation,
  RelationOf,
  ScanField,
  SortKey,
  Spread,
  WindowCall,
} from './relation.ts';

/** Guesses at what is left of the input. They only have to rank the two sides of a join. */
const FILTERED = 0.7;
const GROUPED = 0.3;
const ROW_BYTES = 100;

function columnsOf(items: readonly { readonly column: Column }[]): Column[] {
  return items.map(({ column }) => column);
}

function over(
  input: Relation,
  added: readonly Column[] = [],
): Pick<RelationOf<'filter'>, 'inputs' | 'columns' | 'ordered' | 'bytes'> {
  return {
    inputs: [input],
    columns: [...input.columns, ...added],
    ordered: input.ordered,
    bytes: input.bytes,
  };
}

export function scan(table: FileTable, fields: readonly ScanField[], bytes: number): Relation {
  return { kind: 'scan', inputs: [], table, fields, columns: columnsOf(fields), ordered: true, bytes };
}

export function noRows(columns: readonly Column[]): Relation {
  return { kind: 'blank', inputs: [], hasRow: false, columns, ordered: true, bytes: 0 };
}

export function oneRow(): Relation {
  return { kind: 'blank', inputs: [], hasRow: true, columns: [], ordered: true, bytes: 0 };
}

/** Adds columns, each worked out from the input's alone. */
export function compute(input: Relation, computed: readonly Computed[]): Relation {
  return computed.length === 0 ? input : { kind: 'project', ...over(input, columnsOf(computed)), computed };
}

/** Hands on only these columns. */
export function narrow(input: Relation, columns: readonly Column[]): Relation {
  const distinct = [...new Set(columns)];
  return distinct.length === input.columns.length
    ? input
    : { kind: 'project', ...over(input), columns: distinct, computed: [] };
}

export function filter(input: Relation, condition: Expr): Relation {
  return isTrue(condition)
    ? input
    : { kind: 'filter', ...over(input), bytes: input.bytes * FILTERED, condition };
}

export function join(type: JoinType, left: Relation, right: Relation, condition: Expr): Relation {
  const leftOnly = type === 'semi' || type === 'anti';
  const columns = leftOnly ? left.columns : [...left.columns, ...right.columns];
  return {
    kind: 'join',
    inputs: [left, right],
    type,
    condition,
    columns,
    ordered: false,
    bytes: left.bytes + (leftOnly ? 0 : right.bytes),
  };
}

export function union(inputs: readonly Relation[], merged: RelationOf<'union'>['merged']): Relation {
  const bytes = inputs.reduce((total, input) => total + input.bytes, 0);
  return {
    kind: 'union',
    inputs,
    merged,
    columns: columnsOf(merged),
    ordered: inputs.some((input) => input.ordered),
    bytes,
  };
}

export function aggregate(
  input: Relation,
  keys: readonly Column[],
  measures: readonly Computed<GroupExpr>[],
  position?: Column,
): Relation {
  const distinct = [...new Set(keys)];
  const bytes = keys.length === 0 ? ROW_BYTES : input.bytes * GROUPED;
  return {
    kind: 'aggregate',
    inputs: [input],
    keys: distinct,
    measures,
    position,
    columns: [...distinct, ...columnsOf(measures)],
    ordered: false,
    bytes,
  };
}

export function window(
  input: Relation,
  partition: readonly Column[],
  calls: readonly WindowCall[],
): Relation {
  return { kind: 'window', ...over(input, columnsOf(calls)), ordered: false, partition, calls };
}

/** Rows with equal keys come in any order, unless the last key is a position. */
export function sort(input: Relation, keys: readonly SortKey[]): Relation {
  return { kind: 'sort', ...over(input), ordered: true, keys };
}

export function ascending(column: Column): SortKey {
  return { column, descending: false, nullsFirst: false };
}

export function position(input: Relation, column: Column): Relation {
  return { kind: 'position', ...over(input, [column]), column };
}

export function pick(
  input: Relation,
  choice: Pick<RelationOf<'pick'>, 'keys' | 'order' | 'keep' | 'column'>,
): Relation {
  return { kind: 'pick', ...over(input, [choice.column]), ...choice };
}

export function unnest(input: Relation, items: Expr, column: Column): Relation {
  return { kind: 'unnest', ...over(input, [column]), items, column };
}

export function spread(input: Relation, how: Spread): Relation {
  return { kind: 'spread', ...over(input), ...how };
}

export function limit(input: Relation, count: number, offset = 0): Relation {
  return { kind: 'limit', ...over(input), bytes: Math.min(input.bytes, count * ROW_BYTES), count, offset };
}
