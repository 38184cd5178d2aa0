import { createReadStream, createWriteStream } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import * as iconv from 'iconv-lite';
import { WeirError } from '../../errors.ts';

export function checkEncoding(step: string, encoding: string): void {
  if (iconv.encodingExists(encoding)) return;
  throw new WeirError('encoding', `${step}: there is no encoding '${encoding}'`, {
    hint: "set encodingName to one such as 'UTF-8', 'UTF-16' or 'windows-1252'",
  });
}

/** The library, like the web, takes these names for windows-1252. A file that claims one must keep to it. */
const NARROWER: readonly (readonly [name: RegExp, beyond: RegExp])[] = [
  [/^(us-)?ascii$/i, /\P{ASCII}/u],
  [/^(iso-?8859-1|latin-?1)$/i, /[^\p{ASCII}\u00a0-\u00ff]/u],
];

function encoded(step: string, encoding: string, text: string): Buffer {
  const refuse = (character: string): never => {
    throw new WeirError('encoding', `${step}: ${encoding} has no character ${character}`, {
      hint: 'leave out encodingName to write UTF-8, which has them all',
    });
  };
  const beyond = NARROWER.find(([name]) => name.test(encoding))?.[1].exec(text)?.[0];
  if (beyond !== undefined) refuse(beyond);
  return iconv.encode(text, encoding, { addBOM: false, invalidCharHandler: refuse }) as Buffer;
}

/** Copies a UTF-8 file into another encoding. UTF-16 and UTF-32 get a byte order mark. */
export function encodeFile(
  step: string,
  name: string,
  { from, to, gzip, signal }: { from: string; to: string; gzip: boolean; signal: AbortSignal | undefined },
): Promise<void> {
  const encoding = name.replace(/^utf-?(16|32)$/i, 'UTF-$1LE');
  async function* bytes(chunks: AsyncIterable<string>): AsyncGenerator<Buffer> {
    if (/^utf-?(16|32)/i.test(encoding)) yield encoded(step, encoding, '\uFEFF');
    for await (const chunk of chunks) yield encoded(step, encoding, chunk);
  }
  const packer = gzip ? createGzip() : new PassThrough();
  return pipeline(createReadStream(from, 'utf8'), bytes, packer, createWriteStream(to), { signal });
}
