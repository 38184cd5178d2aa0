import { LINES_PER_BITMAP } from '../../plan/rewrites/shaped/copied-lines.ts';
import type { Rows } from '../engine.ts';

const WORD_BITS = 32;

/** A bit for each line, from the engine's rows of bitmaps. */
export class ChosenLines {
  private readonly words: Int32Array;

  constructor(bitmaps: Rows, lines: number) {
    const bytes = Buffer.alloc((Math.ceil(lines / LINES_PER_BITMAP) * LINES_PER_BITMAP) / 8);
    for (const [place, bits] of bitmaps)
      bytes.write(String(bits), (Number(place) * LINES_PER_BITMAP) / 8, 'base64');
    this.words = new Int32Array(bytes.length / 4).map((_, at) => bytes.readInt32BE(4 * at));
  }

  /** The first line from `from` on that is chosen, or that is not; `end` if there is none before it. */
  next(isChosen: boolean, from: number, end: number): number {
    const flip = isChosen ? 0 : -1;
    for (let line = from; line < end; line += WORD_BITS - (line & (WORD_BITS - 1))) {
      const ahead = ((this.words[Math.floor(line / WORD_BITS)] ?? 0) ^ flip) << line;
      if (ahead !== 0) return Math.min(line + Math.clz32(ahead), end);
    }
    return end;
  }
}
