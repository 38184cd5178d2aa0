import { chmod, copyFile, type FileHandle, open, rename, stat, writeFile } from 'node:fs/promises';
import { decode, encode, type List, type Struct } from './thrift.ts';

const BLOCK_BYTES = 4 << 20;
const MAGIC = Buffer.from('PAR1');
/** The footer's length, and the magic again. */
const TAIL_BYTES = 8;

/** The ids of fields in Parquet's own definition of its footer. */
const FILE = { rows: 3, groups: 4 };
const GROUP = { chunks: 1, offsets: [5], ordinal: 7 };
const CHUNK = { offsets: [2], details: 3, pageIndexes: [4, 5, 6, 7] };
const DETAILS = { offsets: [9, 10, 11, 14] };

/** The file gets the access that one made here would have. */
export async function moveFile(from: string, to: string): Promise<void> {
  await writeFile(to, '');
  const [own, theirs] = [await stat(to), await stat(from)];
  await (own.dev === theirs.dev && own.uid === theirs.uid ? rename(from, to) : copyFile(from, to));
  await chmod(to, own.mode);
}

async function withFile<T>(path: string, flags: string, work: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, flags);
  return work(file).finally(() => file.close());
}

async function bytesAt(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

async function append(
  to: FileHandle,
  from: FileHandle,
  [start, end]: readonly [number, number],
  signal: AbortSignal | undefined,
): Promise<void> {
  const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, end - start));
  for (let at = start; at < end;) {
    signal?.throwIfAborted();
    const { bytesRead } = await from.read(block, 0, Math.min(block.length, end - at), at);
    if (bytesRead === 0) throw new Error('a part was cut short while it was read');
    await to.appendFile(block.subarray(0, bytesRead));
    at += bytesRead;
  }
}

/** What stands around the lines of a text file. `end` takes the place of the last `cut` bytes. */
export interface Frame {
  readonly start: Uint8Array | string;
  readonly cut: number;
  readonly end: string;
}

export async function joinText(
  parts: readonly string[],
  to: string,
  { start, cut, end }: Frame,
  signal: AbortSignal | undefined,
): Promise<void> {
  // With nothing to go before it, the first part need not be copied.
  const moved = start.length === 0 ? parts[0] : undefined;
  await (moved === undefined ? writeFile(to, start) : moveFile(moved, to));
  return withFile(to, 'a', async (whole) => {
    for (const part of parts.filter((each) => each !== moved))
      await withFile(part, 'r', async (file) => append(whole, file, [0, (await file.stat()).size], signal));
    await whole.truncate((await whole.stat()).size - cut);
    await whole.appendFile(end);
  });
}

function valueIn<T>(struct: Struct, id: number): T {
  return struct.get(id)?.value as T;
}

function structsIn(struct: Struct, id: number): Struct[] {
  return valueIn<List>(struct, id).items as Struct[];
}

/** An offset of 0 means none. */
function shift(struct: Struct, ids: readonly number[], by: bigint): void {
  for (const field of ids.flatMap((id) => struct.get(id) ?? []))
    if (field.value !== 0n) field.value = (field.value as bigint) + by;
}

/** Indexes of pages, which are optional, hold offsets of their own, so they are let go. */
function moveGroup(group: Struct, by: bigint): void {
  shift(group, GROUP.offsets, by);
  group.delete(GROUP.ordinal);
  for (const chunk of structsIn(group, GROUP.chunks)) {
    shift(chunk, CHUNK.offsets, by);
    shift(valueIn(chunk, CHUNK.details), DETAILS.offsets, by);
    for (const id of CHUNK.pageIndexes) chunk.delete(id);
  }
}

/** Lays the files' row groups end to end, under one footer. No value is decoded. Gives the number of rows. */
export function joinParquet(
  parts: readonly string[],
  to: string,
  signal: AbortSignal | undefined,
): Promise<number> {
  return withFile(to, 'w', async (whole) => {
    await whole.appendFile(MAGIC);
    const footers: Struct[] = [];
    for (const part of parts)
      await withFile(part, 'r', async (file) => {
        const tail = (await file.stat()).size - TAIL_BYTES;
        const end = tail - (await bytesAt(file, tail, tail + TAIL_BYTES)).readUInt32LE();
        const footer = decode(await bytesAt(file, end, tail));
        const by = BigInt((await whole.stat()).size - MAGIC.length);
        for (const group of structsIn(footer, FILE.groups)) moveGroup(group, by);
        footers.push(footer);
        await append(whole, file, [MAGIC.length, end], signal);
      });
    const first = footers[0] as Struct;
    const items = footers.flatMap((footer) => structsIn(footer, FILE.groups));
    const rows = footers.reduce((total, footer) => total + valueIn<bigint>(footer, FILE.rows), 0n);
    Object.assign(valueIn<List>(first, FILE.groups), { items });
    Object.assign(first.get(FILE.rows) as object, { value: rows });
    const [footer, length] = [encode(first), Buffer.alloc(TAIL_BYTES - MAGIC.length)];
    length.writeUInt32LE(footer.length);
    await whole.appendFile(Buffer.concat([footer, length, MAGIC]));
    return Number(rows);
  });
}
