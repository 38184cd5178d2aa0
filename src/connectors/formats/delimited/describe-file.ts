import { EngineError } from '../../../engines/engine.ts';
import { holdsAny } from '../../../engines/search-file.ts';
import { STRING } from '../../../expressions/types.ts';
import type { DelimitedTable } from '../../../plan/tables/delimited.ts';
import { printRowCensus } from '../../../sql/duckdb/tables/delimited.ts';
import type { SourcePart } from '../../../steps/source/source-facts.ts';
import type { SourceOptions } from '../../../steps/source/source-options.ts';
import { countOf } from '../../../steps/source/wording.ts';
import type { ReadContext, SourceFile } from '../format-reader.ts';
import { headerNames } from '../header-names.ts';
import { isPlainUtf8, utf8File } from '../text-file.ts';
import { dataRows, isNotedAsEmpty, withOrWithoutEscapes } from './data-rows.ts';
import { directTable } from './direct-table.ts';
import type { Layout } from './layout.ts';
import { tidyCopy, tidyTable } from './tidy-copy.ts';

const DELIMITER_NAMES: Readonly<Record<string, string>> = { '\t': 'tabs', ';': 'semicolons', '|': 'pipes' };
/** A tidy copy of a smaller file takes less time than the query that would count its short rows. */
const LEAST_PADDED_BYTES = 64 << 10;

interface Reading {
  readonly table: DelimitedTable;
  readonly width: number;
  /** Known once the whole file has been read. */
  readonly rows?: number;
  readonly emptyRows?: number;
  readonly shortRows?: number;
  /** The line of the first short row. */
  readonly firstShort?: number;
  readonly hasFaultField?: boolean;
  readonly cutRows?: number;
}

/** Undefined where the engine cannot read every row exactly. */
async function verified(table: DelimitedTable, context: ReadContext): Promise<Reading | undefined> {
  const { width } = table;
  try {
    const [counts = []] = await context.engine.query(printRowCensus(table), context.signal);
    const [rows = 0, emptyRows = 0, shortRows = 0, doubtful] = counts.map(Number);
    if (doubtful !== 0 || (table.isPadded && shortRows === 0)) return undefined;
    if (table.emptyRows === 'none') return { table, width, rows: rows + emptyRows, shortRows };
    return {
      table: { ...table, emptyRows: emptyRows > 0 ? 'skip' : 'none' },
      width,
      rows,
      emptyRows,
      shortRows,
    };
  } catch (error) {
    if (!(error instanceof EngineError) || error.kind === 'memory') throw error;
    return table.isPadded || width === 1 ? undefined : verified({ ...table, isPadded: true }, context);
  }
}

/** Undefined where the file needs a tidy copy. */
export async function readDirectly(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  context: ReadContext,
): Promise<Reading | undefined> {
  const found = directTable(file.path, layout, options);
  if (found === undefined || (found.isPadded && file.bytes < LEAST_PADDED_BYTES)) return undefined;
  const { width, sample } = layout;
  const table = isPlainUtf8(file, options)
    ? found
    : { ...found, files: [await utf8File(file, options, context)] };
  // A scan that skips rows does not count them, and none may go without a note.
  const mayHaveEmptyRows =
    table.emptyRows === 'skip' || sample.some((record) => isNotedAsEmpty(record, width, options));
  // An escape in a column that the flow never reads could still shift the others, so no scan can be left to find it.
  const mayHaveEscapes =
    table.escape !== '' && (await holdsAny(table.files[0] as string, [table.escape], context.signal));
  return context.depth === 'thorough' || table.isPadded || mayHaveEmptyRows || mayHaveEscapes
    ? verified(table, context)
    : { table, width };
}

async function firstShortLine(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  { signal }: ReadContext,
): Promise<number | undefined> {
  for await (const batch of dataRows(file, layout, options)) {
    signal?.throwIfAborted();
    const short = batch.find(({ cells }) => cells.length < layout.width);
    if (short !== undefined) return short.line;
  }
  return undefined;
}

async function read(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  context: ReadContext,
): Promise<Reading> {
  const { width } = layout;
  if (context.depth === 'header')
    return {
      table: directTable(file.path, layout, options) ?? tidyTable(file.path, width, layout, options),
      width,
    };
  const direct = await readDirectly(file, layout, options, context);
  if (direct && !direct.shortRows) return direct;
  return withOrWithoutEscapes(layout, async (each) => {
    const firstShort = direct && (await firstShortLine(file, each, options, context));
    return firstShort ? { ...direct, firstShort } : tidyCopy(file, each, options, context);
  });
}

function valuesIn({ isSpaced, nullValues }: DelimitedTable, cells: readonly string[]): readonly string[] {
  const values = isSpaced ? cells.map((cell) => cell.trimStart()) : cells;
  return nullValues.length === 0 ? values : values.map((value) => (nullValues.includes(value) ? '' : value));
}

/** Describes one file that holds at least a header or a row. */
export async function describeFile(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  context: ReadContext,
): Promise<SourcePart> {
  const { dialect, header, titleLines } = layout;
  const statedNames = headerNames(header, layout.width, file);
  const {
    table,
    width,
    rows,
    emptyRows = 0,
    hasFaultField,
    shortRows = 0,
    firstShort,
    cutRows = 0,
  } = await read(file, layout, options, context);
  const delimiterName = options.columnDelimiter === undefined && DELIMITER_NAMES[dialect.delimiter];
  return {
    table,
    originals: [file.path],
    columns: (width === layout.width ? statedNames : headerNames(header, width, file)).map((name) => ({
      name,
      type: STRING,
    })),
    bytes: file.bytes,
    provisional: rows === undefined,
    rows,
    isAllSampled: layout.head.isWhole,
    faultField: hasFaultField ? table.width - 1 : undefined,
    sample: layout.sample.map(({ cells }) => valuesIn(table, cells)),
    delimiter: dialect.delimiter,
    // Stating the delimiter would keep the spaces after it.
    detected: {
      columnDelimiter: layout.isSpaced ? undefined : dialect.delimiter,
      skipLines: layout.linesAboveHeader,
    },
    notes: [
      delimiterName && `fields are separated by ${delimiterName}`,
      layout.isSpaced && 'dropped the spaces after each delimiter',
      titleLines > 0 && `skipped ${countOf(titleLines, 'line')} above the header of ${file.name}`,
      emptyRows > 0 && `skipped ${countOf(emptyRows, 'empty row')} of ${file.name}`,
      options.skipFooterRows > 0 && `skipped the last ${countOf(options.skipFooterRows, 'row')} of each file`,
      shortRows > 0 &&
        `padded ${countOf(shortRows, 'short row')} with nulls, the first at ${file.name}:${firstShort}`,
      cutRows > 0 && `cut ${countOf(cutRows, 'long row')} of ${file.name}`,
    ].filter((note) => typeof note === 'string'),
  };
}
