import type { Column } from '../../expressions/expr.ts';
import type { FileFormat, NamedColumn, Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import type { Span } from '../../script/faults.ts';
import type { UrlStore } from '../support/catalog.ts';
import type { RowLocation } from '../support/location-rows.ts';
import type { SinkOptions } from './sink-options.ts';

/** Stands in a file's name for text that is new in each run. No real name can hold it. */
export const RUN_ID = '\0';

export interface SheetFormat {
  readonly format: 'excel';
  readonly sheet: string;
  readonly header: boolean;
}

/** Without an `encoding`, text is UTF-8. */
export type SinkFormat = SheetFormat | (FileFormat & { readonly encoding?: string | undefined });

/** Files that the rows choose for themselves. */
export interface RowNaming {
  /** Text columns. Rows that agree in them share a file. */
  readonly keys: readonly Column[];
  /** The file for a key, relative to the folder; undefined where the key lacks a name. */
  pathOf(key: readonly (string | null)[]): string | undefined;
}

export interface SinkFile {
  /** The rows, with their values as the format takes them. */
  readonly output: Output;
  /** Relative to the target's folder. */
  readonly name: string | RowNaming;
  /** It is the first part in a folder, and an engine may add more. */
  readonly mayHaveParts?: boolean;
}

export interface SinkTarget {
  /** Where the files are for another machine. The folders then start at the connection. */
  readonly store?: UrlStore | undefined;
  /** Absolute. No file may leave it. */
  readonly folder: string;
  /** An absolute folder that is to hold nothing but what the run writes. */
  readonly clear: string | undefined;
  readonly format: SinkFormat;
  readonly files: readonly SinkFile[];
  readonly span: Span;
}

export type RowAction = 'insert' | 'update' | 'upsert' | 'delete';

/**
 * How a sink's rows wait for their store, with the `action` after the columns where the target has one.
 * `csv`: as a store stages rows for the engine, with nested values as JSON. `texts`: the same values, as a JSON array
 * of strings on each line. `documents`: on each line the action, a space and a JSON object. `parquet`: `c0`, `c1`, ….
 */
export type StagedForm = 'csv' | 'texts' | 'documents' | 'parquet';

/** A table, a container or a resource. */
export interface StoreTarget {
  readonly location: RowLocation;
  readonly options: SinkOptions;
  /** Only those whose marks the sink allows. */
  readonly rows: Relation;
  readonly columns: readonly NamedColumn[];
  /** Names among the columns. No two updates or upserts agree in them. */
  readonly keys: readonly string[];
  /** What the rows may ask for. */
  readonly actions: readonly RowAction[];
  /** What each row asks for; undefined where all are inserts. */
  readonly action: Column | undefined;
  /** Each mark that the sink forbids, with its number of rows. */
  readonly skipped: Output | undefined;
}

export interface SinkPlan {
  /** The rows as the flow gives them, before any format. */
  readonly output: Output;
  readonly saveOrder: number;
  /** Undefined where the place cannot be reached, which stops a run. */
  readonly target: SinkTarget | undefined;
  /** In place of `target`, for a store of rows. */
  readonly store?: StoreTarget | undefined;
}
