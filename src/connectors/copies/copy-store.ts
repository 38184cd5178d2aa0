import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileStamp } from '../../engines/file-stamp.ts';
import { STRING } from '../../expressions/types.ts';
import type { SourceCopy, SourceFacts, SourceRequest } from '../../steps/source/source-facts.ts';
import type { SourceFile } from '../formats/format-reader.ts';
import { ifPossible, type OwnedFolder, ownedFolder, ownedFoldersIn } from '../owned-folder.ts';
import { type CopyKey, copyKey, hasCopyKey } from './copy-key.ts';

const USUAL_GIGABYTES = 5;
const COPY_NAME = /^[0-9a-f]{32}-[0-9a-f]{32}$/;
const [ROWS, DESCRIPTION] = ['rows.parquet', 'source.json'];

/** What is kept beside a copy's rows. A source that could not be copied gets null, so that it is not tried again. */
export type CopyDescription = Omit<SourceCopy, 'file'> | null;

function folderOf(root: string): string {
  return join(root, '.weir', 'cache');
}

/** The most that a project's copies may take. */
export function copyBudget(): number {
  const gigabytes = Number.parseFloat(process.env.WEIR_CACHE_GB ?? '');
  return (Number.isNaN(gigabytes) ? USUAL_GIGABYTES : gigabytes) * 1e9;
}

/** Undefined where the source has not been tried, or its copy is damaged. */
export function findCopy(root: string, { name }: CopyKey): SourceCopy | null | undefined {
  const folder = join(folderOf(root), name);
  try {
    const description: CopyDescription = JSON.parse(readFileSync(join(folder, DESCRIPTION), 'utf8'));
    // The folder's time is that of its last use.
    ifPossible(() => utimesSync(folder, new Date(), new Date()));
    const file = join(folder, ROWS);
    return description && (existsSync(file) ? { ...description, file } : undefined);
  } catch {
    return undefined;
  }
}

/** The facts of a source whose rows are in the cache. */
export function describeCopy(
  root: string,
  request: SourceRequest,
  files: readonly SourceFile[],
): Pick<SourceFacts, 'parts' | 'copy'> | undefined {
  const originals = files.map(({ path }) => path);
  if (!hasCopyKey(request) || copyBudget() <= 0 || !existsSync(folderOf(root))) return undefined;
  const stamp = fileStamp(originals);
  const copy = findCopy(root, copyKey(request, originals));
  if (!copy) return undefined;
  const { columns, file, endsWithLine, rows, fileBytes: bytes } = copy;
  const stored = endsWithLine ? [...columns, { name: 'line', type: STRING }] : columns;
  const lines = copy.lines && { ...copy.lines, files: originals, stamp, areAsWritten: true };
  return {
    copy,
    parts: [
      {
        table: { format: 'parquet', files: [file], columns: stored, endsWithLine, lines },
        originals,
        columns,
        bytes,
        rows,
        notes: [],
        provisional: false,
      },
    ],
  };
}

export function isBeingCopiedTo(root: string): boolean {
  return ownedFoldersIn(folderOf(root)).some(({ isAlive }) => isAlive);
}

/** A private folder to write a copy's rows in, as `rowsFile`. */
export function startCopy(root: string): OwnedFolder & { readonly rowsFile: string } {
  const folder = folderOf(root);
  mkdirSync(folder, { recursive: true });
  // The rows must not reach a repository that has no rule for them.
  writeFileSync(join(folder, '.gitignore'), '*\n');
  for (const { path, isAlive } of ownedFoldersIn(folder))
    if (!isAlive) rmSync(path, { recursive: true, force: true });
  const draft = ownedFolder(folder);
  return { ...draft, rowsFile: join(draft.path, ROWS) };
}

/** Drops a source's older copies, then the least recently used until the rest fit the budget. */
function makeRoom(root: string, kept: CopyKey): void {
  const copies = readdirSync(folderOf(root))
    .filter((name) => COPY_NAME.test(name))
    .map((name) => {
      const path = join(folderOf(root), name);
      return {
        name,
        path,
        used: ifPossible(() => statSync(path).mtimeMs) ?? 0,
        bytes: ifPossible(() => statSync(join(path, ROWS)).size) ?? 0,
      };
    });
  let room = copyBudget();
  for (const { name, path, bytes } of copies.sort((a, b) => b.used - a.used)) {
    if (bytes > room || (name !== kept.name && name.startsWith(kept.source)))
      rmSync(path, { recursive: true, force: true });
    else room -= bytes;
  }
}

/** Puts a finished copy in place, in one step. */
export function keepCopy(root: string, key: CopyKey, draft: OwnedFolder, description: CopyDescription): void {
  const rows = join(draft.path, ROWS);
  const fits = description !== null && statSync(rows).size <= copyBudget();
  if (!fits) rmSync(rows, { force: true });
  writeFileSync(join(draft.path, DESCRIPTION), JSON.stringify(fits ? description : null));
  const target = join(folderOf(root), key.name);
  rmSync(target, { recursive: true, force: true });
  renameSync(draft.path, target);
  makeRoom(root, key);
}

export function clearCopies(root: string): void {
  rmSync(folderOf(root), { recursive: true, force: true });
}
