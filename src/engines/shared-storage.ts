/**
 * Storage that a cluster reads and writes itself. Paths are this machine's: for a remote store, those of its mirror,
 * which may lack a file or hold only a piece of it.
 */
export interface SharedStorage {
  /** As messages name it. */
  readonly name: string;
  /** Only its own client reaches its files from here. */
  readonly isRemote: boolean;
  /** The cluster's name for a path; undefined for one that lies elsewhere. */
  urlOf(path: string): string | undefined;
  /** Whether reading the file here needs `fetch` first. With `onlyFirstRows`, its start may do. */
  lacks(path: string, onlyFirstRows: boolean): boolean;
  /** Makes the files whole here. */
  fetch(paths: readonly string[]): Promise<void>;
  /** Lets the cluster see a file that was written here. */
  publish(path: string): Promise<void>;
  /** A new hidden folder, in `parent` or above it. */
  newFolder(parent: string): string;
  filesIn(folder: string): Promise<{ readonly path: string; readonly bytes: number }[]>;
  /** In a remote store: has the commit take a file of `filesIn` in place of a sink's staged file. */
  promote?(file: string, staged: string): void;
  /** The folder goes as soon as no commit needs it. */
  release(folder: string): void;
}

/** Starts with a dot, so that sources, Spark's included, pass it by. */
export const CLUSTER_STAGING = '.weir-spark-';
