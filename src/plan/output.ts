import type { Column } from '../expressions/expr.ts';
import type { Relation } from './relation.ts';

export interface NamedColumn {
  readonly name: string;
  readonly column: Column;
}

export type Compression = 'none' | 'gzip' | 'snappy' | 'zstd' | 'lz4' | 'brotli';

export interface DelimitedFormat {
  readonly format: 'delimited';
  readonly delimiter: string;
  readonly rowDelimiter: string;
  /** Empty where nothing is quoted, and the values come ready to write. */
  readonly quote: string;
  readonly escape: string;
  readonly quoteAll: boolean;
  readonly nullValue: string;
  /** Lines above the header. */
  readonly preamble: readonly string[];
  readonly header: boolean;
}

/** What stands before, between and after the documents of a JSON array. */
export const ARRAY_FRAMING = { first: '[\n', each: ',\n', last: '\n]\n' } as const;

/** The rows of `json` have one column, which holds each document as text. */
export type FileFormat = { readonly compression: Compression } & (
  | DelimitedFormat
  | { readonly format: 'json'; readonly array: boolean }
  | { readonly format: 'parquet' }
);

/**
 * Rows on their way to a file for each key, kept meanwhile in the engine's table that `path` names. Their columns are
 * `unnamed`: the keys, which are text, then the values.
 */
export interface KeyedRows {
  readonly format: 'keyed';
  readonly keys: number;
}

export type FileWrite = (FileFormat | KeyedRows) & {
  readonly path: string;
  /** Where the file is to land, if it needs no more work. A cluster may then write it beside that place. */
  readonly target?: string;
  /** Where the rows may be shared among several files, in their order: gives the path for one more. */
  readonly nextPart?: (() => string) | undefined;
};

/** A root of the plan: rows to write to a file or, without `write`, to hand back. */
export interface Output {
  readonly step: string;
  readonly input: Relation;
  readonly columns: readonly NamedColumn[];
  readonly write?: FileWrite;
  /** Its last column has all the others as a line of CSV, in the usual style. */
  readonly endsWithLine?: boolean;
}

export function unnamed(columns: readonly Column[]): NamedColumn[] {
  return columns.map((column, at) => ({ name: `c${at}`, column }));
}
