import { constants, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { aborted } from 'node:util';
import type { UrlStore } from '../../../steps/support/catalog.ts';
import { copyBudget } from '../../copies/copy-store.ts';
import { ifPossible } from '../../owned-folder.ts';
import type { FileStore, RemoteFile } from './file-store.ts';

interface Kept {
  readonly version: string;
  readonly bytes: number;
  readonly path: string;
  /** False where the download failed, or was cancelled. */
  readonly isWhole: Promise<boolean>;
}

/** Not a link: making one changes the file's stamp under those who are reading it. */
function copied(from: string, to: string): Promise<boolean> {
  return copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE).then(
    () => true,
    () => false,
  );
}

/** The files that a session's previews have downloaded. One is used again while its store reports the same version. */
export class KeptDownloads {
  private readonly folder: string;
  /** By place. Those used longest ago come first. */
  private readonly files = new Map<string, Kept>();
  private bytes = 0;
  private made = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The store, with downloads that go through here. */
  before(store: FileStore, { url }: UrlStore, signal: AbortSignal | undefined): FileStore {
    const stop = AbortSignal.any(signal ? [signal] : []);
    const stopped = aborted(stop, store);
    const download = async (file: RemoteFile, to: string): Promise<void> => {
      const { path, version, bytes = Number.POSITIVE_INFINITY } = file;
      if (version === undefined || bytes >= copyBudget()) return store.download(file, to);
      // With the connection's key, as another key may lack the right to read it.
      const place = JSON.stringify([url(), path]);
      for (let kept = this.files.get(place); kept?.version === version; kept = this.files.get(place)) {
        const isWhole = await Promise.race([kept.isWhole, stopped]);
        stop.throwIfAborted();
        const isServed = isWhole && (await copied(kept.path, to));
        if (isServed) return this.touch(place, kept);
        this.drop(place, kept);
      }
      await this.keep(place, { version, bytes }, to, store.download(file, to));
    };
    return { ...store, download };
  }

  private touch(place: string, kept: Kept): void {
    if (this.takeOut(place, kept)) this.files.set(place, kept);
  }

  private drop(place: string, kept: Kept): void {
    if (!this.takeOut(place, kept)) return;
    this.bytes -= kept.bytes;
    void kept.isWhole.then(() => ifPossible(() => rmSync(kept.path)));
  }

  /** False where another preview has dropped or replaced it meanwhile. */
  private takeOut(place: string, kept: Kept): boolean {
    return this.files.get(place) === kept && this.files.delete(place);
  }

  private async keep(
    place: string,
    file: Pick<Kept, 'version' | 'bytes'>,
    from: string,
    downloading: Promise<void>,
  ): Promise<void> {
    const outdated = this.files.get(place);
    if (outdated) this.drop(place, outdated);
    this.bytes += file.bytes;
    for (const [other, kept] of this.files) {
      if (this.bytes <= copyBudget()) break;
      this.drop(other, kept);
    }
    const path = join(this.folder, `download-${++this.made}`);
    const isWhole = downloading.then(
      () => copied(from, path),
      () => false,
    );
    this.files.set(place, { ...file, path, isWhole });
    await isWhole;
    await downloading;
  }
}
