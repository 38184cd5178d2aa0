import { lineEndsIn } from '../text-file.ts';
import { restoreEscapes } from './escapes.ts';
import type { TextDialect, TextRecord } from './records.ts';

/** Text that has not made a row by this length is a huge row, or follows a quote that is out of place. */
const MOST_HELD = 1 << 20;
const LINE = /([^\r\n]*)(?:\r\n|\n|\r(?!$))/y;

function pattern(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Splits rows whose quotes are all in place, several times as fast as the parser that knows what to do with others. */
export class RegularRows {
  /** The text that has made no row yet, and the line that it starts on. */
  rest = '';
  line: number;
  private readonly dialect: TextDialect;
  /** A quoted or a bare field, and what ends it. */
  private readonly field: RegExp;

  constructor(dialect: TextDialect, line: number) {
    this.dialect = dialect;
    this.line = line;
    const [quote, delimiter] = [dialect.quote, dialect.delimiter].map(pattern);
    const quoted = `${quote}([^${quote}]*(?:${quote}${quote}[^${quote}]*)*)${quote}`;
    const bare = `(?! ?${quote})([^${delimiter}\\r\\n]*)`;
    this.field = new RegExp(`(?:${quoted}|${bare})(?:(${delimiter})|\\r\\n|\\n|\\r(?!$))`, 'y');
  }

  /** Whether the rest is for the parser. */
  get isStuck(): boolean {
    const { delimiter, rowDelimiter } = this.dialect;
    return this.rest.length > MOST_HELD || delimiter.length !== 1 || rowDelimiter !== undefined;
  }

  /** The rows that this text completes. */
  add(chunk: string): TextRecord[] {
    const text = this.rest + chunk;
    const records: TextRecord[] = [];
    let at = 0;
    for (let record = this.recordAt(text, at); record; record = this.recordAt(text, at)) {
      records.push(record);
      at += record.raw.length;
    }
    this.rest = text.slice(at);
    return records;
  }

  private recordAt(text: string, start: number): TextRecord | undefined {
    const { dialect } = this;
    LINE.lastIndex = start;
    const found = LINE.exec(text);
    if (found === null) return undefined;
    const content = found[1] as string;
    if (dialect.quote !== '' && content.includes(dialect.quote)) return this.quotedRecordAt(text, start);
    const cells = content.split(dialect.delimiter);
    return {
      cells: dialect.escape ? cells.map((cell) => restoreEscapes(cell, false, dialect)) : cells,
      line: this.line++,
      raw: found[0],
    };
  }

  private quotedRecordAt(text: string, start: number): TextRecord | undefined {
    const { dialect, field, line } = this;
    const cells: string[] = [];
    field.lastIndex = start;
    for (let found = field.exec(text); found; found = field.exec(text)) {
      const [, quoted, bare = '', delimiter] = found;
      const cell = quoted?.split(dialect.quote + dialect.quote).join(dialect.quote) ?? bare;
      cells.push(dialect.escape ? restoreEscapes(cell, quoted !== undefined, dialect) : cell);
      if (delimiter !== undefined) continue;
      const raw = text.slice(start, field.lastIndex);
      this.line += lineEndsIn(raw);
      return { cells, line, raw };
    }
    return undefined;
  }
}
