import { checkCondition } from '../../expressions/check.ts';
import type { Expr } from '../../expressions/expr.ts';
import { and } from '../../expressions/logic.ts';
import type { Node } from '../../script/syntax.ts';
import { onlyCondition } from '../support/only-condition.ts';
import type { Step } from '../support/step.ts';
import { SideRows } from './side-rows.ts';
import { type Sides, sidesOf } from './sides.ts';
import { type SharedKey, sharedKeys } from './using.ts';

export interface Matching extends Sides {
  readonly shared: readonly SharedKey[];
  readonly condition: Expr;
}

/** How a step matches its two inputs: by `using(…)`, a condition, or both. */
export function matchingOf(
  step: Omit<Step, 'options'>,
  needsCondition = true,
  checkStated = (node: Node, rows: SideRows): Expr => checkCondition(node, rows.scope),
): Matching {
  const rows = new SideRows(step, sidesOf(step));
  const shared = sharedKeys(step, rows);
  const isStated = step.body.length > 0 || (needsCondition && shared.length === 0);
  const stated = isStated ? [checkStated(onlyCondition(step), rows)] : [];
  return { ...rows.sides, shared, condition: and(...shared.map((key) => key.condition), ...stated) };
}
