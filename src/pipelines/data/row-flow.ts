import { relative } from 'node:path';
import { NOT_DATA } from '../../connectors/select-files.ts';
import { FlowFailure, WeirError } from '../../errors.ts';
import { type FactoryObject, isRecord, textOf } from '../../factory-expressions/values.ts';
import { formatOf } from '../../project/dataset-settings.ts';
import { definitionOf } from '../../project/definition.ts';
import { scriptSource } from '../../project/flow-source.ts';
import type { Project } from '../../project/project.ts';
import type { CachedRows } from '../../run/cached-rows.ts';
import type { RunReport } from '../../run/run-flow.ts';
import { scriptName, scriptString } from '../../script/quote.ts';
import type { ActivityContext, FlowCall } from '../activity.ts';
import { parseDuration } from '../duration.ts';
import { type Reference, recordOf } from '../fields.ts';
import { chooseFiles, isOn, nameIn, notFound, setting, storeSettingsOf } from './choose-files.ts';
import {
  datasetOf,
  declaredValues,
  type FilePlace,
  findPlace,
  isBinary,
  isOnWeb,
  withDatasetParameters,
} from './datasets.ts';
import { type FoundFile, withFiles } from './file-access.ts';

type Option = string | number | boolean | readonly string[] | FactoryObject | undefined;

export type ScriptOptions = Readonly<Record<string, Option>>;

/** A source's declared columns, each as `name as type`. */
export interface Declared {
  readonly columns: readonly string[];
  readonly bindBy: 'position' | undefined;
}

export interface SourceFiles {
  readonly place: FilePlace;
  readonly top: string;
  readonly files: readonly FoundFile[];
}

/** What a Copy or a Lookup reads. */
interface RowSource {
  readonly dataset: Reference;
  /** ADF's `source`. */
  readonly source: FactoryObject;
  /** Undefined where the store chooses its own rows. */
  readonly read: SourceFiles | undefined;
}

export function columnName(name: string): string {
  if (/[{}]/.test(name) || name === '') throw new WeirError('mapping', `a column cannot be named '${name}'`);
  return scriptName(name);
}

function optionText(value: Option): string {
  if (typeof value !== 'object') return typeof value === 'string' ? scriptString(value) : String(value);
  const items = isRecord(value)
    ? Object.entries(value).map(([key, item]) => `${scriptString(key)} -> ${scriptString(textOf(item))}`)
    : value.map(scriptString);
  return `[${items.join(', ')}]`;
}

/** Options as a script spells them. Those that are undefined or empty are left out. */
export function optionsText(options: ScriptOptions): string {
  return Object.entries(options)
    .map(([name, value]) => `${name}: ${optionText(value)}`)
    .filter((text) => !/^\w+: (undefined|''|\[\])$/.test(text))
    .join(', ');
}

export function formatIn(project: Project, dataset: Reference): string {
  return formatOf(datasetOf(project, dataset).properties);
}

export async function sourceFiles(
  { project, signal, fence }: ActivityContext,
  dataset: Reference,
  source: FactoryObject,
): Promise<SourceFiles | undefined> {
  const place = findPlace(project, dataset);
  if (place === undefined) return undefined;
  const store = storeSettingsOf(source);
  const { top, files } = await withFiles(place.store, { signal, fence }, (access) =>
    chooseFiles(place, store, isOn(store, 'recursive', true), access),
  );
  if (files === undefined) throw notFound(place);
  const isNamed = (place.fileName !== '' && !store.wildcardFileName) || Boolean(store.fileListPath);
  const isData = (file: FoundFile): boolean =>
    !nameIn(top, file)
      .split('/')
      .some((name) => NOT_DATA.test(name));
  return { place, top, files: isNamed || isBinary(project, dataset) ? files : files.filter(isData) };
}

function fileOptions({ place, top, files }: SourceFiles, source: FactoryObject): ScriptOptions {
  const store = recordOf(source.storeSettings);
  return {
    wildcardPaths: isOnWeb(place.store) ? undefined : files.map((file) => nameIn(place.base, file)),
    purgeFiles: isOn(store, 'deleteFilesAfterCompletion') || undefined,
    partitionRootPath: isOn(store, 'enablePartitionDiscovery')
      ? setting(store, 'partitionRootPath') || relative(place.base, top) || '/'
      : undefined,
  };
}

/** What ADF's REST source and sink share. */
export function restOptions(end: FactoryObject): ScriptOptions {
  const [timeout, interval] = [setting(end, 'httpRequestTimeout'), setting(end, 'requestInterval')];
  return {
    headers: recordOf(end.additionalHeaders),
    timeout: timeout ? Math.ceil(parseDuration(timeout) / 1000) : undefined,
    // A sink states milliseconds, and a source a duration.
    requestInterval: /^\d*$/.test(interval) ? Number(interval) : parseDuration(interval),
  };
}

/** The source's statement, and the steps after it, each without its input and name. */
export function readingSteps(
  project: Project,
  { dataset, source, read }: RowSource,
  declared?: Declared,
  rejects = false,
): string[] {
  const format = formatIn(project, dataset);
  const isRest = format === 'rest';
  const query = ['sqlReaderQuery', 'oracleReaderQuery', 'query']
    .map((name) => setting(source, name))
    .find(Boolean);
  const options = optionsText({
    dataset: dataset.name,
    query,
    // A table's dataset would otherwise win over the query.
    format: query && format === 'table' ? 'query' : undefined,
    skipLines: Number(setting(recordOf(source.formatSettings), 'skipLineCount')) || undefined,
    keepEmptyRows: format === 'delimited' || format === 'excel' || undefined,
    bindBy: declared?.bindBy,
    badValues: rejects ? 'reject' : undefined,
    ...(read && fileOptions(read, source)),
    ...(isRest && {
      httpMethod: setting(source, 'requestMethod'),
      body: setting(source, 'requestBody'),
      ...restOptions(source),
      paginationRules: recordOf(source.paginationRules),
    }),
  });
  const columns = declared ? `output(${declared.columns.join(', ')}), ` : '';
  // A flow has each answer in a column, where a pipeline has the answer's own fields.
  return [
    `source(${columns}${options})`,
    ...(isRest ? ['select(mapColumn(each(body, match(true()))))'] : []),
  ];
}

/** Steps in a row, from `Source` to `Sink`, whose names end in `id`. With `rejects`, the source has that output too. */
export function chain(steps: readonly string[], id = '', rejects = false): string[] {
  const names = steps.map((_, at) =>
    at === 0 ? `Source${id}` : at === steps.length - 1 ? `Sink${id}` : `Step${id}x${at}`,
  );
  const [inputs, outputs] = rejects
    ? [names.with(0, `${names[0]}@rows`), names.with(0, `${names[0]}@(rows, rejects)`)]
    : [names, names];
  return steps.map((step, at) => `${inputs[at - 1] ?? ''} ${step} ~> ${outputs[at]}`);
}

/** Runs a flow that an activity has written, with the dataset of each source and sink. */
export async function runLines(
  { project, activity, runFlow }: ActivityContext,
  lines: readonly string[],
  datasets: readonly (readonly [step: string, dataset: Reference])[],
  call: FlowCall,
): Promise<RunReport> {
  const values = datasets.map(([step, dataset]) => [step, declaredValues(project, dataset)] as const);
  const source = { ...scriptSource(activity.name, lines.join('\n')), name: activity.name, libraries: [] };
  const flow = await definitionOf(withDatasetParameters(project, values), { ...source, kind: 'flow' });
  return runFlow(flow, call).catch((error: unknown) => {
    if (!(error instanceof FlowFailure)) throw error;
    // The user has never seen this script, so a place in it would tell nothing.
    const faults = error.diagnostics.filter(({ severity }) => severity === 'error');
    const message = [...new Set(faults.map((fault) => fault.message))].join('\n');
    throw new WeirError(error.code, message, { hint: faults[0]?.hint, cause: error });
  });
}

/** Undefined where no file is chosen. */
export async function firstRows(
  from: RowSource,
  count: number,
  context: ActivityContext,
): Promise<CachedRows | undefined> {
  if (from.read?.files.length === 0) return undefined;
  const lines = chain([...readingSteps(context.project, from), "sink(store: 'cache', output: true)"]);
  const { cached } = await runLines(context, lines, [['Source', from.dataset]], {
    cachedRows: count,
  });
  return cached?.[0] && { ...cached[0], step: from.dataset.name };
}
