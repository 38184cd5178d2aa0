import { type FileHandle, open } from 'node:fs/promises';
import type { Framing } from '../../plan/rewrites/shaped/copied-lines.ts';

/** A file that is written from ready rows in the background. */
export class RowFile {
  rows = 0;
  readonly rowEnd: string;
  private readonly framing: Framing;
  private readonly handle: FileHandle;
  private size = 0;
  private written = Promise.resolve();

  private constructor(handle: FileHandle, framing: Framing) {
    [this.handle, this.framing, this.rowEnd] = [handle, framing, framing.each];
  }

  static async open(path: string, framing: Framing): Promise<RowFile> {
    return new RowFile(await open(path, 'w'), framing);
  }

  start(): Promise<void> {
    return this.add(Buffer.from(this.framing.first), 0);
  }

  /** Each row ends with `rowEnd`. The bytes must stay as they are until they are written. */
  add(bytes: Buffer, rows: number): Promise<void> {
    const place = this.size;
    this.size += bytes.length;
    this.rows += rows;
    // Writes at the same time would only wait for the file's lock.
    this.written = this.written.then(async () => {
      for (let done = 0; done < bytes.length;)
        done += (await this.handle.write(bytes, done, bytes.length - done, place + done)).bytesWritten;
    });
    return this.written;
  }

  async finish(): Promise<void> {
    const { last } = this.framing;
    if (last === undefined) return;
    if (this.rows > 0) this.size -= this.rowEnd.length;
    await this.add(Buffer.from(last), 0);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.written]);
    await this.handle.close();
  }
}
