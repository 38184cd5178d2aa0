import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../errors.ts';
import type { View } from '../../sql/spark/tables.ts';
import type { SharedStorage } from '../shared-storage.ts';
import type { Cluster } from './cluster.ts';

/** A path that nothing has yet, as each side names it. */
export interface Spot {
  readonly storage: SharedStorage;
  readonly path: string;
  readonly url: string;
  /** A statement that names it fails unless the cluster sees the folder. Its parts would otherwise lie elsewhere. */
  readonly probe: View;
}

type Folder = Omit<Spot, 'url'>;

/** Where one run leaves files for the cluster, and the cluster for it. */
export class StagingFolders {
  private readonly cluster: Cluster;
  /** The storage of connections, which the user has said that the cluster reaches. */
  readonly bound: readonly SharedStorage[];
  private readonly targets: readonly string[];
  private readonly folders = new Map<string, Folder>();

  constructor(cluster: Cluster, remote: readonly SharedStorage[], targets: readonly string[]) {
    this.cluster = cluster;
    this.bound = [...remote, ...cluster.mounts];
    this.targets = targets;
  }

  boundAt(path: string): SharedStorage | undefined {
    return this.bound.find((storage) => storage.urlOf(path) !== undefined);
  }

  urlOf(path: string): string | undefined {
    return (this.boundAt(path) ?? this.cluster.home?.storage)?.urlOf(path);
  }

  /** Beside a sink's target where the cluster reaches that, so that the commit moves nothing between stores. */
  async newSpot(target?: string): Promise<Spot> {
    const { home } = this.cluster;
    const others = home?.isStated ? [] : this.targets;
    const near = [target ?? [], others].flat().find((path) => this.boundAt(path));
    const [storage, parent] = near ? [this.boundAt(near), dirname(near)] : [home?.storage, home?.staging];
    if (storage === undefined || parent === undefined)
      throw new UsageError(
        `Spark at ${this.cluster.client.address.target} shares no folder with Weir`,
        "give --spark-folder, a folder that this machine and every node have at the same path, or a sparkPath to the sink's connection",
      );
    const folder = this.folders.get(parent) ?? (await this.open(storage, parent));
    const path = join(folder.path, this.cluster.newName());
    return { ...folder, path, url: storage.urlOf(path) as string };
  }

  /** The storage of the folder that a failure could not find a file of. */
  unseenIn(failure: string): SharedStorage | undefined {
    return [...this.folders.values()].find(({ path }) => failure.includes(basename(path)))?.storage;
  }

  release(): void {
    for (const { storage, path } of this.folders.values()) storage.release(path);
  }

  private async open(storage: SharedStorage, parent: string): Promise<Folder> {
    const path = storage.newFolder(parent);
    const file = join(path, 'probe');
    const urls = [storage.urlOf(file) as string];
    const probe = { name: this.cluster.newName(), format: 'text', urls, schema: 'line STRING' } as const;
    const folder = { storage, path, probe };
    this.folders.set(parent, folder);
    writeFileSync(file, '');
    await storage.publish(file);
    return folder;
  }
}
