import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const BLOCK_BYTES = 1 << 20;
const POLL_MS = 10;

/** A file of text that may be read while the engine writes it. */
export class GrowingFile {
  readonly path: string;
  private readonly ending = new AbortController();
  /** Known once the file is whole. */
  private count: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  complete(rows: number): void {
    this.count = rows;
  }

  /** Fails whatever waits for more of it. */
  abandon(): void {
    this.ending.abort();
  }

  /** Waits until it has a block's worth, or is whole. */
  async started(): Promise<void> {
    const size = (): number => statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    while (this.count === undefined && size() < BLOCK_BYTES) await this.pause();
  }

  /** Waits until it is whole. */
  async rows(): Promise<number> {
    while (this.count === undefined) await this.pause();
    return this.count;
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    const file = await open(this.path);
    try {
      for (let position = 0; ;) {
        const isWhole = this.count !== undefined;
        const block = Buffer.allocUnsafe(BLOCK_BYTES);
        const read = block.subarray(0, (await file.read({ buffer: block, position })).bytesRead);
        // Where writes finish out of order, the gap reads as zeros.
        const gap = isWhole ? -1 : read.indexOf(0);
        const chunk = gap < 0 ? read : read.subarray(0, gap);
        position += chunk.length;
        if (chunk.length > 0) yield chunk;
        else if (isWhole) return;
        else await this.pause();
      }
    } finally {
      await file.close();
    }
  }

  private pause(): Promise<void> {
    return sleep(POLL_MS, undefined, { signal: this.ending.signal });
  }
}
