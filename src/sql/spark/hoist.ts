import { nullOf } from '../../expressions/build.ts';
import {
  type Column,
  columnIdsIn,
  type Expr,
  type GroupExpr,
  isConstant,
  isVolatile,
  replaceNodes,
  someNode,
} from '../../expressions/expr.ts';
import { compute } from '../../plan/build.ts';
import type { Computed, NewColumn, Relation } from '../../plan/relation.ts';
import { reflects } from './hosts/host-forms.ts';

/** Whether the input's row is all that the value needs. */
function isFrom(input: Relation, value: Expr): boolean {
  const ids = columnIdsIn(value);
  for (const { id } of input.columns) ids.delete(id);
  return (
    ids.size === 0 &&
    isConstant(replaceNodes(value, (node) => (node.kind === 'column' ? nullOf(node.type) : undefined)))
  );
}

/** Spark takes nothing random in a join's condition or in an aggregate, so such values become columns beforehand. */
export function hoisted(node: Relation, newColumn: NewColumn): Relation {
  const added = node.inputs.map((): Computed[] => []);
  const add = (side: number, value: Expr): Column => {
    const column = newColumn('value', value.type);
    added[side]?.push({ column, value });
    return column;
  };
  const withPlainArguments = <Call extends Computed<GroupExpr>>(call: Call): Call => {
    const args = call.value.args.map((arg) =>
      isVolatile(arg) || someNode(arg, reflects) ? add(0, arg) : arg,
    );
    return { ...call, value: { ...call.value, args } };
  };
  const ofOneSide = (value: Expr): Expr | undefined => {
    if (!someNode(value, reflects)) return value;
    const side = value.kind === 'lambda' ? -1 : node.inputs.findIndex((input) => isFrom(input, value));
    return side < 0 ? undefined : add(side, value);
  };
  const changed = {
    ...node,
    ...(node.kind === 'join' && { condition: replaceNodes(node.condition, ofOneSide) }),
    ...(node.kind === 'aggregate' && { measures: node.measures.map(withPlainArguments) }),
    ...(node.kind === 'window' && { calls: node.calls.map(withPlainArguments) }),
  };
  const inputs = node.inputs.map((input, side) => {
    const computed = added[side] ?? [];
    return computed.length === 0 ? input : { ...compute(input, computed), step: node.step };
  });
  return { ...changed, inputs } as Relation;
}
