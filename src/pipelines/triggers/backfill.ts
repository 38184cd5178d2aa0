import { UsageError, WeirError } from '../../errors.ts';
import { ExpressionError } from '../../factory-expressions/values.ts';
import { inSession } from '../../run/session.ts';
import { entryNamed, requireHome } from '../factory.ts';
import { findRun, listRuns, runsBehind } from '../history/read-runs.ts';
import { hasHalfLandedIn, type RunDetails, type RunSummary } from '../history/records.ts';
import { publishedFactory, requireVersion } from '../publish/versions.ts';
import type { PipelineOptions } from '../run/run-pipeline.ts';
import { DoneWindows } from './done-windows.ts';
import { runFiring } from './run-firing.ts';
import { readState } from './scheduler-state.ts';
import { takeLock } from './serve.ts';
import { firingsOf, instantOf, timeText } from './trigger.ts';
import { WindowDependencies } from './window-dependencies.ts';
import { type Window, windowOutputs, windowsAfter } from './windows.ts';

const MOST_WINDOWS = 100_000;

export interface BackfillOptions extends Omit<PipelineOptions, 'parameters'> {
  /** The windows that start at or after this time, in UTC. */
  readonly from: string;
  /** The windows that end by this time. By default, all that are past and that `weir serve` does not run. */
  readonly to?: string | undefined;
  /** Runs windows that have succeeded too. */
  readonly again?: boolean | undefined;
  /** Only says what would run. */
  readonly dryRun?: boolean | undefined;
  readonly onWindow?: ((window: BackfilledWindow) => void) | undefined;
  /** Stands in for the clock. */
  readonly now?: Date | undefined;
}

export interface BackfilledWindow {
  readonly start: string;
  readonly end: string;
  /** `left`: it has succeeded before, is going or queued, or needs a review. */
  readonly action: 'ran' | 'left' | 'would-run';
  readonly run?: RunSummary | undefined;
}

function stated(text: string): number {
  try {
    return instantOf(text);
  } catch (error) {
    throw error instanceof ExpressionError ? new UsageError(error.message) : error;
  }
}

/** Runs past windows of a published tumbling trigger, oldest first. It stops at the first that fails. */
export async function backfill(name: string, options: BackfillOptions): Promise<BackfilledWindow[]> {
  const home = requireHome(options);
  const factory = publishedFactory(home, options);
  const trigger = entryNamed(factory.project.triggers, name, 'published trigger').open();
  if (trigger.properties.type !== 'TumblingWindowTrigger')
    throw new UsageError(`${trigger.name} has no windows: it is a ${trigger.properties.type}`);
  const now = (options.now ?? new Date()).getTime();
  const served = Date.parse(requireVersion(home, factory.version).started[trigger.name] ?? '') || now;
  const [from, to] = [stated(options.from), options.to === undefined ? served : stated(options.to)];
  const windows: Window[] = [];
  for (const window of windowsAfter(trigger, from)) {
    if (window.end > to || window.due > now) break;
    if (window.start >= from) windows.push(window);
    if (windows.length > MOST_WINDOWS)
      throw new UsageError(`a backfill takes at most ${MOST_WINDOWS} windows`, 'narrow --from and --to');
  }
  const { triggers, pending } = readState(home);
  const taken = Date.parse(triggers[trigger.name]?.reached ?? '') || served;
  const ahead = windows.find(({ end }) => end > Math.max(served, taken));
  if (ahead !== undefined)
    throw new UsageError(
      `weir serve has yet to run the windows from ${timeText(ahead.start)}`,
      'start it, or end --to there',
    );
  const chosen = windows.flatMap((window) =>
    firingsOf(trigger, windowOutputs(window)).map((firing) => ({ window, firing })),
  );
  const queued = new Set(
    pending.flatMap(({ firing }) =>
      firing.trigger === trigger.name ? [firing.outputs.windowStartTime] : [],
    ),
  );
  const { release } = await takeLock(
    home,
    `backfill-${encodeURIComponent(trigger.name)}`,
    `backfill of ${trigger.name}`,
  );
  return inSession(options, async (session) => {
    const history = listRuns({ folder: home, trigger: trigger.name, limit: Number.POSITIVE_INFINITY }).filter(
      ({ env }) => env === options.env,
    );
    const succeeded = new DoneWindows(home, options.env);
    const latest = new Map(history.toReversed().map((run) => [JSON.stringify(run.firing?.outputs), run]));
    const done: BackfilledWindow[] = [];
    for (const { window, firing } of chosen) {
      const { windowStartTime: start = '', windowEndTime: end = '' } = firing.outputs;
      const last = latest.get(JSON.stringify(firing.outputs));
      const hasSucceeded = last ? last.status === 'Succeeded' : succeeded.has(trigger.name, firing.outputs);
      const isLeft =
        queued.has(start) ||
        /^(InProgress|NeedsReview)$/.test(last?.status ?? '') ||
        (!options.again && (hasSucceeded || hasHalfLandedIn(last && findRun(home, last.id))));
      const action = isLeft ? 'left' : options.dryRun ? 'would-run' : 'ran';
      if (action === 'ran') {
        const waiting = new WindowDependencies(home, factory.project, trigger, from).unmet(window);
        if (waiting !== undefined)
          throw new WeirError('dependency', waiting, { hint: 'backfill or retry that window first' });
      }
      const earlier: RunDetails[] =
        action === 'ran' && last && !options.again ? runsBehind(home, last.id) : [];
      const run =
        action === 'ran' ? await runFiring(factory, { ...options, session }, { firing, earlier }) : last;
      done.push({ start, end, action, run });
      options.onWindow?.({ start, end, action, run });
      if (action === 'ran' && run?.status !== 'Succeeded') break;
    }
    return done;
  }).finally(release);
}
