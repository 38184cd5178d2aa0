const NEWLINE = 10;
const QUOTE = 34;
/** Nearly always, a row ends within so many bytes. */
const NEAR_BYTES = 8192;

/** Finds where rows end, from the first to the last, in bytes that start with a row. */
export class RowEnds {
  private readonly bytes: Buffer;
  /** The first quote after the last end that was found, where quotes matter. */
  private quote: number;
  private last = 0;

  /** With `hasBreaks`, a line break inside quotes ends no row. */
  constructor(bytes: Buffer, hasBreaks = false) {
    this.bytes = bytes;
    this.quote = hasBreaks ? bytes.indexOf(QUOTE) : -1;
  }

  /** The next end beyond `from`, or 0 if there is none. */
  next(from = 0): number {
    const { bytes } = this;
    let end = bytes.indexOf(NEWLINE, Math.max(from, this.last));
    while (this.quote >= 0 && this.quote < end) {
      const closing = bytes.indexOf(QUOTE, this.quote + 1);
      if (closing < 0) return 0;
      if (closing > end) end = bytes.indexOf(NEWLINE, closing);
      this.quote = bytes.indexOf(QUOTE, closing + 1);
    }
    this.last = end < 0 ? bytes.length : end + 1;
    return end + 1;
  }
}

/** 0 if no row ends. */
export function lastRowEnd(bytes: Buffer, hasBreaks = false): number {
  if (!hasBreaks) return bytes.lastIndexOf(NEWLINE) + 1;
  const lastBeyond = (from: number): number => {
    const ends = new RowEnds(bytes, hasBreaks);
    let last = 0;
    for (let end = ends.next(from); end > 0; end = ends.next()) last = end;
    return last;
  };
  return lastBeyond(bytes.length - NEAR_BYTES) || lastBeyond(0);
}
