import type { Column } from '../../../expressions/expr.ts';
import type { Output } from '../../output.ts';
import type { Relation, ScanField } from '../../relation.ts';
import { isWithin, type LineShape } from '../../tables/line-shape.ts';
import { definitionsIn, nodesOf, rewrite } from '../../traverse.ts';
import type { PlanContext } from './context.ts';

/** By the id of each field that a plan checks and converts, the column that it becomes. */
export function conversionsIn(outputs: readonly Output[]): Map<number, Column> {
  return new Map(
    nodesOf(outputs)
      .flatMap(definitionsIn)
      .flatMap(([column, [value]]) =>
        value !== undefined && 'castOf' in value && value.castOf ? [[value.castOf.id, column] as const] : [],
      ),
  );
}

/** A field whose values are all known to fit their type needs no check, so the scan itself gives it that type. */
export function typedFields(outputs: readonly Output[], { shapeOf, newColumn }: PlanContext): Output[] {
  const conversions = conversionsIn(outputs);
  const twins = new Map<number, Column>();
  const typed = ({ column, field }: ScanField, shape: LineShape | undefined): ScanField[] => {
    const type = conversions.get(column.id)?.type;
    if (type === undefined || field === 'file' || !isWithin(shape?.forms[field], 'fitting')) return [];
    const twin = newColumn(column.label, type);
    twins.set(column.id, twin);
    return [{ column: twin, field }];
  };
  return rewrite(outputs, (node): Relation => {
    const isAtHand = (twin: Column | undefined): twin is Column =>
      twin !== undefined && node.inputs.length === 1 && node.inputs[0].columns.includes(twin);
    if (node.kind === 'scan') {
      const fields = [...node.fields, ...node.fields.flatMap((field) => typed(field, shapeOf(node.table)))];
      return { ...node, fields, columns: fields.map(({ column }) => column) };
    }
    if (node.kind !== 'project') return node;
    const computed = node.computed.map(({ column, value }) => {
      const twin = 'castOf' in value && value.castOf ? twins.get(value.castOf.id) : undefined;
      return { column, value: isAtHand(twin) ? twin : value };
    });
    const passed = node.columns.map(({ id }) => twins.get(id)).filter(isAtHand);
    return { ...node, computed, columns: [...node.columns, ...passed] };
  });
}
