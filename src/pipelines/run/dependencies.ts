import type { RunError } from '../history/records.ts';
import type { Activity, Dependency } from '../pipeline.ts';
import type { Frame, Result } from './frame.ts';

function isMet({ conditions }: Dependency, { status }: Result): boolean {
  return conditions.includes(status) || (status !== 'Skipped' && conditions.includes('Completed'));
}

function byKeyOf(activities: readonly Activity[]): Map<string, Activity> {
  return new Map(activities.map((activity) => [activity.name.toLowerCase(), activity]));
}

/** Hands each activity to `run` as soon as those that it depends on have ended, and gathers the results. */
export async function whenReady(
  activities: readonly Activity[],
  results: Frame['results'],
  run: (activity: Activity, isDue: boolean) => Promise<Result>,
): Promise<void> {
  const byKey = byKeyOf(activities);
  const started = new Map<string, Promise<Result>>();
  const start = async (activity: Activity): Promise<Result> => {
    const met = await Promise.all(
      activity.dependsOn.map(async (each) => isMet(each, await ended(each.activity))),
    );
    const result = await run(activity, met.every(Boolean));
    results.set(activity.name.toLowerCase(), result);
    return result;
  };
  const ended = (name: string): Promise<Result> => {
    const key = name.toLowerCase();
    return started.getOrInsertComputed(key, () => start(byKey.get(key) as Activity));
  };
  await Promise.all(activities.map(({ name }) => ended(name)));
}

/** As in ADF, the last activity of each branch decides, and one that was skipped leaves it to those before it. */
export function decidingFailure(
  activities: readonly Activity[],
  results: Frame['results'],
): RunError | undefined {
  const keysBefore = ({ dependsOn }: Activity): string[] =>
    dependsOn.map(({ activity }) => activity.toLowerCase());
  const followed = new Set(activities.flatMap(keysBefore));
  const byKey = byKeyOf(activities);
  const deciding = new Set([...byKey.keys()].filter((key) => !followed.has(key)));
  for (const key of deciding) {
    const [activity, { status, error }] = [byKey.get(key) as Activity, results.get(key) as Result];
    if (status === 'Skipped') for (const before of keysBefore(activity)) deciding.add(before);
    if (status === 'Failed' && error !== undefined)
      return { ...error, message: `${activity.name}: ${error.message}` };
  }
  return undefined;
}
