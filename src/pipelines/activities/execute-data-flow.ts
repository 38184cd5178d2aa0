import { FlowFailure } from '../../errors.ts';
import type { Value } from '../../expressions/expr.ts';
import { parseText } from '../../factory-expressions/parse.ts';
import { type FactoryObject, type FactoryValue, isList, textOf } from '../../factory-expressions/values.ts';
import { definitionOf } from '../../project/definition.ts';
import { objectOf, stringOf } from '../../project/json-file.ts';
import type { RunReport } from '../../run/run-flow.ts';
import { parseScript } from '../../script/parse-script.ts';
import { scriptString } from '../../script/quote.ts';
import type { ParameterValue } from '../../steps/support/flow-context.ts';
import { declareActivity } from '../activity.ts';
import { cachedObjects, MOST_ROWS } from '../data/cached-rows.ts';
import { lastingProblems, withDatasetParameters } from '../data/datasets.ts';
import { entryNamed } from '../factory.ts';
import { type Evaluate, recordOf } from '../fields.ts';
import { ENGINE_FIELD, engineNamed } from './engine-field.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?)\d*Z?$/;

function literalOf(value: FactoryValue): string {
  if (isList(value)) return `[${value.map(literalOf).join(', ')}]`;
  if (typeof value === 'string') return scriptString(value);
  if (value === null || typeof value !== 'object') return value === null ? 'null()' : String(value);
  const entries = Object.entries(value).map(([key, item]) => `${scriptString(key)} -> ${literalOf(item)}`);
  return `[${entries.join(', ')}]`;
}

/** Whether the text is one quoted string with `@{}` in it, such as `'in/@{item().name}'`. */
function isQuotedTemplate(text: string): boolean {
  const term = parseText(text);
  if (term.kind !== 'text' || term.parts.length === 1) return false;
  const written = term.parts.map((part, at) => (at % 2 === 0 && part.kind === 'literal' ? part.value : ''));
  return /^'[^'\\]*'$/.test(written.join('')) && text.startsWith("'") && text.endsWith("'");
}

/** As in ADF, text is a data flow expression. But what fills a quoted template stays text, whatever it holds. */
function flowParameter(json: Value, evaluate: Evaluate): ParameterValue {
  const value = evaluate(json);
  if (typeof value !== 'string') return { expression: literalOf(value) };
  if (isQuotedTemplate(stringOf(objectOf(json).value ?? json) ?? ''))
    return { expression: scriptString(value.slice(1, -1)) };
  // As an expression, a date would be a subtraction.
  return ISO_TIME.exec(value)?.[1] ?? { expression: value };
}

function outputOf({ sinks, sources, seconds, cached }: RunReport): FactoryObject {
  const read = Object.fromEntries(sources.map(({ step, rows }) => [step, { rowsRead: rows }]));
  const metrics = sinks
    .filter(({ rows }) => rows > 0)
    .map(({ step, rows }) => [
      step,
      { rowsWritten: rows, sinkProcessingTime: seconds * 1000, sources: read },
    ]);
  const output = (cached ?? []).map((cache) => {
    const value = cachedObjects(cache);
    return [cache.step, { value, count: value.length }];
  });
  return {
    runStatus: {
      metrics: Object.fromEntries(metrics),
      ...(output.length > 0 && { output: Object.fromEntries(output) }),
    },
  };
}

export const executeDataFlow = declareActivity({
  type: 'ExecuteDataFlow',
  summary: "Runs a flow. Its output has `runStatus.metrics`, and cache sinks' rows in `runStatus.output`.",
  hasPolicy: true,
  keepsOutput: true,
  fields: {
    dataflow: { kind: 'dataflow', required: true, summary: 'The flow.' },
    parameters: {
      kind: 'deferred',
      at: ['typeProperties', 'dataflow', 'parameters'],
      summary: "A data flow expression for each of its parameters, such as `'@{item().name}'`.",
    },
    datasetParameters: {
      kind: 'object',
      at: ['typeProperties', 'dataflow', 'datasetParameters'],
      fallback: {},
      summary: "Values for its datasets' parameters, by step.",
    },
    firstRowOnly: {
      kind: 'flag',
      at: ['typeProperties', 'cacheSinks', 'firstRowOnly'],
      fallback: false,
      summary: 'Outputs only the first row of each cache sink.',
    },
    engine: ENGINE_FIELD,
    checkpointKey: {
      kind: 'value',
      at: ['typeProperties', 'continuationSettings', 'customizedCheckpointKey'],
      summary: 'Names what its incremental sources remember. By default, the pipeline and the activity do.',
    },
  },
  effect: ({ dataflow, parameters = null, datasetParameters }, evaluate) => [
    dataflow,
    evaluate(parameters),
    datasetParameters,
  ],
  async check({ dataflow }, { project }) {
    if (dataflow === undefined) return [];
    const source = entryNamed(project.flows, dataflow.name, 'flow').open();
    const { script, catalog } = await definitionOf(project, source);
    const { faults, statements } = parseScript(script.text);
    const errors = faults.filter(({ severity }) => severity === 'error');
    if (errors.length > 0)
      throw new FlowFailure(
        errors.map(({ span, ...fault }) => ({ ...fault, severity: 'error', ...script.locate(span.start) })),
      );
    return statements.flatMap(({ kind, name }) =>
      kind.text === 'source' || kind.text === 'sink'
        ? lastingProblems(
            catalog.endpoint({ step: name.text, role: kind.text, dataset: undefined, connection: undefined }),
          )
        : [],
    );
  },
  async run({ dataflow, parameters, datasetParameters, firstRowOnly, checkpointKey, engine }, context) {
    const { project, pipeline, activity, evaluate } = context;
    const byStep = Object.entries(datasetParameters).map(
      ([step, values]) => [step, recordOf(values)] as const,
    );
    const source = entryNamed(project.flows, dataflow.name, 'flow').open();
    const given = Object.entries(objectOf(parameters)).filter(([, json]) => json !== '');
    const report = await context.runFlow(await definitionOf(withDatasetParameters(project, byStep), source), {
      parameters: Object.fromEntries(given.map(([name, json]) => [name, flowParameter(json, evaluate)])),
      engine: engineNamed(engine),
      cachedRows: firstRowOnly ? 1 : MOST_ROWS + 1,
      checkpointKey: textOf(checkpointKey ?? `${pipeline.name}/${activity.name}`),
    });
    return outputOf(report);
  },
});
