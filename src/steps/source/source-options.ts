import { ROW_OPTIONS } from '../stores/row-options.ts';
import { BAD_VALUE_MODES } from '../support/flow-context.ts';
import { LOCATION_OPTIONS } from '../support/location.ts';
import {
  choice,
  flag,
  hint,
  type Options,
  type OptionValues,
  text,
  texts,
  value,
  whole,
} from '../support/options.ts';
import { DOCUMENT_OPTIONS } from './document-options.ts';

const FILE_OPTIONS = {
  wildcardPaths: texts(
    'Files, folders or globs to read in place of the location, relative to its container.',
  ),
  fileList: flag('The location is a text file that names the files to read, one a line.', false),
  ignoreNoFilesFound: flag('Gives no rows where no file matches, instead of failing.', false),
  modifiedAfter: value('Reads only files changed at or after this time, in UTC.'),
  modifiedBefore: value('Reads only files changed before this time, in UTC.'),
  partitionRootPath: text('Folders named `key=value` below this one become text columns.'),
  rowUrlColumn: text("Adds a column of this name with the path of each row's file."),
  purgeFiles: flag('Deletes the files once the run has committed.', false),
  moveFiles: texts('`[from, to]`: moves the files from one folder to another once the run has committed.'),
  encodingName: text(
    "The encoding of text without a byte order mark, such as 'windows-1252'. By default, UTF-8.",
  ),
  compressionType: text("'gzip' or 'none'. A gzip file is recognised without it."),
  compressionCodec: text('Another name for `compressionType`.'),
  compressionLevel: hint('Matters only when writing.'),
  enableCdc: flag("A run reads only new and changed files, or a table's rows past `waterMarkColumn`.", false),
  skipInitialLoad: flag(
    'With `enableCdc`, the first run reads nothing, and only notes what is there.',
    false,
  ),
  waterMarkColumn: text('With `enableCdc`, the column of a table that grows with each new or changed row.'),
  mode: hint("ADF writes 'read' here."),
  useSchema: hint("Columns come from `output(…)` and the data, never from a dataset's schema."),
} satisfies Options;

const TABLE_OPTIONS = {
  columnNamesAsHeader: flag('The first row holds the names.', true),
  firstRowAsHeader: flag('Another name for `columnNamesAsHeader`.'),
  skipLines: whole('Lines to skip before the header. By default, title rows are detected.'),
  skipFooterRows: whole('Rows to skip at the end of each file, not counting empty ones.', 0),
  keepEmptyRows: flag('Reads a row whose fields are all empty as nulls, instead of skipping it.', false),
  columnDelimiter: text(
    "What separates the fields; '' for one column. By default, comma, semicolon, tab or pipe is detected.",
  ),
  rowDelimiter: text('What ends a row. By default, any line end does.'),
  quoteChar: text("What encloses a field that holds a delimiter or a line break; '' for no quoting.", '"'),
  escapeChar: text('What may stand before a quote inside a quoted field. A doubled quote always works.'),
  nullValue: texts('Text that means null, as an empty field does.'),
  multiLineRow: hint('Quoted line breaks are always read.'),
} satisfies Options;

const COLUMN_OPTIONS = {
  allowSchemaDrift: flag('Keeps the columns that are not declared.', true),
  validateSchema: flag('Fails where any file lacks a declared column or, without drift, has another.', false),
  bindBy: choice(['name', 'position'], "How declared columns find the file's.", 'name'),
  badValues: choice(
    BAD_VALUE_MODES,
    "What a value that does not fit its type does. By default, 'fail'.",
    undefined,
  ),
  inferDriftedColumnTypes: flag(
    'Gives undeclared text columns the type that holds all of their values.',
    false,
  ),
  preferredIntegralType: text("The narrowest type inferred for whole numbers: 'short', 'integer' or 'long'."),
  preferredFractionalType: text(
    "The type inferred for fractions where it loses nothing: 'float', 'double' or 'decimal'.",
  ),
  dateFormats: texts(
    "Patterns of the dates, such as ['dd/MM/yyyy']. By default, they are settled from the values.",
  ),
  timestampFormats: texts("Patterns of the timestamps, such as ['dd/MM/yyyy HH:mm']."),
  booleanFormat: texts("The words for true and false, such as ['ja', 'nein']."),
  decimalSeparator: choice(
    ['.', ','],
    'The decimal mark of the numbers. By default, it is settled from the values.',
    undefined,
  ),
  limit: whole('Reads only this many rows.'),
  query: text('A query for the database to run as written, or a Cosmos DB query over JSON documents.'),
} satisfies Options;

export const SOURCE_OPTIONS = {
  ...LOCATION_OPTIONS,
  ...FILE_OPTIONS,
  ...TABLE_OPTIONS,
  ...COLUMN_OPTIONS,
  ...DOCUMENT_OPTIONS,
  ...ROW_OPTIONS.source,
} satisfies Options;

export type SourceOptions = OptionValues<typeof SOURCE_OPTIONS>;

export function hasHeader({ firstRowAsHeader, columnNamesAsHeader }: SourceOptions): boolean {
  return firstRowAsHeader ?? columnNamesAsHeader;
}
