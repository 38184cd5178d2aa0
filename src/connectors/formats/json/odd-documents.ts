import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { JsonTable } from '../../../plan/tables/typed.ts';
import { JsonParser, NeedsMoreText } from './json-parser.ts';
import { type Json, JsonFault } from './json-tree.ts';
import { runEnd, runInThread, type Search } from './matching-run.ts';
import { parseValues } from './parse-values.ts';
import { type Pattern, printPattern, type Style } from './patterns.ts';

type Form = JsonTable['form'];

/** Small enough to stay in the processor's cache. */
const FIRST_WINDOW = 1 << 16;
const LARGEST_WINDOW = 1 << 23;
/** A thread takes as long to start as half of this takes to match. */
const THREAD_BYTES = 32 << 20;
const MOST_THREADS = 8;
/** Other work gets a turn after so many bytes. */
const TURN_BYTES = 16 << 20;

const BLANK = '[ \\t\\r\\n]*';
/** What follows each document but the last, and what follows that. */
const ENDS: Readonly<Record<Form, { readonly each: string; readonly last: string }>> = {
  array: { each: `${BLANK},`, last: `${BLANK}\\]${BLANK}$` },
  lines: { each: '[ \\t]*\\r?\\n', last: `${BLANK}$` },
  documents: { each: '', last: `${BLANK}$` },
};

function expressionsFor(pattern: Pattern, form: Form): string[] {
  const space = form === 'lines' ? '[ \\t]*' : BLANK;
  const styles: Style[] = [
    { space: '', keys: 'all' },
    { space, keys: 'all' },
    { space, keys: 'ordered' },
    { space, keys: 'any' },
  ];
  return styles.map((style) => `${BLANK}${printPattern(pattern, style)}${ENDS[form].each}`);
}

function irregular(): JsonFault {
  return new JsonFault('the file is less regular than its start');
}

/** A place in a file, between two documents. */
class Cursor {
  at = 0;
  isDone = false;
  window: number;
  readonly size: number;
  private readonly descriptor: number;
  private readonly form: Form;

  constructor(descriptor: number, form: Form, window: number) {
    [this.descriptor, this.form, this.window] = [descriptor, form, window];
    this.size = fstatSync(descriptor).size;
    if (form === 'array') this.at = this.read().indexOf('[') + 1;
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

  private pass(length: number, rest: string, isLast: boolean): void {
    const { each, last } = ENDS[this.form];
    const separator = new RegExp(`^${each}`).exec(rest)?.[0];
    this.at += length + (separator?.length ?? 0);
    if (separator !== undefined) return;
    if (!new RegExp(`^${last}`).test(rest)) throw irregular();
    if (!isLast) throw new NeedsMoreText();
    this.isDone = true;
  }

  private read(): Buffer {
    const bytes = Buffer.allocUnsafe(this.window);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, this.window, this.at));
  }
}

/**
 * The documents of a file that do not match a pattern, and perhaps some that do, in their order. Matching takes a
 * fraction of the time of any parser. Throws a `JsonFault` where the file is not standard JSON of its form.
 */
export async function* oddDocuments(
  { path, form, longest }: { readonly path: string; readonly form: Form; readonly longest: number },
  pattern: Pattern,
  signal: AbortSignal | undefined,
  threadBytes = THREAD_BYTES,
): AsyncGenerator<Json> {
  const documents = expressionsFor(pattern, form);
  const descriptor = openSync(path, 'r');
  const threads: ReturnType<typeof runInThread>[] = [];
  try {
    const cursor = new Cursor(
      descriptor,
      form,
      Math.min(Math.max(FIRST_WINDOW, 8 * longest), LARGEST_WINDOW),
    );
    const search = (from: number, to: number): Search => ({
      descriptor,
      from,
      to,
      window: cursor.window,
      documents,
    });
    async function* until(end: number): AsyncGenerator<Json> {
      while (!cursor.isDone && cursor.at < end) {
        signal?.throwIfAborted();
        const from = cursor.at;
        cursor.at = runEnd(search(from, Math.min(end, from + TURN_BYTES)));
        const document = cursor.at === from ? cursor.next() : undefined;
        if (document !== undefined) yield document;
        await setImmediate();
      }
    }
    const shares = Math.max(
      1,
      Math.min(availableParallelism(), MOST_THREADS, Math.floor(cursor.size / threadBytes)),
    );
    const border = (share: number): number => Math.floor((cursor.size * share) / shares);
    for (let share = 1; share < shares; share++)
      threads.push(runInThread(search(border(share), border(share + 1))));
    for (const [at, thread] of threads.entries()) {
      yield* until(border(at + 1));
      const run = (await thread.run) ?? { from: 0, to: 0 };
      yield* until(run.from);
      // A thread guesses where a document starts, so its run counts only if the documents before it end there.
      if (cursor.at === run.from) cursor.at = run.to;
    }
    yield* until(Number.POSITIVE_INFINITY);
  } finally {
    await Promise.all(threads.map(({ stop }) => stop()));
    closeSync(descriptor);
  }
}
