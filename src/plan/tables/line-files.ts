/** Files in which each line is one row, but for the lines above them and any empty ones at the end. */
export interface LineFiles {
  readonly files: readonly string[];
  readonly skipRows: number;
  readonly lineEnd: string;
  /** A line goes on past any break inside quotes. */
  readonly hasBreaks?: boolean | undefined;
  /**
   * Where the rows are the items of a JSON array: the spaces before each. A comma follows all but the last, and a line
   * of `]` follows that.
   */
  readonly itemIndent?: number | undefined;
}

/** Files whose lines were looked at before the plan was made. */
export interface KnownLines extends LineFiles {
  /** What `fileStamp` gave at that time. */
  readonly stamp: string;
  /** Each line is its row as a sink of the same format could write it. */
  readonly areAsWritten: boolean;
}
