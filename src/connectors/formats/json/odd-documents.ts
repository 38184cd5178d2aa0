import { closeSync, openSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { JsonTable } from '../../../plan/tables/typed.ts';
import { BLANK, Cursor, ENDS } from './cursor.ts';
import type { Json } from './json-tree.ts';
import { isLined, type Lining, LONGEST_LINE, linedExpression } from './lining.ts';
import { firstRun, type Run, runInThread, type Search, type Thread } from './matching-run.ts';
import { type Pattern, printPattern, type Style } from './patterns.ts';

/** A thread takes about as long to start as this takes to match. */
const THREAD_BYTES = 48 << 20;
const MOST_THREADS = 8;
/** Other work gets a turn after so many bytes. */
const TURN_BYTES = 16 << 20;
/** Compiling an expression takes time, so a looser one is tried only after so many more misses. */
const MISSES_PER_STYLE = 3;

/** What a pass over a whole file has found. */
export interface Tally {
  readonly documents: number;
  /** Some documents matched only with their keys in any order, which lets a key pass twice. */
  readonly mayRepeatKeys: boolean;
  /** Where all of the documents keep to it. */
  readonly lining?: Lining | undefined;
}

interface SampledFile extends Pick<JsonTable, 'form' | 'longest'> {
  readonly path: string;
  /** What the first of the expressions was made for. */
  readonly lining?: Lining | undefined;
  readonly onEnd?: (tally: Tally) => void;
}

/** Expressions for one document with its separator, the fastest first. */
export function expressionsFor(pattern: Pattern, form: JsonTable['form'], lining?: Lining): string[] {
  const space = form === 'lines' ? '[ \\t]*' : BLANK;
  const styles: Style[] = [
    { space: '', keys: 'all' },
    { space, keys: 'all' },
    { space, keys: 'ordered' },
    { space, keys: 'any' },
  ];
  return [
    ...(lining ? [linedExpression(pattern, lining)] : []),
    ...styles.map((style) => `${BLANK}(?:${printPattern(pattern, style)})${ENDS[form].each}`),
  ];
}

function sharesOf(bytes: number): number {
  return Math.max(1, Math.min(availableParallelism(), MOST_THREADS, Math.floor(bytes / THREAD_BYTES)));
}

/**
 * The documents of a file that match no expression, and perhaps some that do, in their order. Matching takes a
 * fraction of the time of any parser. Throws a `JsonFault` where the file is not standard JSON of its form.
 */
export async function* oddDocuments(
  { path, form, longest, lining, onEnd }: SampledFile,
  expressions: readonly string[],
  signal: AbortSignal | undefined,
  share: (bytes: number) => number = sharesOf,
): AsyncGenerator<Json> {
  const descriptor = openSync(path, 'r');
  const threads: Thread[] = [];
  let [matches, misses, mayRepeatKeys] = [0, 0, false];
  let kept = lining;
  try {
    const cursor = new Cursor(descriptor, form, longest);
    const search = (from: number, to: number, documents = expressions): Search => ({
      descriptor,
      from,
      to,
      window: cursor.window,
      documents,
    });
    const pass = ({ to, count, loosest }: Run): void => {
      cursor.at = to;
      matches += count;
      if (loosest > 0) kept = undefined;
      mayRepeatKeys ||= loosest === expressions.length - 1;
    };
    async function* until(end: number): AsyncGenerator<Json> {
      while (!cursor.isDone && cursor.at < end) {
        signal?.throwIfAborted();
        const from = cursor.at;
        const documents = expressions.slice(0, 1 + misses / MISSES_PER_STYLE);
        pass(firstRun(search(from, Math.min(end, from + TURN_BYTES), documents)));
        await setImmediate();
        if (cursor.at > from) continue;
        const document = cursor.next();
        if (kept && !isLined(cursor.textSince(from), kept, expressions[0] as string)) kept = undefined;
        if (document === undefined) continue;
        misses++;
        yield document;
      }
    }
    const shares = share(cursor.size);
    const border = (at: number): number => Math.floor((cursor.size * at) / shares);
    for (let at = 1; at < shares; at++) threads.push(runInThread(search(border(at), border(at + 1))));
    for (const [at, thread] of threads.entries()) {
      yield* until(border(at + 1));
      const run = (await thread.run) ?? { from: 0, to: 0, count: 0, loosest: 0 };
      yield* until(run.from);
      // A thread guesses where a document starts, so its run counts only if the documents before it end there.
      if (cursor.at === run.from) pass(run);
    }
    yield* until(Number.POSITIVE_INFINITY);
    onEnd?.({
      documents: matches + misses,
      mayRepeatKeys,
      lining: cursor.window > LONGEST_LINE ? undefined : kept,
    });
  } finally {
    await Promise.all(threads.map(({ stop }) => stop()));
    closeSync(descriptor);
  }
}
