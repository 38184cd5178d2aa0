import type { HostFunction } from '../../expressions/expr.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf } from '../../plan/relation.ts';
import { inputsFirst } from '../../plan/traverse.ts';
import { columnName, plainName } from '../print-expr.ts';
import { type QueryPrinter, type SqlPart, selectList } from '../print-query.ts';
import { pickedRows } from './picked-rows.ts';
import { DuckDbPrinter } from './printer.ts';
import { ROW_NUMBER, withFilePositions, withRowNumbers } from './row-numbers.ts';
import { readsRowIds, storedNodes } from './stored-nodes.ts';
import { printWrite } from './writes.ts';

export interface Statement {
  readonly sql: string;
  readonly step: string | undefined;
  readonly parts: readonly SqlPart[];
  /** The nodes that it computes. */
  readonly nodes: readonly Relation[];
  readonly hostFunctions: readonly HostFunction[];
  /** A guess at its work, for the progress bar. */
  readonly bytes: number;
  /** The index of the output that it completes. */
  readonly output?: number;
}

/** A statement that prints no plan. */
function plainStatement(step: string | undefined, sql: string, bytes = 0): Statement {
  return { sql, step, parts: [{ step, sql }], nodes: [], hostFunctions: [], bytes };
}

/** The rows of a node that reads one Parquet file, with the file's own numbers as `rowid`. */
function numberedFile(node: Relation, printer: QueryPrinter): string {
  const named = node.columns.map((column) => ({ name: columnName(column), column }));
  return `(${printer.print(withRowNumbers(node) as Relation, [...named, { name: 'rowid', column: ROW_NUMBER }])})`;
}

class StatementList {
  readonly statements: Statement[] = [];
  /** For each table, the last statement that reads it. */
  readonly lastUse = new Map<string, Statement>();
  private readonly stored: ReadonlySet<Relation>;
  private readonly ready = new Map<Relation, string>();
  private readonly tables = new Map<Relation, string>();
  /** What to select a node's rows from, for them to have a `rowid`. */
  private readonly withRowIds = new Map<Relation, string>();
  private readonly visited = new Set<Relation>();

  constructor(stored: ReadonlySet<Relation>) {
    this.stored = stored;
  }

  addOutput({ step, input, columns, write }: Output, output: number): void {
    for (const node of inputsFirst([input], (each) => this.visited.has(each))) this.prepare(node);
    this.add(input, columns, (query) => ({
      sql: write === undefined ? query : printWrite(query, write, input.ordered),
      step,
      output,
    }));
  }

  private prepare(node: Relation): void {
    if (this.visited.has(node)) return;
    this.visited.add(node);
    if (readsRowIds(node, this.stored)) this.readByRowId(node);
    if (!this.stored.has(node)) return;
    const table = plainName(`stored_${node.step ?? ''}`, this.statements.length + 1);
    this.add(node, undefined, (query) => ({
      sql: `CREATE TEMP TABLE ${table} AS ${query}`,
      step: node.step,
    }));
    this.tables.set(node, table);
    this.withRowIds.set(node, table);
    this.ready.set(node, `${selectList(node)} FROM ${table}`);
  }

  private readByRowId(node: RelationOf<'position'> | RelationOf<'pick'>): void {
    const [input] = node.inputs;
    const printer = new DuckDbPrinter();
    const rows = this.withRowIds.get(input) ?? numberedFile(input, printer);
    const value = node.kind === 'pick' ? this.addPicking(node, rows, printer) : 'rowid';
    const select = selectList(node, [[node.column, value]]);
    const table = this.tables.get(input);
    if (table !== undefined) this.tables.set(node, table);
    this.ready.set(node, `${select} FROM ${rows}`);
    this.withRowIds.set(node, `(${select}, rowid FROM ${rows})`);
  }

  /** Gives the test of whether a row is picked. `printer` has printed whatever `rows` computes. */
  private addPicking(
    node: RelationOf<'pick'>,
    rows: string,
    { nodes, parts, expressions }: QueryPrinter,
  ): string {
    const { sizing, picking, test } = pickedRows(node, rows, plainName('picked', this.statements.length + 1));
    const statement = plainStatement(node.step, picking, node.bytes);
    this.statements.push(plainStatement(node.step, sizing), {
      ...statement,
      nodes,
      parts: [...parts, ...statement.parts],
      hostFunctions: [...expressions.hostFunctions],
    });
    return test;
  }

  private add(
    root: Relation,
    columns: Output['columns'] | undefined,
    finish: (query: string) => Pick<Statement, 'sql' | 'step' | 'output'>,
  ): void {
    const printer = new DuckDbPrinter(this.ready);
    const query = printer.print(root, columns);
    const { nodes, reused, parts, expressions } = printer;
    const bytes = [...nodes.filter(({ kind }) => kind === 'scan'), ...reused].reduce(
      (total, node) => total + node.bytes,
      0,
    );
    const statement = {
      ...finish(query),
      parts,
      nodes,
      hostFunctions: [...expressions.hostFunctions],
      bytes,
    };
    this.statements.push(statement);
    for (const table of reused.flatMap((node) => this.tables.get(node) ?? []))
      this.lastUse.set(table, statement);
  }
}

/** The statements that give the outputs in turn. With `firstRowsSoon`, rows stream wherever they can. */
export function planStatements(plan: readonly Output[], firstRowsSoon = false): Statement[] {
  const outputs = withFilePositions(plan);
  const list = new StatementList(storedNodes(outputs, firstRowsSoon));
  for (const [index, output] of outputs.entries()) list.addOutput(output, index);
  // A large table is dropped as soon as it can be, to make room for the next.
  const drops = [...list.lastUse].filter(
    ([, statement]) => statement.bytes > 0 && statement !== list.statements.at(-1),
  );
  return list.statements.flatMap((statement) => [
    statement,
    ...drops
      .filter(([, last]) => last === statement)
      .map(([table]) => plainStatement(statement.step, `DROP TABLE ${table}`)),
  ]);
}
