import type { WeirError } from '../../../errors.ts';
import type { Address } from '../remote/address.ts';

export const FILES_AT_ONCE = 8;

/** Paths start at the connection, so at the container where there are any, and have no slash at either end. */
export interface RemoteFile {
  readonly path: string;
  /** In milliseconds since 1970; undefined where the store does not say. */
  readonly modified: number | undefined;
  /** Changes whenever the file does. With it and the size, a session's previews download the file once. */
  readonly version: string | undefined;
  readonly bytes?: number | undefined;
}

/** Work on files that stay in their store, for a cluster that reads and writes them there. */
export interface InPlace {
  /** Fails if the file is no longer of that version, as `copy` does. */
  read(file: RemoteFile, start: number, end: number): Promise<Uint8Array>;
  copy(file: RemoteFile, to: string): Promise<void>;
  /** With the marks that Hadoop and Data Lake keep for folders. */
  deleteFolder(folder: string): Promise<void>;
}

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'folder' | 'file';
  readonly bytes?: number | undefined;
}

/** Files on another machine. A store is opened with the signal that cancels its work. */
export interface FileStore {
  /** It cannot list or write, so a path is always the name of one file. */
  readonly isWeb: boolean;
  readonly inPlace?: InPlace | undefined;
  /** Resolves if the store answers and takes the connection's key. */
  test(): Promise<void>;
  /** What lies directly in a folder. The folder '' holds the containers. */
  browse(folder: string): Promise<FolderEntry[]>;
  /** The files at any depth whose paths start with the text, which names at least a container and its slash. */
  list(prefix: string): Promise<RemoteFile[]>;
  find(path: string): Promise<RemoteFile | undefined>;
  /** Fails if the file is no longer of that version, or if `to` exists. */
  download(file: RemoteFile, to: string): Promise<void>;
  /** Readers see the old file or the whole new one, never a part. */
  upload(from: string, path: string): Promise<void>;
  /** Leaves alone a file that is no longer of that version, as `move` does. One that is gone is no fault. */
  delete(file: RemoteFile): Promise<void>;
  /** Copies within the store, then deletes. */
  move(file: RemoteFile, to: string): Promise<void>;
  close(): void;
}

/** Makes a session, which contacts nothing until it is used. */
export type FileConnector = (address: Address, signal?: AbortSignal) => Promise<FileStore>;

/** The container, and the rest. */
export function splitPath(path: string): [string, string] {
  const [container = '', ...rest] = path.split('/');
  return [container, rest.join('/')];
}

export function remotePath(...parts: readonly string[]): string {
  return parts
    .flatMap((part) => part.split('/'))
    .filter((name) => name !== '' && name !== '.')
    .join('/');
}

/** A web address's query may hold a key. */
export function withoutQuery(path: string): string {
  return path.replace(/\?[^/]*=.*/s, '');
}

export function shownPlace(connection: string, path: string): string {
  return path === '' ? connection : `${connection}: ${withoutQuery(path)}`;
}

/** For a look that a key may lack the right to: one that only reads named files, or only writes. */
export function listIfAllowed(store: FileStore, prefix: string): Promise<RemoteFile[]> {
  return store
    .list(prefix)
    .catch((error: unknown) => ((error as WeirError).code === 'not-permitted' ? [] : Promise.reject(error)));
}
