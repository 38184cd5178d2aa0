import { createHash } from 'node:crypto';
import type { ActivityRun, RunDetails } from '../history/records.ts';

/** Where one of these failed, some of the activities inside it may still have made their changes. */
const HOLDS_OTHERS = /^(ExecutePipeline|ForEach|IfCondition|Switch)$/;

/** Tells one change of an activity from another, without holding its settings. */
export function effectKey(path: string, effect: unknown): string {
  const text = JSON.stringify([path.replace(/\[\d+\]\//g, '/'), effect], (_, value) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** What the runs that a rerun continues have done already. */
export class EarlierWork {
  private readonly changes = new Map<string, ActivityRun[]>();
  private readonly times = new Map<string, Date>();

  /** The newest run comes first. */
  constructor(runs: readonly RunDetails[]) {
    for (const activity of runs.flatMap(({ activities }) => activities)) {
      if (activity.reused) continue;
      const hasSucceeded = activity.status === 'Succeeded';
      if (hasSucceeded || (HOLDS_OTHERS.test(activity.type) && activity.status !== 'Skipped'))
        this.times.set(activity.path, new Date(activity.startedAt));
      if (hasSucceeded && activity.effect !== undefined)
        this.changes.getOrInsert(activity.effect, []).push(activity);
    }
  }

  /** When the activity first did work that stands. With the same clock, it works out the same names again. */
  timeOf(path: string): Date | undefined {
    return this.times.get(path);
  }

  /** Each earlier change stands for one of this run. */
  take(effect: string): ActivityRun | undefined {
    return this.changes.get(effect)?.pop();
  }
}
