import { existsSync } from 'node:fs';
import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { previewStep } from '../insight/preview.ts';
import { initProject } from '../project/init-project.ts';
import { JsonFile } from '../project/json-file.ts';
import { readText } from '../project/read-text.ts';
import { entryOf, resourceIn, stemOf } from '../project/resource.ts';
import { saveText, versionOf } from '../project/save-text.ts';
import {
  DATASET_FIELDS,
  type DatasetFields,
  datasetFields,
  newDataset,
  withDatasetFields,
} from '../project/write-dataset.ts';
import { type Call, call } from './call.ts';
import { DRAFT, type FlowFiles, type OpenedFlow } from './flow-files.ts';
import { type Listing, listProject } from './listing.ts';
import { type Table, tableOf } from './table.ts';
import type { Workspace } from './workspace.ts';

const DATASET_ROWS = 200;

const NOTHING = z.object({});
const FILE = z.object({ file: z.string() });
const SAVE = z.object({ draft: DRAFT, version: z.string() });
const DATASET = FILE.extend({
  fields: z.partialRecord(z.enum(DATASET_FIELDS), z.union([z.string(), z.boolean()]).optional()),
});
/** The stamp changes with the data, so that the browser asks again. */
const PREVIEW = DATASET.extend({ stamp: z.string().optional() });
const SAVE_DATASET = DATASET.extend({ version: z.string() });

export interface ProjectCalls {
  readonly project: Call<z.infer<typeof NOTHING>, Listing>;
  readonly addExamples: Call<z.infer<typeof NOTHING>, null>;
  readonly version: Call<z.infer<typeof FILE>, string>;
  readonly openFlow: Call<z.infer<typeof FILE>, OpenedFlow>;
  /** Gives the new version. It fails with `conflict` unless the file is at `version`, which is empty for a new one. */
  readonly saveFlow: Call<z.infer<typeof SAVE>, string>;
  readonly openDataset: Call<
    z.infer<typeof FILE>,
    { readonly fields: DatasetFields; readonly version: string }
  >;
  readonly saveDataset: Call<z.infer<typeof SAVE_DATASET>, string>;
  readonly previewDataset: Call<z.infer<typeof PREVIEW>, Table>;
}

export function projectCalls(workspace: Workspace, files: FlowFiles): ProjectCalls {
  const datasetPath = (file: string): string => {
    if (!/(^|\/)dataset\/.*\.json$/i.test(file))
      throw new WeirError('usage', `${file} is not a dataset's file`);
    return workspace.allow(file);
  };
  const datasetJson = (path: string): string => {
    const json = existsSync(path) ? readText(path) : newDataset(stemOf(path));
    resourceIn(new JsonFile(path, json), 'a dataset');
    return json;
  };
  return {
    project: call(NOTHING, () => listProject(workspace)),
    addExamples: call(NOTHING, () => {
      for (const folder of ['data', 'dataflow']) workspace.allow(folder);
      initProject(workspace.root);
      return null;
    }),
    version: call(FILE, ({ file }) => versionOf(workspace.allow(file))),
    openFlow: call(FILE, ({ file }) => files.open(file)),
    saveFlow: call(SAVE, ({ draft, version }) => files.save(draft, version)),
    openDataset: call(FILE, ({ file }) => {
      const path = datasetPath(file);
      return { version: versionOf(path), fields: datasetFields(datasetJson(path)) };
    }),
    saveDataset: call(SAVE_DATASET, ({ file, fields, version }) => {
      const path = datasetPath(file);
      return saveText(path, withDatasetFields(datasetJson(path), fields), version);
    }),
    previewDataset: call(PREVIEW, async ({ file, fields }, signal) => {
      const path = datasetPath(file);
      const json = new JsonFile(path, withDatasetFields(datasetJson(path), fields));
      const datasets = [entryOf('edited', path, () => resourceIn(json, 'a dataset'))];
      const draft = { file: 'dataset.dfs', script: "source(dataset: 'edited') ~> Dataset" };
      const flow = await files.define(draft, { ...workspace.project(), datasets });
      return tableOf(
        await previewStep(flow, 'Dataset', {
          session: workspace.session,
          signal,
          limit: DATASET_ROWS,
          lane: file,
        }),
      );
    }),
  };
}
