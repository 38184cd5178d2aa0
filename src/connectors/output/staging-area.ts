import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WeirError } from '../../errors.ts';
import {
  ifPossible,
  type OwnedFolder,
  ownedFolder,
  ownedFoldersIn,
  ownedName,
  succeeds,
} from '../owned-folder.ts';
import { dropJournal, hasJournal, readJournal, undoMove } from './journal.ts';
import { ancestors, nearestExisting } from './paths.ts';

/** Hidden, so that globs pass it by, and of a fixed name, so that finding it needs no listing of a large folder. */
export const STAGING_NAME = `.weir-staging-${process.getuid?.() ?? 0}`;

/** The staging folders, of any run, that could hold work for these paths. */
export function stagingFoldersAbove(paths: Iterable<string>): { path: string; isAlive: boolean }[] {
  const homes = new Set([...paths].flatMap((path) => [path, ...ancestors(path)]));
  return [...homes].flatMap((home) => ownedFoldersIn(join(home, STAGING_NAME)));
}

/** Undoes the unfinished commits of dead runs at and above these paths, and clears their files. True if it undid any. */
export function recover(paths: Iterable<string>): boolean {
  let undidAny = false;
  for (const { path, isAlive } of stagingFoldersAbove(paths)) {
    // Of several runs that find the folder, only one can rename it.
    const claimed = join(dirname(path), ownedName());
    if (isAlive || !succeeds(() => renameSync(path, claimed))) continue;
    const moves = readJournal(claimed);
    undidAny ||= moves.length > 0;
    const stuck = moves.toReversed().find((move) => !succeeds(() => undoMove(move)));
    if (stuck !== undefined) {
      renameSync(claimed, path);
      throw new WeirError(
        'recover',
        `an earlier run stopped while replacing ${stuck.target}, which cannot be put back`,
        {
          hint: `make it writable, or delete ${path} to keep it as it is`,
        },
      );
    }
    dropJournal(claimed);
    ifPossible(() => rmSync(claimed, { recursive: true, force: true }));
    ifPossible(() => rmdirSync(dirname(claimed)));
  }
  return undidAny;
}

function stagingFolderIn(home: string): OwnedFolder {
  const shared = join(home, STAGING_NAME);
  for (;;) {
    try {
      mkdirSync(shared, { recursive: true });
      return ownedFolder(shared);
    } catch (error) {
      // Another run removes the shared folder whenever it leaves it empty.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || !existsSync(home)) throw error;
    }
  }
}

/** A run's hidden folders. Each is on its targets' file system, and in a folder that exists already. */
export class StagingArea {
  private readonly byHome = new Map<string, OwnedFolder>();
  private names = 0;

  /** A new name, from which a file can be renamed into `folder`. */
  pathFor(folder: string): string {
    const home = nearestExisting(folder);
    const staging = this.byHome.getOrInsertComputed(home, () => stagingFolderIn(home));
    return this.beside(join(staging.path, 'any'));
  }

  /** Another new name in the same staging folder. */
  beside(staged: string): string {
    return join(dirname(staged), String(++this.names));
  }

  /** A folder whose journal still stands holds earlier output, which a later run will put back. */
  discard(): void {
    for (const staging of this.byHome.values()) {
      if (hasJournal(staging.path)) staging.abandon();
      else staging.remove();
      ifPossible(() => rmdirSync(dirname(staging.path)));
    }
  }
}
