import { jsonOf } from '../../factory-expressions/values.ts';
import { blocker } from '../../project/connections.ts';
import { objectOf } from '../../project/json-file.ts';
import type { Project } from '../../project/project.ts';
import type { Problem } from '../../steps/support/catalog.ts';
import { declareActivity } from '../activity.ts';
import { storeSettingsOf } from '../data/choose-files.ts';
import { copyFiles } from '../data/copy-files.ts';
import { copyRows } from '../data/copy-rows.ts';
import { keysOf, mappingIn, upserts } from '../data/copy-script.ts';
import { datasetOf, fileProblems, isBinary, placeOf, rowProblems } from '../data/datasets.ts';
import { formatIn, sourceFiles } from '../data/row-flow.ts';
import { skippingProblems } from '../data/skipped-rows.ts';
import type { Reference } from '../fields.ts';
import { COPY_FIELDS, type Copy } from './copy-fields.ts';

function compressionOf(project: Project, dataset: Reference): string {
  return jsonOf(
    objectOf(objectOf(datasetOf(project, dataset).properties.typeProperties).compression).type ?? null,
  );
}

function rowCopyProblems(copy: Partial<Copy> & Pick<Copy, 'input' | 'output'>, project: Project): Problem[] {
  const { input, output, source, sink = {}, translator } = copy;
  if (source && translator) mappingIn({ input, output, source, translator }, project);
  const lacksKeys = upserts(sink) && keysOf(sink).length === 0 && formatIn(project, output) === 'table';
  return [
    ...rowProblems(project, input, 'source'),
    ...rowProblems(project, output, 'sink'),
    ...(lacksKeys
      ? [blocker('unsupported', 'Weir upserts only by keys that are named', 'add upsertSettings.keys')]
      : []),
    ...skippingProblems(copy, project),
  ];
}

export const copy = declareActivity({
  type: 'Copy',
  summary: 'Copies rows from one dataset to another, as a flow; or the files of binary datasets as they are.',
  hasPolicy: true,
  keepsOutput: true,
  fields: COPY_FIELDS,
  effect: ({ engine: _, ...settings }) => settings,
  check(settings, { project }) {
    const { input, output } = settings;
    if (input === undefined || output === undefined) return [];
    if (!isBinary(project, input) && !isBinary(project, output))
      return rowCopyProblems({ ...settings, input, output }, project);
    if (compressionOf(project, input) !== compressionOf(project, output))
      return [blocker('unsupported', 'Weir does not pack or unpack files in a binary copy')];
    return [...fileProblems(project, input), ...fileProblems(project, output)];
  },
  async run(settings, context) {
    const { input, output, source, sink } = settings;
    const { project } = context;
    const started = performance.now();
    const read = await sourceFiles(context, input, source);
    const stores = { source: storeSettingsOf(source), sink: storeSettingsOf(sink) };
    const counts =
      read !== undefined && (isBinary(project, input) || isBinary(project, output))
        ? await copyFiles(read, placeOf(project, output), stores, context)
        : await copyRows(settings, read, context);
    return { ...counts, copyDuration: Math.round((performance.now() - started) / 1000), errors: [] };
  },
});
