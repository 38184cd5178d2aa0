import type { Expr } from '../../expressions/expr.ts';
import type { Relation } from '../../plan/relation.ts';
import { columnName } from '../print-expr.ts';
import { QueryPrinter, selectList } from '../print-query.ts';
import { spark } from './dialect.ts';
import { lacking } from './gaps.ts';
import type { OrderColumns } from './order-columns.ts';
import { printSpread } from './spread.ts';

export class SparkPrinter extends QueryPrinter {
  private readonly order: OrderColumns;

  constructor(ready: ReadonlyMap<Relation, string>, order: OrderColumns) {
    super(spark, ready);
    this.order = order;
  }

  protected override select(node: Relation): string {
    if (node.kind === 'join' && node.broadcast !== undefined) {
      const sides = node.inputs.filter(
        (_, at) => node.broadcast === 'both' || node.broadcast === ['left', 'right'][at],
      );
      const hint =
        node.broadcast === 'off'
          ? `SHUFFLE_MERGE(${this.nameOf(node.inputs[1])})`
          : `BROADCAST(${sides.map((side) => this.nameOf(side)).join(', ')})`;
      return super.select(node).replace('SELECT', `SELECT /*+ ${hint} */`);
    }
    if (node.kind === 'spread')
      return `${selectList(node)} FROM (${printSpread(node, this.nameOf(node.inputs[0]) as string)})`;
    if (node.kind !== 'unnest') return super.select(node);
    const place = this.order.of(node).at(-1)?.column;
    const elements = `posexplode(${this.expressions.print(node.items)}) elements AS ${place ? columnName(place) : 'place'}, ${columnName(node.column)}`;
    return `${selectList(node)} FROM ${this.nameOf(node.inputs[0])} LATERAL VIEW ${elements}`;
  }
}

/** Whether Spark has a form for each of the expressions. */
export function isExpressible(exprs: readonly Expr[]): boolean {
  return lacking(exprs).length === 0;
}
