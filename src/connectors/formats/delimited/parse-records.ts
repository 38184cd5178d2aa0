import { type Options, Parser } from 'csv-parse';
import { CsvError, parse } from 'csv-parse/sync';
import { WeirError } from '../../../errors.ts';
import { lineEndsIn } from '../text-file.ts';
import { restoreEscapes } from './escapes.ts';
import { MAX_ROW_BYTES, rowTooLarge, type TextDialect, type TextRecord } from './records.ts';

function quoteFault({ code }: CsvError, place: string): WeirError {
  if (code === 'CSV_MAX_RECORD_SIZE') return rowTooLarge(place);
  return new WeirError('bad-quote', `${place}: a quote in this row is not closed where its field ends`, {
    hint: "close it, and double any quote inside; or state escapeChar: '\\\\', or quoteChar: '' if quotes are plain text here",
  });
}

function strictOptions(dialect: TextDialect): Options {
  return {
    delimiter: dialect.delimiter,
    quote: dialect.quote || null,
    escape: dialect.quote || null,
    record_delimiter: dialect.rowDelimiter ?? ['\r\n', '\n', '\r'],
    relax_column_count: true,
    max_record_size: MAX_ROW_BYTES,
    ...(dialect.escape && { cast: (cell: string, { quoting }) => restoreEscapes(cell, quoting, dialect) }),
  };
}

/**
 * The parser is told to take a quote inside a bare field (`5" disk`) as text. It then also passes a broken quoted
 * field, which may have swallowed rows, and shows that only by leaving its opening quote on. Such a row is parsed again.
 */
function checkedCells(cells: string[], raw: string, dialect: TextDialect): string[] {
  const { quote, delimiter } = dialect;
  if (quote === '' || !cells.some((cell) => cell.startsWith(quote) || cell.startsWith(` ${quote}`)))
    return cells;
  const strictly = (row: string): string[] => parse(row, strictOptions(dialect))[0] ?? cells;
  try {
    return strictly(raw);
  } catch {
    // Spaces may stand between a delimiter and a quote.
    const unpadded = raw.split(delimiter).map((piece) => {
      const inner = piece.trim();
      return inner.startsWith(quote)
        ? inner.endsWith(quote)
          ? inner
          : piece.trimStart()
        : inner.endsWith(quote)
          ? piece.trimEnd()
          : piece;
    });
    try {
      return strictly(unpadded.join(delimiter));
    } catch (error) {
      if ((error as CsvError).code === 'INVALID_OPENING_QUOTE' && lineEndsIn(raw.trimEnd()) === 0)
        return cells;
      throw error;
    }
  }
}

/** As `recordsOf`, for any text whose escapes are hidden. */
export async function* parseRecords(
  chunks: AsyncIterable<string> | Iterable<string>,
  dialect: TextDialect,
  start: { readonly name: string; readonly line: number },
): AsyncGenerator<TextRecord[]> {
  let { line } = start;
  const batch: TextRecord[] = [];
  const take = ({ record, raw }: { record: string[]; raw: string }): null => {
    batch.push({ cells: checkedCells(record, raw, dialect), line, raw });
    line += lineEndsIn(raw);
    return null;
  };
  const parser = new Parser({
    ...strictOptions(dialect),
    relax_quotes: true,
    raw: true,
    on_record: take as never,
  });
  // Each fault also reaches the callback of the write that caused it.
  parser.on('error', () => {});
  async function* feed(chunk: string | undefined): AsyncGenerator<TextRecord[]> {
    const error = await new Promise((done) =>
      chunk === undefined ? parser.end(done) : parser.write(chunk, done),
    );
    yield batch.splice(0);
    if (error) throw error instanceof CsvError ? quoteFault(error, `${start.name}:${line}`) : error;
  }
  for await (const chunk of chunks) yield* feed(chunk);
  yield* feed(undefined);
}
