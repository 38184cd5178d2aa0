import { WeirError } from '../../../errors.ts';
import { hideEscapes } from './escapes.ts';
import { RegularRows } from './regular-rows.ts';

export const MAX_ROW_BYTES = 16 << 20;

export interface TextDialect {
  readonly delimiter: string;
  /** Empty for no quoting. */
  readonly quote: string;
  /** Empty where quotes are only ever doubled. */
  readonly escape: string;
  /** Undefined for any line end. */
  readonly rowDelimiter: string | undefined;
}

export interface TextRecord {
  readonly cells: readonly string[];
  /** The physical line that it starts on. */
  readonly line: number;
  /** As the file has it. */
  readonly raw: string;
}

export function rowTooLarge(place: string): WeirError {
  return new WeirError('limit', `${place}: this row is longer than the limit of ${MAX_ROW_BYTES >> 20} MB`, {
    hint: 'look for a quote that is never closed, or state rowDelimiter',
  });
}

/** Splits text into records, empty lines too, and gives them in batches. Those before a fault are given first. */
export async function* recordsOf(
  chunks: AsyncIterable<string> | Iterable<string>,
  dialect: TextDialect,
  { name, line }: { readonly name: string; readonly line: number },
): AsyncGenerator<TextRecord[]> {
  const regular = new RegularRows(dialect, line);
  const text = (async function* (): AsyncGenerator<string> {
    yield* dialect.escape ? hideEscapes(chunks, dialect) : chunks;
  })();
  async function* rest(): AsyncGenerator<string> {
    yield regular.rest;
    yield* text;
  }
  try {
    while (!regular.isStuck) {
      const { done, value } = await text.next();
      if (done && regular.rest === '') return;
      if (done) break;
      yield regular.add(value);
    }
    const { parseRecords } = await import('./parse-records.ts');
    yield* parseRecords(rest(), dialect, { name, line: regular.line });
  } finally {
    await text.return(undefined);
  }
}
