import { statSync } from 'node:fs';
import { parse } from 'node:path';
import { UsageError } from '../../errors.ts';
import type { SharedStorage } from '../shared-storage.ts';
import { parseAddress } from './address.ts';
import { SparkClient } from './client.ts';
import { Mount } from './mount.ts';

export interface ClusterSettings {
  readonly url: string;
  /** A folder that the cluster has at the same path. A cluster on this machine needs none. */
  readonly folder: string | undefined;
  /** Further folders, each with the cluster's name for it. */
  readonly mounts?: readonly { readonly folder: string; readonly url: string }[] | undefined;
}

/** The files that the cluster has at the same paths, and where among them to stage. */
interface Home {
  readonly storage: SharedStorage;
  readonly staging: string;
  readonly isStated: boolean;
}

/** A session on a cluster, and the folders that both sides can reach. */
export class Cluster {
  readonly client: SparkClient;
  readonly home: Home | undefined;
  /** Inner folders first. */
  readonly mounts: readonly SharedStorage[];
  readonly scratch: string;
  private configured: Promise<void> | undefined;
  private count = 0;

  constructor({ url, folder, mounts = [] }: ClusterSettings, scratch: string) {
    if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(`there is no folder ${folder} to share with Spark`);
    this.client = new SparkClient(parseAddress(url));
    this.scratch = scratch;
    this.mounts = mounts
      .toSorted((a, b) => b.folder.length - a.folder.length)
      .map((mount) => new Mount(mount.folder, mount.url));
    if (folder !== undefined) this.home = { storage: new Mount(folder), staging: folder, isStated: true };
    else if (this.client.address.isLoopback)
      this.home = { storage: new Mount(parse(scratch).root), staging: scratch, isStated: false };
  }

  /** A failure is not kept, as the cluster may be there the next time. */
  connect(): Promise<void> {
    this.configured ??= this.client.configure().catch((error: unknown) => {
      this.configured = undefined;
      throw error;
    });
    return this.configured;
  }

  /** A name that nothing else in the session has. */
  newName(): string {
    return `weir${++this.count}`;
  }

  close(): void {
    if (this.configured) this.client.close();
  }
}
