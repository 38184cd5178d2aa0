import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { FlowFailure } from '../errors.ts';
import type { Value } from '../expressions/expr.ts';
import { dataFlowSource, type FlowSource, scriptSource } from './flow-source.ts';
import { globalsEntry } from './global-parameters.ts';
import { JsonFile, type JsonObject } from './json-file.ts';
import { readText } from './read-text.ts';
import {
  type Entry,
  entryOf,
  type Resource,
  resourceEntry,
  resourceIn,
  sameName,
  stemOf,
} from './resource.ts';
import { NO_SETTINGS, readSettings, SETTINGS_FILE, type Settings } from './settings.ts';

export const FLOWS_FOLDER = 'dataflow';

export interface ProjectOptions {
  /** An environment of `weir.json`. */
  readonly env?: string | undefined;
  /** By `name` for every dataset that has the parameter, or by `Step.name` for one step's. */
  readonly datasetParameters?: Readonly<Record<string, Value>> | undefined;
  /** For a flow in an ARM template. */
  readonly templateParameters?: Readonly<Record<string, string>> | undefined;
}

export interface Contents {
  /** Flowlets and function libraries too. */
  readonly flows: readonly Entry<FlowSource>[];
  readonly datasets: readonly Entry<Resource>[];
  readonly pipelines: readonly Entry<Resource>[];
  readonly triggers: readonly Entry<Resource>[];
  /** The factory's global parameters. */
  readonly globals: readonly Entry<JsonObject>[];
}

export interface Project extends Contents {
  /** The absolute folder that `path:` and connections' folders are relative to. */
  readonly root: string;
  readonly settings: Settings;
  readonly options: ProjectOptions;
  /** Where `weir.json` is broken, `settings` is empty, so that the flows can still be checked. */
  readonly settingsFailure: FlowFailure | undefined;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function isJson(file: string): boolean {
  return extname(file).toLowerCase() === '.json';
}

export function filesIn(folder: string, pattern: RegExp, recursive: boolean): string[] {
  const names = isFolder(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : [];
  return names
    .filter((name) => pattern.test(name) && !basename(name).startsWith('.'))
    .sort()
    .map((name) => join(folder, name));
}

export function flowEntry(file: string): Entry<FlowSource> {
  return entryOf(stemOf(file), file, () =>
    isJson(file)
      ? dataFlowSource(resourceIn(new JsonFile(file), 'a data flow'))
      : scriptSource(file, readText(file)),
  );
}

/** Lists a folder in ADF's git layout. Scripts may also lie loose in it. */
export function folderContents(folder: string): Contents {
  const flows = [
    ...filesIn(join(folder, FLOWS_FOLDER), /\.(dfs|json)$/i, true),
    ...filesIn(folder, /\.dfs$/i, false),
  ];
  const resources = (kind: string): Entry<Resource>[] =>
    filesIn(join(folder, kind), /\.json$/i, true).map((file) => resourceEntry(file, `a ${kind}`));
  return {
    flows: flows.map(flowEntry),
    datasets: resources('dataset'),
    pipelines: resources('pipeline'),
    triggers: resources('trigger'),
    globals: filesIn(join(folder, 'factory'), /\.json$/i, false).map(globalsEntry),
  };
}

function settingsFolder(folder: string): string | undefined {
  if (existsSync(join(folder, SETTINGS_FILE))) return folder;
  return dirname(folder) === folder ? undefined : settingsFolder(dirname(folder));
}

/** The folder whose `dataflow/` and `dataset/` go with what lies in `folder`. */
export function homeOf(folder: string): string {
  const start = resolve(folder);
  if (isFolder(join(start, FLOWS_FOLDER))) return start;
  return basename(start) === FLOWS_FOLDER && !existsSync(join(start, SETTINGS_FILE))
    ? dirname(start)
    : (settingsFolder(start) ?? start);
}

/** The nearest `weir.json` marks the root. Without one, `home` is the root. */
export function openProject(home: string, contents: Contents, options: ProjectOptions): Project {
  const root = settingsFolder(home);
  const project = { ...contents, root: root ?? home, options };
  try {
    const settings = readSettings(root && join(root, SETTINGS_FILE), options.env);
    return { ...project, settings, settingsFailure: undefined };
  } catch (error) {
    if (!(error instanceof FlowFailure)) throw error;
    return { ...project, settings: NO_SETTINGS, settingsFailure: error };
  }
}

/** The content, or undefined where the file is broken. */
export function soundContent<Content>(entry: Pick<Entry<Content>, 'open'>): Content | undefined {
  try {
    return entry.open();
  } catch (error) {
    if (error instanceof FlowFailure) return undefined;
    throw error;
  }
}

/** ADF names each file after its content. Only where no file has the name are they all read. */
export function entriesNamed<Content extends { readonly name: string }>(
  entries: readonly Entry<Content>[],
  name: string,
): Entry<Content>[] {
  const filed = entries.filter((entry) => sameName(entry.name, name));
  return filed.length > 0
    ? filed
    : entries.filter((entry) => sameName(soundContent(entry)?.name ?? '', name));
}
