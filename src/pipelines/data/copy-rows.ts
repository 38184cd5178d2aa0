import { dirname, join, parse, relative } from 'node:path';
import { WeirError } from '../../errors.ts';
import type { FactoryObject } from '../../factory-expressions/values.ts';
import type { Project } from '../../project/project.ts';
import type { Copy } from '../activities/copy-fields.ts';
import { engineNamed } from '../activities/engine-field.ts';
import type { ActivityContext } from '../activity.ts';
import { recordOf } from '../fields.ts';
import { setting, storeSettingsOf } from './choose-files.ts';
import { copiedName } from './copy-files.ts';
import { linesOf, type Part } from './copy-script.ts';
import { findPlace } from './datasets.ts';
import { formatIn, runLines, type SourceFiles } from './row-flow.ts';

/** The files that one flow copies. Each takes a few steps of it. */
const FILES_AT_ONCE = 100;

function partsOf({ output, sink }: Copy, read: SourceFiles | undefined, project: Project): Part[] {
  const to = findPlace(project, output);
  const store = storeSettingsOf(sink);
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

export async function copyRows(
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
  let [rowsRead, rowsCopied, rowsSkipped] = [0, 0, 0];
  for (let start = 0; start < parts.length; start += FILES_AT_ONCE) {
    const batch = parts.slice(start, start + FILES_AT_ONCE);
    const lines = batch.flatMap((part, at) => linesOf(settings, part, String(at + 1), context.project));
    const datasets = batch.flatMap((_, at) => [
      [`Source${at + 1}`, settings.input] as const,
      [`Sink${at + 1}`, settings.output] as const,
    ]);
    const {
      sources,
      sinks,
      cached = [],
    } = await runLines(context, lines, datasets, {
      engine: engineNamed(settings.engine),
      cachedRows: 1,
    });
    for (const { rows } of sources) rowsRead += rows;
    for (const { rows } of cached) rowsSkipped += Number(rows[0]?.[0] ?? 0);
    for (const { rows, refused = 0 } of sinks.filter(({ step }) => step.startsWith('Sink'))) {
      rowsCopied += rows;
      rowsSkipped += refused;
    }
  }
  return {
    rowsRead,
    rowsCopied,
    ...(settings.enableSkipIncompatibleRow && { rowsSkipped }),
    ...(read && { filesRead: read.files.length, filesWritten: parts.length }),
  };
}
