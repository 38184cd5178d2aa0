import { setTimeout } from 'node:timers/promises';
import { WeirError } from '../../errors.ts';
import { guid } from '../../factory-expressions/functions/strings.ts';
import type { FactoryObject } from '../../factory-expressions/values.ts';
import { type ActivityContext, type ActivityDeclaration, POLICY } from '../activity.ts';
import { ACTIVITIES } from '../activity-table.ts';
import { LONGEST_TIMER_MS } from '../duration.ts';
import { entryNamed } from '../factory.ts';
import { type Evaluate, readFields, recordOf, valueAt } from '../fields.ts';
import type { ActivityLog } from '../history/recorder.ts';
import { countsOf, hasHalfLanded, runError } from '../history/records.ts';
import { type Activity, pipelineOf } from '../pipeline.ts';
import { decidingFailure, whenReady } from './dependencies.ts';
import { effectKey } from './earlier-work.ts';
import { evaluator, type Frame, type Result, randomFor } from './frame.ts';
import { bindParameters } from './parameters.ts';
import { withTimeout } from './timeout.ts';
import { Variables } from './variables.ts';

const DEEPEST_CALL = 32;

async function runChild(
  name: string,
  given: FactoryObject,
  waits: boolean,
  frame: Frame,
): Promise<FactoryObject> {
  const { run } = frame;
  if (frame.depth >= DEEPEST_CALL)
    throw new WeirError('limit', `pipelines call each other at most ${DEEPEST_CALL} deep`);
  const pipeline = pipelineOf(entryNamed(run.project.pipelines, name, 'pipeline').open());
  const parameters = bindParameters(pipeline, given);
  run.recorder.secrets.hideParameters(parameters, pipeline.parameters);
  const [variables, runId] = [
    new Variables(pipeline.variables),
    guid('D', randomFor(run, frame.prefix, 'child')),
  ];
  const ended = runActivities(pipeline.activities, {
    run,
    pipeline,
    runId,
    parameters,
    variables,
    caller: { name: frame.pipeline.name, runId: frame.runId },
    results: new Map(),
    prefix: frame.prefix,
    depth: frame.depth + 1,
    signal: frame.signal,
  });
  // A child that nobody waits for has its failure in its own activities' records.
  if (waits) await ended;
  else run.background.push(ended.catch(() => {}));
  return {
    pipelineName: pipeline.name,
    pipelineRunId: runId,
    pipelineReturnValue: variables.returnValue ?? null,
  };
}

function isSecure({ json }: Activity, what: 'secureInput' | 'secureOutput'): boolean {
  return valueAt(json, ['policy', what]) === true;
}

/** With `secureInput`, no message of the run shows what the activity's settings come to. */
function guarded(evaluate: Evaluate, activity: Activity, { run }: Frame): Evaluate {
  if (!isSecure(activity, 'secureInput')) return evaluate;
  return (json) => {
    const value = evaluate(json);
    run.recorder.secrets.hide(value);
    return value;
  };
}

function contextOf(activity: Activity, frame: Frame, log: ActivityLog, now: Date): ActivityContext {
  const { run, signal } = frame;
  const committing = (): void => log.update({ committing: true });
  const random = randomFor(run, log.path, 'work');
  return {
    ...frame,
    activity,
    project: run.project,
    committing,
    evaluate: guarded(evaluator(frame, random, activity.type === 'Until' ? undefined : now), activity, frame),
    fence: run.fence,
    evaluateFor: (item, json) => evaluator({ ...frame, item }, random, now)(json),
    runActivities: (activities, round, inner = signal) =>
      runActivities(activities, {
        ...frame,
        ...(round?.item !== undefined && { item: round.item, results: new Map(frame.results) }),
        prefix: `${log.path}${round ? `[${round.index}]` : ''}/`,
        signal: inner,
      }),
    runPipeline: (name, parameters, waits) =>
      runChild(name, parameters, waits, { ...frame, prefix: `${log.path}/` }),
    async runFlow(flow, call = {}) {
      if (activity.type === 'ExecuteDataFlow') log.note({ flow: flow.name });
      const report = await run.runFlow(flow, call, signal, committing);
      log.count(countsOf(report));
      return report;
    },
  };
}

async function perform(
  activity: Activity,
  frame: Frame,
  log: ActivityLog,
): Promise<FactoryObject | undefined> {
  const declaration = ACTIVITIES.get(activity.type) as ActivityDeclaration;
  const { earlier } = frame.run;
  const now = earlier.timeOf(log.path) ?? log.startedAt;
  const evaluate = guarded(evaluator(frame, randomFor(frame.run, log.path), now), activity, frame);
  const settings = readFields(activity, declaration.fields, evaluate);
  const change = declaration.effect?.(settings, evaluate);
  const effect = change === undefined ? undefined : effectKey(log.path, change);
  const done = effect === undefined ? undefined : earlier.take(effect);
  log.note({ effect, reused: done && true });
  if (done !== undefined) return done.output;
  if (!declaration.hasPolicy) return declaration.run(settings, contextOf(activity, frame, log, now));
  const { timeout, retry, retryIntervalInSeconds } = readFields(activity, POLICY, evaluate);
  for (let attempt = 1; ; attempt++) {
    try {
      return await withTimeout(timeout, frame.signal, (signal) =>
        declaration.run(settings, contextOf(activity, { ...frame, signal }, log, now)),
      );
    } catch (error) {
      if (attempt > retry || frame.signal.aborted || hasHalfLanded(runError(error))) throw error;
      log.update({ attempts: attempt + 1, committing: undefined, error: runError(error) });
      const pause = Math.min(retryIntervalInSeconds * 1000, LONGEST_TIMER_MS);
      await setTimeout(pause, undefined, { signal: frame.signal });
    }
  }
}

/** Rows of a cache sink are the user's data, so an output that has them is not kept. */
function keptOutput(activity: Activity, output: FactoryObject | undefined): FactoryObject | undefined {
  const isKept = ACTIVITIES.get(activity.type)?.keepsOutput && !isSecure(activity, 'secureOutput');
  return isKept && recordOf(output?.runStatus).output === undefined ? output : undefined;
}

async function runActivity(activity: Activity, isDue: boolean, frame: Frame): Promise<Result> {
  const { recorder } = frame.run;
  const log = recorder.activity(`${frame.prefix}${activity.name}`, activity.type);
  if (!isDue || frame.signal.aborted || activity.markedAs !== undefined) {
    const isInactive = isDue && activity.markedAs !== undefined;
    log.end({ status: isInactive ? 'Inactive' : 'Skipped' });
    return { status: isInactive ? activity.markedAs : 'Skipped' };
  }
  try {
    log.update({});
    const output = await perform(activity, frame, log);
    if (isSecure(activity, 'secureOutput')) recorder.secrets.hide(output ?? null);
    else if (activity.type === 'WebActivity') recorder.secrets.hideInAnswer(output ?? null);
    log.end({
      status: 'Succeeded',
      output: keptOutput(activity, output),
      committing: undefined,
      error: undefined,
    });
    return { status: 'Succeeded', output };
  } catch (thrown) {
    const error = runError(thrown);
    log.end(
      frame.signal.aborted ? { status: 'Cancelled' } : { status: 'Failed', error, committing: undefined },
    );
    return { status: 'Failed', error };
  }
}

/** Throws where they fail as a whole. */
export async function runActivities(activities: readonly Activity[], frame: Frame): Promise<void> {
  frame.signal.throwIfAborted();
  await whenReady(activities, frame.results, (activity, isDue) => runActivity(activity, isDue, frame));
  frame.signal.throwIfAborted();
  const failure = decidingFailure(activities, frame.results);
  if (failure !== undefined) throw new WeirError(failure.code, failure.message, { hint: failure.hint });
}
