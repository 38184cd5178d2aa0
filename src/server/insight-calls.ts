import { z } from 'zod';
import { atStep, streamReference, withStatements } from '../insight/at-step.ts';
import { type ColumnStatistics, columnStatistics } from '../insight/column-statistics.ts';
import { explainFlow } from '../insight/explain.ts';
import { type JoinOutline, joinOf, outlineJoin } from '../insight/join/join-profile.ts';
import { previewJoinRows } from '../insight/join/join-rows.ts';
import { type KeySuggestion, suggestKeys } from '../insight/join/suggest-keys.ts';
import { type FlowOutline, outlineFlow, traceColumn } from '../insight/outline.ts';
import { pageOf } from '../insight/page.ts';
import { previewStep } from '../insight/preview.ts';
import { isBuildable, profileStep, type StepProfile } from '../insight/profile.ts';
import { importProjection, type Projection } from '../insight/projection.ts';
import { countStepRows, type RowCount } from '../insight/row-counts.ts';
import type { FlowOptions } from '../run/flow-options.ts';
import { parseScript } from '../script/parse-script.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import { type Call, call } from './call.ts';
import { engineChosen } from './engine-calls.ts';
import { DRAFT, type Draft, type FlowFiles } from './flow-files.ts';
import { type Table, tableOf } from './table.ts';
import type { Workspace } from './workspace.ts';

const TRIAL = 'a trial step';
const SAMPLE_ROWS = 5;

const FLOW = z.object({ draft: DRAFT });
const STREAM = FLOW.extend({ stream: z.string() });
const PAGE = STREAM.extend({
  limit: z.number(),
  /** A newer preview in a lane interrupts the one before it. */
  lane: z.string(),
  sort: z.array(z.object({ column: z.string(), descending: z.boolean() })).optional(),
  filter: z.string().optional(),
});
const JOIN_ROWS = PAGE.extend({
  side: z.enum(['left', 'right']),
  which: z.enum(['matched', 'unmatched', 'nullKeys']),
});
const PAIR = FLOW.extend({ left: z.string(), right: z.string() });
const COLUMN = STREAM.extend({ column: z.string() });
const COLUMNS = STREAM.extend({ from: z.number().optional(), to: z.number().optional() });
const SAMPLE = STREAM.extend({ expression: z.string(), step: z.enum(['derive', 'aggregate']) });

/** Of the columns from one place on. */
export interface Statistics {
  readonly from: number;
  readonly columns: readonly ColumnStatistics[];
}

type Asks<Schema extends z.ZodType, Output> = Call<z.infer<Schema>, Output>;

export interface InsightCalls {
  readonly outline: Asks<typeof FLOW, FlowOutline>;
  readonly counts: Asks<typeof FLOW, RowCount[]>;
  readonly preview: Asks<typeof PAGE, Table>;
  readonly statistics: Asks<typeof COLUMNS, Statistics | null>;
  readonly joinCounts: Asks<typeof STREAM, JoinOutline | null>;
  readonly joinProfile: Asks<typeof STREAM, StepProfile>;
  readonly joinRows: Asks<typeof JOIN_ROWS, Table>;
  readonly suggestKeys: Asks<typeof PAIR, KeySuggestion[]>;
  readonly sql: Asks<typeof STREAM, { readonly own: string; readonly whole: string }>;
  readonly lineage: Asks<typeof COLUMN, Awaited<ReturnType<typeof traceColumn>>>;
  readonly projection: Asks<typeof STREAM, Projection>;
  readonly sample: Asks<typeof SAMPLE, Table>;
}

/** Values for parameters that the script no longer has are left out. */
export function optionsFor(
  workspace: Workspace,
  { script, parameters = {}, engine }: Draft,
  signal: AbortSignal,
): FlowOptions {
  const given = Object.entries(parameters);
  const declared = given.length === 0 ? [] : parseScript(script).parameters.map(({ name }) => name.text);
  return {
    ...engineChosen(workspace, engine),
    session: workspace.session,
    signal,
    parameters: Object.fromEntries(given.filter(([name]) => declared.includes(name))),
  };
}

function withTrial(flow: FlowDefinition, inputs: readonly string[], step: string): FlowDefinition {
  return withStatements(flow, 'trial', `${inputs.map(streamReference).join(', ')} ${step} ~> {${TRIAL}}`);
}

export function insightCalls(workspace: Workspace, files: FlowFiles): InsightCalls {
  const onFlow = <Input extends { draft: Draft }, Output>(
    schema: z.ZodType<Input>,
    answer: (flow: FlowDefinition, input: Input, options: FlowOptions) => Promise<Output>,
  ): Call<Input, Output> =>
    call(schema, async (input, signal) =>
      answer(await files.define(input.draft), input, optionsFor(workspace, input.draft, signal)),
    );
  return {
    outline: onFlow(FLOW, (flow, _, options) => outlineFlow(flow, options)),
    counts: onFlow(FLOW, (flow, _, options) => countStepRows(flow, options)),
    preview: onFlow(PAGE, async (flow, { stream, limit, lane, sort, filter }, options) =>
      tableOf(await previewStep(flow, stream, { ...options, limit, lane, sort, filter })),
    ),
    statistics: onFlow(COLUMNS, (flow, { stream, from = 0, to }, options) =>
      atStep(flow, stream, options, async (found) => {
        const joined = joinOf(found);
        if (joined !== undefined && !isBuildable(await outlineJoin(found, joined), joined)) return null;
        return { from, columns: await columnStatistics(found, found.stream.fields.slice(from, to)) };
      }),
    ),
    joinCounts: onFlow(STREAM, (flow, { stream }, options) =>
      atStep(flow, stream, options, async (found) => {
        const joined = joinOf(found);
        return joined === undefined ? null : outlineJoin(found, joined);
      }),
    ),
    joinProfile: onFlow(STREAM, (flow, { stream }, options) =>
      profileStep(flow, stream, { ...options, columns: [] }),
    ),
    joinRows: onFlow(JOIN_ROWS, async (flow, { stream, side, which, limit, sort }, options) =>
      tableOf(await previewJoinRows(flow, stream, { ...options, side, which, limit, sort })),
    ),
    suggestKeys: onFlow(PAIR, (flow, { left, right }, options) =>
      atStep(withTrial(flow, [left, right], "join(joinType: 'cross')"), TRIAL, options, async (found) => {
        const joined = joinOf(found);
        return joined === undefined ? [] : suggestKeys(found, joined);
      }),
    ),
    sql: onFlow(STREAM, async (flow, { stream }, options) => {
      const { steps, statements } = await explainFlow({ ...flow, upTo: [stream] }, options);
      return { own: steps.at(-1)?.sql ?? '', whole: statements.join(';\n\n') };
    }),
    lineage: onFlow(COLUMN, (flow, { stream, column }, options) =>
      traceColumn(flow, stream, column, options),
    ),
    projection: onFlow(STREAM, (flow, { stream }, options) => importProjection(flow, stream, options)),
    sample: onFlow(SAMPLE, (flow, { stream, expression, step }, options) => {
      const value = `{${TRIAL}} = ${expression}\n`;
      const trial = withTrial(
        flow,
        [stream],
        step === 'derive' ? `select(mapColumn(${value}))` : `aggregate(${value})`,
      );
      return atStep(trial, TRIAL, options, async (found) =>
        tableOf(await pageOf(found, TRIAL, found.stream, { limit: SAMPLE_ROWS })),
      );
    }),
  };
}
