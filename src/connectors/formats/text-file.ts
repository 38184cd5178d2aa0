import { randomUUID } from 'node:crypto';
import { closeSync, createReadStream, openSync, readFileSync, readSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { WeirError } from '../../errors.ts';
import type { ReadContext, SourceFile } from './format-reader.ts';

interface TextOptions {
  readonly encodingName?: string | undefined;
  readonly chunkBytes?: number;
}

/** A stream would take such a file in one chunk, at several times the cost. */
const SMALL_BYTES = 64 << 10;
/** For a copy of the whole file, where each chunk costs a trip to another thread, and a write. */
const LARGE_CHUNK_BYTES = 256 << 10;

export const LINE_END = /\r\n|\r|\n/g;

export function lineEndsIn(text: string): number {
  return text.match(LINE_END)?.length ?? 0;
}

/** Zeros stand for any that the file lacks. */
export function firstBytes({ path }: SourceFile, count = 3): Buffer {
  const bytes = Buffer.alloc(count);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, bytes);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

function isGzip(start: Buffer): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** Only UTF-16's byte order marks start this high. */
function isUtf8(start: Buffer, { encodingName }: TextOptions): boolean {
  return (start[0] ?? 0) < 0xfe && /^(utf-?8)?$/i.test(encodingName ?? '');
}

/** Whether the file is uncompressed UTF-8, perhaps with a byte order mark. */
export function isPlainUtf8(file: SourceFile, options: TextOptions): boolean {
  const start = firstBytes(file);
  return !isGzip(start) && isUtf8(start, options);
}

async function* bytesOf(file: SourceFile, { chunkBytes = SMALL_BYTES }: TextOptions): AsyncGenerator<Buffer> {
  const whole = file.bytes > SMALL_BYTES ? undefined : readFileSync(file.path);
  if (!isGzip(whole ?? firstBytes(file))) {
    if (whole === undefined) return yield* createReadStream(file.path, { highWaterMark: chunkBytes });
    // Among thousands of files, other work and Ctrl-C still get their turns.
    await setImmediate();
    return yield whole;
  }
  const { createGunzip } = await import('node:zlib');
  try {
    yield* pipeline(
      createReadStream(file.path, { highWaterMark: chunkBytes }),
      createGunzip({ chunkSize: chunkBytes }),
      () => {},
    );
  } catch (cause) {
    throw new WeirError('bad-file', `${file.name} is a damaged or cut-off gzip file`, { cause });
  }
}

async function decoderFor(
  start: Buffer,
  options: TextOptions,
  fatal: boolean,
): Promise<InstanceType<typeof TextDecoder>> {
  if (isUtf8(start, options)) return new TextDecoder('utf-8', { fatal });
  // Node's own decoder departs from the standard for Japanese, Korean and traditional Chinese.
  const library = await import('@exodus/bytes/encoding.js');
  const encoding =
    library.getBOMEncoding(start) ?? library.normalizeEncoding(options.encodingName || 'utf-8');
  if (encoding !== null && encoding !== 'replacement') return new library.TextDecoder(encoding, { fatal });
  throw new WeirError('unsupported', `Weir does not know the encodingName '${options.encodingName}'`, {
    hint: "it knows names such as 'utf-16', 'windows-1252', 'iso-8859-2' and 'shift_jis'",
  });
}

async function* decoded(file: SourceFile, options: TextOptions, fatal: boolean): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of bytesOf(file, options)) {
    decoder ??= await decoderFor(bytes, options, fatal);
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

async function invalidBytes(file: SourceFile, options: TextOptions, soundChunks: number): Promise<WeirError> {
  let [line, chunks, last] = [1, 0, ''];
  for await (const chunk of decoded(file, options, false)) {
    const isAtFault = chunks++ === soundChunks;
    line += lineEndsIn(last + (isAtFault ? chunk.split('\uFFFD', 1)[0] : chunk)) - lineEndsIn(last);
    last = chunk.slice(-1);
    if (isAtFault) break;
  }
  return new WeirError(
    'encoding',
    `${file.name}:${line}: these bytes are not ${options.encodingName || 'UTF-8'} text`,
    {
      hint: "state the file's encoding, such as encodingName: 'windows-1252'",
    },
  );
}

/** A file's text: unpacked, decoded by its byte order mark, else by `encodingName`, else as UTF-8. */
export async function* textChunks(file: SourceFile, options: TextOptions): AsyncGenerator<string> {
  let chunks = 0;
  try {
    for await (const chunk of decoded(file, options, true)) {
      chunks++;
      yield chunk;
    }
  } catch (error) {
    throw error instanceof TypeError ? await invalidBytes(file, options, chunks) : error;
  }
}

/** Writes text to a new file in the scratch folder, and gives its path. */
export async function stageText(
  chunks: AsyncIterable<string>,
  { scratch, signal }: ReadContext,
): Promise<string> {
  const path = join(scratch, `${randomUUID()}.txt`);
  await writeFile(path, chunks, { signal });
  return path;
}

/** The path of the file's text as plain UTF-8 without a byte order mark: the file itself, or a staged copy. */
export async function utf8File(
  file: SourceFile,
  options: TextOptions,
  context: ReadContext,
): Promise<string> {
  const isReady = isPlainUtf8(file, options) && firstBytes(file).toString() !== '\uFEFF';
  return isReady
    ? file.path
    : stageText(textChunks(file, { ...options, chunkBytes: LARGE_CHUNK_BYTES }), context);
}
