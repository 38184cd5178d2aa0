import { sql } from '../../../expressions/build.ts';
import type { Column } from '../../../expressions/expr.ts';
import { LONG } from '../../../expressions/types.ts';
import { compute } from '../../build.ts';
import type { FileTable } from '../../file-table.ts';
import type { Output } from '../../output.ts';
import type { Relation } from '../../relation.ts';
import { isWithin } from '../../tables/line-shape.ts';
import { definitionsIn, nodesOf, rewrite } from '../../traverse.ts';
import type { PlanContext } from './context.ts';
import { conversionsIn } from './typed-fields.ts';

interface Origin {
  readonly table: FileTable;
  readonly field: number;
}

/** With more keys, converting them costs what it saves. */
const MOST_KEYS = 3;

/** The columns of which only equality counts. */
function keysOf(node: Relation): readonly Column[] {
  const keys = node.kind === 'window' ? node.partition : node.kind === 'pick' ? node.keys : [];
  return keys.length > MOST_KEYS ? [] : keys;
}

/** By the id of each key that is text just as it was read, the fields that it comes from. */
export function textKeysIn(outputs: readonly Output[]): Map<number, readonly Origin[]> {
  const [nodes, conversions] = [nodesOf(outputs), conversionsIn(outputs)];
  const origins = new Map<number, readonly Origin[]>();
  for (const node of nodes) {
    for (const { column, field } of node.kind === 'scan' ? node.fields : [])
      if (
        node.kind === 'scan' &&
        field !== 'file' &&
        column.type.kind === 'string' &&
        !conversions.has(column.id)
      )
        origins.set(column.id, [{ table: node.table, field }]);
    for (const [column, values] of definitionsIn(node)) {
      const found = values.map((value) => (value.kind === 'column' ? origins.get(value.id) : undefined));
      if (node.kind !== 'unnest' && found.every((each) => each !== undefined))
        origins.set(column.id, [...new Set(found.flat())]);
    }
  }
  return new Map(
    nodes.flatMap(keysOf).flatMap(({ id }) => (origins.has(id) ? [[id, origins.get(id) ?? []]] : [])),
  );
}

/** Whole numbers without leading zeros are equal just where their texts are, and quicker to sort and to hash. */
export function withNumberKeys(
  outputs: readonly Output[],
  textKeys: ReturnType<typeof textKeysIn>,
  { shapeOf, newColumn }: PlanContext,
): Output[] {
  const isWhole = ({ id }: Column): boolean =>
    textKeys.get(id)?.every(({ table, field }) => isWithin(shapeOf(table)?.forms[field], 'verbatim')) ===
    true;
  return rewrite(outputs, (node) => {
    const numbers = new Map(
      keysOf(node)
        .filter(isWhole)
        .map((key) => [key, newColumn(key.label, LONG)]),
    );
    if (numbers.size === 0 || (node.kind !== 'window' && node.kind !== 'pick')) return node;
    const values = [...numbers].map(([key, column]) => ({ column, value: sql(LONG, 'CAST($0 AS $T)', key) }));
    const inputs = [{ ...compute(node.inputs[0], values), step: node.step }] as const;
    const keys = keysOf(node).map((key) => numbers.get(key) ?? key);
    return node.kind === 'window' ? { ...node, inputs, partition: keys } : { ...node, inputs, keys };
  });
}
