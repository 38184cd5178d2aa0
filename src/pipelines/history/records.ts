import { WeirError } from '../../errors.ts';
import type { FactoryObject } from '../../factory-expressions/values.ts';
import type { RunReport } from '../../run/run-flow.ts';

export const RUN_STATUSES = [
  'InProgress',
  'Succeeded',
  'Failed',
  'Cancelled',
  /** Its process died between commits. */
  'Interrupted',
  /** Its process died during a commit, so a person must look at the target. */
  'NeedsReview',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface RunError {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
}

/** Rows, by step. */
export interface RowCounts {
  readonly read: Readonly<Record<string, number>>;
  readonly written: Readonly<Record<string, number>>;
}

/** One occasion for a trigger to run one of its pipelines. */
export interface Firing {
  readonly trigger: string;
  readonly type: string;
  readonly pipeline: string;
  /** The pipeline's place among the trigger's, as one may be listed twice. */
  readonly position: number;
  /** `scheduledTime`; `windowStartTime` and `windowEndTime`; or `folderPath` and `fileName`. */
  readonly outputs: Readonly<Record<string, string>>;
}

export interface RunSummary {
  readonly id: string;
  readonly kind: 'flow' | 'pipeline';
  readonly name: string;
  readonly status: RunStatus;
  /** Absent for the working files. */
  readonly version?: number | undefined;
  readonly env?: string | undefined;
  readonly firing?: Firing | undefined;
  readonly rerunOf?: string | undefined;
  readonly parameters: FactoryObject;
  readonly startedAt: string;
  readonly endedAt?: string | undefined;
  readonly rowsWritten?: number | undefined;
  /** Of a flow. A pipeline's are with its activities. */
  readonly rows?: RowCounts | undefined;
  readonly error?: RunError | undefined;
}

export interface ActivityRun {
  /** Counts the run's activities, in the order of their starts. */
  readonly number: number;
  /** Its name after those of the activities around it: `Each file[3]/Load`. */
  readonly path: string;
  readonly type: string;
  readonly status: Exclude<RunStatus, 'NeedsReview'> | 'Skipped' | 'Inactive';
  readonly startedAt: string;
  readonly endedAt?: string | undefined;
  readonly attempts?: number | undefined;
  /** It has begun to change its target, and is not known to have finished. */
  readonly committing?: true | undefined;
  /** Tells its change from others. */
  readonly effect?: string | undefined;
  /** The project's flow that it runs. */
  readonly flow?: string | undefined;
  /** An earlier run made its change. */
  readonly reused?: true | undefined;
  readonly rows?: RowCounts | undefined;
  /** Only of activities whose output is counts and times. */
  readonly output?: FactoryObject | undefined;
  readonly error?: RunError | undefined;
}

export interface RunDetails extends RunSummary {
  readonly activities: readonly ActivityRun[];
}

export function runError(error: unknown): RunError {
  if (error instanceof WeirError) return { code: error.code, message: error.message, hint: error.hint };
  return { code: 'failed', message: error instanceof Error ? error.message : String(error) };
}

/** Whether some sinks may have landed all the same, so that only a person may try again. */
export function hasHalfLanded(error: RunError | undefined): boolean {
  return /^(after-commit|commit|refused-rows)$/.test(error?.code ?? '');
}

export function hasHalfLandedIn(run: RunDetails | undefined): boolean {
  return run?.activities.some(({ error }) => hasHalfLanded(error)) === true;
}

export function countsOf({ sources, sinks }: RunReport): RowCounts {
  const byStep = (steps: readonly { step: string; rows: number }[]): Record<string, number> =>
    Object.fromEntries(steps.map(({ step, rows }) => [step, rows]));
  return { read: byStep(sources), written: byStep(sinks) };
}

export function totalOf(counts: Readonly<Record<string, number>> = {}): number {
  return Object.values(counts).reduce((total, rows) => total + rows, 0);
}
