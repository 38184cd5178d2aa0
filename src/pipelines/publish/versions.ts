import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../../connectors/owned-folder.ts';
import { UsageError } from '../../errors.ts';
import { folderContents, openProject, type ProjectOptions } from '../../project/project.ts';
import { readStored } from '../../run/stored.ts';
import { type Factory, type InProject, requireHome, statePath } from '../factory.ts';

export const VERSION_FILE = 'version.json';

export interface Version {
  readonly version: number;
  readonly publishedAt: string;
  /** The version whose files it took, in a rollback. */
  readonly restores?: number | undefined;
  /** The triggers that are started, each with the time since which it has been. */
  readonly started: Readonly<Record<string, string>>;
  /** Those of them whose settings have changed since then, each with the time of the last change. */
  readonly revised?: Readonly<Record<string, string>> | undefined;
}

export interface PublishedFactory extends Factory {
  readonly home: string;
}

export function versionFolder(home: string, version: number | string): string {
  return statePath(home, 'published', String(version));
}

function versionNumbers(home: string): number[] {
  const names = ifPossible(() => readdirSync(statePath(home, 'published'))) ?? [];
  return names
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);
}

/** By default the newest, which is the one that triggers run. */
export function findVersion(home: string, version = versionNumbers(home)[0]): Version | undefined {
  return version === undefined ? undefined : readStored(join(versionFolder(home, version), VERSION_FILE));
}

export function requireVersion(home: string, version?: number): Version {
  const found = findVersion(home, version);
  if (found !== undefined) return found;
  throw version === undefined
    ? new UsageError('nothing is published yet', 'run weir publish')
    : new UsageError(`there is no version ${version}`, 'weir publish --list shows them');
}

/** The newest first. */
export function listVersions(options: InProject = {}): Version[] {
  const home = requireHome(options);
  return versionNumbers(home).flatMap((version) => findVersion(home, version) ?? []);
}

/** A version's frozen files, with today's `weir.json` and data. */
export function publishedFactory(home: string, options: ProjectOptions, wanted?: number): PublishedFactory {
  const { version } = requireVersion(home, wanted);
  return { home, version, project: openProject(home, folderContents(versionFolder(home, version)), options) };
}
