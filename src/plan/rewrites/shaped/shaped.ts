import { cellStyleOf } from '../../cell-text.ts';
import type { FileTable } from '../../file-table.ts';
import type { Output } from '../../output.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import type { DelimitedTable } from '../../tables/delimited.ts';
import { type Form, type LineShape, mayHaveShape, type ShapeQuestion } from '../../tables/line-shape.ts';
import { columnsAfter, nodesOf, rewrite } from '../../traverse.ts';
import { prune } from '../prune.ts';
import type { PlanContext } from './context.ts';
import { withJoinedCells } from './joined-cells.ts';
import { carriesLines, linesPay, shapedScan } from './shaped-scans.ts';
import { conversionsIn, typedFields } from './typed-fields.ts';

type TextScan = RelationOf<'scan'> & { readonly table: DelimitedTable };

/** Following cells through a plan takes a call for each node. */
const MOST_NODES = 1000;

function isTextScan(node: Relation): node is TextScan {
  return node.kind === 'scan' && node.table.format === 'delimited';
}

/** What is worth finding out about the tables of these scans. */
export function shapeQuestions(outputs: readonly Output[], scans: readonly Relation[]): ShapeQuestion[] {
  const conversions = conversionsIn(outputs);
  const writesText = outputs.some(cellStyleOf);
  return scans.filter(isTextScan).flatMap((node) => {
    const { table, fields } = node;
    const types = Array.from(
      { length: table.width },
      (_, at) => conversions.get(fields.find(({ field }) => field === at)?.column.id ?? 0)?.type,
    );
    const atBest = types.map((): Form => 'bare');
    const isWorthIt =
      types.some(Boolean) || linesPay(node, table, atBest) || (writesText && fields.length * 2 > table.width);
    const isOnly = scans.filter((other) => isTextScan(other) && other.table === table).length === 1;
    return mayHaveShape(table) && isWorthIt && isOnly ? [{ table, types }] : [];
  });
}

/** The same outputs by a cheaper plan, provided that the tables have these shapes. */
export function shaped(
  outputs: readonly Output[],
  shapes: ReadonlyMap<FileTable, LineShape>,
): readonly Output[] {
  const nodes = nodesOf(outputs);
  const hasLines = nodes.some(
    (node) => node.kind === 'scan' && node.table.format === 'parquet' && node.table.endsWithLine,
  );
  if ((shapes.size === 0 && !hasLines) || nodes.length > MOST_NODES) return outputs;
  const split = new Set<FileTable>();
  const context: PlanContext = {
    shapeOf: (table) => shapes.get(table),
    allowsLines: (table) => !split.has(table),
    newColumn: columnsAfter(outputs.map(({ input }) => input)),
  };
  const typed = prune(typedFields(outputs, context));
  const joined = (): Output[] => prune(withJoinedCells(typed, context));
  // Only a plan that carries lines shows how many fields would still have to be cut out of them.
  for (const node of nodesOf(joined()).filter(isTextScan))
    if (carriesLines(node, node.table) && !linesPay(node, node.table, shapes.get(node.table) ?? []))
      split.add(node.table);
  return rewrite(joined(), (node) => {
    const shape = isTextScan(node) && shapes.get(node.table);
    return shape ? shapedScan(node, node.table, shape, context.newColumn) : node;
  });
}
