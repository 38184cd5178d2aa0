import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isWithin } from '../connectors/output/paths.ts';
import { ifPossible } from '../connectors/owned-folder.ts';
import { storeOf } from '../project/connections.ts';
import { SETTINGS_FILE } from '../project/settings.ts';
import type { RowKind } from '../steps/support/catalog.ts';
import { formatOfPath } from '../steps/support/location.ts';
import { holdingsOf } from '../steps/support/location-rows.ts';
import { connectionNames } from './connection-edits.ts';
import { isPrivate, type Workspace } from './workspace.ts';

const MOST_ENTRIES = 5000;
const NOT_DATA = /^(node_modules|package(-lock)?\.json|publish_config\.json|.*\.test\.json|~\$.*)$/;
/** People keep data in folders of these names too, so only the JSON in them is the factory's. */
const FACTORY_JSON =
  /(^|\/)(dataflow|dataset|pipeline|trigger|factory|integrationRuntime|managedVirtualNetwork)\/.*\.json$/;

export type Holding = RowKind | 'files';

export interface ListedFile {
  readonly name: string;
  /** Relative to the project's root. */
  readonly file: string;
  /** Changes when the file does. */
  readonly stamp: string;
}

export interface Listing {
  readonly name: string;
  /** Where new flows and datasets go, relative to the root. */
  readonly home: string;
  readonly flows: readonly ListedFile[];
  readonly datasets: readonly ListedFile[];
  readonly pipelines: readonly ListedFile[];
  readonly triggers: readonly ListedFile[];
  readonly data: readonly ListedFile[];
  /** The data files were too many to list them all. */
  readonly isCut: boolean;
  /** Never a URL, which may hold a password. `folder` is given where it is inside the project. */
  readonly connections: readonly {
    readonly name: string;
    /** What it is mainly for; undefined where it cannot be used. */
    readonly holds: Holding | undefined;
    readonly folder?: string;
    /** What its URL starts with. */
    readonly scheme?: string;
  }[];
  readonly problem: string | undefined;
  readonly stamp: string;
}

function stampOf(path: string): string {
  const stats = ifPossible(() => statSync(path));
  return `${stats?.mtimeMs} ${stats?.size}`;
}

/** Nearest the root first, so that a huge folder further down hides nothing. */
function dataFiles(workspace: Workspace): { paths: string[]; isCut: boolean } {
  const [folders, paths] = [[workspace.root], [] as string[]];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++seen > MOST_ENTRIES) return { paths, isCut: true };
      const path = join(folder, entry.name);
      if (isPrivate(entry.name) || NOT_DATA.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (
        formatOfPath(path) !== undefined &&
        !FACTORY_JSON.test(workspace.nameOf(path)) &&
        (entry.isFile() || ifPossible(() => workspace.allows(path)))
      )
        paths.push(path);
    }
  }
  return { paths, isCut: false };
}

export function listProject(workspace: Workspace): Listing {
  const project = workspace.project();
  const listed = (name: string, path: string): ListedFile => ({
    name,
    file: workspace.nameOf(path),
    stamp: stampOf(path),
  });
  const { paths, isCut } = dataFiles(workspace);
  const data = paths.sort().map((path) => listed(basename(path), path));
  const datasets = project.datasets.map(({ name, file }) => listed(name, file));
  const flows = project.flows.map(({ name, file }) => listed(name, file));
  // A flow may be another's flowlet or library.
  const inputs = [data, datasets, flows, stampOf(join(project.root, SETTINGS_FILE))];
  return {
    name: basename(project.root),
    home: workspace.nameOf(workspace.home),
    flows,
    datasets,
    pipelines: project.pipelines.map(({ name, file }) => listed(name, file)),
    triggers: project.triggers.map(({ name, file }) => listed(name, file)),
    data,
    isCut,
    connections: connectionNames(project).map((name) => {
      const { store } = storeOf(project, name);
      const holds = store && holdingsOf(store).at(-1);
      if (store?.kind === 'url') return { name, holds, scheme: store.scheme };
      return store && isWithin(project.root, store.folder)
        ? { name, holds, folder: workspace.nameOf(store.folder) }
        : { name, holds };
    }),
    problem: project.settingsFailure?.message,
    stamp: createHash('sha256').update(JSON.stringify(inputs)).digest('hex'),
  };
}
