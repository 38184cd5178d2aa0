import type { Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import type { CopyingPlan } from '../../plan/rewrites/shaped/copied-lines.ts';
import { shaped, shapeQuestions } from '../../plan/rewrites/shaped/shaped.ts';
import { NO_DELIMITER } from '../../plan/tables/line-shape.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { planStatements } from '../../sql/duckdb/statements.ts';
import type { ExecuteOptions, Execution } from '../engine.ts';
import { fileStamp } from '../file-stamp.ts';
import { UnfitLines } from '../shapes/line-copier.ts';
import { ShapeFinder } from '../shapes/shape-finder.ts';
import { runCopying } from './copying-run.ts';

export interface Attempt extends ExecuteOptions {
  /** No result counts before this resolves. It rejects where the plan turns out not to suit the files. */
  readonly confirmed?: Promise<void>;
}

export type RunPlan = (plan: readonly Output[], attempt: Attempt) => Promise<Execution>;

function textOf({ outputs, tasks }: CopyingPlan): string {
  return JSON.stringify([tasks, planStatements(outputs).map(({ sql }) => sql)]);
}

/** A scan of whole lines counts the empty ones too. */
function withoutEmptyLines(
  execution: Execution,
  plan: readonly Output[],
  finders: readonly ShapeFinder[],
): Execution {
  const rowsRead = new Map(execution.rowsRead);
  for (const node of nodesOf(plan)) {
    if (node.kind !== 'scan' || node.step === undefined) continue;
    const { table, step } = node;
    if (table.format !== 'delimited' || table.delimiter !== NO_DELIMITER) continue;
    const empty = finders.find(({ question }) => question.table.files === table.files)?.emptyLines ?? 0;
    const rows = rowsRead.get(step);
    if (rows !== undefined) rowsRead.set(step, Math.max(rows - empty, 0));
  }
  return { ...execution, rowsRead };
}

/**
 * Runs a plan, in a cheaper form where the shape of its text files allows one. The engine starts on the shape of their
 * first lines while the rest are read. Where those call for another plan, it stops and starts again.
 */
export async function runShaped(
  plan: readonly Output[],
  largeScans: readonly Relation[],
  options: ExecuteOptions,
  run: RunPlan,
): Promise<Execution> {
  const finders = shapeQuestions(plan, largeScans).map((question) => new ShapeFinder(question));
  const shapes = (): string => JSON.stringify(finders.map(({ shape }) => shape));
  const rewritten = (): CopyingPlan =>
    shaped(plan, new Map(finders.flatMap(({ question, shape }) => (shape ? [[question.table, shape]] : []))));
  const trusted = [
    ...finders
      .map(({ question }) => question.table.files)
      .map((files) => ({ files, stamp: fileStamp(files) })),
    ...nodesOf(plan).flatMap(
      (node) => (node.kind === 'scan' && 'lines' in node.table && node.table.lines) || [],
    ),
  ];
  const areCurrent = (): boolean => trusted.every(({ files, stamp }) => fileStamp(files) === stamp);
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const read = async (reach: 'head' | 'rest'): Promise<void> => {
    for (const finder of finders) await finder.read(reach, signal);
  };
  try {
    await read('head');
    const [guess, firstShapes] = [rewritten(), shapes()];
    let known = guess;
    const confirmed = read('rest').then(() => {
      if (shapes() !== firstShapes) known = rewritten();
      if (known !== guess && textOf(known) !== textOf(guess)) stop.abort();
      stop.signal.throwIfAborted();
    });
    const attempt = async (each: CopyingPlan, how: Attempt): Promise<Execution> =>
      runCopying(each, how, async (...work) => withoutEmptyLines(await run(...work), each.outputs, finders));
    let [outcome] = await Promise.allSettled([attempt(guess, { ...options, signal, confirmed }), confirmed]);
    if (stop.signal.aborted && areCurrent()) [outcome] = await Promise.allSettled([attempt(known, options)]);
    // Neither rows nor a failure count where a file has changed, as its new lines may have any shape.
    if (!areCurrent()) return await run(plan, options);
    if (outcome.status === 'fulfilled') return outcome.value;
    if (outcome.reason instanceof UnfitLines) return await run(plan, options);
    throw outcome.reason;
  } finally {
    await Promise.all(finders.map((finder) => finder.close()));
  }
}
