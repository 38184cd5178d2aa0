import type { DuckDBDataChunk } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';

// The layout of the C API's `duckdb_string_t`: a length, then the bytes if they fit, or else a prefix and an address.
const SLOT_BYTES = 16;
const INLINE_AT = 4;
const ADDRESS_AT = 8;
const MOST_INLINE = 12;
/** Far less than a page, so a gap between two values lies in the pages that they do. */
const WIDEST_GAP = 256;
const LONGEST_RUN = 1 << 20;

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/**
 * Reads a column of text or bytes. The driver asks the engine for each value apart, which costs more than most
 * functions do. Values mostly lie one after another, so this asks once for each such run.
 */
export function readStrings<Item>(
  chunk: DuckDBDataChunk,
  column: number,
  read: (bytes: Buffer, from: number, to: number) => Item,
): (Item | null)[] {
  const count = chunk.rowCount;
  const vector = bindings.data_chunk_get_vector(chunk.chunk, column);
  const slots = asBuffer(bindings.vector_get_data(vector, count * SLOT_BYTES));
  const validity: Uint8Array | null = bindings.vector_get_validity(vector, Math.ceil(count / 64) * 8);
  const words = new Uint32Array(slots.buffer, slots.byteOffset, slots.length / 4);
  const word = (row: number, at: number): number => words[row * 4 + at] as number;
  const isNull = (row: number): boolean => !!validity && !((validity[row >> 3] as number) & (1 << (row & 7)));
  const repeats = (row: number): boolean =>
    row > 0 && !isNull(row - 1) && [0, 1, 2, 3].every((at) => word(row, at) === word(row - 1, at));
  /** How far the value of `row` lies after that of `first`. An address may be too large for a number. */
  const offset = (row: number, first: number): number =>
    (word(row, 3) - word(first, 3)) * 2 ** 32 + (word(row, 2) - word(first, 2));

  const runFrom = (first: number): { first: number; last: number; bytes: Buffer } => {
    let [last, length] = [first, word(first, 0)];
    for (let row = first + 1; row < count && length < LONGEST_RUN; row++) {
      if (isNull(row) || word(row, 0) <= MOST_INLINE) continue;
      const from = offset(row, first);
      if (from < 0 || from > length + WIDEST_GAP) break;
      [last, length] = [row, Math.max(length, from + word(row, 0))];
    }
    const address = slots.byteOffset + first * SLOT_BYTES + ADDRESS_AT;
    return {
      first,
      last,
      bytes: asBuffer(bindings.get_data_from_pointer(slots.buffer as ArrayBuffer, address, length)),
    };
  };

  const items: (Item | null)[] = [];
  let run: ReturnType<typeof runFrom> | undefined;
  for (let row = 0; row < count; row++) {
    const length = word(row, 0);
    if (isNull(row)) items.push(null);
    else if (repeats(row)) items.push(items[row - 1] as Item);
    else if (length <= MOST_INLINE) {
      const from = row * SLOT_BYTES + INLINE_AT;
      items.push(read(slots, from, from + length));
    } else {
      if (run === undefined || row > run.last) run = runFrom(row);
      const from = offset(row, run.first);
      items.push(read(run.bytes, from, from + length));
    }
  }
  return items;
}
