import { type Column, isVolatile } from '../../expressions/expr.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf } from '../../plan/relation.ts';
import { expressionsOf, inputsFirst, nodesOf } from '../../plan/traverse.ts';
import { columnName, plainName } from '../print-expr.ts';
import { type SqlPart, selectList } from '../print-query.ts';
import { OrderColumns } from './order-columns.ts';
import { SparkPrinter } from './printer.ts';
import { typeName } from './quote.ts';
import { printScan, type View } from './tables.ts';
import { type ClusterWrite, PLACE_BITS, printWritten } from './writes.ts';

export interface ClusterOutput extends Output {
  /** Where the cluster writes the file itself. */
  readonly direct?: ClusterWrite;
}

export interface Statement {
  readonly sql: string;
  readonly step: string | undefined;
  readonly parts: readonly SqlPart[];
  /** The names of the views whose rows it can count on the way. */
  readonly readsOnce: ReadonlySet<string>;
  /** The view under which later statements find its rows, with their columns. */
  readonly stores?: { readonly name: string; readonly schema: string };
  /** The index of the output whose rows it gives. */
  readonly output?: number;
  /** Further columns, after the output's own, by which its rows are still to be sorted. */
  readonly places?: readonly Column[];
}

/** Spark's analyzer gives up on a longer chain. */
const LONGEST_CHAIN = 40;

/** The nodes whose rows are written down, so that they are the same for each reader, even if a worker is lost. */
function storedNodes(outputs: readonly Output[]): Set<Relation> {
  const nodes = nodesOf(outputs);
  const readers = new Map<Relation, number>();
  for (const node of [...outputs.map(({ input }) => input), ...nodes.flatMap(({ inputs }) => inputs)])
    readers.set(node, (readers.get(node) ?? 0) + 1);
  const [stored, cheap, chains] = [new Set<Relation>(), new Set<Relation>(), new Map<Relation, number>()];
  for (const node of nodes) {
    const copies =
      node.kind === 'project' && cheap.has(node.inputs[0]) && !expressionsOf(node).some(isVolatile);
    if (copies || node.kind === 'blank' || (node.kind === 'scan' && node.table.format === 'parquet'))
      cheap.add(node);
    const chain = 1 + Math.max(0, ...node.inputs.map((input) => chains.get(input) ?? 0));
    const isShared = (readers.get(node) ?? 0) > 1 && !cheap.has(node);
    if (node.kind === 'position' || isShared || chain >= LONGEST_CHAIN) stored.add(node);
    chains.set(node, stored.has(node) ? 0 : chain);
  }
  return stored;
}

/** Turns stored ids into a count from 0. Only a row for each partition comes together. */
function numbered(node: RelationOf<'position'>, view: string): string {
  const id = columnName(node.column);
  const part = `shiftright(${id}, ${PLACE_BITS})`;
  const starts = `SELECT part, sum(size) OVER (ORDER BY part) - size AS start FROM (SELECT ${part} AS part, count(*) AS size FROM ${view} GROUP BY 1)`;
  return `${selectList(node, [[node.column, `start + (${id} & ${2 ** PLACE_BITS - 1})`]])} FROM ${view} JOIN (${starts}) ON ${part} = part`;
}

/** Whether Spark's tasks, taken in turn, have the node's rows in the order of the one file that they come from. */
function isAsRead(root: Relation, stored: ReadonlySet<Relation>): boolean {
  let node = root;
  while (!stored.has(node) && (node.kind === 'project' || node.kind === 'filter' || node.kind === 'unnest'))
    node = node.inputs[0];
  return !stored.has(node) && node.kind === 'scan' && node.table.files.length === 1;
}

/** The scans of which a statement reads each row once. A sort first samples its input, and a limit stops early. */
function scansReadOnce(
  node: Relation,
  isOnce: boolean,
  isStored: (node: Relation) => boolean,
): RelationOf<'scan'>[] {
  if (isStored(node)) return [];
  if (node.kind === 'scan') return isOnce ? [node] : [];
  const streams = ['project', 'filter', 'unnest', 'union', 'join', 'position'].includes(node.kind);
  const drains = node.kind === 'aggregate' || node.kind === 'window';
  return node.inputs.flatMap((input) => scansReadOnce(input, drains || (streams && isOnce), isStored));
}

/** The statements that give the outputs in turn. Rows have the columns `c0`, `c1`, …. Throws `NoSparkForm`. */
export function planStatements(
  plan: readonly ClusterOutput[],
  viewOf: (scan: RelationOf<'scan'>) => View,
  prefix: string,
): Statement[] {
  const order = new OrderColumns();
  const outputs = order.apply(plan);
  const stored = storedNodes(outputs);
  const ready = new Map<Relation, string>();
  const written = new Set<Relation>();
  const statements: Statement[] = [];
  const print = (
    root: Relation,
    last: (table: string, printer: SparkPrinter) => string,
  ): Pick<Statement, 'sql' | 'parts' | 'readsOnce'> => {
    const printer = new SparkPrinter(ready, order);
    const sql = printer
      .print(root)
      .replace(/SELECT \* FROM (\w+)$/, (_, table: string) => last(table, printer));
    const scans = scansReadOnce(root, true, (node) => written.has(node));
    return { sql, parts: printer.parts, readsOnce: new Set(scans.map((scan) => viewOf(scan).name)) };
  };
  const select = (
    root: Relation,
    columns: readonly Column[],
    nameOf: (column: Column, at: number) => string,
  ): ReturnType<typeof print> => {
    const items = columns.map(
      (column, at) => `CAST(${columnName(column)} AS ${typeName(column.type)}) AS ${nameOf(column, at)}`,
    );
    return print(root, (table) => `SELECT ${items.join(', ') || '1 AS nothing'} FROM ${table}`);
  };
  for (const [output, { step, input, columns }] of outputs.entries()) {
    for (const node of inputsFirst([input], (each) => ready.has(each))) {
      if (ready.has(node)) continue;
      if (node.kind === 'scan') ready.set(node, printScan(node, viewOf(node), order.of(node)));
      if (!stored.has(node)) continue;
      const name = plainName(`${prefix}_${node.step ?? ''}`, statements.length + 1);
      const typed = node.columns.map((column) => `${columnName(column)} ${typeName(column.type)}`);
      const stores = { name, schema: typed.join(', ') || 'nothing INT' };
      statements.push({ ...select(node, node.columns, columnName), step: node.step, stores });
      ready.set(node, node.kind === 'position' ? numbered(node, name) : `${selectList(node)} FROM ${name}`);
      written.add(node);
    }
    const places = order.placesOf(input);
    const direct = plan[output]?.direct;
    if (direct === undefined) {
      const all = [...columns.map(({ column }) => column), ...places];
      statements.push({ ...select(input, all, (_, at) => `c${at}`), step, output, places });
      continue;
    }
    const keys = input.kind === 'sort' ? input.keys : order.of(input);
    const isInOrder = places.length === 0 || isAsRead(input, stored);
    const last = (table: string, { expressions }: SparkPrinter): string =>
      printWritten({ table, keys, isInOrder }, columns, direct, (value) => expressions.print(value));
    statements.push({ ...print(input, last), step, output });
  }
  return statements;
}

export function printDescription({ name }: View): string {
  return `DESCRIBE ${name}`;
}

export function printCount(table: string, count = 'count(1)'): string {
  return `SELECT ${count} FROM ${table}`;
}
