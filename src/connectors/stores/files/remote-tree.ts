import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { WeirError } from '../../../errors.ts';
import type { SourceRequest } from '../../../steps/source/source-facts.ts';
import { formatOfPath } from '../../../steps/support/location.ts';
import { refuseDelta } from '../../formats/parquet/parquet-reader.ts';
import { asGlob, type FileTree, inNaturalOrder, NOT_DATA, WILDCARD } from '../../select-files.ts';
import { inParallel } from '../remote/in-parallel.ts';
import {
  FILES_AT_ONCE,
  type FileStore,
  listIfAllowed,
  type RemoteFile,
  remotePath,
  shownPlace,
} from './file-store.ts';
import type { Mirror } from './mirror.ts';

/** The folders above a path, from its container down. */
function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, at) => names.slice(0, at + 1).join('/'));
}

function isData({ path }: RemoteFile, below: number, named: readonly string[] = []): boolean {
  return path
    .split('/')
    .slice(below)
    .every((name) => !NOT_DATA.test(name) || named.includes(name));
}

/** As on a disk: a file of that name, else a folder, else the files that match, else those in folders that match. */
async function matching(store: FileStore, path: string): Promise<RemoteFile[]> {
  const names = path.split('/');
  const wild = names.findIndex((name, at) => at > 0 && WILDCARD.test(name));
  const file = wild < 0 && names.length > 1 ? await store.find(path) : undefined;
  if (file !== undefined) return [file];
  const listed = await store.list(wild < 0 ? `${path}/` : path.slice(0, path.search(WILDCARD)));
  const literal = listed.filter((each) => `${each.path}/`.startsWith(`${path}/`));
  if (wild < 0 || literal.length > 0) return literal.filter((each) => isData(each, names.length));
  const matches = picomatch(asGlob(path), { dot: true });
  const data = listed.filter((each) => isData(each, wild, names.slice(wild)));
  const files = data.filter((each) => matches(each.path));
  return files.length > 0
    ? files
    : data.filter((each) => foldersAbove(each.path).some((folder) => matches(folder)));
}

/** The reader looks for a log beside the files, so each log that the store has gets an empty folder here. */
async function refuseDeltaTables(mirror: Mirror, store: FileStore, paths: readonly string[]): Promise<void> {
  const files = paths.map((path) => ({ path, name: mirror.remotePathOf(path) }));
  const folders = new Set(
    files.flatMap(({ name }) => foldersAbove(name)).filter((folder) => !/=[^/]*$/.test(folder)),
  );
  await inParallel(folders, FILES_AT_ONCE, async (folder) => {
    if ((await listIfAllowed(store, `${folder}/_delta_log/`)).length > 0)
      mkdirSync(join(mirror.root, folder, '_delta_log'), { recursive: true });
  });
  refuseDelta(files);
}

/** A store's files as a source looks for them. */
export function remoteTree(mirror: Mirror, store: FileStore, request: SourceRequest): FileTree {
  const { location, options } = request;
  const { connection } = mirror;
  if (store.isWeb && (options.purgeFiles || options.moveFiles?.some(Boolean)))
    throw new WeirError('option', `${connection} is a web server, whose files cannot be deleted or moved`);
  const placeOf = (pattern: string): string =>
    store.isWeb ? [location.base, pattern].filter(Boolean).join('/') : remotePath(location.base, pattern);
  return {
    async matching(pattern) {
      const path = placeOf(pattern);
      if (!store.isWeb && path.split('/').includes('..'))
        throw new WeirError('outside', `${pattern} is outside the connection's folder`);
      if (!store.isWeb && /^$|^[^/]*[*?[{]/.test(path))
        throw new WeirError('no-location', `the source names no container of ${connection}`, {
          hint: "add container: 'name'",
        });
      const files = store.isWeb ? [(await store.find(path)) ?? []].flat() : await matching(store, path);
      return inNaturalOrder(files.map((file) => mirror.admit(file, store.isWeb)));
    },
    noFile: (pattern) =>
      new WeirError('no-file', `no file matches ${shownPlace(connection, placeOf(pattern))}`, {
        hint: store.isWeb
          ? 'a web server is asked for that very name'
          : 'ignoreNoFilesFound: true reads that as no rows',
      }),
    modified(path) {
      const modified = mirror.known.get(path)?.modified;
      if (modified === undefined)
        throw new WeirError('option', `${connection} does not say when its files were modified`);
      return modified;
    },
    async fetch(paths) {
      const parquet = paths.filter((path) => (location.format ?? formatOfPath(path)) === 'parquet');
      if (!store.isWeb) await refuseDeltaTables(mirror, store, parquet);
      await mirror.obtain(paths, request);
    },
  };
}
