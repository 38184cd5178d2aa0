import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { definitionOf } from '../project/definition.ts';
import { dataFlowSource, type FlowSource, type StepLinks, scriptSource } from '../project/flow-source.ts';
import { JsonFile } from '../project/json-file.ts';
import { isJson, type Project } from '../project/project.ts';
import { readText } from '../project/read-text.ts';
import { resourceIn, sameName, stemOf } from '../project/resource.ts';
import { saveText, versionOf } from '../project/save-text.ts';
import { withScript } from '../project/write-flow.ts';
import { plainScript } from '../script/script-text.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import type { Workspace } from './workspace.ts';

/** A flow as the browser has it, saved or not. */
export const DRAFT = z.object({
  file: z.string(),
  script: z.string(),
  /** The version that was opened. ADF's JSON says more than its script, and the rest comes from there. */
  base: z.string().optional(),
  renames: z.record(z.string(), z.string()).optional(),
  parameters: z.record(z.string(), z.string()).optional(),
  /** The id of one of the engines that the server offers. */
  engine: z.string().optional(),
  /** Changes with the project's other files, so that the browser asks again. */
  stamp: z.string().optional(),
});

export type Draft = z.infer<typeof DRAFT>;

export interface OpenedFlow {
  readonly script: string;
  readonly version: string;
  /** What ADF's JSON says of each step, by its name in lower case. */
  readonly links: Readonly<Record<string, Pick<StepLinks, 'dataset' | 'connection'>>>;
}

function sourceOf(path: string, text: string): FlowSource {
  return isJson(path)
    ? dataFlowSource(resourceIn(new JsonFile(path, text), 'a data flow'))
    : scriptSource(path, text);
}

export class FlowFiles {
  /** The JSON of each flow as it was opened, by version. */
  private readonly originals = new Map<string, string>();
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  private pathOf(file: string): string {
    if (!/\.dfs$|(^|\/)dataflow\/.*\.json$/i.test(file))
      throw new WeirError('usage', `${file} is not a flow's file`);
    return this.workspace.allow(file);
  }

  private originalOf({ file, base = '' }: Draft): string {
    // It may have been opened before the Studio was started again.
    if (!this.originals.has(base)) this.open(file);
    const json = this.originals.get(base);
    if (json === undefined) throw new WeirError('usage', `${file} is not open`, { hint: 'open it again' });
    return json;
  }

  open(file: string): OpenedFlow {
    const path = this.pathOf(file);
    const version = versionOf(path);
    const text = readText(path);
    const { script, links } = sourceOf(path, text);
    if (isJson(path)) this.originals.set(version, text);
    const shown = [...links].map(([step, { dataset, connection }]) => [step, { dataset, connection }]);
    return { script: script.text, version, links: Object.fromEntries(shown) };
  }

  private textOf(draft: Draft): string {
    return isJson(draft.file)
      ? withScript(this.originalOf(draft), draft.script, draft.renames)
      : draft.script;
  }

  isSaved(draft: Draft): boolean {
    return (
      this.open(draft.file).script === draft.script ||
      readText(this.pathOf(draft.file)) === this.textOf(draft)
    );
  }

  save(draft: Draft, version: string): string {
    const path = this.pathOf(draft.file);
    // A script and ADF's JSON could otherwise share a name.
    if (version === '' && this.workspace.project().flows.some(({ name }) => sameName(name, stemOf(path))))
      throw new WeirError('conflict', 'that name is taken');
    return saveText(path, this.textOf(draft), version);
  }

  define(draft: Draft, project: Project = this.workspace.project()): Promise<FlowDefinition> {
    if (project.settingsFailure !== undefined) throw project.settingsFailure;
    const path = this.pathOf(draft.file);
    const source = sourceOf(path, isJson(path) ? this.originalOf(draft) : draft.script);
    const newNames = new Map(
      Object.entries(draft.renames ?? {}).map(([name, former]) => [former.toLowerCase(), name.toLowerCase()]),
    );
    const links = [...source.links];
    const renamed = links.flatMap(([step, link]) =>
      newNames.has(step) ? [[newNames.get(step) ?? step, link] as const] : [],
    );
    return definitionOf(project, {
      ...source,
      script: plainScript(path, draft.script),
      links: new Map([...links.filter(([step]) => !newNames.has(step)), ...renamed]),
    });
  }
}
