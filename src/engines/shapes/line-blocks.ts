import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { LineFiles } from '../../plan/tables/line-files.ts';
import { lastRowEnd } from './row-ends.ts';

const FIRST_BYTES = 64 << 10;
const BLOCK_BYTES = 1 << 20;
/** With the end that a last line may lack. */
export const BLOCK_ROOM = BLOCK_BYTES + 2;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** Where the rows start; undefined where the lines above them are not each one record. */
function afterSkipped(start: Buffer, { skipRows, lineEnd }: LineFiles): number | undefined {
  if (skipRows === 0) return start.indexOf(BYTE_ORDER_MARK) === 0 ? BYTE_ORDER_MARK.length : 0;
  const lines = start.toString('latin1').split(lineEnd, skipRows + 1);
  const above = lines.slice(0, skipRows);
  const areRecords = above.every((line) => !/[\r\n]/.test(line) && line.split('"').length % 2 === 1);
  return lines.length > skipRows && areRecords
    ? above.reduce((total, line) => total + line.length + lineEnd.length, 0)
    : undefined;
}

/** Where the line ends start that the bytes finish with. */
function beforeLineEnds(bytes: Buffer, { lineEnd }: LineFiles): number {
  let end = bytes.length;
  while (bytes.toString('latin1', end - lineEnd.length, end) === lineEnd) end -= lineEnd.length;
  return end;
}

/**
 * The rows of a table's files, in blocks of whole lines, each at the start of `buffer`. Undefined
 * stands for a file that cannot be cut up so. Empty lines at the end of a file are left out, and reported.
 */
export async function* lineBlocks(
  table: LineFiles,
  buffer: Buffer,
  onEmptyLines?: (count: number) => void,
): AsyncGenerator<Buffer | undefined> {
  for (const path of table.files) {
    const file = openSync(path, 'r');
    try {
      // On this thread, the bytes are still in the processor's cache when they are looked at.
      const read = (position: number, bytes: number): Buffer =>
        buffer.subarray(0, readSync(file, buffer, 0, bytes, position));
      const { size } = fstatSync(file);
      let position = afterSkipped(read(0, FIRST_BYTES), table);
      for (let bytes = FIRST_BYTES; position !== undefined && position < size; bytes = BLOCK_BYTES) {
        await setImmediate();
        const block = read(position, bytes);
        if (position + block.length >= size) {
          // The last line may lack its end, or have empty ones after it.
          const end = beforeLineEnds(block, table);
          const ends = (block.length - end) / table.lineEnd.length;
          onEmptyLines?.(end > 0 ? Math.max(ends - 1, 0) : ends);
          if (end > 0) yield buffer.subarray(0, end + buffer.write(table.lineEnd, end));
          break;
        }
        const lines = block.subarray(0, lastRowEnd(block, table.hasBreaks));
        // Empty lines wait for the next block, which shows whether they end the file.
        const filled = beforeLineEnds(lines, table);
        const end = filled > 0 ? Math.min(filled + table.lineEnd.length, lines.length) : 0;
        if (end > 0) yield block.subarray(0, end);
        position = end > 0 || bytes === FIRST_BYTES ? position + end : undefined;
      }
      if (position === undefined) yield undefined;
    } finally {
      closeSync(file);
    }
  }
}
