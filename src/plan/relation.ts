import type { Column, Expr, GroupExpr } from '../expressions/expr.ts';
import type { FileTable } from './file-table.ts';

export interface Computed<Value extends Expr = Expr> {
  readonly column: Column;
  readonly value: Value;
}

export interface SortKey {
  readonly column: Column;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Offsets from the current row; undefined is unbounded. */
export interface Frame {
  readonly unit: 'rows' | 'range';
  readonly start: number | undefined;
  readonly end: number | undefined;
}

export interface WindowCall extends Computed<GroupExpr> {
  readonly order: readonly SortKey[];
  readonly frame: Frame | undefined;
}

export type Broadcast = 'left' | 'right' | 'both' | 'off';

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';

/** A field of a file table by its position, or the name of the row's file. */
export interface ScanField {
  readonly column: Column;
  readonly field: number | 'file';
}

/** How a cluster is to share rows among its partitions: in turn, or by the keys' hash, range or one whole number. */
export interface Spread {
  readonly by: 'turn' | 'hash' | 'range' | 'number';
  readonly count: number | undefined;
  readonly keys: readonly Column[];
}

type One = readonly [Relation];

interface Shapes {
  scan: { inputs: readonly []; table: FileTable; fields: readonly ScanField[] };
  /** One row of nulls, or no row. */
  blank: { inputs: readonly []; hasRow: boolean };
  project: { inputs: One; computed: readonly Computed[] };
  filter: { inputs: One; condition: Expr };
  /** The sides share no column. The engine builds its hash table from the right one. */
  join: {
    inputs: readonly [Relation, Relation];
    type: JoinType;
    condition: Expr;
    /** The side that a cluster is to send to every worker; the step fills it in. */
    broadcast?: Broadcast;
  };
  /** Each column takes one value from each input. */
  union: {
    inputs: readonly Relation[];
    merged: readonly { readonly column: Column; readonly values: readonly Expr[] }[];
  };
  /** `position` is the input's order, for the measures that depend on it. */
  aggregate: {
    inputs: One;
    keys: readonly Column[];
    measures: readonly Computed<GroupExpr>[];
    position: Column | undefined;
  };
  window: { inputs: One; partition: readonly Column[]; calls: readonly WindowCall[] };
  sort: { inputs: One; keys: readonly SortKey[] };
  /** Makes the order a column, counting from 0. */
  position: { inputs: One; column: Column };
  /** Sets `column` true on one row for each key: the first or last by `order`, then by the input's order. */
  pick: {
    inputs: One;
    keys: readonly Column[];
    order: readonly SortKey[];
    keep: 'first' | 'last';
    column: Column;
  };
  /** A row for each element of `items`, and none where it is empty or null. */
  unnest: { inputs: One; items: Expr; column: Column };
  /** The same rows in the same order. Only a plan for a cluster has one. */
  spread: { inputs: One } & Spread;
  limit: { inputs: One; count: number; offset: number };
}

interface Common {
  /** What the node hands on. It need not be all that its inputs offer. */
  readonly columns: readonly Column[];
  /** Whether the rows have a defined order. After pruning: whether they have one that somebody sees. */
  readonly ordered: boolean;
  /** A guess at the size, from the sizes of the files. */
  readonly bytes: number;
  /** The step that made the node; the compiler fills it in. */
  step?: string | undefined;
}

export type RelationOf<Kind extends keyof Shapes> = { readonly kind: Kind } & Common & Readonly<Shapes[Kind]>;

export type Relation = { [Kind in keyof Shapes]: RelationOf<Kind> }[keyof Shapes];

export type NewColumn = (label: string, type: Column['type']) => Column;

/** Hands out column ids. A plan takes all of its columns from one such source. */
export function columnSource(after = 0): NewColumn {
  let id = after;
  return (label, type) => ({ kind: 'column', id: ++id, label, type });
}
