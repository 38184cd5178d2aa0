import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { CLUSTER_STAGING, type SharedStorage } from '../shared-storage.ts';

/** A folder of this machine that the cluster has too, under `url`. */
export class Mount implements SharedStorage {
  readonly name: string;
  readonly isRemote = false;
  private readonly url: string;
  private readonly roots: readonly string[];

  constructor(folder: string, url = `file://${folder}`) {
    this.name = folder;
    this.url = url.replace(/\/?$/, '/');
    // Some paths have had their links followed.
    this.roots = [folder, existsSync(folder) ? realpathSync.native(folder) : folder].map((root) =>
      join(root, sep),
    );
  }

  urlOf(path: string): string | undefined {
    const root = this.roots.find((each) => path.startsWith(each));
    return root && this.url + path.slice(root.length).replaceAll(sep, '/');
  }

  lacks(): boolean {
    return false;
  }

  async fetch(): Promise<void> {}

  async publish(): Promise<void> {}

  /** As open as the folder around it, so that a cluster of another user can write there. */
  newFolder(parent: string): string {
    if (!existsSync(parent)) return this.newFolder(dirname(parent));
    const folder = join(parent, CLUSTER_STAGING + randomUUID());
    mkdirSync(folder);
    chmodSync(folder, statSync(parent).mode);
    return folder;
  }

  async filesIn(folder: string): ReturnType<SharedStorage['filesIn']> {
    const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
    return paths.map((path) => ({ path, bytes: statSync(path).size }));
  }

  release(folder: string): void {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
