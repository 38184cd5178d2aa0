import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { folderContents, isJson } from '../../project/project.ts';
import { type InProject, requireHome } from '../factory.ts';
import { HIDDEN } from '../history/secrets.ts';
import { withSecrets } from '../written-secrets.ts';
import { findVersion, type Version, versionFolder } from './versions.ts';

export interface Change {
  /** Relative to the project. */
  readonly file: string;
  readonly kind: 'added' | 'changed' | 'removed';
  /** A unified diff. */
  readonly patch: string;
}

export type Files = ReadonlyMap<string, Uint8Array>;

/** Neither `weir.json` nor a linked service is among them, as those hold what differs by machine, and secrets. */
export function frozenFiles(folder: string | undefined): Files {
  if (folder === undefined) return new Map();
  const { flows, datasets, pipelines, triggers, globals } = folderContents(folder);
  return new Map(
    [...flows, ...datasets, ...pipelines, ...triggers, ...globals].map(({ file }) => [
      relative(folder, file),
      readFileSync(file),
    ]),
  );
}

export function publishedFiles(home: string, version: Version | undefined): Files {
  return frozenFiles(version && versionFolder(home, version.version));
}

/** What a diff may show of a file's text. */
type Shown = (file: string, text: string) => string;

/** Secrets are numbered, so that a change of one shows. */
function withoutSecrets(): Shown {
  const numbers = new Map<string, number>();
  const standIn = (secret: string): string => {
    if (!numbers.has(secret)) numbers.set(secret, numbers.size + 1);
    return `${HIDDEN}${numbers.get(secret)}`;
  };
  return (file, text) => (isJson(file) ? withSecrets(text, standIn) : text);
}

export function changesBetween(before: Files, after: Files, shown: Shown = withoutSecrets()): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((file) => {
    const [old, fresh] = [before.get(file), after.get(file)];
    if (old && fresh && Buffer.compare(old, fresh) === 0) return [];
    const patch = createTwoFilesPatch(
      `a/${file}`,
      `b/${file}`,
      shown(file, Buffer.from(old ?? []).toString()),
      shown(file, Buffer.from(fresh ?? []).toString()),
      undefined,
      undefined,
      {
        headerOptions: FILE_HEADERS_ONLY,
      },
    );
    return [{ file, kind: old === undefined ? 'added' : fresh === undefined ? 'removed' : 'changed', patch }];
  });
}

/** How the working files differ from the published version. */
export function unpublishedChanges(options: InProject = {}, shown?: Shown): Change[] {
  const home = requireHome(options);
  return changesBetween(publishedFiles(home, findVersion(home)), frozenFiles(home), shown);
}
