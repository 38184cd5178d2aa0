import { aggregate as aggregateCall, countRows, TRUE } from '../expressions/build.ts';
import type { Column, Expr, GroupExpr, Value } from '../expressions/expr.ts';
import { displayText } from '../expressions/json-value.ts';
import { LONG } from '../expressions/types.ts';
import { aggregate, ascending, compute, limit, sort } from '../plan/build.ts';
import { type Output, unnamed } from '../plan/output.ts';
import type { NewColumn, Relation } from '../plan/relation.ts';

/** A relation with the columns that were just added to it. */
interface Extended {
  readonly plan: Relation;
  readonly columns: readonly Column[];
}

/** Distinct values of `keys`, with the number of rows that have each. */
export interface Counted {
  readonly plan: Relation;
  readonly keys: readonly Column[];
  readonly rows: Column;
}

export function total(value: Expr, where: Expr = TRUE): Expr {
  return aggregateCall(LONG, 'sum($0)', [value], where);
}

export function largest(value: Expr, where: Expr = TRUE): Expr {
  return aggregateCall(value.type, 'max($0)', [value], where);
}

/** A count that came out of the engine; a sum over no rows is 0. */
export function countOf(value: Value | undefined): number {
  return Number(value ?? 0);
}

export function textOf(value: Value | undefined, { type }: Column): string | null {
  return value === null || value === undefined ? null : displayText(value, type);
}

/** Builds the small plans that ask things about a step's rows. */
export class Questions {
  readonly newColumn: NewColumn;
  private readonly step: string;

  constructor(step: string, newColumn: NewColumn) {
    this.step = step;
    this.newColumn = newColumn;
  }

  compute(input: Relation, values: readonly Expr[]): Extended {
    const computed = values.map((value) => ({ column: this.newColumn('value', value.type), value }));
    return { plan: compute(input, computed), columns: computed.map(({ column }) => column) };
  }

  /** Each measure is one aggregate call. */
  group(input: Relation, keys: readonly Column[], measures: readonly Expr[]): Extended {
    const computed = measures.map((value) => ({
      column: this.newColumn('measure', value.type),
      value: value as GroupExpr,
    }));
    return { plan: aggregate(input, keys, computed), columns: computed.map(({ column }) => column) };
  }

  count(input: Relation, keys: readonly Column[]): Counted {
    const { plan, columns } = this.group(input, keys, [countRows()]);
    return { plan, keys, rows: columns[0] as Column };
  }

  output(input: Relation, columns: readonly Column[]): Output {
    return { step: this.step, input, columns: unnamed(columns) };
  }

  /** One row, with a value for each measure. */
  summary(input: Relation, measures: readonly Expr[]): Output {
    const { plan, columns } = this.group(input, [], measures);
    return this.output(plan, columns);
  }

  /** The rows with the largest `by`, which comes first in each; `keys` follow, and settle ties. */
  top(input: Relation, by: Column, keys: readonly Column[], count: number): Output {
    return this.output(
      limit(sort(input, [{ ...ascending(by), descending: true }, ...keys.map(ascending)]), count),
      [by, ...keys],
    );
  }
}
