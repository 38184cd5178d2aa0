import type { HostFunction } from '../../expressions/expr.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf, SortKey } from '../../plan/relation.ts';
import { expressionsOf, inputsFirst } from '../../plan/traverse.ts';
import { columnName, plainName } from '../print-expr.ts';
import { columnList, orderList, QueryPrinter, type SqlPart, selectList } from '../print-query.ts';
import { duckdb } from './dialect.ts';
import { ROW_NUMBER, withFilePositions, withRowNumbers } from './row-numbers.ts';
import { storedNodes } from './stored-nodes.ts';
import { onOneThread, printWrite } from './writes.ts';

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

function reversed({ column, descending, nullsFirst }: SortKey): SortKey {
  return { column, descending: !descending, nullsFirst: !nullsFirst };
}

/** A bit for each row of the table, set where the row is picked. Reading the table through it keeps the order. */
function pickedRows({ keys, order, keep }: RelationOf<'pick'>, table: string, count: string): string {
  const isFirst = keep === 'first';
  const row =
    order.length === 0
      ? `${isFirst ? 'min' : 'max'}(rowid)`
      : `first(rowid ORDER BY ${orderList(isFirst ? order : order.map(reversed))}, rowid ${isFirst ? 'ASC' : 'DESC'})`;
  const groups = `SELECT ${row} AS picked FROM ${table}${keys.length > 0 ? ` GROUP BY ${columnList(keys)}` : ''}`;
  return `SELECT bitstring_agg(picked, 0, getvariable('${count}')) FROM (${groups})`;
}

class StatementList {
  readonly statements: Statement[] = [];
  /** For each table, the last statement that reads it. */
  readonly lastUse = new Map<string, Statement>();
  private readonly stored: ReadonlySet<Relation>;
  private readonly ready = new Map<Relation, string>();
  private readonly tables = new Map<Relation, string>();
  private readonly visited = new Set<Relation>();

  constructor(stored: ReadonlySet<Relation>) {
    this.stored = stored;
  }

  addOutput({ step, input, columns, write, hasLongLines }: Output, output: number): void {
    for (const node of inputsFirst([input], (each) => this.visited.has(each))) this.prepare(node);
    const inTurn = hasLongLines && input.ordered && this.onlyCopies(input);
    this.add(input, columns, (query) => ({
      sql:
        write === undefined ? query : printWrite(inTurn ? onOneThread(query) : query, write, input.ordered),
      step,
      output,
    }));
  }

  /** Whether the rest of the work is only to hand on one text as it is, from files or tables. */
  private onlyCopies(root: Relation): boolean {
    return inputsFirst([root], (node) => this.ready.has(node)).every((node) => {
      if (this.ready.has(node)) return true;
      if (node.kind === 'scan')
        return (
          node.table.format === 'parquet' || (node.table.format === 'delimited' && node.table.width === 1)
        );
      return (
        ['project', 'filter', 'union'].includes(node.kind) &&
        expressionsOf(node).every(({ kind }) => kind === 'column')
      );
    });
  }

  private prepare(node: Relation): void {
    if (this.visited.has(node)) return;
    this.visited.add(node);
    if (node.kind === 'pick' || (node.kind === 'position' && this.stored.has(node.inputs[0])))
      this.readByRowId(node);
    if (!this.stored.has(node)) return;
    const table = plainName(`stored_${node.step ?? ''}`, this.statements.length + 1);
    this.add(node, undefined, (query) => ({
      sql: `CREATE TEMP TABLE ${table} AS ${query}`,
      step: node.step,
    }));
    this.tables.set(node, table);
    this.ready.set(node, `${selectList(node)} FROM ${table}`);
  }

  private readByRowId(node: RelationOf<'position'> | RelationOf<'pick'>): void {
    const [input] = node.inputs;
    const stored = this.stored.has(input) ? this.tables.get(input) : undefined;
    const printer = new QueryPrinter(duckdb, new Map());
    const named = [
      ...input.columns.map((column) => ({ name: columnName(column), column })),
      { name: 'rowid', column: ROW_NUMBER },
    ];
    const table = stored ?? `(${printer.print(withRowNumbers(input) as Relation, named)})`;
    const bits = plainName('picked', this.statements.length + 1);
    if (node.kind === 'pick') {
      const count = `${bits}_rows`;
      const picking = plainStatement(
        node.step,
        `SET VARIABLE ${bits} = (${pickedRows(node, table, count)})`,
        node.bytes,
      );
      const { nodes, parts, expressions } = printer;
      this.statements.push(
        plainStatement(node.step, `SET VARIABLE ${count} = (SELECT count(*) FROM ${table})`),
        {
          ...picking,
          nodes,
          parts: [...parts, ...picking.parts],
          hostFunctions: [...expressions.hostFunctions],
        },
      );
    }
    const value =
      node.kind === 'pick' ? `get_bit(getvariable('${bits}'), CAST(rowid AS INTEGER)) = 1` : 'rowid';
    if (stored !== undefined) this.tables.set(node, stored);
    this.ready.set(node, `${selectList(node, [[node.column, value]])} FROM ${table}`);
  }

  private add(
    root: Relation,
    columns: Output['columns'] | undefined,
    finish: (query: string) => Pick<Statement, 'sql' | 'step' | 'output'>,
  ): void {
    const printer = new QueryPrinter(duckdb, this.ready);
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
