import { isUtf8 } from 'node:buffer';
import type { LineFiles } from '../../plan/tables/line-files.ts';
import type { ChosenLines } from './chosen-lines.ts';
import { BLOCK_ROOM, lineBlocks } from './line-blocks.ts';
import { RowEnds } from './row-ends.ts';
import type { RowFile } from './row-file.ts';

/** A file that takes the chosen lines, or all of them. */
export interface Taker {
  readonly file: RowFile;
  readonly chosen: ChosenLines | undefined;
}

/** The lines cannot be copied, so the engine has to read and write them after all. */
export class UnfitLines extends Error {}

const [COMMA, CLOSING_BRACKET] = [44, 93];
/** So many pieces of text may be on their way to the disk. */
const SLOTS = 4;
/** Even a line of one character at most doubles, with the longest end. */
const SLOT_BYTES = 2 * BLOCK_ROOM;

/** Copies lines from files to files. One buffer holds both a block and the slots, as copying within it is fastest. */
export class LineCopier {
  private readonly bytes = Buffer.allocUnsafe(BLOCK_ROOM + SLOTS * SLOT_BYTES);
  /** Where each line of the block starts, and where the last one ends. */
  private readonly starts = new Int32Array(BLOCK_ROOM + 1);
  private readonly writes: Promise<void>[] = [];
  private slot = 0;

  /** Gives the number of lines. `first` is the number of the first, among those that the takers chose from. */
  async copy(
    lines: LineFiles,
    first: number,
    takers: readonly Taker[],
    onBlock: (bytes: number) => void,
  ): Promise<number> {
    let passed = 0;
    for await (const block of lineBlocks(lines, this.bytes)) {
      if (block === undefined || !isUtf8(block)) throw new UnfitLines();
      const count = this.findLines(block, lines);
      for (const taker of takers) {
        this.slot = (this.slot + 1) % SLOTS;
        await this.writes[this.slot];
        const written = this.hand(taker, lines, first + passed, count);
        // A failure is heard when the slot is next needed, or at the end.
        written.catch(() => undefined);
        this.writes[this.slot] = written;
      }
      passed += count;
      onBlock(block.length);
    }
    await Promise.all(this.writes);
    return passed;
  }

  private findLines(block: Buffer, { itemIndent, hasBreaks }: LineFiles): number {
    const { starts } = this;
    const ends = new RowEnds(block, hasBreaks);
    let count = 0;
    for (let end = ends.next(); end > 0; end = ends.next()) starts[++count] = end;
    const endsArray = itemIndent !== undefined && block[starts[count - 1] as number] === CLOSING_BRACKET;
    return endsArray ? count - 1 : count;
  }

  private hand({ file, chosen }: Taker, lines: LineFiles, first: number, count: number): Promise<void> {
    const { bytes, starts } = this;
    const areReady = lines.itemIndent === undefined && lines.lineEnd === file.rowEnd;
    const slotStart = BLOCK_ROOM + this.slot * SLOT_BYTES;
    let [filled, rows] = [slotStart, 0];
    for (let to = 0; to < count;) {
      const from = chosen ? chosen.next(true, first + to, first + count) - first : 0;
      to = chosen ? chosen.next(false, first + from, first + count) - first : count;
      rows += to - from;
      if (!areReady) filled = this.recast(lines, from, to, file.rowEnd, filled);
      else {
        bytes.copyWithin(filled, starts[from] as number, starts[to]);
        filled += (starts[to] as number) - (starts[from] as number);
      }
    }
    return file.add(bytes.subarray(slotStart, filled), rows);
  }

  /** Copies each line's row alone, with another end. Gives where the next one goes. */
  private recast(
    { lineEnd, itemIndent }: LineFiles,
    from: number,
    to: number,
    rowEnd: string,
    place: number,
  ): number {
    const { bytes, starts } = this;
    let filled = place;
    for (let line = from; line < to; line++) {
      const start = (starts[line] as number) + (itemIndent ?? 0);
      let end = (starts[line + 1] as number) - lineEnd.length;
      if (itemIndent !== undefined && bytes[end - 1] === COMMA) end--;
      bytes.copyWithin(filled, start, end);
      filled += end - start;
      for (let at = 0; at < rowEnd.length; at++) bytes[filled++] = rowEnd.charCodeAt(at);
    }
    return filled;
  }
}
