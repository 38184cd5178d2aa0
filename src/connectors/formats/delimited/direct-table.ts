import type { DelimitedTable } from '../../../plan/tables/delimited.ts';
import type { SourceOptions } from '../../../steps/source/source-options.ts';
import { LINE_END } from '../text-file.ts';
import { extentOf } from '../title-rows.ts';
import { isEmptyRow } from './data-rows.ts';
import { afterLines } from './head.ts';
import type { Layout } from './layout.ts';
import { tidyTable } from './tidy-copy.ts';

const LONGEST_DELIMITER_BYTES = 4;

/** The line ends above the first row that lie outside quotes; undefined where a quote there is out of place. */
function endsAbove({ head, linesAbove, dialect: { quote, delimiter } }: Layout): string[] | undefined {
  const above = head.text.slice(0, afterLines(head.text, linesAbove));
  const pieces = quote === '' ? [above] : above.split(quote);
  const outside = pieces.filter((_, at) => at % 2 === 0);
  const opensField = (piece: string): boolean =>
    piece === '' || /[\r\n]$/.test(piece) || piece.replace(/ $/, '').endsWith(delimiter);
  if (pieces.length % 2 === 0 || !outside.slice(0, -1).every(opensField)) return undefined;
  return outside.join(quote).match(LINE_END) ?? [];
}

/** In a single column, the engine takes an empty line for a row, so the scan must still look for those. */
function keepsEveryRow(width: number, { keepEmptyRows }: SourceOptions): boolean {
  return keepEmptyRows && width > 1;
}

function filledField({ sample, width }: Layout): DelimitedTable['emptyRows'] {
  const rows = sample.filter((record) => !isEmptyRow(record, width, false));
  for (let field = 0; field < width; field++)
    if (rows.every(({ cells }) => cells[field]?.trim())) return { filledField: field };
  return 'skip';
}

/** The table by which the engine reads the file itself; undefined where the start shows that it cannot. */
export function directTable(
  path: string,
  layout: Layout,
  options: SourceOptions,
): DelimitedTable | undefined {
  const { dialect, width, head, sample } = layout;
  const ends = endsAbove(layout);
  const rows = sample.filter((record) => !isEmptyRow(record, width, options.keepEmptyRows));
  const hasLongRow = rows.some(({ cells }) => extentOf(cells) > width);
  const isForeign =
    Buffer.byteLength(dialect.delimiter) > LONGEST_DELIMITER_BYTES ||
    Buffer.byteLength(dialect.quote) > 1 ||
    dialect.rowDelimiter !== undefined;
  if (ends === undefined || new Set(ends).size > 1 || hasLongRow || isForeign || options.skipFooterRows > 0)
    return undefined;
  return {
    ...tidyTable(path, width, layout, options),
    delimiter: dialect.delimiter,
    quote: dialect.quote,
    lineEnd: ends[0] ?? head.text.match(LINE_END)?.at(-1) ?? '\n',
    skipRows:
      ends.length + (layout.linesAbove > 0 && afterLines(head.text, layout.linesAbove) === undefined ? 1 : 0),
    isPadded: rows.some(({ cells }) => cells.length < width),
    escape: dialect.escape,
    emptyRows: keepsEveryRow(width, options) ? 'none' : filledField(layout),
  };
}
