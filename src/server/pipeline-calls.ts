import { z } from 'zod';
import { type Diagnostic, WeirError } from '../errors.ts';
import { activityForms, type Form } from '../pipelines/activity-table.ts';
import { checkEntry } from '../pipelines/check/check-project.ts';
import { findHome } from '../pipelines/factory.ts';
import { type Change, unpublishedChanges } from '../pipelines/publish/changes.ts';
import { publish, rollBack } from '../pipelines/publish/publish.ts';
import { listVersions, type Version } from '../pipelines/publish/versions.ts';
import { nextFiringTimes } from '../pipelines/triggers/next-times.ts';
import { triggerForms } from '../pipelines/triggers/trigger.ts';
import { JsonFile } from '../project/json-file.ts';
import { folderContents, isJson } from '../project/project.ts';
import { readText } from '../project/read-text.ts';
import { entryOf, type Resource, resourceIn, stemOf } from '../project/resource.ts';
import { saveText, versionOf } from '../project/save-text.ts';
import { type Call, call } from './call.ts';
import { HiddenValues } from './hidden-values.ts';
import { isResourceFile, type Workspace } from './workspace.ts';

const NOTHING = z.object({});
const FILE = z.object({ file: z.string() });
/** The stamp changes with the project's other files, so that the browser asks again. */
const STAMPED = z.object({ stamp: z.string().optional() });
const DRAFT = STAMPED.extend({ file: z.string(), json: z.string() });
const SAVE = DRAFT.extend({ version: z.string() });
const VERSION = z.object({ version: z.int().positive() });

export interface PipelineCalls {
  readonly forms: Call<z.infer<typeof NOTHING>, { readonly activities: Form[]; readonly triggers: Form[] }>;
  readonly openResource: Call<z.infer<typeof FILE>, { readonly json: string; readonly version: string }>;
  readonly saveResource: Call<z.infer<typeof SAVE>, string>;
  readonly checkResource: Call<z.infer<typeof DRAFT>, readonly Diagnostic[]>;
  readonly firingTimes: Call<z.infer<typeof DRAFT>, string[]>;
  readonly unpublished: Call<
    z.infer<typeof STAMPED>,
    { readonly changes: Change[]; readonly versions: Version[] }
  >;
  readonly publish: Call<z.infer<typeof NOTHING>, number>;
  readonly rollBack: Call<z.infer<typeof VERSION>, number>;
}

/** Where the library finds the project. It would follow any link there, so one that leads outside is refused. */
export function wholeProject(workspace: Workspace): { folder: string; env: string | undefined } {
  const { flows, datasets, pipelines, triggers } = folderContents(workspace.home);
  for (const { file } of [...flows, ...datasets, ...pipelines, ...triggers]) workspace.allow(file);
  return { folder: workspace.home, env: workspace.env };
}

export function resourcePath(workspace: Workspace, file: string): string {
  const path = workspace.allow(file);
  if (isResourceFile(workspace.nameOf(path))) return path;
  throw new WeirError('usage', `${file} is not a pipeline's or a trigger's file`);
}

export function pipelineCalls(workspace: Workspace): PipelineCalls {
  const hidden = new HiddenValues();
  const resourceOf = (file: string, json: string): Resource =>
    resourceIn(new JsonFile(resourcePath(workspace, file), json), 'a pipeline or a trigger');
  return {
    forms: call(NOTHING, () => ({ activities: activityForms(), triggers: triggerForms() })),
    openResource: call(FILE, ({ file }) => {
      const path = resourcePath(workspace, file);
      const [version, json] = [versionOf(path), readText(path)];
      resourceOf(file, json);
      return { version, json: hidden.hide(json) };
    }),
    saveResource: call(SAVE, ({ file, json, version }) => {
      resourceOf(file, json);
      return saveText(resourcePath(workspace, file), hidden.restore(json), version);
    }),
    checkResource: call(DRAFT, async ({ file, json }) => {
      const resource = resourceOf(file, hidden.restore(json));
      const kind = /(^|\/)trigger\//i.test(file) ? 'trigger' : 'pipeline';
      const entry = entryOf(stemOf(file), file, () => resource);
      return (await checkEntry(workspace.project(), entry, kind)).diagnostics;
    }),
    firingTimes: call(DRAFT, ({ file, json }) => nextFiringTimes(resourceOf(file, json))),
    unpublished: call(STAMPED, () => {
      if (findHome(workspace.home) === undefined) return { changes: [], versions: [] };
      const project = wholeProject(workspace);
      const shown = (file: string, text: string): string => (isJson(file) ? hidden.hide(text) : text);
      return { changes: unpublishedChanges(project, shown), versions: listVersions(project) };
    }),
    publish: call(NOTHING, async (_, signal) => {
      return (await publish({ ...wholeProject(workspace), session: workspace.session, signal })).version;
    }),
    rollBack: call(VERSION, ({ version }) => rollBack(version, { folder: workspace.home }).version),
  };
}
