import { type Column, columnIdsIn } from '../../expressions/expr.ts';
import type { Output } from '../output.ts';
import type { Relation } from '../relation.ts';
import { expressionsOf, nodesOf, rewrite } from '../traverse.ts';

/** What a node's readers want of it. */
interface Demand {
  readonly ids: Set<number>;
  order: boolean;
}

/** The node without the work that nobody sees. */
function trimmed(original: Relation, { ids, order }: Demand): Relation {
  const wanted = ({ column }: { readonly column: Column }): boolean => ids.has(column.id);
  const node = {
    ...original,
    columns: original.columns.filter(({ id }) => ids.has(id)),
    ordered: original.ordered && order,
  };
  const passOn = (inputs: readonly [Relation]): Relation => {
    const { columns, ordered, bytes, step } = node;
    return { kind: 'project', inputs, computed: [], columns, ordered, bytes, step };
  };
  switch (node.kind) {
    case 'scan':
      return { ...node, fields: node.fields.filter(wanted) };
    case 'project':
      return { ...node, computed: node.computed.filter(wanted) };
    case 'union':
      return { ...node, merged: node.merged.filter(wanted) };
    case 'aggregate': {
      const measures = node.measures.filter(wanted);
      return {
        ...node,
        measures,
        position: measures.some(({ value }) => value.kind === 'ordered') ? node.position : undefined,
      };
    }
    case 'window':
      return node.calls.some(wanted) ? { ...node, calls: node.calls.filter(wanted) } : passOn(node.inputs);
    case 'sort':
      return order ? node : passOn(node.inputs);
    case 'position':
    case 'pick':
      return wanted(node) ? node : passOn(node.inputs);
    default:
      return node;
  }
}

function seesInputOrder(node: Relation): boolean {
  if (node.kind === 'position' || node.kind === 'pick' || node.kind === 'limit') return true;
  return node.ordered && node.kind !== 'sort';
}

/** Drops the columns that no output uses, and the sorts and orders that no output can see. */
export function prune(outputs: readonly Output[]): Output[] {
  const demands = new Map<Relation, Demand>();
  const demandOn = (node: Relation): Demand =>
    demands.getOrInsertComputed(node, () => ({ ids: new Set(), order: false }));
  for (const { input, columns } of outputs) {
    demandOn(input).order = true;
    for (const { column } of columns) demandOn(input).ids.add(column.id);
  }
  const kept = new Map<Relation, Relation>();
  for (const original of nodesOf(outputs).reverse()) {
    const node = trimmed(original, demandOn(original));
    kept.set(original, node);
    node.inputs.forEach((input, at) => {
      const demand = demandOn(input);
      const reads =
        node.kind === 'union'
          ? node.merged.flatMap(({ values }) => values[at] ?? [])
          : [...node.columns, ...expressionsOf(node)];
      const ids = reads.reduce((found, expr) => columnIdsIn(expr, found), new Set<number>());
      for (const { id } of input.columns) if (ids.has(id)) demand.ids.add(id);
      demand.order ||= seesInputOrder(node);
    });
  }
  return rewrite(outputs, ({ inputs }, original) => {
    const node = { ...kept.get(original), inputs } as Relation;
    const changesNothing =
      node.kind === 'project' &&
      node.computed.length === 0 &&
      node.columns.length === node.inputs[0].columns.length;
    return changesNothing && node.ordered === node.inputs[0].ordered ? node.inputs[0] : node;
  });
}
