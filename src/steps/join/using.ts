import { unknown } from '../../expressions/build.ts';
import { check } from '../../expressions/check.ts';
import { comparable } from '../../expressions/comparable.ts';
import type { Expr } from '../../expressions/expr.ts';
import { equals } from '../../expressions/logic.ts';
import { type Field, resolveField } from '../../expressions/row.ts';
import { isNamed } from '../../script/edit/arguments.ts';
import { namesInKey } from '../../script/edit/shared-key.ts';
import { attempt, FlowError } from '../../script/faults.ts';
import type { Node } from '../../script/syntax.ts';
import type { Step } from '../support/step.ts';
import type { Stream } from '../support/stream.ts';
import type { SideRows } from './side-rows.ts';

/** A key that both sides have under one name. A field is undefined where its side is open. */
export interface SharedKey {
  readonly left: Field | undefined;
  readonly right: Field | undefined;
  readonly condition: Expr;
}

type Matcher = Pick<Step, 'clauses' | 'statement' | 'report' | 'scope'>;

function sharedKey(node: Node, step: Matcher, { sides, scope }: SideRows): SharedKey {
  const [name, ...others] = namesInKey(node);
  if (name === undefined || others.some((other) => !isNamed({ text: other.name }, name.name)))
    throw new FlowError(
      'syntax',
      'each key of using is a column, or an expression of one column',
      node.span,
      'to match on anything else, write a condition: a == b',
    );
  const [left, right] = [sides.left, sides.right].map((side, at) =>
    attempt(
      (fault) => step.report({ ...fault, message: `${fault.message} in ${step.statement.inputs[at]?.text}` }),
      () => resolveField(side, name),
    ),
  );
  const compared = (side: Stream, field: Field | undefined): Expr =>
    field === undefined ? unknown() : check(node, { ...step.scope(side), services: scope.services });
  return {
    left,
    right,
    condition: equals(
      ...comparable(
        { node, value: compared(sides.left, left) },
        { node, value: compared(sides.right, right) },
      ),
    ),
  };
}

export const USING = {
  using:
    'Keys that both sides have under one name. Each appears once, in the place of the left one. `using(lower(code))` compares that expression of each side, and keeps `code` as it is.',
};

export function sharedKeys(step: Matcher, rows: SideRows): SharedKey[] {
  return step.clauses('using').flatMap(({ args }) => args.map((node) => sharedKey(node, step, rows)));
}
