import { LONG } from '../../../expressions/types.ts';
import { cellStyleOf } from '../../cell-text.ts';
import type { FileTable } from '../../file-table.ts';
import type { Output } from '../../output.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import type { DelimitedTable } from '../../tables/delimited.ts';
import { type Form, type LineShape, mayHaveShape, type ShapeQuestion } from '../../tables/line-shape.ts';
import { columnsAfter, nodesOf, rewrite } from '../../traverse.ts';
import { prune } from '../prune.ts';
import type { PlanContext } from './context.ts';
import { type CopyingPlan, withCopiedLines } from './copied-lines.ts';
import { documentScan } from './document-scans.ts';
import { withJoinedCells } from './joined-cells.ts';
import { textKeysIn, withNumberKeys } from './number-keys.ts';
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
  const keys = [...textKeysIn(outputs).values()].flat();
  const writesText = outputs.some(cellStyleOf);
  return scans.filter(isTextScan).flatMap((node) => {
    const { table, fields } = node;
    const types = Array.from({ length: table.width }, (_, at) =>
      keys.some((key) => key.table === table && key.field === at)
        ? LONG
        : conversions.get(fields.find(({ field }) => field === at)?.column.id ?? 0)?.type,
    );
    const atBest = { forms: types.map((): Form => 'bare'), hasBreaks: false };
    const isWorthIt =
      types.some(Boolean) || linesPay(node, table, atBest) || (writesText && fields.length * 2 > table.width);
    const isOnly = scans.filter((other) => isTextScan(other) && other.table === table).length === 1;
    return mayHaveShape(table) && isWorthIt && isOnly ? [{ table, types }] : [];
  });
}

function hasReadyLines({ table }: RelationOf<'scan'>): boolean {
  return (
    ('lines' in table && table.lines !== undefined) ||
    ('endsWithLine' in table && table.endsWithLine === true)
  );
}

/** The same outputs by a cheaper plan, provided that the tables have these shapes. */
export function shaped(outputs: readonly Output[], shapes: ReadonlyMap<FileTable, LineShape>): CopyingPlan {
  const nodes = nodesOf(outputs);
  const hasLines = nodes.some((node) => node.kind === 'scan' && hasReadyLines(node));
  if ((shapes.size === 0 && !hasLines) || nodes.length > MOST_NODES)
    return { outputs, tasks: outputs.map((_, place) => ({ place })) };
  const split = new Set<FileTable>();
  const context: PlanContext = {
    shapeOf: (table) => shapes.get(table),
    allowsLines: (table) => !split.has(table),
    newColumn: columnsAfter(outputs.map(({ input }) => input)),
  };
  const typed = prune(typedFields(outputs, context));
  const textKeys = textKeysIn(outputs);
  const carrying = (): CopyingPlan => {
    const joined = prune(withNumberKeys(withJoinedCells(typed, context), textKeys, context));
    const plan = withCopiedLines(joined, context);
    return { ...plan, outputs: prune(plan.outputs) };
  };
  // Only a plan that carries lines shows which of them the engine would read, and what it would cut out of them.
  const settled = (plan: CopyingPlan): CopyingPlan => {
    const unfit = nodesOf(plan.outputs)
      .filter(isTextScan)
      .filter((node) => carriesLines(node, node.table))
      .filter((node) => !linesPay(node, node.table, shapes.get(node.table) as LineShape));
    for (const { table } of unfit) split.add(table);
    // Splitting one table can end the copying of another, whose lines then come to the engine.
    return unfit.length === 0 ? plan : settled(carrying());
  };
  const first = carrying();
  const plan = settled(first);
  const scanned = rewrite(plan.outputs, (node) => {
    if (node.kind !== 'scan') return node;
    const { table } = node;
    if (table.format === 'json') return documentScan(node, table, context.newColumn);
    const shape = shapes.get(table);
    return shape && table.format === 'delimited' ? shapedScan(node, table, shape, context.newColumn) : node;
  });
  // Which lines a file has is so, whether or not they are carried.
  const tasks = plan.tasks.map((task, at) => {
    const carried = first.tasks[at];
    return 'place' in task && carried && 'place' in carried ? { ...task, lines: carried.lines } : task;
  });
  return { outputs: scanned, tasks };
}
