import { accessSync, constants, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { z } from 'zod';
import { entryAt, identityOf } from '../connectors/output/paths.ts';
import { freeName } from '../connectors/output/retire-sources.ts';
import { WeirError } from '../errors.ts';
import { statePath } from '../pipelines/factory.ts';
import { setValue, valueAt } from '../project/json-edits.ts';
import { entriesNamed, isJson } from '../project/project.ts';
import { readText } from '../project/read-text.ts';
import { type Entry, sameName } from '../project/resource.ts';
import { saveText, versionOf } from '../project/save-text.ts';
import { formatOfPath } from '../steps/support/location.ts';
import { type Call, call } from './call.ts';
import { type Mentioned, usersOf } from './mentions.ts';
import type { Workspace } from './workspace.ts';

const FILE = z.object({ kind: z.enum(['flow', 'dataset', 'pipeline', 'trigger', 'data']), file: z.string() });
/** A data file's name has its extension, and any other's does not. */
const RENAME = FILE.extend({ name: z.string() });

export type ProjectFile = z.infer<typeof FILE>;

export interface FileCalls {
  /** The files that name this one. */
  readonly fileUsers: Call<ProjectFile, string[]>;
  /** Those files follow. Gives the new file. */
  readonly renameFile: Call<z.infer<typeof RENAME>, string>;
  /** Moves it to `.weir/trash`. */
  readonly deleteFile: Call<ProjectFile, null>;
}

interface Found extends Mentioned {
  readonly path: string;
  /** The others of its kind. */
  readonly others: readonly Entry<unknown>[];
}

function found(workspace: Workspace, { kind, file }: ProjectFile): Found {
  if (kind === 'data') {
    const path = workspace.dataFile(file);
    return { kind, path, others: [], isMeantBy: (name) => resolve(workspace.root, name) === path };
  }
  const path = workspace.allow(file);
  const entries: readonly Entry<{ readonly name: string }>[] = workspace.project()[`${kind}s`];
  const own = entries.find((entry) => entry.file === path);
  if (own === undefined) throw new WeirError('missing', `there is no ${kind} ${file}`);
  const others = entries.filter((entry) => entry !== own);
  return { kind, path, others, isMeantBy: (name) => entriesNamed(entries, name).includes(own) };
}

function newPath(workspace: Workspace, { kind, path, others }: Found, name: string): string {
  if (!/^[^/\\:*?"<>|]+$/.test(name))
    throw new WeirError('usage', `a file's name cannot be empty, or hold any of / \\ : * ? " < > |`);
  const target = workspace.allow(join(dirname(path), kind === 'data' ? name : name + extname(path)));
  if (kind === 'data' && (formatOfPath(name) !== formatOfPath(path) || extname(name) === ''))
    throw new WeirError('usage', 'the extension says how the file is read', {
      hint: `end the name with ${extname(path)}`,
    });
  // Where file names ignore case, the name in another case is this very file.
  const isItself = sameName(target, path) && identityOf(target) === identityOf(path);
  if ((entryAt(target) && !isItself) || others.some((other) => sameName(other.name, name)))
    throw new WeirError('conflict', 'that name is taken');
  return target;
}

function rename(workspace: Workspace, thing: Found, name: string): string {
  const { kind, path } = thing;
  const target = newPath(workspace, thing, name);
  const mention = kind === 'data' ? workspace.nameOf(target) : name;
  const texts = new Map(usersOf(workspace, thing).map((user) => [user.path, user.renamed(mention)]));
  const own = kind !== 'data' && isJson(path) ? (texts.get(path) ?? readText(path)) : undefined;
  if (own !== undefined && valueAt(own, ['name']) !== undefined)
    texts.set(path, setValue(own, ['name'], name));
  // A file that cannot be written stops it before anything has changed.
  for (const file of texts.keys()) accessSync(file, constants.W_OK);
  renameSync(path, target);
  for (const [file, text] of texts) {
    const place = file === path ? target : file;
    saveText(place, text, versionOf(place));
  }
  return workspace.nameOf(target);
}

export function fileCalls(workspace: Workspace): FileCalls {
  return {
    fileUsers: call(FILE, (file) =>
      usersOf(workspace, found(workspace, file)).map(({ path }) => workspace.nameOf(path)),
    ),
    renameFile: call(RENAME, ({ name, ...file }) => rename(workspace, found(workspace, file), name)),
    deleteFile: call(FILE, (file) => {
      const { path } = found(workspace, file);
      const trash = statePath(workspace.root, 'trash');
      mkdirSync(trash, { recursive: true });
      writeFileSync(join(trash, '.gitignore'), '*\n');
      renameSync(path, freeName(join(trash, basename(path))));
      return null;
    }),
  };
}
