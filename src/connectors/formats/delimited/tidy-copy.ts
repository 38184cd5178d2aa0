import { WeirError } from '../../../errors.ts';
import type { DelimitedTable } from '../../../plan/tables/delimited.ts';
import type { SourceOptions } from '../../../steps/source/source-options.ts';
import { shownValue } from '../../../steps/source/wording.ts';
import type { ReadContext, SourceFile } from '../format-reader.ts';
import { stageText } from '../text-file.ts';
import { extentOf } from '../title-rows.ts';
import { dataRows } from './data-rows.ts';
import type { Layout } from './layout.ts';
import type { TextRecord } from './records.ts';

/** Rows up to this many characters are within every engine's own limit. */
const USUAL_ROW = 500_000;
const MOST_BYTES_PER_CHARACTER = 3;
/**
 * Each of the engine's threads starts at the first line that looks like a row. With commas, or with a single field,
 * a line inside a long quoted value can pass for one.
 */
const DELIMITER = '\u001F';
const FEWEST_FIELDS = 2;
const NEEDS_QUOTES = /["\r\n\uFEFF]/;

interface TidyCopy {
  readonly table: DelimitedTable;
  /** Beyond the layout's where a column without a name has its first value late. */
  readonly width: number;
  readonly hasFaultField: boolean;
  readonly rows: number;
  readonly emptyRows: number;
  readonly shortRows: number;
  readonly firstShort: number;
  readonly cutRows: number;
}

function quoted(cell: string): string {
  return `"${cell.split('"').join('""')}"`;
}

function rowText(cells: readonly string[], raw: string): string {
  const bare = cells.join(DELIMITER);
  return NEEDS_QUOTES.test(bare) || raw.includes(DELIMITER) ? cells.map(quoted).join(DELIMITER) : bare;
}

function tooLong({ cells, line }: TextRecord, file: SourceFile, width: number): string {
  const extra = cells.slice(width).find((cell) => cell.trim() !== '') ?? '';
  return `${file.name}:${line}: this row has ${extentOf(cells)} fields where ${width} ${width === 1 ? 'is' : 'are'} expected; the first extra one is ${shownValue(extra)}`;
}

export function tidyTable(
  path: string,
  width: number,
  { isSpaced }: Layout,
  { nullValue = [] }: SourceOptions,
): DelimitedTable {
  return {
    format: 'delimited',
    files: [path],
    width,
    delimiter: DELIMITER,
    quote: '"',
    lineEnd: '\n',
    skipRows: 0,
    isSpaced,
    nullValues: nullValue.filter(Boolean),
    escape: '',
    emptyRows: 'none',
  };
}

/** Writes a file's rows again as regular CSV, for a file that the engine cannot read exactly. */
export async function tidyCopy(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  context: ReadContext,
): Promise<TidyCopy> {
  const room = Math.max(layout.width, layout.header.length);
  const fields = Math.max(room, FEWEST_FIELDS);
  const hasFaultField = options.badValues === 'reject';

  const seen = { rows: 0, empty: 0, short: 0, firstShort: 0, long: 0, width: layout.width, longest: 0 };
  const tidy = (record: TextRecord): string => {
    const { cells, line, raw } = record;
    const extent = extentOf(cells);
    const fault = extent > room ? tooLong(record, file, room) : '';
    if (fault !== '' && options.badValues === 'fail')
      throw new WeirError('long-row', fault, {
        hint: "quote a value that holds the delimiter, or check columnDelimiter and skipLines; badValues: 'reject' sets such rows aside, and 'coerce' cuts them",
      });
    if (fault !== '') seen.long++;
    else seen.width = Math.max(seen.width, extent);
    if (cells.length < layout.width && seen.short++ === 0) seen.firstShort = line;
    const fitted =
      cells.length === fields ? cells : Array.from({ length: fields }, (_, at) => cells[at] ?? '');
    const row = rowText(hasFaultField ? [...fitted, fault] : fitted, raw);
    seen.rows++;
    seen.longest = Math.max(seen.longest, row.length);
    return `${row}\n`;
  };
  async function* text(): AsyncGenerator<string> {
    for await (const batch of dataRows(file, layout, options, () => seen.empty++))
      yield batch.map(tidy).join('');
  }
  const path = await stageText(text(), context);
  return {
    table: {
      ...tidyTable(path, fields + (hasFaultField ? 1 : 0), layout, options),
      longestRowBytes: seen.longest > USUAL_ROW ? (seen.longest + 1) * MOST_BYTES_PER_CHARACTER : undefined,
    },
    width: seen.width,
    hasFaultField,
    rows: seen.rows,
    emptyRows: seen.empty,
    shortRows: seen.short,
    firstShort: seen.firstShort,
    cutRows: hasFaultField ? 0 : seen.long,
  };
}
