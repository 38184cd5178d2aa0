import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { optimize } from '../../plan/optimize.ts';
import type { Output } from '../../plan/output.ts';
import { prune } from '../../plan/rewrites/prune.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { planStatements, type Statement } from '../../sql/duckdb/statements.ts';
import type { Engine, ExecuteOptions, Execution, OutputResult, Rows } from '../engine.ts';
import { engineError } from './errors.ts';
import { scalarFunction } from './host-functions.ts';
import { Measurements } from './profile.ts';
import { watchProgress } from './progress.ts';
import type { Attempt } from './shaped-run.ts';

export interface DuckDbSettings {
  /** Such as '1GB'. Work beyond it spills to `scratch`. */
  readonly memory?: string | undefined;
  /** An existing folder that the engine may fill. */
  readonly scratch: string;
  /** For comparing plans: every rewrite that could apply, however small the files, or none that is optional. */
  readonly rewrites?: 'all' | 'none' | undefined;
}

/** For smaller files, what their shape saves is too little to see. */
const LARGE_BYTES = 4 << 20;
/** An interrupt is lost if the query has not quite started, so it is repeated. */
const INTERRUPT_EVERY_MS = 10;

async function run(
  connection: DuckDBConnection,
  { sql, step }: Pick<Statement, 'sql' | 'step'>,
  signal?: AbortSignal,
): Promise<Rows> {
  signal?.throwIfAborted();
  let interrupter: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    interrupter = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS);
  };
  signal?.addEventListener('abort', interrupt);
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } catch (error) {
    signal?.throwIfAborted();
    throw engineError(error, sql, step);
  } finally {
    signal?.removeEventListener('abort', interrupt);
    clearInterval(interrupter);
  }
}

class DuckDbEngine implements Engine {
  private readonly instance: DuckDBInstance;
  private readonly settings: DuckDbSettings;
  private readonly registered = new Set<string>();
  private executions = 0;

  constructor(instance: DuckDBInstance, settings: DuckDbSettings) {
    this.instance = instance;
    this.settings = settings;
  }

  explain(outputs: readonly Output[]): readonly Statement[] {
    return planStatements(optimize(outputs));
  }

  query(sql: string, signal?: AbortSignal): Promise<Rows> {
    return this.connected((connection) => run(connection, { sql, step: undefined }, signal));
  }

  async execute(outputs: readonly Output[], options: ExecuteOptions = {}): Promise<Execution> {
    const { rewrites } = this.settings;
    if (rewrites === 'none') return this.runPlan(prune(outputs), options);
    const leastBytes = rewrites === 'all' ? 0 : LARGE_BYTES;
    const plan = optimize(outputs);
    const nodes = nodesOf(plan);
    const large = nodes.filter((node) => node.kind === 'scan' && node.bytes >= leastBytes);
    // Finding a shape takes every line, and these may need few.
    if (large.length === 0 || options.firstRowsSoon || nodes.some(({ kind }) => kind === 'limit'))
      return this.runPlan(plan, options);
    const { runShaped } = await import('./shaped-run.ts');
    return runShaped(plan, large, options, (...work) => this.runPlan(...work));
  }

  private async runPlan(outputs: readonly Output[], options: Attempt): Promise<Execution> {
    const statements = planStatements(outputs, options.firstRowsSoon);
    const profileFile = join(this.settings.scratch, `profile-${++this.executions}.txt`);
    return this.connected(async (connection) => {
      await this.register(connection, statements);
      const progress = await watchProgress(connection, statements, options.onProgress);
      const measurements = new Measurements(profileFile);
      const results: OutputResult[] = [];
      try {
        for (const statement of statements) {
          const work = (): Promise<Rows> => run(connection, statement, options.signal);
          const rows = await (options.measure
            ? measurements.watch(connection, statement.nodes, work)
            : work());
          progress.finish(statement);
          if (statement.output === undefined) continue;
          await options.confirmed;
          const result = outputs[statement.output]?.write
            ? { rows: [], count: Number(rows[0]?.[0] ?? 0) }
            : { rows, count: rows.length };
          results.push(result);
          options.onResult?.(result, statement.output);
        }
      } finally {
        progress.stop();
      }
      return { results, rowsRead: measurements.rowsRead, sawEmptyJoin: measurements.sawEmptyJoin };
    });
  }

  close(): void {
    this.instance.closeSync();
  }

  private async register(connection: DuckDBConnection, statements: readonly Statement[]): Promise<void> {
    for (const fn of statements.flatMap(({ hostFunctions }) => hostFunctions)) {
      if (this.registered.has(fn.name)) continue;
      const loaded = await scalarFunction(fn);
      // Another execution may have registered it meanwhile.
      if (!this.registered.has(fn.name)) connection.registerScalarFunction(loaded);
      this.registered.add(fn.name);
    }
  }

  /** Temporary tables and variables belong to a connection, so each piece of work gets its own. */
  private async connected<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const connection = await this.instance.connect();
    try {
      return await work(connection);
    } finally {
      connection.closeSync();
    }
  }
}

export async function openDuckDb(settings: DuckDbSettings): Promise<Engine> {
  const { memory, scratch } = settings;
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: join(scratch, 'spill'),
    // The plan has chosen each join's sides, and what to work out before it, from the sizes of the files.
    disabled_optimizers: 'join_order,build_side_probe_side,projection_pullup',
    max_expression_depth: '20000',
    // With these threads, a write that is stopped or fails can wait forever for its last blocks.
    async_threads: '0',
    ...(memory === undefined ? {} : { memory_limit: memory }),
  });
  const engine = new DuckDbEngine(instance, settings);
  // Timestamps are in UTC, wherever the machine is. The engine does not take this setting at its start.
  await engine.query("SET GLOBAL TimeZone = 'UTC'");
  return engine;
}
