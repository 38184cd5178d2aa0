import { setMaxListeners } from 'node:events';
import { FlowFailure, UsageError } from '../../errors.ts';
import type { FactoryObject } from '../../factory-expressions/values.ts';
import type { ProjectOptions } from '../../project/project.ts';
import { runFlow } from '../../run/run-flow.ts';
import { type InSession, openSession, type Session } from '../../run/session.ts';
import type { BadValues } from '../../steps/support/flow-context.ts';
import { obstacles } from '../check/check-pipeline.ts';
import type { InProject } from '../factory.ts';
import { type FoundPipeline, findPipeline } from '../find-pipeline.ts';
import { Recorder } from '../history/recorder.ts';
import type { ActivityRun, Firing, RunDetails } from '../history/records.ts';
import { pipelineOf } from '../pipeline.ts';
import { EarlierWork } from './earlier-work.ts';
import type { Run } from './frame.ts';
import { bindParameters, globalParameters, passingProblems } from './parameters.ts';
import { runActivities } from './run-activities.ts';
import { Variables } from './variables.ts';

export interface PipelineOptions extends InSession, InProject, Pick<ProjectOptions, 'templateParameters'> {
  /** Text is read as the parameter's type. */
  readonly parameters?: FactoryObject | undefined;
  readonly badValues?: BadValues | undefined;
  /** Called with the run's id, before any activity starts. */
  readonly onStart?: ((id: string) => void) | undefined;
  /** Called whenever an activity starts, changes or ends. */
  readonly onActivity?: ((activity: ActivityRun) => void) | undefined;
}

/** Why a run starts, where no person starts it. */
export interface Cause {
  readonly id?: string | undefined;
  readonly startedAt?: string | undefined;
  readonly firing?: Firing | undefined;
  /** The runs that it continues, the newest first. */
  readonly earlier?: readonly RunDetails[] | undefined;
  /** Called before the history says so, so that no crash can come between the two. */
  readonly onSuccess?: (() => void) | undefined;
}

export async function runFound(
  { factory: { home, project, version }, entry }: FoundPipeline,
  options: PipelineOptions,
  { id, startedAt, firing, earlier = [], onSuccess }: Cause = {},
): Promise<RunDetails> {
  if (project.settingsFailure !== undefined) throw project.settingsFailure;
  const pipeline = pipelineOf(entry.open());
  const given = options.parameters ?? {};
  const [stray] = firing === undefined ? passingProblems(pipeline, given) : [];
  if (stray !== undefined) throw new UsageError(stray.message, stray.hint);
  const parameters = bindParameters(pipeline, given);
  const globals = globalParameters(project);
  const recorder = new Recorder(
    home,
    {
      id,
      startedAt,
      kind: 'pipeline',
      name: pipeline.name,
      version,
      env: options.env,
      firing,
      rerunOf: earlier[0]?.id,
    },
    { ...options, parameters, declared: pipeline.parameters, given, isRelied: firing !== undefined },
  );
  recorder.secrets.hideParameters(globals);
  const { signal } = recorder;
  setMaxListeners(0, signal);
  let opened: Promise<Session> | undefined;
  const run: Run = {
    project,
    recorder,
    globals,
    fence: options.session?.fence,
    firing,
    earlier: new EarlierWork(earlier),
    firstId: earlier.at(-1)?.id ?? recorder.id,
    triggeredAt: earlier.at(-1)?.startedAt ?? recorder.startedAt,
    background: [],
    async runFlow(flow, call, inner, beforeCommit) {
      opened ??= options.session ? undefined : openSession(options);
      const session = options.session ?? (await opened);
      return runFlow(flow, { ...call, session, signal: inner, beforeCommit, badValues: options.badValues });
    },
  };
  let hasStarted = false;
  try {
    options.onStart?.(recorder.id);
    const faults = await obstacles(project, pipeline, parameters);
    if (faults.length > 0) throw new FlowFailure(faults);
    hasStarted = true;
    await runActivities(pipeline.activities, {
      run,
      pipeline,
      parameters,
      signal,
      runId: run.firstId,
      variables: new Variables(pipeline.variables),
      results: new Map(),
      prefix: '',
      depth: 0,
    }).finally(async () => {
      while (run.background.length > 0) await run.background.pop();
    });
    onSuccess?.();
    return recorder.end();
  } catch (error) {
    const details = recorder.end(error);
    if (!hasStarted) throw error;
    return details;
  } finally {
    await opened?.then(
      (session) => session.close(),
      () => {},
    );
  }
}

/**
 * Runs a pipeline of the working files, by its name or file, and records it. A failure of its activities is in the
 * result. What stops it before anything has started is thrown.
 */
export async function runPipeline(reference: string, options: PipelineOptions = {}): Promise<RunDetails> {
  const found = await findPipeline(reference, options);
  if (found === undefined) throw new UsageError(`there is no pipeline ${reference}`);
  return runFound(found, options);
}
