import { type Expr, type ExprOf, isGroupExpr } from '../../expressions/expr.ts';
import type { Output } from '../../plan/output.ts';
import { expressionsOf, nodesOf } from '../../plan/traverse.ts';
import { ExprPrinter } from '../print-expr.ts';
import { spark } from './dialect.ts';
import { OrderColumns } from './order-columns.ts';
import { NoSparkForm } from './term.ts';

type Maker = ExprOf<'call'>['madeBy'];

/** Something that has no form in Spark: a call of the script, or else the step's own work. */
export interface Gap {
  readonly step: string | undefined;
  readonly madeBy: Maker;
}

/** Prints on past whatever has no form, and notes the innermost call of the script that needs it. */
class GapFinder extends ExprPrinter {
  readonly found = new Set<Maker>();
  private maker: Maker;

  override print(expr: Expr): string {
    const outer = this.maker;
    this.maker = ('madeBy' in expr ? expr.madeBy : undefined) ?? outer;
    try {
      return isGroupExpr(expr) ? this.printGroupCall(expr) : super.print(expr);
    } catch (error) {
      if (!(error instanceof NoSparkForm)) throw error;
      this.found.add(this.maker);
      if ('args' in expr) for (const arg of expr.args) this.print(arg);
      return 'NULL';
    } finally {
      this.maker = outer;
    }
  }
}

export function lacking(exprs: readonly Expr[]): Maker[] {
  const finder = new GapFinder(spark);
  for (const expr of exprs) finder.print(expr);
  return [...finder.found];
}

/** Each once, though a pattern may make many columns of one call. */
export function gapsIn(plan: readonly Output[]): Gap[] {
  const gaps = nodesOf(new OrderColumns().apply(plan)).flatMap((node) =>
    lacking(expressionsOf(node)).map((madeBy) => ({ step: node.step, madeBy })),
  );
  return [...new Map(gaps.map((gap) => [JSON.stringify(gap), gap])).values()];
}
