import type { Column, Expr } from '../expressions/expr.ts';
import type { Output } from './output.ts';
import { columnSource, type NewColumn, type Relation } from './relation.ts';

/**
 * Each node once, after its inputs; it does not look below a node for which `isLeaf` holds.
 * A loop, as a plan can be thousands deep.
 */
export function inputsFirst(
  roots: readonly Relation[],
  isLeaf: (node: Relation) => boolean = () => false,
): Relation[] {
  const done = new Set<Relation>();
  const stack = roots.toReversed();
  for (let node = stack.at(-1); node !== undefined; node = stack.at(-1)) {
    const waiting = done.has(node) || isLeaf(node) ? [] : node.inputs.filter((input) => !done.has(input));
    if (waiting.length > 0) stack.push(...waiting.reverse());
    else done.add(stack.pop() as Relation);
  }
  return [...done];
}

export function nodesOf(outputs: readonly Output[]): Relation[] {
  return inputsFirst(outputs.map(({ input }) => input));
}

/** Rebuilds the plan from its leaves up. `change` gets each node with its new inputs, and as it was. */
export function rewrite(
  outputs: readonly Output[],
  change: (node: Relation, original: Relation) => Relation,
): Output[] {
  const changed = new Map<Relation, Relation>();
  const current = (node: Relation): Relation => changed.get(node) ?? node;
  for (const node of nodesOf(outputs))
    changed.set(node, change({ ...node, inputs: node.inputs.map(current) } as Relation, node));
  return outputs.map((output) => ({ ...output, input: current(output.input) }));
}

/** Everything that a node itself reads from its inputs, apart from the columns that it hands on. */
export function expressionsOf(node: Relation): readonly Expr[] {
  switch (node.kind) {
    case 'project':
      return node.computed.map(({ value }) => value);
    case 'filter':
    case 'join':
      return [node.condition];
    case 'union':
      return node.merged.flatMap(({ values }) => values);
    case 'aggregate':
      return [
        ...node.keys,
        ...node.measures.map(({ value }) => value),
        ...(node.position ? [node.position] : []),
      ];
    case 'window':
      return [
        ...node.partition,
        ...node.calls.flatMap(({ value, order }) => [value, ...order.map(({ column }) => column)]),
      ];
    case 'sort':
      return node.keys.map(({ column }) => column);
    case 'pick':
      return [...node.keys, ...node.order.map(({ column }) => column)];
    case 'unnest':
      return [node.items];
    case 'spread':
      return node.keys;
    default:
      return [];
  }
}

/** The columns that a node makes, each with the values that it is made from. */
export function definitionsIn(node: Relation): readonly (readonly [Column, readonly Expr[]])[] {
  switch (node.kind) {
    case 'project':
      return node.computed.map(({ column, value }) => [column, [value]]);
    case 'union':
      return node.merged.map(({ column, values }) => [column, values]);
    case 'aggregate':
      return node.measures.map(({ column, value }) => [column, [value]]);
    case 'window':
      return node.calls.map(({ column, value, order }) => [
        column,
        [value, ...order.map((key) => key.column)],
      ]);
    case 'unnest':
      return [[node.column, [node.items]]];
    default:
      return [];
  }
}

/** Hands out column ids that these plans do not use. */
export function columnsAfter(roots: readonly Relation[]): NewColumn {
  const columns = inputsFirst(roots).flatMap((node) => [
    ...node.columns,
    ...definitionsIn(node).map(([column]) => column),
  ]);
  return columnSource(columns.reduce((last, { id }) => Math.max(last, id), 0));
}
