import type { Value } from '../../expressions/expr.ts';
import type { StructField } from '../../expressions/types.ts';
import type { FileTable } from '../../plan/file-table.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import type { LineFiles } from '../../plan/tables/line-files.ts';
import type { DeclaredColumn } from '../support/declared-columns.ts';
import type { FileFormatName, FileLocation } from '../support/location.ts';
import type { RowLocation } from '../support/location-rows.ts';
import type { SourceOptions } from './source-options.ts';
import type { ValueFault } from './value-faults.ts';

/** Plain data: its JSON is the key of the fact. */
export interface SourceRequest {
  /** Only of an incremental source, whose checkpoint is its own. */
  readonly step?: string;
  readonly location: FileLocation;
  /** For a store of rows, whose `location` only names it. The query is the store's to run, so `options` lacks it. */
  readonly rows?: RowLocation & { readonly query: string | undefined };
  readonly options: SourceOptions;
  readonly declared: readonly Omit<DeclaredColumn, 'span'>[];
}

/**
 * `header`: only the columns are wanted, and no row will be read. `quick`: trust the start of each file, with a
 * plan that fails where the rest differs. `thorough`: such a plan has failed, so look at everything.
 */
export type ReadDepth = 'header' | 'quick' | 'thorough';

/** Files of one shape. */
export interface SourcePart {
  readonly table: FileTable;
  /** The user's files, one for each of the table's, which may be staged copies. */
  readonly originals: readonly string[];
  /** The table's fields, as the files name them. */
  readonly columns: readonly StructField[];
  readonly bytes: number;
  /** What was detected or skipped, for the run's summary. */
  readonly notes: readonly string[];
  /** The columns and types come from the start of the files. Reading fails, rather than misreads, if the rest differs. */
  readonly provisional: boolean;
  /** The number of rows, where all of them have been looked at. */
  readonly rows?: number | undefined;
  /** A field of the table beyond `columns`, which says why a row could not be split into them. */
  readonly faultField?: number | undefined;
  /** The text of the first rows, where the reader has it at hand. */
  readonly sample?: readonly (readonly string[])[];
  /** What separates the fields of the user's files, where they are delimited text. */
  readonly delimiter?: string;
  readonly isAllSampled?: boolean;
  /** The options that would read the files the same way without any detection. */
  readonly detected?: Partial<SourceOptions>;
}

/** A source's finished rows in the cache. */
export interface SourceCopy extends Pick<SourcePlan, 'notes' | 'conventions'> {
  readonly file: string;
  readonly columns: readonly (StructField & { readonly drifted: boolean })[];
  /** After the columns comes one more, which has them as a line of CSV. */
  readonly endsWithLine: boolean;
  /** Where each line of the source's files is its row as a sink would write it: how the files are laid out. */
  readonly lines?: Omit<LineFiles, 'files'> | undefined;
  readonly rows: number;
  /** The size of the files that it was made from, which keeps the sides of a join comparable. */
  readonly fileBytes: number;
}

export interface SourceFacts {
  /** In a run, for an incremental table: the greatest value of its column so far, or null. */
  readonly checkpoint?: { readonly isFirst: boolean; readonly mark: Value };
  /** In the order of their rows. */
  readonly parts: readonly SourcePart[];
  readonly format: FileFormatName;
  readonly depth: ReadDepth;
  /** Every file that was chosen, also an empty one, which is in no part. */
  readonly chosen?: readonly string[];
  /** Where the files of another machine have been fetched to. */
  readonly fetchedTo?: Pick<FileLocation, 'base' | 'path'>;
  /** Where the cache has the rows, the one part only names the files. */
  readonly copy?: SourceCopy;
}

export interface SourcePlan {
  readonly step: string;
  /** Gives an incremental table's next checkpoint, or no row. */
  readonly nextMark?: Output | undefined;
  readonly request: SourceRequest;
  readonly facts: SourceFacts;
  /** Some part or column rests on the start of the data alone. */
  readonly provisional: boolean;
  /** What was settled, coerced or rejected among the values. */
  readonly notes: readonly string[];
  /** The columns whose values chose a way of writing, with the options that would state it, where there are any. */
  readonly conventions: readonly {
    readonly column: string;
    readonly note: string | undefined;
    readonly options: Partial<SourceOptions> | undefined;
  }[];
  /** The rows before conversion, and the values in them that are known not to fit. */
  readonly unread?: { readonly plan: Relation; readonly faults: readonly ValueFault[] };
}
