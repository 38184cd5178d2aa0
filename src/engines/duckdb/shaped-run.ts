import type { Output } from '../../plan/output.ts';
import { NO_DELIMITER } from '../../plan/tables/line-shape.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { planStatements } from '../../sql/duckdb/statements.ts';
import type { ExecuteOptions, Execution } from '../engine.ts';
import type { ShapeFinder } from '../shapes/shape-finder.ts';

export interface Attempt extends ExecuteOptions {
  /** No result counts before this resolves. It rejects where the plan turns out not to suit the files. */
  readonly confirmed?: Promise<void>;
}

function sqlOf(plan: readonly Output[]): string {
  return planStatements(plan)
    .map(({ sql }) => sql)
    .join(';');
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
  options: ExecuteOptions,
  leastBytes: number,
  run: (plan: readonly Output[], attempt: Attempt) => Promise<Execution>,
): Promise<Execution> {
  const nodes = nodesOf(plan);
  const large = nodes.filter((node) => node.kind === 'scan' && node.bytes >= leastBytes);
  // Finding a shape takes every line, and these may need few.
  if (large.length === 0 || options.firstRowsSoon || nodes.some(({ kind }) => kind === 'limit'))
    return run(plan, options);
  const [{ shapeQuestions, shaped }, { ShapeFinder }] = await Promise.all([
    import('../../plan/rewrites/shaped/shaped.ts'),
    import('../shapes/shape-finder.ts'),
  ]);
  const finders = shapeQuestions(plan, large).map((question) => new ShapeFinder(question));
  const rewritten = (): readonly Output[] =>
    shaped(plan, new Map(finders.flatMap(({ question, shape }) => (shape ? [[question.table, shape]] : []))));
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const read = async (reach: 'head' | 'rest'): Promise<void> => {
    for (const finder of finders) await finder.read(reach, signal);
  };
  try {
    await read('head');
    const guess = rewritten();
    let known = guess;
    const confirmed = read('rest').then(() => {
      known = rewritten();
      if (sqlOf(known) !== sqlOf(guess)) stop.abort();
      stop.signal.throwIfAborted();
    });
    let [outcome] = await Promise.allSettled([run(guess, { ...options, signal, confirmed }), confirmed]);
    const areCurrent = (): boolean => finders.every(({ isCurrent }) => isCurrent);
    if (stop.signal.aborted && areCurrent()) [outcome] = await Promise.allSettled([run(known, options)]);
    // Neither rows nor a failure count where a file has changed, as its new lines may have any shape.
    if (!areCurrent()) return await run(plan, options);
    if (outcome.status === 'rejected') throw outcome.reason;
    return withoutEmptyLines(outcome.value, known, finders);
  } finally {
    await Promise.all(finders.map((finder) => finder.close()));
  }
}
