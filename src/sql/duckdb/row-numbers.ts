import { type Column, isVolatile } from '../../expressions/expr.ts';
import { LONG } from '../../expressions/types.ts';
import { compute } from '../../plan/build.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import { expressionsOf, rewrite } from '../../plan/traverse.ts';

/** Real ids are not zero, so this one is free. */
export const ROW_NUMBER: Column = { kind: 'column', id: 0, label: 'row', type: LONG };

const LONGEST_CHAIN = 20;

/**
 * The node with `ROW_NUMBER` too, where its rows are those of one Parquet file, in order and the same at each reading.
 * Such a file knows each row's number, so it can stand in for a table.
 */
export function withRowNumbers(node: Relation, depth = 0): Relation | undefined {
  if (node.columns.includes(ROW_NUMBER)) return node;
  const columns = [...node.columns, ROW_NUMBER];
  if (node.kind === 'scan') {
    const { table, fields } = node;
    if (table.format !== 'parquet' || table.files.length > 1) return undefined;
    if (table.columns.some(({ name }) => name.toLowerCase() === 'file_row_number')) return undefined;
    const numbered = [...fields, { column: ROW_NUMBER, field: table.columns.length }];
    return { ...node, table: { ...table, isNumbered: true }, fields: numbered, columns };
  }
  if (node.kind !== 'project' || depth > LONGEST_CHAIN || expressionsOf(node).some(isVolatile))
    return undefined;
  const input = withRowNumbers(node.inputs[0], depth + 1);
  return input && { ...node, inputs: [input], columns };
}

/** Takes each position from its file's own numbers, where it can. */
export function withFilePositions(outputs: readonly Output[]): Output[] {
  return rewrite(outputs, (node) => {
    const input = node.kind === 'position' && withRowNumbers(node.inputs[0]);
    if (!input) return node;
    return {
      ...compute(input, [{ column: node.column, value: ROW_NUMBER }]),
      columns: node.columns,
      ordered: node.ordered,
      step: node.step,
    };
  });
}
