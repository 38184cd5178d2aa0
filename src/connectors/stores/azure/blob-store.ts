import type { BlockBlobClient } from '@azure/storage-blob';
import { type FileStore, type FolderEntry, type RemoteFile, splitPath } from '../files/file-store.ts';
import { saveStream } from '../files/save-stream.ts';
import type { Address } from '../remote/address.ts';
import { unlessMissing, unlessSuperseded } from '../remote/service-fault.ts';
import { blobClient } from './blob-client.ts';

const BLOCKS = { blockSize: 8 * 2 ** 20, maxSingleShotSize: 8 * 2 ** 20, concurrency: 4 };

/** Data Lake lists each folder as an empty blob with this mark, and other tools as a name that ends in a slash. */
function isFolder(name: string, metadata: Readonly<Record<string, string>> | undefined): boolean {
  return (
    name.endsWith('/') ||
    Object.entries(metadata ?? {}).some(([key, value]) => /^hdi_isfolder$/i.test(key) && value === 'true')
  );
}

function remoteFile(
  path: string,
  properties: { lastModified?: Date; etag?: string; contentLength?: number },
): RemoteFile {
  // A listing gives the tag without its quotes.
  const version = properties.etag?.replace(/^"?(.*?)"?$/, '"$1"');
  return { path, modified: properties.lastModified?.getTime(), version, bytes: properties.contentLength };
}

/** Azure Blob Storage and Data Lake Storage Gen2. */
export async function openBlobStore(address: Address, abortSignal?: AbortSignal): Promise<FileStore> {
  const service = await blobClient(address);
  const blobAt = (path: string): BlockBlobClient => {
    const [container, name] = splitPath(path);
    return service.getContainerClient(container).getBlockBlobClient(name);
  };
  const remove = async ({ path, version }: RemoteFile): Promise<void> => {
    await blobAt(path)
      .delete({ abortSignal, conditions: { ifMatch: version } })
      .catch(unlessSuperseded);
  };
  const copy = async ({ path, version }: RemoteFile, to: string): Promise<void> => {
    const options = { abortSignal, sourceConditions: { ifMatch: version }, intervalInMs: 500 };
    const { copyStatus } = await (
      await blobAt(to).beginCopyFromURL(blobAt(path).url, options)
    ).pollUntilDone();
    if (copyStatus !== 'success') throw new Error('the copy did not complete');
  };
  const listing = { abortSignal, includeMetadata: true };
  return {
    isWeb: false,
    async test() {
      await service.listContainers({ abortSignal }).byPage({ maxPageSize: 1 }).next();
    },
    async browse(folder) {
      const entries: FolderEntry[] = [];
      if (folder === '') {
        for await (const { name } of service.listContainers({ abortSignal }))
          entries.push({ name, kind: 'folder' });
        return entries;
      }
      const [container, prefix] = splitPath(`${folder}/`);
      const items = service.getContainerClient(container).listBlobsByHierarchy('/', { ...listing, prefix });
      for await (const item of items) {
        const name = item.name.slice(prefix.length).replace(/\/$/, '');
        if (item.kind === 'prefix') entries.push({ name, kind: 'folder' });
        else if (!isFolder(item.name, item.metadata))
          entries.push({ name, kind: 'file', bytes: item.properties.contentLength });
      }
      return entries;
    },
    async list(start) {
      const [container, prefix] = splitPath(start);
      const files: RemoteFile[] = [];
      for await (const blob of service.getContainerClient(container).listBlobsFlat({ ...listing, prefix }))
        if (!isFolder(blob.name, blob.metadata))
          files.push(remoteFile(`${container}/${blob.name}`, blob.properties));
      return files;
    },
    async find(path) {
      const properties = await blobAt(path).getProperties({ abortSignal }).catch(unlessMissing);
      return properties && !isFolder(path, properties.metadata) ? remoteFile(path, properties) : undefined;
    },
    async download({ path, version }, to) {
      const options = { abortSignal, conditions: { ifMatch: version }, maxRetryRequests: 3 };
      const { readableStreamBody } = await blobAt(path).download(0, undefined, options);
      await saveStream(readableStreamBody as NodeJS.ReadableStream, to, abortSignal);
    },
    async upload(from, path) {
      await blobAt(path).uploadFile(from, { ...BLOCKS, abortSignal });
    },
    delete: remove,
    async move(file, to) {
      if (await copy(file, to).then(() => true, unlessSuperseded)) await remove(file);
    },
    inPlace: {
      read: ({ path, version }, start, end) =>
        blobAt(path).downloadToBuffer(start, end - start, { abortSignal, conditions: { ifMatch: version } }),
      copy,
      async deleteFolder(folder) {
        const [container, prefix] = splitPath(folder);
        const paths: string[] = [];
        for await (const { name } of service
          .getContainerClient(container)
          .listBlobsFlat({ abortSignal, prefix }))
          if (`${name}/`.startsWith(`${prefix}/`)) paths.push(`${container}/${name}`);
        // Data Lake deletes a folder only once it is empty.
        for (const path of paths.sort().reverse()) await blobAt(path).deleteIfExists({ abortSignal });
      },
    },
    close() {},
  };
}
