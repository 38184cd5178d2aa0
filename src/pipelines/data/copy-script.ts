import { WeirError } from '../../errors.ts';
import { type FactoryObject, isList, textOf } from '../../factory-expressions/values.ts';
import type { Project } from '../../project/project.ts';
import { scriptString } from '../../script/quote.ts';
import type { Copy } from '../activities/copy-fields.ts';
import { recordOf } from '../fields.ts';
import { isOn, nameIn, setting } from './choose-files.ts';
import { datasetOf } from './datasets.ts';
import type { FoundFile } from './file-access.ts';
import { type Mapping, mappingOf } from './mappings.ts';
import {
  chain,
  columnName,
  formatIn,
  optionsText,
  readingSteps,
  restOptions,
  type SourceFiles,
} from './row-flow.ts';
import { refusalOptions, skippedRowLines } from './skipped-rows.ts';

/** One source and sink of the flow. */
export interface Part {
  readonly read: SourceFiles | undefined;
  /** Where the sink's dataset names no file. */
  readonly place?: { readonly folderPath: string; readonly fileName: string };
}

function additionsOf({ additionalColumns }: FactoryObject): FactoryObject[] {
  return (isList(additionalColumns) ? additionalColumns : []).map(recordOf);
}

function addedColumns(source: FactoryObject, { read }: Part): string[] {
  return additionsOf(source).map((column) => {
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

export function upserts(sink: FactoryObject): boolean {
  return /^upsert$/i.test(setting(sink, 'writeBehavior'));
}

export function keysOf({ upsertSettings }: FactoryObject): string[] {
  const { keys } = recordOf(upsertSettings);
  return isList(keys) ? keys.map(textOf) : [];
}

export function mappingIn(
  { input, output, source, translator }: Pick<Copy, 'input' | 'output' | 'source' | 'translator'>,
  project: Project,
): Mapping {
  if (formatIn(project, input) !== 'delimited') return mappingOf(translator, undefined);
  return mappingOf(translator, {
    dataset: datasetOf(project, input).properties,
    hasTypes: formatIn(project, output) !== 'delimited',
    added: additionsOf(source).map((column) => setting(column, 'name')),
  });
}

function sinkOptions(copy: Copy, { place }: Part, project: Project): string {
  const { output, sink } = copy;
  const [format, formatSettings] = [formatIn(project, output), recordOf(sink.formatSettings)];
  return optionsText({
    dataset: output.name,
    ...place,
    quoteAll: (format === 'delimited' && isOn(formatSettings, 'quoteAllText')) || undefined,
    documentForm: setting(formatSettings, 'filePattern'),
    preSQLs: sink.preCopyScript ? [textOf(sink.preCopyScript)] : undefined,
    ...(upserts(sink) && { upsertable: true, keys: keysOf(sink) }),
    ...(format === 'rest' && {
      ...restOptions(sink),
      insertHttpMethod: setting(sink, 'requestMethod').toUpperCase(),
      batchSize: Number(setting(sink, 'writeBatchSize')) || undefined,
      httpCompressionType: setting(sink, 'httpCompressionType').toLowerCase(),
    }),
    ...refusalOptions(copy, project),
  });
}

/** The statements that copy one part. Their names end in `id`. */
export function linesOf(copy: Copy, part: Part, id: string, project: Project): string[] {
  const { input, source, sink, enableSkipIncompatibleRow: skips } = copy;
  const { declared, step } = mappingIn(copy, project);
  const added = addedColumns(source, part);
  const steps = [
    ...readingSteps(project, { dataset: input, source, read: part.read }, declared, skips),
    ...(added.length > 0 ? [`derive(${added.join(', ')})`] : []),
    ...(step === undefined ? [] : [step]),
    ...(upserts(sink) ? ['alterRow(upsertIf(true()))'] : []),
    `sink(${sinkOptions(copy, part, project)})`,
  ];
  return skips ? [...chain(steps, id, true), ...skippedRowLines(copy, id)] : chain(steps, id);
}
