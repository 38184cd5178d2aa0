import type { Column } from '../../expressions/expr.ts';
import { INTEGER } from '../../expressions/types.ts';
import { ascending, scan, sort } from '../../plan/build.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import { expressionsOf, nodesOf, rewrite } from '../../plan/traverse.ts';
import { isExpressible } from '../../sql/spark/printer.ts';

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

/** The rows that a sink starts from, before it spells them for its file. */
export function rowsOfSink({ input, step }: Output): Relation {
  let node = input;
  while ((node.step ?? step) === step && (node.kind === 'project' || node.kind === 'filter'))
    node = node.inputs[0];
  return node;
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
