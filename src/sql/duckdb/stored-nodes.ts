import { isVolatile } from '../../expressions/expr.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf } from '../../plan/relation.ts';
import { expressionsOf, nodesOf } from '../../plan/traverse.ts';
import { withRowNumbers } from './row-numbers.ts';

/** From this size, numbering a stored table's rows on every core beats counting a stream on one. */
const NUMBERING_BYTES = 16 << 20;
/** The engine's planning time grows faster than the length of a chain. */
const LONGEST_CHAIN = 120;

function readerCounts(outputs: readonly Output[], nodes: readonly Relation[]): Map<Relation, number> {
  const counts = new Map<Relation, number>();
  for (const node of [...outputs.map(({ input }) => input), ...nodes.flatMap(({ inputs }) => inputs)])
    counts.set(node, (counts.get(node) ?? 0) + 1);
  return counts;
}

/** The inputs that a node needs as tables. */
function tableInputs(node: Relation, firstRowsSoon: boolean): readonly Relation[] {
  if (node.kind === 'pick') return withRowNumbers(node.inputs[0]) ? [] : node.inputs;
  if (node.kind === 'position')
    return node.bytes >= NUMBERING_BYTES && !firstRowsSoon && node.inputs[0].kind !== 'pick'
      ? node.inputs
      : [];
  // One join or aggregate anywhere in a query frees the engine from keeping any order.
  if (node.kind === 'union' && node.ordered) return node.inputs.filter((input) => !input.ordered);
  return [];
}

/** Whether the node's value is worked out from the row ids of a table, each time that it is read. */
export function readsRowIds(
  node: Relation,
  stored: ReadonlySet<Relation>,
): node is RelationOf<'pick'> | RelationOf<'position'> {
  if (node.kind !== 'position') return node.kind === 'pick';
  return stored.has(node.inputs[0]) || node.inputs[0].kind === 'pick';
}

/** The nodes that get a temporary table: above all those with several readers, so that each is computed once. */
export function storedNodes(outputs: readonly Output[], firstRowsSoon: boolean): Set<Relation> {
  const nodes = nodesOf(outputs);
  const readers = readerCounts(outputs, nodes);
  const stored = new Set(nodes.flatMap((node) => tableInputs(node, firstRowsSoon)));
  const chains = new Map<Relation, number>();
  const cheap = new Set<Relation>();
  for (const node of nodes) {
    const [input] = node.inputs;
    const onlyCopies =
      input !== undefined &&
      cheap.has(input) &&
      node.kind === 'project' &&
      !expressionsOf(node).some(isVolatile);
    if (node.kind === 'blank' || (node.kind === 'scan' && node.table.format === 'parquet') || onlyCopies)
      cheap.add(node);
    const chain = 1 + Math.max(0, ...node.inputs.map((each) => chains.get(each) ?? 0));
    if (
      chain >= LONGEST_CHAIN ||
      ((readers.get(node) ?? 0) > 1 && !readsRowIds(node, stored) && !cheap.has(node))
    )
      stored.add(node);
    chains.set(node, stored.has(node) ? 0 : chain);
    if (stored.has(node)) cheap.delete(node);
  }
  return stored;
}
