import type { CopyingPlan } from '../../plan/rewrites/shaped/copied-lines.ts';
import type { Execution, OutputResult } from '../engine.ts';
import { writeCopies } from '../shapes/write-copies.ts';
import type { Attempt, RunPlan } from './shaped-run.ts';

/** The engine's part of the progress, where lines are copied after it. */
const ENGINE_SHARE = 0.7;

/** Has the engine run its part of a plan, then copies the lines that it chose. */
export async function runCopying(
  { outputs, tasks }: CopyingPlan,
  attempt: Attempt,
  run: RunPlan,
): Promise<Execution> {
  const { signal, onProgress, onResult, confirmed } = attempt;
  const copies = tasks.filter((task) => 'pieces' in task);
  const share = copies.length === 0 ? 1 : outputs.length === 0 ? 0 : ENGINE_SHARE;
  const execution = await run(outputs, {
    ...attempt,
    onProgress: onProgress && ((fraction) => onProgress(fraction * share)),
    onResult(result, place) {
      const at = tasks.findIndex((task) => 'place' in task && task.place === place);
      if (at >= 0) onResult?.(result, at);
    },
  });
  const copied = await writeCopies(copies, execution.results, (fraction) => {
    signal?.throwIfAborted();
    onProgress?.(share + fraction * (1 - share));
  });
  await confirmed;
  const results = tasks.map((task, at): OutputResult => {
    if ('place' in task) return { ...(execution.results[task.place] as OutputResult), lines: task.lines };
    const result = { rows: [], count: copied.rows.get(task) ?? 0 };
    onResult?.(result, at);
    return result;
  });
  const rowsRead = new Map(execution.rowsRead);
  for (const [step, rows] of copied.rowsRead) rowsRead.set(step, Math.max(rows, rowsRead.get(step) ?? 0));
  return { ...execution, results, rowsRead };
}
