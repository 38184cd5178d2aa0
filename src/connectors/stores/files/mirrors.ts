import { mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceFacts, SourceRequest } from '../../../steps/source/source-facts.ts';
import type { UrlStore } from '../../../steps/support/catalog.ts';
import type { ReadContext } from '../../formats/format-reader.ts';
import type { KeptDownloads } from './kept-downloads.ts';
import type { Mirror } from './mirror.ts';
import type { SharedMirror } from './shared-mirror.ts';

/** A mirror for each store of files that one run or preview uses. It outlasts a second attempt. */
export class Mirrors {
  isForCluster = false;
  private readonly scratch: string;
  private readonly signal: AbortSignal | undefined;
  private readonly downloads: KeptDownloads | undefined;
  private readonly byUrl = new Map<string, Mirror>();

  constructor(scratch: string, signal: AbortSignal | undefined, downloads: KeptDownloads | undefined) {
    this.downloads = downloads;
    this.scratch = scratch;
    this.signal = signal;
  }

  get all(): Mirror[] {
    return [...this.byUrl.values()];
  }

  /** Those that the cluster reads and writes itself. */
  get shared(): SharedMirror[] {
    return this.all.filter((mirror): mirror is SharedMirror => 'urlOf' in mirror);
  }

  async of(store: UrlStore): Promise<Mirror> {
    const sparkPath = this.isForCluster ? store.sparkPath : undefined;
    const Kind = sparkPath
      ? (await import('./shared-mirror.ts')).SharedMirror
      : (await import('./mirror.ts')).Mirror;
    const key = JSON.stringify([store.url(), store.headers?.(), sparkPath]);
    return this.byUrl.getOrInsertComputed(
      key,
      () =>
        new Kind(
          store,
          realpathSync.native(mkdtempSync(join(this.scratch, 'store-'))),
          this.signal,
          this.downloads,
        ),
    );
  }

  async describe(request: SourceRequest, context: ReadContext): Promise<SourceFacts> {
    return (await this.of(request.location.store as UrlStore)).describe(request, context);
  }

  async discard(): Promise<void> {
    for (const mirror of this.all) await mirror.discard();
  }

  async close(): Promise<void> {
    for (const mirror of this.all) await mirror.close();
  }
}
