import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type Files, workspace } from '../support/workspace.ts';

/** As much of S3 as Weir asks for, over a plain folder. Spark ships no client for S3, but can reach that folder. */
export async function folderS3(files: Files) {
  const space = workspace(files);
  const moved = { down: 0, up: 0 };
  const tagOf = (name: string) => `"${statSync(space.path(name)).mtimeMs}"`;
  const entry = (bucket: string, key: string) => {
    const { size, mtime } = statSync(space.path(`${bucket}/${key}`));
    return `<Contents><Key>${key}</Key><Size>${size}</Size><ETag>${tagOf(`${bucket}/${key}`)}</ETag><LastModified>${mtime.toISOString()}</LastModified></Contents>`;
  };
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url as string, 'http://127.0.0.1');
    const name = decodeURIComponent(pathname).replace(/^\/|\/$/g, '');
    const [body, source] = [await buffer(request), headers['x-amz-copy-source']];
    if (searchParams.has('list-type')) {
      const keys = space.list(name).filter((key) => key.startsWith(searchParams.get('prefix') ?? ''));
      return response.end(
        `<ListBucketResult>${keys.map((key) => entry(name, key)).join('')}</ListBucketResult>`,
      );
    }
    if (source) {
      mkdirSync(dirname(space.path(name)), { recursive: true });
      copyFileSync(space.path(decodeURIComponent(String(source))), space.path(name));
      return response.end('<CopyObjectResult></CopyObjectResult>');
    }
    if (method === 'PUT') {
      moved.up += body.length;
      // A stream comes as chunks, each after its length.
      const chunks: Buffer[] = [];
      for (let at = 0, length = 1; headers['content-encoding'] && length > 0; at += length + 2) {
        length = Number.parseInt(body.toString('latin1', at, at + 16), 16);
        at = body.indexOf('\n', at) + 1;
        chunks.push(body.subarray(at, at + length));
      }
      space.write(name, chunks.length > 0 ? Buffer.concat(chunks) : body);
      return response.end();
    }
    if (!existsSync(space.path(name)) || !statSync(space.path(name)).isFile())
      return response.writeHead(404).end();
    if (method === 'DELETE') {
      rmSync(space.path(name));
      return response.writeHead(204).end();
    }
    const [start = 0, last = Number.POSITIVE_INFINITY] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const bytes = readFileSync(space.path(name)).subarray(start, last + 1);
    if (method === 'GET') moved.down += bytes.length;
    return response.writeHead(200, { etag: tagOf(name), 'content-length': bytes.length }).end(bytes);
  }
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `s3:Endpoint=http://127.0.0.1:${(server.address() as AddressInfo).port};AccessKeyId=dummy;SecretAccessKey=\${WEIR_TEST_S3_KEY}`;
  process.env.WEIR_TEST_S3_KEY = 'dummy-secret';
  return { ...space, moved, connection: { url, sparkPath: space.folder } };
}
