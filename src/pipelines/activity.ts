import type { Fence } from '../connectors/fence.ts';
import type { FactoryObject, FactoryValue } from '../factory-expressions/values.ts';
import type { Project } from '../project/project.ts';
import type { RunReport } from '../run/run-flow.ts';
import type { EngineChoice, FlowDefinition, Problem } from '../steps/support/catalog.ts';
import type { ParameterValue } from '../steps/support/flow-context.ts';
import type { Evaluate, Fields, Settings } from './fields.ts';
import type { Activity, Pipeline } from './pipeline.ts';
import type { Variables } from './run/variables.ts';

export interface FlowCall {
  readonly parameters?: Readonly<Record<string, ParameterValue>>;
  /** How many rows to fetch of each cache sink that has `output: true`. */
  readonly cachedRows?: number;
  readonly checkpointKey?: string;
  readonly engine?: EngineChoice['engine'];
}

/** One round of a loop. Only a round of `ForEach` has an item, and keeps its activities' outputs to itself. */
export interface Round {
  readonly index: number;
  readonly item?: FactoryValue;
}

/** What an activity may use of its run. */
export interface ActivityContext {
  readonly activity: Activity;
  readonly pipeline: Pipeline;
  readonly project: Project;
  readonly variables: Variables;
  readonly signal: AbortSignal;
  readonly evaluate: Evaluate;
  /** The session's limit on local files, for those that are touched outside a flow. */
  readonly fence: Fence | undefined;
  evaluateFor(item: FactoryValue, json: FactoryValue): FactoryValue;
  /** Throws where they fail as a whole. */
  runActivities(activities: readonly Activity[], round?: Round, signal?: AbortSignal): Promise<void>;
  /** Gives the child's output. Without `waits`, it gives it at once, and the run ends only after the child. */
  runPipeline(name: string, parameters: FactoryObject, waits: boolean): Promise<FactoryObject>;
  runFlow(flow: FlowDefinition, call?: FlowCall): Promise<RunReport>;
  /** To be called just before a change that must not be made twice. */
  committing(): void;
}

export interface CheckContext {
  readonly activity: Activity;
  readonly pipeline: Pipeline;
  readonly project: Project;
}

interface Declaration<Declared extends Fields> {
  /** ADF's name for it. */
  readonly type: string;
  readonly summary: string;
  readonly fields: Declared;
  /** Whether it takes `policy`: a time-out and retries. */
  readonly hasPolicy?: true;
  /** Whether its output is only counts and times, which the history may keep. */
  readonly keepsOutput?: true;
  /**
   * What tells one of its changes from another; undefined where it changes nothing outside the run. A rerun leaves
   * out the changes that were made already, and does everything else again.
   */
  effect?(settings: Settings<Declared>, evaluate: Evaluate): unknown;
  /** Finds faults before a run. Of the settings, only those that are known by then are there. */
  check?(settings: Partial<Settings<Declared>>, context: CheckContext): Problem[] | Promise<Problem[]>;
  /** Gives the activity's output. */
  run(settings: Settings<Declared>, context: ActivityContext): FactoryObject | Promise<FactoryObject>;
}

export type ActivityDeclaration = Declaration<Fields>;

export function declareActivity<const Declared extends Fields>(
  declaration: Declaration<Declared>,
): ActivityDeclaration {
  return declaration as unknown as ActivityDeclaration;
}

export const POLICY = {
  timeout: {
    kind: 'duration',
    at: ['policy', 'timeout'],
    fallback: '12:00:00',
    summary: 'How long one attempt may take.',
  },
  retry: {
    kind: 'number',
    at: ['policy', 'retry'],
    fallback: 0,
    summary: 'Further attempts after a failure.',
  },
  retryIntervalInSeconds: {
    kind: 'number',
    at: ['policy', 'retryIntervalInSeconds'],
    fallback: 30,
    summary: 'The pause before each further attempt.',
  },
} as const satisfies Fields;
