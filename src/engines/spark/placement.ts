import type { Column } from '../../expressions/expr.ts';
import { INTEGER } from '../../expressions/types.ts';
import { ascending, scan, sort } from '../../plan/build.ts';
import { type Output, unnamed } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import { definitionsIn, expressionsOf, nodesOf, rewrite } from '../../plan/traverse.ts';
import { isExpressible } from '../../sql/spark/printer.ts';
import type { ClusterOutput } from '../../sql/spark/statements.ts';
import { type ClusterWrite, isWritable } from '../../sql/spark/writes.ts';

/** The nodes that do a source's own work: its scans, and what the same step makes of them. */
export function readingNodes(outputs: readonly Output[]): Set<Relation> {
  const reading = new Set<Relation>();
  for (const node of nodesOf(outputs)) {
    const isReading =
      node.kind === 'blank'
        ? !node.hasRow
        : node.kind !== 'spread' &&
          node.inputs.every((input) => reading.has(input) && input.step === node.step);
    if (isReading) reading.add(node);
  }
  return reading;
}

/** The sources' results that the cluster cannot work out exactly, as it lacks a form or cannot read a scan. */
export function locallyRead(outputs: readonly Output[], unreadable: ReadonlySet<Relation>): Relation[] {
  const reading = readingNodes(outputs);
  const local = new Set(unreadable);
  for (const node of reading)
    if (node.inputs.some((input) => local.has(input)) || !isExpressible(expressionsOf(node))) local.add(node);
  const readers = nodesOf(outputs).filter((node) => !local.has(node));
  const read = [...outputs.map(({ input }) => input), ...readers.flatMap(({ inputs }) => inputs)];
  return [...new Set(read)].filter((node) => local.has(node));
}

/** The nodes in which a sink spells its rows for its file, from the last. */
function spelling({ input, step }: Output): Relation[] {
  const nodes: Relation[] = [];
  for (
    let node = input;
    (node.step ?? step) === step && (node.kind === 'project' || node.kind === 'filter');
    node = node.inputs[0]
  )
    nodes.push(node);
  return nodes;
}

/** Undefined where the cluster could not write just what the local engine would. */
function directWrite(
  output: Output,
  rows: Relation,
  isRemote: (target: string) => boolean,
): ClusterWrite | undefined {
  const { write, columns } = output;
  if (write?.target === undefined || write.format === 'keyed' || !isWritable(write, columns))
    return undefined;
  const nodes = spelling(output);
  if (!isExpressible(nodes.flatMap(expressionsOf))) return undefined;
  const spelled = {
    columns: new Set(nodes.flatMap(definitionsIn).map(([{ id }]) => id)),
    from: rows.columns.map(({ type }) => type),
  };
  const isArray = write.format === 'json' && write.array;
  if (write.nextPart && !isArray) return { format: write, spelled, gives: 'parts' };
  // The pieces of an array join only once the last comma is cut.
  const joins = !isRemote(write.target) && !(isArray && write.compression !== 'none');
  return { format: write, spelled, gives: joins ? 'pieces' : 'one' };
}

/**
 * What the cluster is asked for: rows to hand back, sinks' files, and for the other sinks the rows that they start
 * from. Without `isRemote`, it writes no sink's file.
 */
export function clusterOutputs(
  plan: readonly Output[],
  isRemote?: (target: string) => boolean,
): ClusterOutput[] {
  return plan.map((output) => {
    if (output.write === undefined) return output;
    const input = spelling(output).at(-1)?.inputs[0] ?? output.input;
    const direct = isRemote && directWrite(output, input, isRemote);
    return direct ? { ...output, direct } : { ...output, input, columns: unnamed(input.columns) };
  });
}

/** Parquet files that hold a node's rows, in their order, as columns `c0`, `c1`, …. */
export function scanOfStaged(node: Relation, files: readonly string[]): Relation {
  const columns = node.columns.map(({ type }, at) => ({ name: `c${at}`, type }));
  const fields = node.columns.map((column, field) => ({ column, field }));
  const table = {
    format: 'parquet',
    files,
    columns: columns.length > 0 ? columns : [{ name: 'c0', type: INTEGER }],
  } as const;
  return { ...scan(table, fields, node.bytes), ordered: node.ordered, step: node.step };
}

export function replacing(
  outputs: readonly Output[],
  replacements: ReadonlyMap<Relation, Relation>,
): Output[] {
  return rewrite(outputs, (node, original) => replacements.get(original) ?? node);
}

/** A node's rows from the cluster's parts, which have `places` to sort them by after its columns. */
export function gathered(node: Relation, parts: readonly string[], places: readonly Column[]): Relation {
  const rows = scanOfStaged({ ...node, columns: [...node.columns, ...places] }, parts);
  return places.length === 0 ? rows : sort(rows, places.map(ascending));
}
