import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CLUSTER_STAGING, type SharedStorage } from '../../../engines/shared-storage.ts';
import { WeirError } from '../../../errors.ts';
import type { SourceFacts, SourceRequest } from '../../../steps/source/source-facts.ts';
import { formatOfPath } from '../../../steps/support/location.ts';
import type { ReadContext } from '../../formats/format-reader.ts';
import { lineEndsIn } from '../../formats/text-file.ts';
import { isWithin } from '../../output/paths.ts';
import { openFileStore } from '../file-schemes.ts';
import { inParallel } from '../remote/in-parallel.ts';
import { FILES_AT_ONCE, type InPlace, type RemoteFile, splitPath } from './file-store.ts';
import { Mirror } from './mirror.ts';

/** A file of up to this size is fetched whole. */
const PIECE_BYTES = 256 << 10;
/** More than a source looks at to settle how its values are spelled. */
const START_LINES = 2500;
const GROWTH = 4;
/** The length of a Parquet file's footer, and four letters. */
const TAIL_BYTES = 8;

/** The mirror of a store that a cluster reads and writes itself. Of a large file, it holds only what describes it. */
export class SharedMirror extends Mirror implements SharedStorage {
  readonly name = this.connection;
  readonly isRemote = true;
  private readonly pieces = new Map<string, 'start' | 'footer'>();
  private readonly released: string[] = [];

  urlOf(path: string): string | undefined {
    const [container, name] = splitPath(this.remotePathOf(path));
    if (!isWithin(this.root, path) || name === '') return undefined;
    const root = this.store.sparkPath as string;
    const named = root.includes('{container}') ? root : root.replace(/\/?$/, '/{container}');
    return named.replace('{container}', () => container).replace(/\/?$/, '/') + name;
  }

  lacks(path: string, onlyFirstRows: boolean): boolean {
    return this.pieces.has(path) && !(onlyFirstRows && this.pieces.get(path) === 'start');
  }

  override fetch(paths: readonly string[]): Promise<void> {
    for (const path of paths) if (this.pieces.delete(path)) rmSync(path);
    return super.fetch(paths.filter((path) => this.known.has(path)));
  }

  override async obtain(paths: readonly string[], { location, options }: SourceRequest): Promise<void> {
    const { inPlace } = await this.session();
    const whole: string[] = [];
    await inParallel(paths, FILES_AT_ONCE, async (path) => {
      const format = location.format ?? formatOfPath(path);
      const file = this.known.get(path) as RemoteFile;
      const piece = format === 'parquet' ? 'footer' : 'start';
      if (this.pieces.get(path) === piece && !options.fileList) return;
      const mayCut = !this.fetched.has(path) && !this.pieces.has(path) && !options.fileList;
      const save = format === 'parquet' ? saveFooter : format === 'delimited' ? saveStart : undefined;
      if (mayCut && (await save?.(inPlace as InPlace, file, path))) this.pieces.set(path, piece);
      else whole.push(path);
    });
    await this.fetch(whole);
  }

  /** A reader that has gone beyond a file's start, or has failed on it, gets the whole file. */
  override async describe(request: SourceRequest, context: ReadContext): Promise<SourceFacts> {
    const paths = (await this.select(request, context)).map(({ path }) => path);
    if (context.depth === 'quick' && paths.some((path) => this.pieces.has(path))) {
      const facts = await super.describe(request, context).catch((error: unknown) => {
        if (!(error instanceof WeirError)) throw error;
      });
      const trusted = new Set(
        facts?.parts.flatMap(({ table, provisional }) =>
          provisional || table.format === 'parquet' ? table.files : [],
        ),
      );
      if (facts && paths.every((path) => trusted.has(path) || !this.pieces.has(path))) return facts;
    }
    await this.fetch(paths);
    return super.describe(request, context);
  }

  async publish(path: string): Promise<void> {
    await (await this.session()).upload(path, this.remotePathOf(path));
  }

  newFolder(parent: string): string {
    const folder = join(parent, CLUSTER_STAGING + randomUUID());
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  async filesIn(folder: string): ReturnType<SharedStorage['filesIn']> {
    const files = await (await this.session()).list(`${this.remotePathOf(folder)}/`);
    return files.map((file) => ({ path: this.admit(file, false), bytes: file.bytes ?? 0 }));
  }

  promote(file: string, staged: string): void {
    this.placed.set(staged, this.known.get(file) as RemoteFile);
  }

  release(folder: string): void {
    this.released.push(folder);
  }

  /** In a session of its own, as the run's may have been cancelled. What stays behind is hidden from sources. */
  override async discard(): Promise<void> {
    if (this.released.length === 0) return;
    const session = await openFileStore(this.store);
    const folders = this.released.splice(0).map((folder) => this.remotePathOf(folder));
    await Promise.allSettled(folders.map((folder) => session.inPlace?.deleteFolder(folder)));
    session.close();
  }
}

/** Saves whole lines from the start of a file. False where that would be all of it. */
async function saveStart(store: InPlace, file: RemoteFile, path: string): Promise<boolean> {
  for (let length = PIECE_BYTES; length < (file.bytes ?? 0); length *= GROWTH) {
    const start = Buffer.from(await store.read(file, 0, length));
    const lines = start.subarray(0, start.lastIndexOf('\n') + 1);
    if (lineEndsIn(lines.toString('latin1')) < START_LINES) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, lines);
    return true;
  }
  return false;
}

/** Saves a Parquet file's footer in its place, after a hole. False where that would be all of it. */
async function saveFooter(store: InPlace, file: RemoteFile, path: string): Promise<boolean> {
  const { bytes = 0 } = file;
  if (bytes <= PIECE_BYTES) return false;
  const tail = await store.read(file, bytes - TAIL_BYTES, bytes);
  const start = bytes - TAIL_BYTES - Buffer.from(tail).readUInt32LE();
  if (start <= 0) return false;
  const footer = await store.read(file, start, bytes);
  mkdirSync(dirname(path), { recursive: true });
  const copy = await open(path, 'w');
  await copy.write(footer, 0, footer.length, start).finally(() => copy.close());
  return true;
}
