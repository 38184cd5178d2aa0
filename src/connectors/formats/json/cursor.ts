import { fstatSync, readSync } from 'node:fs';
import type { JsonTable } from '../../../plan/tables/typed.ts';
import { JsonParser, NeedsMoreText } from './json-parser.ts';
import { type Json, JsonFault } from './json-tree.ts';
import { parseValues } from './parse-values.ts';

type Form = JsonTable['form'];

/** Small enough to stay in the processor's cache. */
const FIRST_WINDOW = 1 << 16;
const LARGEST_WINDOW = 1 << 23;

export const BLANK = '[ \\t\\r\\n]*';
/** What follows each document but the last, and what follows that. */
export const ENDS: Readonly<Record<Form, { readonly each: string; readonly last: string }>> = {
  array: { each: `${BLANK},`, last: `${BLANK}\\]${BLANK}$` },
  lines: { each: '[ \\t]*\\r?\\n', last: `${BLANK}$` },
  documents: { each: '', last: `${BLANK}$` },
};

function irregular(): JsonFault {
  return new JsonFault('the file is less regular than its start');
}

/** A place in a file, between two documents. */
export class Cursor {
  at = 0;
  isDone = false;
  /** The bytes that are read at once. */
  window: number;
  readonly size: number;
  private readonly descriptor: number;
  private readonly form: Form;

  constructor(descriptor: number, form: Form, longest: number) {
    [this.descriptor, this.form] = [descriptor, form];
    this.window = Math.min(Math.max(FIRST_WINDOW, 8 * longest), LARGEST_WINDOW);
    this.size = fstatSync(descriptor).size;
    if (form !== 'array') return;
    this.at = this.read().indexOf('[') + 1;
    if (this.at === 0) throw irregular();
  }

  /** Parses the next document. Gives undefined at the end, and where it first had to widen the window. */
  next(): Json | undefined {
    const bytes = this.read();
    const isLast = bytes.length < this.window;
    const parser = Object.assign(new JsonParser(false), { text: bytes.toString('latin1'), isLast });
    try {
      this.isDone = this.form !== 'array' && parser.peek() === '';
      if (this.isDone) return undefined;
      const { line } = parser;
      parser.value();
      const length = parser.at;
      if (this.form === 'lines' && parser.line !== line) throw irregular();
      parser.peek();
      if (!parser.isStandard) throw irregular();
      this.pass(length, parser.text.slice(length), isLast);
      return parseValues(bytes.toString('utf8', 0, length))[0];
    } catch (error) {
      if (!(error instanceof NeedsMoreText)) throw error;
      if (this.window >= LARGEST_WINDOW) throw irregular();
      this.window = Math.min(4 * this.window, LARGEST_WINDOW);
      return undefined;
    }
  }

  /** What has been passed since then, or all the rest once the last document has been. */
  textSince(from: number): string {
    return this.read(from, (this.isDone ? this.size : this.at) - from).toString('latin1');
  }

  private pass(length: number, rest: string, isLast: boolean): void {
    const { each, last } = ENDS[this.form];
    const separator = new RegExp(`^${each}`).exec(rest)?.[0];
    this.at += length + (separator?.length ?? 0);
    if (separator !== undefined) return;
    if (!isLast || !new RegExp(`^${last}`).test(rest)) throw irregular();
    this.isDone = true;
  }

  private read(from = this.at, length = this.window): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, from));
  }
}
