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
  readonly count: number;
  /** The place of the last of the expressions that it needed. */
  readonly loosest: number;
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
  const runs = documents.map((document) => new RegExp(document, 'y'));
  const longFraction = documents[0]?.includes(mark)
    ? /\d(?<!\d\d)(?=[\d.]{16})\d*\.\d+(?:[eE][+-]?\d+)?/g
    : undefined;
  let [start, at, count, loosest, isLast] = [from, from, 0, 0, false];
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
    let end = 0;
    const place = runs.findIndex((each) => {
      for (each.lastIndex = 0; each.test(text); count++) end = each.lastIndex;
      return end > 0;
    });
    if (place < 0) break;
    loosest = Math.max(loosest, place);
    at += end;
  }
  return { from: start, to: at, count, loosest };
}

/** The matching documents at the start of a search. */
export function firstRun(search: Search): Run {
  return findRun(search, false, UNROUNDED, readSync, digitsOf);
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
