import { readSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { digitsOf } from './number-shape.ts';
import { UNROUNDED } from './patterns.ts';

/** Some bytes of an open file, and what is sought in them. */
export interface Search {
  readonly descriptor: number;
  readonly from: number;
  readonly to: number;
  /** The bytes that are read at once. A longer document does not match. */
  readonly window: number;
  /** Expressions for one document with its separator, the fastest first. */
  readonly documents: readonly string[];
}

/** Bytes that hold whole, matching documents, provided that a document starts at `from`. */
export interface Run {
  readonly from: number;
  readonly to: number;
}

/**
 * The run at the start of a search or, with `seeks`, after the first match in it. A thread runs this function's
 * source text, so it uses nothing but its arguments.
 */
function findRun(
  { descriptor, from, to, window, documents }: Search,
  seeks: boolean,
  mark: string,
  read: typeof readSync,
  digits: typeof digitsOf,
): Run {
  const bytes = Buffer.allocUnsafe(window);
  const runs = documents.map((document) => new RegExp(`(?:${document})*`, 'y'));
  const longFraction = documents[0]?.includes(mark)
    ? /\d(?<!\d\d)(?=[\d.]{16})\d*\.\d+(?:[eE][+-]?\d+)?/g
    : undefined;
  let [start, at, isLast] = [from, from, false];
  while (!isLast) {
    let text = bytes.toString('latin1', 0, read(descriptor, bytes, 0, Math.min(window, to - at), at));
    isLast = text.length < window;
    if (seeks && at === from) {
      const first = documents.reduce<RegExpExecArray | null>(
        (found, each) => found ?? RegExp(`(?=\\{)${each}`).exec(text),
        null,
      );
      if (first === null) break;
      at = start = from + first.index + first[0].length;
      continue;
    }
    const fractions = (longFraction && text.match(longFraction)) ?? [];
    // Printing them all in one call is the faster way.
    const printed = JSON.stringify(fractions.map(Number)).slice(1, -1).split(',');
    const bent = fractions.find(
      (each, place) => each !== printed[place] && digits(each).digits !== digits(printed[place] ?? '').digits,
    );
    if (bent !== undefined) text = text.slice(0, text.indexOf(bent));
    const run = runs.find((each) => {
      each.lastIndex = 0;
      return each.test(text) && each.lastIndex > 0;
    });
    if (run === undefined) break;
    at += run.lastIndex;
  }
  return { from: start, to: at };
}

/** Where the matching documents at the start of a search end. */
export function runEnd(search: Search): number {
  return findRun(search, false, UNROUNDED, readSync, digitsOf).to;
}

const THREAD = `const { parentPort, workerData: [search, mark] } = require('node:worker_threads');
parentPort.postMessage((${findRun})(search, true, mark, require('node:fs').readSync, ${digitsOf}));`;

export interface Thread {
  /** A thread that fails finds nothing, which only costs time. */
  readonly run: Promise<Run | undefined>;
  stop(): Promise<unknown>;
}

/** Has a thread find the first run in a search. */
export function runInThread(search: Search): Thread {
  const thread = new Worker(THREAD, { eval: true, execArgv: [], workerData: [search, UNROUNDED] });
  return {
    run: new Promise((resolve) => thread.on('message', resolve).on('error', () => resolve(undefined))),
    stop: () => thread.terminate(),
  };
}
