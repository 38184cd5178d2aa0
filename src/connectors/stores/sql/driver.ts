import type { Type } from '../../../expressions/types.ts';
import type { StoreColumn } from '../../../plan/tables/store.ts';
import type { StagedForm } from '../../../steps/sink/sink-plan.ts';
import type { UrlStore } from '../../../steps/support/catalog.ts';
import type { GrowingFile } from '../growing-file.ts';
import type { Fetched, ScriptParameter, ScriptResult, StoreContext } from '../row-store.ts';

/** Values as the staged forms spell them. */
export type TextRow = readonly (string | null)[];

export interface SqlColumn extends StoreColumn {
  /** The database's own name for the type in which it is read, where the driver has a use for it. */
  readonly native?: string | undefined;
  /** The database holds more than the type does, so a declared type counts instead. */
  readonly isGuess?: boolean;
  /** The database finds a value equal to a constant whenever the engine does, and orders numbers and dates alike. */
  readonly isComparable: boolean;
}

/** A table by its quoted name, or a query as the user wrote it. */
export type Origin = { readonly table: string } | { readonly query: string };

export interface Selection {
  readonly origin: Origin;
  /** For a query, all of its columns. */
  readonly columns: readonly SqlColumn[];
  /** A clause, or nothing. A query has none. */
  readonly where: string;
  readonly limit: number | undefined;
}

/** Where staged rows go: a table by its quoted name, and its columns with the types that the flow gives them. */
export interface Destination {
  readonly table: string;
  readonly columns: readonly { readonly name: string; readonly type: Type }[];
}

/** One connection. Its errors are the client library's own. */
export interface Driver {
  /** With `read`, a snapshot that refuses writes. */
  begin(access: StoreContext['access']): Promise<void>;
  commit(): Promise<void>;
  query(sql: string): Promise<{ readonly rows: readonly TextRow[]; readonly affected: number }>;
  describe(origin: Origin): Promise<SqlColumn[]>;
  unload(selection: Selection, path: string): Promise<Omit<Fetched, 'path' | 'fields' | 'filters'>>;
  /** Takes a file of the dialect's `form`; without this, one of `texts` goes to `loadRows` in batches. One of `csv` may still grow. */
  loadFile?(destination: Destination, file: GrowingFile): Promise<void>;
  loadRows?(destination: Destination, rows: readonly TextRow[]): Promise<void>;
  script(text: string, parameters: readonly ScriptParameter[]): Promise<ScriptResult>;
  /** `procedure` is quoted. */
  call?(procedure: string, parameters: readonly ScriptParameter[], name: TableName): Promise<ScriptResult>;
  /** Ends the connection at once, which rolls back. */
  close(): Promise<void>;
}

export interface TableName {
  readonly schema: string;
  readonly name: string;
}

/** What databases spell differently. Arguments that are names come quoted; the target is `t`, and the stage `s`. */
export interface SqlDialect {
  readonly form: StagedForm;
  /** `onLoss` hears of a connection that breaks. */
  connect(store: UrlStore, context: StoreContext, onLoss: (error: unknown) => void): Promise<Driver>;
  identifier(name: string): string;
  literal(text: string): string;
  columnType(type: Type): string;
  /** Gives the default schema. */
  readonly currentSchema: string;
  /** Gives each table's schema, name, and `table` or `view`. */
  readonly tables: string;
  /** A temporary table's quoted name. */
  stageName(name: string): string;
  createStage(stage: string, select: string, from: string): string;
  /** The type in which a value waits, where the target's would not read its text. */
  stageType?(given: Type, target: Type): string | undefined;
  update(target: string, stage: string, columns: readonly string[], on: string): string;
  delete(target: string, stage: string, on: string): string;
  truncate(target: string): string;
  /** Undefined where a failed statement ends the transaction. */
  readonly savepoint: { readonly set: string; readonly undo: string; readonly release?: string } | undefined;
  /** Whether a user's script would end the run's transaction, where its text tells that. */
  endsTransaction?(script: string): boolean;
  /** The bytes after which the database cuts a name short, where it does that without a word. */
  readonly longestName?: number;
  /** Where creating a table would commit the transaction: renames all the pairs at once. */
  rename?(pairs: readonly (readonly [from: string, to: string])[]): string;
  /** The reason in one line, and whether a row's values or the credentials are at fault. */
  explain(error: Error): { readonly reason: string; readonly blame: 'row' | 'login' | undefined };
}
