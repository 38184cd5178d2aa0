import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ifPossible } from '../connectors/owned-folder.ts';
import { openFileStore } from '../connectors/stores/file-schemes.ts';
import { type FileStore, type FolderEntry, remotePath } from '../connectors/stores/files/file-store.ts';
import type { RowStore, TableEntry } from '../connectors/stores/row-store.ts';
import { withRowStore } from '../connectors/stores/schemes.ts';
import { WeirError } from '../errors.ts';
import { isFolder } from '../project/project.ts';
import { sameName } from '../project/resource.ts';
import type { Store, UrlStore } from '../steps/support/catalog.ts';
import { reachable } from './bound-stores.ts';
import { type Call, call } from './call.ts';
import {
  NEW_CONNECTION,
  type NewConnection,
  removeConnection,
  saveConnection,
  vetted,
} from './connection-edits.ts';
import { usersOf } from './mentions.ts';
import type { Workspace } from './workspace.ts';

const NAMED = z.object({ name: z.string() });
const BROWSE = NAMED.extend({ folder: z.string() });

/** A table, a folder or a file of a connection. */
export interface StoreEntry {
  readonly name: string;
  readonly kind: TableEntry['kind'] | FolderEntry['kind'];
  readonly schema?: string | undefined;
  /** With the connection, the options of a source that reads it. */
  readonly options: Readonly<Record<string, string | undefined>>;
}

export interface ConnectionCalls {
  readonly saveConnection: Call<NewConnection, null>;
  /** From every environment. What it holds is not touched. */
  readonly removeConnection: Call<z.infer<typeof NAMED>, null>;
  /** The files that name it. */
  readonly connectionUsers: Call<z.infer<typeof NAMED>, string[]>;
  /** Tests one that is not added yet. */
  readonly tryConnection: Call<NewConnection, null>;
  readonly testConnection: Call<z.infer<typeof NAMED>, null>;
  /** The folder '' is the connection itself. */
  readonly browse: Call<z.infer<typeof BROWSE>, StoreEntry[]>;
}

function tableEntry({ name, schema, kind }: TableEntry): StoreEntry {
  const options = kind === 'container' ? { container: name } : { schemaName: schema, tableName: name };
  return { name, schema, kind, options };
}

function folderEntries(entries: readonly FolderEntry[], folder: string, store: Store): StoreEntry[] {
  return entries
    .toSorted((a, b) => b.kind.localeCompare(a.kind) || a.name.localeCompare(b.name))
    .map(({ name, kind }) => {
      const parts = remotePath(folder, kind === 'folder' ? name : '').split('/');
      const container = store.kind === 'url' ? parts.shift() : undefined;
      const fileName = kind === 'file' ? name : undefined;
      return { name, kind, options: { container, folderPath: parts.join('/') || undefined, fileName } };
    });
}

function localEntries(workspace: Workspace, folder: string): FolderEntry[] {
  return readdirSync(workspace.allow(folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = ifPossible(() => (workspace.allows(path) ? statSync(path) : undefined));
    return stats ? { name, kind: stats.isDirectory() ? 'folder' : 'file' } : [];
  });
}

async function withFiles<T>(
  store: UrlStore,
  signal: AbortSignal,
  work: (files: FileStore) => Promise<T>,
): Promise<T> {
  const files = await openFileStore(store, signal);
  return work(files).finally(() => files.close());
}

export function connectionCalls(workspace: Workspace): ConnectionCalls {
  const withRows = <T>(
    store: UrlStore,
    signal: AbortSignal,
    work: (rows: RowStore) => Promise<T>,
  ): Promise<T> =>
    withRowStore(store, { access: 'read', signal, confinedTo: workspace.session.scratch }, work);
  const test = async (store: Store, signal: AbortSignal): Promise<null> => {
    if (store.kind === 'url')
      await (store.holds.includes('files') ? withFiles : withRows)(store, signal, (opened) => opened.test());
    else if (!isFolder(store.folder))
      throw new WeirError('io', `the folder of the connection ${store.connection} does not exist`);
    return null;
  };
  return {
    saveConnection: call(NEW_CONNECTION, (stated) => {
      saveConnection(workspace, stated);
      return null;
    }),
    removeConnection: call(NAMED, ({ name }) => {
      removeConnection(workspace, name);
      return null;
    }),
    connectionUsers: call(NAMED, ({ name }) =>
      usersOf(workspace, { kind: 'connection', isMeantBy: (each) => sameName(each, name) }).map(({ path }) =>
        workspace.nameOf(path),
      ),
    ),
    tryConnection: call(NEW_CONNECTION, (stated, signal) => test(vetted(workspace, stated).store, signal)),
    testConnection: call(NAMED, ({ name }, signal) => test(reachable(workspace.project(), name), signal)),
    browse: call(BROWSE, async ({ name, folder }, signal) => {
      const store = reachable(workspace.project(), name);
      if (store.kind === 'folder')
        return folderEntries(localEntries(workspace, join(store.folder, folder)), folder, store);
      return store.holds.includes('files')
        ? folderEntries(await withFiles(store, signal, (files) => files.browse(folder)), folder, store)
        : (await withRows(store, signal, (rows) => rows.list())).map(tableEntry);
    }),
  };
}
