import { WeirError } from '../../../errors.ts';
import type { SourceOptions } from '../../../steps/source/source-options.ts';
import type { SourceFile } from '../format-reader.ts';
import { textChunks } from '../text-file.ts';
import { extentOf } from '../title-rows.ts';
import { withoutLines } from './head.ts';
import type { Layout } from './layout.ts';
import { recordsOf, type TextRecord } from './records.ts';

/** In a single column, `""` is a row with no value, and only an empty line is no row. */
export function isEmptyRow({ cells, raw }: TextRecord, width: number, keepsSeparators: boolean): boolean {
  if (keepsSeparators && cells.length > 1) return false;
  return width === 1 && cells.length === 1 ? /^[\r\n]*$/.test(raw) : extentOf(cells) === 0;
}

/** Whether the row is skipped, and worth a note: an empty line holds nothing, unless one column is all there is. */
export function isNotedAsEmpty(record: TextRecord, width: number, options: SourceOptions): boolean {
  return isEmptyRow(record, width, options.keepEmptyRows) && (record.cells.length > 1 || width === 1);
}

/** The rows of a file as its source gives them, in batches: no title, header, footer or empty row. */
export async function* dataRows(
  file: SourceFile,
  layout: Layout,
  options: SourceOptions,
  onEmptyRow: () => void = () => {},
): AsyncGenerator<TextRecord[]> {
  const { dialect, width, header } = layout;
  // Rows that end otherwise share the header's line.
  const isHeaderNext = dialect.rowDelimiter !== undefined && header.length > 0;
  const linesAbove = layout.linesAbove - (isHeaderNext ? 1 : 0);
  const text = withoutLines(textChunks(file, options), linesAbove);
  const held: TextRecord[] = [];
  let toSkip = isHeaderNext ? 1 : 0;
  for await (const batch of recordsOf(text, dialect, { name: file.name, line: linesAbove + 1 })) {
    for (const record of batch) {
      if (!isEmptyRow(record, width, options.keepEmptyRows && toSkip <= 0) && toSkip-- <= 0)
        held.push(record);
      else if (isNotedAsEmpty(record, width, options)) onEmptyRow();
    }
    yield held.splice(0, held.length - options.skipFooterRows);
  }
}

/** A dataset's escape character is mostly ADF's default, so a file that it breaks (`"C:\temp\"`) is read without it. */
export async function withOrWithoutEscapes<T>(
  layout: Layout,
  read: (layout: Layout) => Promise<T>,
): Promise<T> {
  try {
    return await read(layout);
  } catch (error) {
    if (!(error instanceof WeirError) || layout.dialect.escape === '') throw error;
    return read({ ...layout, dialect: { ...layout.dialect, escape: '' } }).catch((second) => {
      throw error.code === 'bad-quote' ? second : error;
    });
  }
}
