import type { Type } from '../../expressions/types.ts';

/** Delimited UTF-8 text, read strictly: a row of another width, or a quote out of place, fails the scan. */
export interface DelimitedTable {
  readonly format: 'delimited';
  readonly files: readonly string[];
  /** Every field is read as text, and an empty one as null. */
  readonly width: number;
  readonly delimiter: string;
  /** Empty for no quoting. Inside quotes, it is doubled. */
  readonly quote: string;
  readonly lineEnd: string;
  readonly skipRows: number;
  /** A short row gets nulls. Its reader has counted those, and found no line break inside quotes. */
  readonly isPadded?: boolean;
  /** Spaces after a delimiter belong to it. */
  readonly isSpaced: boolean;
  readonly nullValues: readonly string[];
  /** A character that the scan does not read as an escape. Its reader has made sure that no field uses it as one. Empty for none. */
  readonly escape: string;
  /**
   * Rows of only separators. Skipping them parses every field, so a scan may name just one field that is expected to
   * be filled, and fail where it is not.
   */
  readonly emptyRows: 'none' | 'skip' | { readonly filledField: number };
  /** Where the shape of the lines shows that the fields need no check: the type to read each as. */
  readonly types?: readonly Type[];
  /** Stated where a row may be longer than engines expect. */
  readonly longestRowBytes?: number | undefined;
}
