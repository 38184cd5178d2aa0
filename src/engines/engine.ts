import { WeirError } from '../errors.ts';
import type { Value } from '../expressions/expr.ts';
import type { Output } from '../plan/output.ts';
import type { LineFiles } from '../plan/tables/line-files.ts';
import type { SqlPart } from '../sql/print-query.ts';
import type { SharedStorage } from './shared-storage.ts';

export type Rows = readonly (readonly Value[])[];

export interface OutputResult {
  /** Empty for a write. */
  readonly rows: Rows;
  readonly count: number;
  /** For an output that ends with a line: the files whose lines those proved to be. */
  readonly lines?: LineFiles | undefined;
}

export interface ExecuteOptions {
  readonly signal?: AbortSignal | undefined;
  /** Only the first rows are wanted, so streaming beats total speed. */
  readonly firstRowsSoon?: boolean;
  /** Fills in the execution's `rowsRead` and `sawEmptyJoin`. */
  readonly measure?: boolean;
  /** The remote stores that a cluster reaches itself. */
  readonly shared?: readonly SharedStorage[];
  readonly onProgress?: ((fraction: number) => void) | undefined;
  /** Called as each output completes. Throwing stops the rest. */
  readonly onResult?: (result: OutputResult, index: number) => void;
}

export interface Execution {
  /** One for each output, in their order. */
  readonly results: readonly OutputResult[];
  /** By the step of each scan. */
  readonly rowsRead: ReadonlyMap<string, number>;
  /** Some join may have given no rows. */
  readonly sawEmptyJoin: boolean;
}

export interface Engine {
  /** It may read a remote store's files where they lie. */
  readonly isCluster?: boolean | undefined;
  /** Optimizes the plan, and runs the outputs in turn. Work that they share is done once. */
  execute(outputs: readonly Output[], options?: ExecuteOptions): Promise<Execution>;
  /** The SQL that `execute` would run. */
  explain(
    outputs: readonly Output[],
  ): readonly { readonly sql: string; readonly parts: readonly SqlPart[] }[];
  /** Runs SQL that `src/sql/` printed, for what a plan cannot ask, such as a file's columns. */
  query(sql: string, signal?: AbortSignal): Promise<Rows>;
  close(): void;
}

/** The engine refused or failed a statement. Whoever knows the sources may be able to say why in the user's terms. */
export class EngineError extends WeirError {
  readonly kind: 'binding' | 'data' | 'memory' | 'io' | 'unsupported';
  readonly step: string | undefined;
  readonly sql: string;
  /** The engine's whole message, which may quote the SQL. */
  readonly detail: string;

  constructor(fault: Pick<EngineError, 'kind' | 'message' | 'hint' | 'step' | 'sql' | 'detail'>) {
    super('engine', fault.step === undefined ? fault.message : `${fault.step}: ${fault.message}`, {
      hint: fault.hint,
    });
    this.kind = fault.kind;
    this.step = fault.step;
    this.sql = fault.sql;
    this.detail = fault.detail;
  }
}
