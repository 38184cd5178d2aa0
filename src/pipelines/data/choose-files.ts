import { dirname, join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { openScratch } from '../../connectors/scratch.ts';
import { WeirError } from '../../errors.ts';
import { parseMoment } from '../../factory-expressions/moment.ts';
import { type FactoryObject, textOf } from '../../factory-expressions/values.ts';
import { readText } from '../../project/read-text.ts';
import { recordOf } from '../fields.ts';
import { type FilePlace, inside } from './datasets.ts';
import type { FileAccess, FoundFile } from './file-access.ts';

interface ChosenFiles {
  /** The folder whose hierarchy a copy keeps. */
  readonly top: string;
  /** Undefined where the file or folder that is named does not exist. */
  readonly files: readonly FoundFile[] | undefined;
  /** Whether nothing narrows the choice within a folder. */
  readonly isWholeFolder: boolean;
}

export function setting(settings: FactoryObject, name: string): string {
  return textOf(settings[name] ?? '');
}

/** Older pipelines have them in the source or the sink itself. */
export function storeSettingsOf(end: FactoryObject): FactoryObject {
  return recordOf(end.storeSettings ?? end);
}

export function isOn(settings: FactoryObject, name: string, fallback = false): boolean {
  return settings[name] === undefined ? fallback : /^true$/i.test(setting(settings, name));
}

/** Whether a file was changed in the time that ADF's `storeSettings` state; undefined where they state none. */
export function timeFilter(settings: FactoryObject): ((file: FoundFile) => boolean) | undefined {
  const [start, end] = ['modifiedDatetimeStart', 'modifiedDatetimeEnd'].map((name) =>
    setting(settings, name) ? parseMoment(setting(settings, name)).clock.getTime() : undefined,
  );
  if (start === undefined && end === undefined) return undefined;
  return ({ modified = 0 }) => modified >= (start ?? 0) && modified < (end ?? Number.POSITIVE_INFINITY);
}

export function nameIn(folder: string, { path }: FoundFile): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** ADF's patterns have only `*` and `?`. */
function matcher(...parts: string[]): (name: string) => boolean {
  const escaped = parts.map((part) => part.replace(/^\/+|\/+$/g, '').replace(/[()[\]{}!+@|\\"]/g, '\\$&'));
  return picomatch(escaped.filter(Boolean).join('/'), { dot: true });
}

async function textIn(file: FoundFile, access: FileAccess): Promise<string> {
  const scratch = openScratch();
  try {
    await access.download(file, join(scratch.path, 'list'));
    return readText(join(scratch.path, 'list'));
  } finally {
    scratch.remove();
  }
}

async function listed({ root, folder }: FilePlace, list: string, access: FileAccess): Promise<FoundFile[]> {
  const listFile = await access.find(inside(root, list));
  if (listFile === undefined) throw new WeirError('no-file', `there is no file ${list}`);
  const files: FoundFile[] = [];
  for (const name of (await textIn(listFile, access))
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean)) {
    const file = await access.find(inside(folder, name));
    if (file === undefined) throw new WeirError('no-file', `there is no file ${name}, which ${list} names`);
    files.push(file);
  }
  return files;
}

/** The files that a dataset and ADF's `storeSettings` choose between them. */
export async function chooseFiles(
  place: FilePlace,
  settings: FactoryObject,
  isRecursive: boolean,
  access: FileAccess,
): Promise<ChosenFiles> {
  const { base, folder, fileName } = place;
  const [folders = '', names = '', prefix = '', list = ''] = [
    'wildcardFolderPath',
    'wildcardFileName',
    'prefix',
    'fileListPath',
  ].map((name) => setting(settings, name));
  const isInTime = timeFilter(settings);
  const chosen = (top: string, files: FoundFile[] | undefined, isWhole = false): ChosenFiles => ({
    top,
    files: files?.filter((file) => isInTime?.(file) ?? true).sort((a, b) => (a.path < b.path ? -1 : 1)),
    isWholeFolder: isWhole && isInTime === undefined,
  });
  if (list !== '') return chosen(folder, await listed(place, list, access));
  if (prefix !== '' || folders !== '') {
    const top = inside(base, prefix ? prefix.replace(/[^/]*$/, '') : folders.replace(/[^/]*[*?].*$/, ''));
    const matches = prefix
      ? (name: string) => name.startsWith(prefix)
      : matcher(folders, isRecursive ? '**' : '', names || fileName || '*');
    return chosen(
      top,
      ((await access.list(top, true)) ?? []).filter((file) => matches(nameIn(base, file))),
    );
  }
  if (names === '' && fileName !== '') {
    const path = inside(folder, fileName);
    const file = await access.find(path);
    return chosen(dirname(path), file && [file]);
  }
  const matches = matcher('**', names || '*');
  const files = await access.list(folder, isRecursive);
  return chosen(
    folder,
    files?.filter((file) => matches(nameIn(folder, file))),
    names === '',
  );
}

export function notFound({ store, root, folder, fileName }: FilePlace): WeirError {
  const path = relative(root, join(folder, fileName));
  return new WeirError(
    'no-file',
    `there is no ${fileName ? 'file' : 'folder'} ${path} in ${store.connection}`,
  );
}
