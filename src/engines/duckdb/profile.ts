import { existsSync, readFileSync } from 'node:fs';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Relation } from '../../plan/relation.ts';
import { literalGlob, string } from '../../sql/duckdb/quote.ts';

interface Operator {
  readonly type: string;
  readonly intermediate_rows: number;
  readonly rows_scanned?: number;
  readonly extra_info: Readonly<Record<string, string | readonly string[]>>;
  readonly children?: readonly Operator[];
}

function operatorsIn(operators: readonly Operator[] = []): Operator[] {
  return operators.flatMap((operator) => [operator, ...operatorsIn(operator.children)]);
}

function mayBeEmptyJoin({ type, extra_info, intermediate_rows }: Operator): boolean {
  const isInnerJoin = extra_info['Join Type'] === 'INNER' || type === 'CROSS_PRODUCT';
  return type === 'EMPTY_RESULT' || (isInnerJoin && intermediate_rows === 0);
}

/** Row counts from the engine's own profiles, which cost no second pass over the data. */
export class Measurements {
  readonly rowsRead = new Map<string, number>();
  sawEmptyJoin = false;
  private readonly rowsByScan = new Map<Relation, number>();

  private readonly file: string;

  constructor(file: string) {
    this.file = file;
  }

  /** Profiles the statement that computes `nodes` only if it has something to tell: a profile prints every constant, a dedupe's bitmap too. */
  async watch<T>(
    connection: DuckDBConnection,
    nodes: readonly Relation[],
    work: () => Promise<T>,
  ): Promise<T> {
    if (!nodes.some((node) => node.kind === 'scan' || (node.kind === 'join' && node.type === 'inner')))
      return work();
    await connection.run(`SET profiling_output = ${string(this.file)}; SET enable_profiling = 'json'`);
    const result = await work();
    // A count that a Parquet file's footer answers leaves no profile.
    if (existsSync(this.file)) this.add(nodes);
    await connection.run('PRAGMA disable_profiling');
    return result;
  }

  private add(nodes: readonly Relation[]): void {
    const operators = operatorsIn(JSON.parse(readFileSync(this.file, 'utf8')).operator);
    this.sawEmptyJoin ||= operators.some(mayBeEmptyJoin);
    for (const node of nodes) {
      if (node.kind !== 'scan' || node.step === undefined) continue;
      const scans = operators.filter(({ extra_info }) =>
        `${extra_info['Filename(s)']}, `.startsWith(`${literalGlob(node.table.files[0] ?? '')}, `),
      );
      const before = this.rowsByScan.get(node) ?? 0;
      const rows = Math.max(
        before,
        ...scans.map((scan) => Math.max(scan.rows_scanned ?? 0, scan.intermediate_rows)),
      );
      this.rowsByScan.set(node, rows);
      this.rowsRead.set(node.step, (this.rowsRead.get(node.step) ?? 0) + rows - before);
    }
  }
}
