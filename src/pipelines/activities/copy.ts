import { dirname, join, parse, relative } from 'node:path';
import { WeirError } from '../../errors.ts';
import { type FactoryObject, isList, jsonOf, textOf } from '../../factory-expressions/values.ts';
import { blocker } from '../../project/connections.ts';
import { objectOf } from '../../project/json-file.ts';
import type { Project } from '../../project/project.ts';
import { scriptString } from '../../script/quote.ts';
import { type ActivityContext, declareActivity } from '../activity.ts';
import { isOn, nameIn, setting } from '../data/choose-files.ts';
import { copiedName, copyFiles } from '../data/copy-files.ts';
import { datasetOf, fileProblems, findPlace, isBinary, placeOf, rowProblems } from '../data/datasets.ts';
import type { FoundFile } from '../data/file-access.ts';
import { mappingOf } from '../data/mappings.ts';
import {
  chain,
  columnName,
  flowOf,
  formatIn,
  optionsText,
  readingSteps,
  type SourceFiles,
  sourceFiles,
} from '../data/row-flow.ts';
import { type Fields, type Reference, recordOf, type Settings } from '../fields.ts';
import { ENGINE_FIELD, engineNamed } from './engine-field.ts';

const FIELDS = {
  input: { kind: 'dataset', at: ['inputs', 0], required: true, summary: 'The dataset to read.' },
  output: { kind: 'dataset', at: ['outputs', 0], required: true, summary: 'The dataset to write.' },
  source: {
    kind: 'object',
    fallback: {},
    summary: 'A query, `storeSettings` that choose files, `additionalColumns`.',
  },
  sink: {
    kind: 'object',
    fallback: {},
    summary: '`storeSettings.copyBehavior`, `formatSettings`, `preCopyScript`.',
  },
  translator: {
    kind: 'object',
    fallback: {},
    summary: '`mappings` from column to column. By default, all are copied.',
  },
  engine: ENGINE_FIELD,
} as const satisfies Fields;

type Copy = Settings<typeof FIELDS>;

/** One source and sink of the flow. */
interface Part {
  readonly read: SourceFiles | undefined;
  /** Where the sink's dataset names no file. */
  readonly place?: { readonly folderPath: string; readonly fileName: string };
}

/** The files that one flow copies. Each takes a few steps of it. */
const FILES_AT_ONCE = 100;

function compressionOf(project: Project, dataset: Reference): string {
  return jsonOf(
    objectOf(objectOf(datasetOf(project, dataset).properties.typeProperties).compression).type ?? null,
  );
}

function partsOf({ output, sink }: Copy, read: SourceFiles | undefined, project: Project): Part[] {
  const to = findPlace(project, output);
  const store = recordOf(sink.storeSettings ?? sink);
  if (read?.files.length === 0) return [];
  if (!read || !to || to.fileName !== '' || setting(store, 'copyBehavior') === 'MergeFiles')
    return [{ read }];
  const format = formatIn(project, output);
  const extension =
    setting(recordOf(sink.formatSettings), 'fileExtension') || `.${format.replace('delimited', 'txt')}`;
  return read.files.map((file) => {
    const path = join(relative(to.base, to.folder), copiedName(file, read, store));
    const fileName = `${parse(path).name.split('?')[0]}${extension}`;
    return { read: { ...read, files: [file] }, place: { folderPath: dirname(path), fileName } };
  });
}

function addedColumns({ additionalColumns }: FactoryObject, { read }: Part): string[] {
  return (isList(additionalColumns) ? additionalColumns : []).map(recordOf).map((column) => {
    const [name, value] = [columnName(setting(column, 'name')), setting(column, 'value')];
    if (value.startsWith('$$COLUMN:')) return `${name} = ${columnName(value.slice('$$COLUMN:'.length))}`;
    if (value !== '$$FILEPATH') return `${name} = ${scriptString(value)}`;
    if (read?.files.length === 1)
      return `${name} = ${scriptString(nameIn(read.top, read.files[0] as FoundFile))}`;
    throw new WeirError('unsupported', '$$FILEPATH needs each file to be copied by itself', {
      hint: 'use a flow, with rowUrlColumn on its source',
    });
  });
}

function linesOf(
  { input, output, source, sink, translator }: Copy,
  part: Part,
  id: number,
  project: Project,
): string[] {
  const isText = formatIn(project, output) === 'delimited';
  const { declared, step } = mappingOf(translator, formatIn(project, input) === 'delimited' && !isText);
  const [added, format] = [addedColumns(source, part), recordOf(sink.formatSettings)];
  const { keys } = recordOf(sink.upsertSettings);
  const upserts = /^upsert$/i.test(setting(sink, 'writeBehavior'));
  const steps = [
    ...readingSteps(project, { dataset: input, source, read: part.read }, declared),
    ...(added.length > 0 ? [`derive(${added.join(', ')})`] : []),
    ...(step === undefined ? [] : [step]),
    ...(upserts ? ['alterRow(upsertIf(true()))'] : []),
  ];
  const options = optionsText({
    dataset: output.name,
    ...part.place,
    quoteAll: isText && isOn(format, 'quoteAllText') ? true : undefined,
    documentForm: setting(format, 'filePattern'),
    preSQLs: sink.preCopyScript ? [textOf(sink.preCopyScript)] : undefined,
    upsertable: upserts || undefined,
    keys: upserts && isList(keys) ? keys.map(textOf) : undefined,
  });
  return chain([...steps, `sink(${options})`], String(id));
}

async function copyRows(
  settings: Copy,
  read: SourceFiles | undefined,
  context: ActivityContext,
): Promise<FactoryObject> {
  const parts = partsOf(settings, read, context.project);
  const targets = parts.map(({ place }) => JSON.stringify(place));
  if (new Set(targets).size < targets.length)
    throw new WeirError('copy', 'two of the files would be written under one name', {
      hint: 'set copyBehavior to MergeFiles or PreserveHierarchy',
    });
  let [rowsRead, rowsCopied] = [0, 0];
  for (let start = 0; start < parts.length; start += FILES_AT_ONCE) {
    const batch = parts.slice(start, start + FILES_AT_ONCE);
    const lines = batch.flatMap((part, at) => linesOf(settings, part, at + 1, context.project));
    const datasets = batch.flatMap((_, at) => [
      [`Source${at + 1}`, settings.input] as const,
      [`Sink${at + 1}`, settings.output] as const,
    ]);
    const { sources, sinks } = await context.runFlow(await flowOf(context, lines, datasets), {
      engine: engineNamed(settings.engine),
    });
    for (const { rows } of sources) rowsRead += rows;
    for (const { rows } of sinks) rowsCopied += rows;
  }
  return { rowsRead, rowsCopied, ...(read && { filesRead: read.files.length, filesWritten: parts.length }) };
}

export const copy = declareActivity({
  type: 'Copy',
  summary: 'Copies rows from one dataset to another, as a flow; or the files of binary datasets as they are.',
  hasPolicy: true,
  keepsOutput: true,
  fields: FIELDS,
  effect: ({ engine: _, ...settings }) => settings,
  check({ input, output, sink }, { project }) {
    if (input === undefined || output === undefined) return [];
    if (sink?.sqlWriterStoredProcedureName !== undefined)
      return [blocker('unsupported', 'Weir cannot write through a stored procedure')];
    if (!isBinary(project, input) && !isBinary(project, output))
      return [...rowProblems(project, input, 'source'), ...rowProblems(project, output, 'sink')];
    if (compressionOf(project, input) !== compressionOf(project, output))
      return [blocker('unsupported', 'Weir does not pack or unpack files in a binary copy')];
    return [...fileProblems(project, input), ...fileProblems(project, output)];
  },
  async run(settings, context) {
    const { input, output, source, sink } = settings;
    const { project } = context;
    const started = performance.now();
    const read = await sourceFiles(context, input, source);
    const stores = {
      source: recordOf(source.storeSettings ?? source),
      sink: recordOf(sink.storeSettings ?? sink),
    };
    const counts =
      read !== undefined && (isBinary(project, input) || isBinary(project, output))
        ? await copyFiles(read, placeOf(project, output), stores, context)
        : await copyRows(settings, read, context);
    return { ...counts, copyDuration: Math.round((performance.now() - started) / 1000), errors: [] };
  },
});
