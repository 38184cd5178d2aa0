import { basename } from 'node:path';
import type { Fence } from '../../connectors/fence.ts';
import { evaluateJson } from '../../factory-expressions/evaluate.ts';
import { ExpressionError, type FactoryObject, type FactoryValue } from '../../factory-expressions/values.ts';
import type { Project } from '../../project/project.ts';
import type { RunReport } from '../../run/run-flow.ts';
import type { FlowDefinition } from '../../steps/support/catalog.ts';
import type { FlowCall } from '../activity.ts';
import type { Evaluate } from '../fields.ts';
import type { Recorder } from '../history/recorder.ts';
import type { Firing, RunError } from '../history/records.ts';
import type { Pipeline } from '../pipeline.ts';
import type { EarlierWork } from './earlier-work.ts';
import { seededRandom } from './seeded-random.ts';
import type { Variables } from './variables.ts';

/** What all the activities of a run share, those of the pipelines that it calls too. */
export interface Run {
  readonly project: Project;
  readonly recorder: Recorder;
  readonly globals: FactoryObject;
  readonly fence: Fence | undefined;
  readonly earlier: EarlierWork;
  /** The first of the runs that this one continues, or else its own id. */
  readonly firstId: string;
  readonly triggeredAt: string;
  readonly firing: Firing | undefined;
  /** The pipelines that were called without waiting. */
  readonly background: Promise<unknown>[];
  runFlow(
    flow: FlowDefinition,
    call: FlowCall,
    signal: AbortSignal,
    committing: () => void,
  ): Promise<RunReport>;
}

export interface Result {
  readonly status: 'Succeeded' | 'Failed' | 'Skipped';
  readonly output?: FactoryObject | undefined;
  readonly error?: RunError | undefined;
}

/** The place in a run where some activities are. */
export interface Frame {
  readonly run: Run;
  readonly pipeline: Pipeline;
  readonly runId: string;
  readonly caller?: { readonly name: string; readonly runId: string };
  readonly parameters: FactoryObject;
  readonly variables: Variables;
  /** By name in lower case. */
  readonly results: Map<string, Result>;
  readonly item?: FactoryValue;
  /** The activities around these, such as `Each file[3]/`. */
  readonly prefix: string;
  readonly depth: number;
  readonly signal: AbortSignal;
}

export function triggerScope(
  firing: Firing | undefined,
  startTime: string,
): Record<string, () => FactoryValue> {
  const outputs = firing?.outputs ?? {};
  return {
    trigger: () => ({
      name: firing?.trigger ?? 'Manual',
      startTime,
      scheduledTime: outputs.scheduledTime ?? startTime,
      outputs: { ...outputs, body: outputs },
    }),
    triggerbody: () => outputs,
  };
}

function pipelineFacts({ run, pipeline, parameters, runId, caller }: Frame): FactoryObject {
  const unset = Object.keys(pipeline.parameters).map((name) => [name, null]);
  return {
    parameters: { ...Object.fromEntries(unset), ...parameters },
    globalParameters: run.globals,
    DataFactory: basename(run.project.root),
    Pipeline: pipeline.name,
    RunId: runId,
    GroupId: run.firstId,
    TriggerType: caller ? 'PipelineActivity' : (run.firing?.type ?? 'Manual'),
    TriggerId: run.firing?.trigger ?? 'Manual',
    TriggerName: run.firing?.trigger ?? 'Manual',
    TriggerTime: run.triggeredAt,
    TriggeredByPipelineName: caller?.name ?? null,
    TriggeredByPipelineRunId: caller?.runId ?? null,
  };
}

function activityFacts({ results }: Frame, name: string): FactoryObject {
  const result = results.get(name.toLowerCase());
  if (result === undefined) throw new ExpressionError(`the activity ${name} has not run`);
  const { status, output, error } = result;
  const failure = error
    ? { errorCode: error.code, message: error.message, failureType: 'UserError', target: name }
    : null;
  if (output !== undefined || status !== 'Succeeded')
    return { status, output: output ?? null, error: failure };
  const refuse = (): never => {
    throw new ExpressionError(
      `${name} has no output: it is inactive, or it ran in an earlier run, whose data is not kept`,
    );
  };
  return Object.defineProperty({ status, error: failure }, 'output', { get: refuse });
}

/** A retry gets the same numbers for the same purpose at the same place. */
export function randomFor({ firstId, triggeredAt }: Run, ...purpose: string[]): () => number {
  return seededRandom(firstId, triggeredAt, ...purpose);
}

/** `now` fixes what `utcNow()` gives. */
export function evaluator(frame: Frame, random: () => number, now?: Date): Evaluate {
  const { item, variables, run } = frame;
  const scope = {
    ...triggerScope(run.firing, run.triggeredAt),
    ...(item !== undefined && { item: () => item }),
    pipeline: () => pipelineFacts(frame),
    variables: (name = '') => variables.get(name),
    activity: (name = '') => activityFacts(frame, name),
  };
  return (json) => evaluateJson(json, { now: now ?? new Date(), random, scope });
}
