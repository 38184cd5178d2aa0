import { createHash } from 'node:crypto';
import { mkdirSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isSystemError, WeirError } from '../../../errors.ts';
import type { SourceFacts, SourceRequest } from '../../../steps/source/source-facts.ts';
import type { UrlStore } from '../../../steps/support/catalog.ts';
import type { ReadContext, SourceFile } from '../../formats/format-reader.ts';
import { selectFiles } from '../../select-files.ts';
import { openFileStore } from '../file-schemes.ts';
import { describeFetched } from '../remote/describe-fetched.ts';
import { inParallel } from '../remote/in-parallel.ts';
import { FILES_AT_ONCE, type FileStore, type RemoteFile, shownPlace, withoutQuery } from './file-store.ts';
import type { KeptDownloads } from './kept-downloads.ts';
import { remoteTree } from './remote-tree.ts';

/** A scratch folder that is laid out as a store is, and holds those of its files that the run reads. */
export class Mirror {
  readonly connection: string;
  readonly root: string;
  /** The files that sources have matched, by their paths here. Each is read as it was when first seen. */
  readonly known = new Map<string, RemoteFile>();
  /** The staged files of sinks that a cluster has already written to the store. */
  readonly placed = new Map<string, RemoteFile>();
  protected readonly store: UrlStore;
  private readonly signal: AbortSignal | undefined;
  private readonly downloads: KeptDownloads | undefined;
  protected readonly fetched = new Set<string>();
  private readonly selections = new Map<string, Promise<SourceFile[]>>();
  private opened: Promise<FileStore> | undefined;

  constructor(store: UrlStore, root: string, signal: AbortSignal | undefined, downloads?: KeptDownloads) {
    this.downloads = downloads;
    this.connection = store.connection;
    this.store = store;
    this.root = root;
    this.signal = signal;
  }

  session(): Promise<FileStore> {
    this.opened ??= openFileStore(this.store, this.signal);
    return this.opened;
  }

  async close(): Promise<void> {
    (await this.opened?.catch(() => undefined))?.close();
    this.opened = undefined;
  }

  remotePathOf(local: string): string {
    return relative(this.root, local).replaceAll(sep, '/');
  }

  /** The text with the store's names in place of this folder's. */
  inStoreTerms(text: string): string {
    return text
      .replaceAll(`${this.root}${sep}`, `${this.connection}: `)
      .replaceAll(this.root, this.connection);
  }

  /** Gives the path that the file has here. */
  admit(file: RemoteFile, isWeb: boolean): string {
    const plain = isWeb ? file.path.split('?')[0] || 'index' : file.path;
    const names = plain.split('/').filter((name) => !isWeb || name !== '');
    if (names.some((name) => /^\.{0,2}$/.test(name) || name.includes(sep)))
      throw new WeirError(
        'store',
        `cannot read ${shownPlace(this.connection, file.path)}: no folder could hold that name`,
        {
          hint: 'rename it, or leave it out with a narrower pattern',
        },
      );
    let local = join(this.root, ...names);
    // Addresses that differ only in their queries are different files.
    if ((this.known.get(local) ?? file).path !== file.path)
      local = join(
        dirname(local),
        `${createHash('sha256').update(file.path).digest('hex').slice(0, 8)}-${names.at(-1)}`,
      );
    if (!this.known.has(local)) this.known.set(local, file);
    return local;
  }

  async fetch(paths: readonly string[]): Promise<void> {
    const opened = await this.session();
    const session = this.downloads?.before(opened, this.store, this.signal) ?? opened;
    await inParallel(
      paths.filter((path) => !this.fetched.has(path)),
      FILES_AT_ONCE,
      async (path) => {
        const file = this.known.get(path) as RemoteFile;
        try {
          mkdirSync(dirname(path), { recursive: true });
        } catch (error) {
          if (!isSystemError(error)) throw error;
          throw new WeirError(
            'store',
            `cannot read ${shownPlace(this.connection, file.path)}: a file has the name of its folder, or a name is too long`,
          );
        }
        await session.download(file, path);
        this.fetched.add(path);
      },
    );
  }

  /** Gets what a source needs of the files that it has selected. */
  obtain(paths: readonly string[], _request: SourceRequest): Promise<void> {
    return this.fetch(paths);
  }

  /** Removes what the run has staged in the store. */
  async discard(): Promise<void> {}

  async describe(remote: SourceRequest, context: ReadContext): Promise<SourceFacts> {
    const request = this.here(remote);
    const shown = { ...request, location: { ...request.location, path: withoutQuery(remote.location.path) } };
    // A file may have been fetched in full since it was selected.
    const files = (await this.select(remote, context)).map((file) => ({
      ...file,
      bytes: statSync(file.path).size,
    }));
    return describeFetched(shown, files, context);
  }

  /** Obtains the files that a source selects, once however often it is asked. */
  protected select(remote: SourceRequest, context: ReadContext): Promise<SourceFile[]> {
    const key = JSON.stringify(remote);
    return this.selections.getOrInsertComputed(key, () =>
      this.session().then((session) =>
        selectFiles(this.here(remote), context, remoteTree(this, session, remote), remote),
      ),
    );
  }

  private here(remote: SourceRequest): SourceRequest {
    return { ...remote, location: { ...remote.location, base: join(this.root, remote.location.base) } };
  }
}
