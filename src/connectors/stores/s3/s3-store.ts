import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListBucketsCommand,
  type ListObjectsV2CommandOutput,
  paginateListObjectsV2,
} from '@aws-sdk/client-s3';
import {
  FILES_AT_ONCE,
  type FileStore,
  type FolderEntry,
  type RemoteFile,
  splitPath,
} from '../files/file-store.ts';
import { saveStream } from '../files/save-stream.ts';
import type { Address } from '../remote/address.ts';
import { inParallel } from '../remote/in-parallel.ts';
import { unlessMissing, unlessSuperseded } from '../remote/service-fault.ts';
import { copyObject } from './copy-object.ts';
import { s3Client } from './s3-client.ts';

function objectAt(path: string): { Bucket: string; Key: string } {
  const [Bucket, Key] = splitPath(path);
  return { Bucket, Key };
}

function remoteFile(
  path: string,
  object: { LastModified?: Date; ETag?: string; Size?: number; ContentLength?: number },
): RemoteFile {
  return {
    path,
    modified: object.LastModified?.getTime(),
    version: object.ETag,
    bytes: object.Size ?? object.ContentLength,
  };
}

/** Amazon S3, and services that speak its protocol. */
export async function openS3Store(address: Address, abortSignal?: AbortSignal): Promise<FileStore> {
  const client = s3Client(address);
  const options = { abortSignal };
  const pages = (start: string, Delimiter?: string): AsyncIterable<ListObjectsV2CommandOutput> => {
    const [Bucket, Prefix] = splitPath(start);
    return paginateListObjectsV2({ client }, { Bucket, Prefix, Delimiter }, options);
  };
  const buckets = async (): Promise<FolderEntry[]> => {
    const { Buckets = [] } = await client.send(new ListBucketsCommand({}), options);
    return Buckets.map(({ Name = '' }) => ({ name: Name, kind: 'folder' }));
  };
  const remove = async ({ path, version }: RemoteFile): Promise<void> => {
    await client
      .send(new DeleteObjectCommand({ ...objectAt(path), IfMatch: version }), options)
      .catch(unlessSuperseded);
  };
  const copy = (file: RemoteFile, to: string): Promise<void> =>
    copyObject(client, file, objectAt(to), options);
  return {
    isWeb: false,
    test: async () => void (await buckets()),
    async browse(folder) {
      if (folder === '') return buckets();
      const start = splitPath(`${folder}/`)[1].length;
      const entries: FolderEntry[] = [];
      for await (const { CommonPrefixes = [], Contents = [] } of pages(`${folder}/`, '/')) {
        for (const { Prefix = '' } of CommonPrefixes)
          entries.push({ name: Prefix.slice(start, -1), kind: 'folder' });
        for (const { Key = '', Size } of Contents)
          if (!Key.endsWith('/')) entries.push({ name: Key.slice(start), kind: 'file', bytes: Size });
      }
      return entries;
    },
    async list(start) {
      const files: RemoteFile[] = [];
      for await (const { Contents = [] } of pages(start))
        for (const object of Contents)
          if (!object.Key?.endsWith('/'))
            files.push(remoteFile(`${splitPath(start)[0]}/${object.Key}`, object));
      return files;
    },
    find: (path) =>
      client
        .send(new HeadObjectCommand(objectAt(path)), options)
        .then((object) => remoteFile(path, object), unlessMissing),
    async download({ path, version }, to) {
      const { Body } = await client.send(
        new GetObjectCommand({ ...objectAt(path), IfMatch: version }),
        options,
      );
      await saveStream(Body as NodeJS.ReadableStream, to, abortSignal);
    },
    async upload(from, path) {
      const { Upload } = await import('@aws-sdk/lib-storage');
      // The client warns of a stream that turns out to be empty.
      const params = { ...objectAt(path), Body: (await stat(from)).size > 0 ? createReadStream(from) : '' };
      const upload = new Upload({ client, params });
      const stop = (): void => void upload.abort();
      abortSignal?.addEventListener('abort', stop);
      await upload.done().finally(() => abortSignal?.removeEventListener('abort', stop));
    },
    delete: remove,
    async move(file, to) {
      if (await copy(file, to).then(() => true, unlessSuperseded)) await remove(file);
    },
    inPlace: {
      async read({ path, version }, start, end) {
        const piece = { ...objectAt(path), IfMatch: version, Range: `bytes=${start}-${end - 1}` };
        return buffer(
          (await client.send(new GetObjectCommand(piece), options)).Body as NodeJS.ReadableStream,
        );
      },
      copy,
      async deleteFolder(folder) {
        const { Bucket } = objectAt(folder);
        for await (const { Contents = [] } of pages(`${folder}/`))
          await inParallel(Contents, FILES_AT_ONCE, ({ Key }) => remove(remoteFile(`${Bucket}/${Key}`, {})));
      },
    },
    close: () => client.destroy(),
  };
}
