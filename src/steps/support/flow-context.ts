import type { Operand } from '../../expressions/coerce.ts';
import type { Expr, Value } from '../../expressions/expr.ts';
import type { Field } from '../../expressions/row.ts';
import type { Output } from '../../plan/output.ts';
import type { Name } from '../../script/syntax.ts';
import type { CachePlan } from '../cache/cache-plan.ts';
import type { SinkPlan } from '../sink/sink-plan.ts';
import type { SourcePlan } from '../source/source-facts.ts';
import type { CallQuestion } from '../stores/call-facts.ts';
import type { Catalog, FlowDefinition } from './catalog.ts';
import type { AnswerTo, Fact, Facts } from './facts.ts';
import type { Stream } from './stream.ts';

export const BAD_VALUE_MODES = ['fail', 'reject', 'coerce'] as const;
export type BadValues = (typeof BAD_VALUE_MODES)[number];

/** Text is the value itself, read as the parameter's type; `{ expression }` is data flow expression text. */
export type ParameterValue = string | number | boolean | null | { readonly expression: string };

/** What differs from one run of a flow to the next. */
export interface FlowSettings {
  /** Only there does `partitionBy` do anything to a stream. */
  readonly onCluster?: boolean;
  readonly parameters: Readonly<Record<string, ParameterValue>>;
  /** Absolute paths that replace the locations of sources and sinks, by step. */
  readonly files: Readonly<Record<string, string>>;
  readonly badValues: BadValues;
  /** In UTC, as timestamp text. */
  readonly startedAt: string;
}

/** Rows that must not exist. If they do, the run fails before anything is committed. */
export interface RowCheck {
  readonly offenders: Output;
  explain(rows: readonly (readonly Value[])[]): { readonly message: string; readonly hint?: string };
}

/** A step that matches the rows of two streams, which share no column. */
export interface JoinPlan {
  readonly step: string;
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';
  readonly left: Stream;
  readonly right: Stream;
  readonly condition: Expr;
}

export interface UnionPlan {
  readonly step: string;
  /** Each with the field that each input supplies. */
  readonly columns: readonly { readonly field: Field; readonly supplied: readonly (Field | undefined)[] }[];
}

/** What steps give the flow beside their streams. */
export interface Contributions {
  readonly sources: SourcePlan[];
  readonly sinks: SinkPlan[];
  readonly checks: RowCheck[];
  readonly joins: JoinPlan[];
  readonly unions: UnionPlan[];
  readonly caches: CachePlan[];
}

/** The value that a `compose` step gives a flowlet's parameter. */
export interface FlowletArgument extends Operand {
  readonly name: Name;
}

export interface FlowContext extends Contributions {
  readonly catalog: Catalog;
  readonly settings: FlowSettings;
  readonly facts: Facts;
  /** Inside a composed flowlet: the streams handed in, and the names of the `input` steps in the script's order. */
  readonly caller: { readonly inputs: readonly Stream[]; readonly inputSteps: readonly string[] } | undefined;
  /** Reads rows while compiling; undefined where the data is not at hand. A step asks each `question` of one output. */
  rowsOf(question: string, output: Output): AnswerTo<'rows'> | undefined;
  /** Undefined where the rows to send cannot be had. */
  answersTo(call: CallQuestion): Fact<AnswerTo<'call'>> | undefined;
  /** Undefined where a fault has spoiled the sink. */
  cacheNamed(sink: Name): CachePlan | undefined;
  /** Compiles a flowlet into this flow, and gives its outputs; undefined where a fault has spoiled one. */
  compose(
    flowlet: FlowDefinition,
    inputs: readonly Stream[],
    args: readonly FlowletArgument[],
  ): (Stream & { readonly name: string })[] | undefined;
}
