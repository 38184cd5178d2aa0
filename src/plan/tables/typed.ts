import type { StructField } from '../../expressions/types.ts';
import type { KnownLines } from './line-files.ts';

export interface ParquetTable {
  readonly format: 'parquet';
  readonly files: readonly string[];
  /** Every column of the files, in their order. A variant is read as JSON text. */
  readonly columns: readonly (StructField & { readonly isVariant?: boolean })[];
  /** Each column has a name, and a type that every engine reads alike. */
  readonly isPlain?: boolean;
  /** The last column has all the others as a line of CSV, in the usual style. */
  readonly endsWithLine?: boolean | undefined;
  /** Text files whose lines are just those or, without them, these rows as JSON documents. */
  readonly lines?: KnownLines | undefined;
  /** One more field has each row's number in its file, from 0. */
  readonly isNumbered?: boolean;
}

export interface JsonTable {
  readonly format: 'json';
  readonly files: readonly string[];
  /** One document on each line, the items of one array, or documents laid end to end in any way. */
  readonly form: 'lines' | 'array' | 'documents';
  /** The length that no document exceeds, in bytes. */
  readonly longest: number;
  /** The number of documents in all the files. */
  readonly rows?: number;
  /** False where no column of text has an empty object, or a list of nothing but nulls, to read. */
  readonly hasHollowValues?: boolean;
  /** An object may have a key twice, which it is left to the engine to refuse. */
  readonly mayRepeatKeys?: boolean;
  /** Where each line is one document, with all of the keys in their order. */
  readonly lines?: KnownLines | undefined;
  /** Named by their keys. */
  readonly columns: readonly StructField[];
  /** The first column is each document's text, and the others are null. */
  readonly asText: boolean;
}

/** Files whose values have types of their own. */
export type TypedTable = ParquetTable | JsonTable;
