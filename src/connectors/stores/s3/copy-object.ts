import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CopyObjectCommand,
  CreateMultipartUploadCommand,
  type S3Client,
  UploadPartCopyCommand,
} from '@aws-sdk/client-s3';
import { FILES_AT_ONCE, type RemoteFile } from '../files/file-store.ts';
import { inParallel } from '../remote/in-parallel.ts';

/** One request copies at most 5 GiB, and an object has at most 10,000 parts. */
const PART_BYTES = 1 << 30;

/** Copies that version of a file within the service. */
export async function copyObject(
  client: S3Client,
  { path, version, bytes = 0 }: RemoteFile,
  to: { readonly Bucket: string; readonly Key: string },
  options: { readonly abortSignal: AbortSignal | undefined },
): Promise<void> {
  const from = { CopySource: path.split('/').map(encodeURIComponent).join('/'), CopySourceIfMatch: version };
  if (bytes <= PART_BYTES) {
    await client.send(new CopyObjectCommand({ ...to, ...from }), options);
    return;
  }
  const upload = {
    ...to,
    UploadId: (await client.send(new CreateMultipartUploadCommand(to), options)).UploadId,
  };
  const Parts = Array.from({ length: Math.ceil(bytes / PART_BYTES) }, (_, at) => ({ PartNumber: at + 1 }));
  try {
    await inParallel(Parts, FILES_AT_ONCE, async (part) => {
      const CopySourceRange = `bytes=${(part.PartNumber - 1) * PART_BYTES}-${Math.min(part.PartNumber * PART_BYTES, bytes) - 1}`;
      const copy = new UploadPartCopyCommand({ ...upload, ...from, ...part, CopySourceRange });
      Object.assign(part, { ETag: (await client.send(copy, options)).CopyPartResult?.ETag });
    });
    await client.send(new CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } }), options);
  } catch (error) {
    await Promise.allSettled([client.send(new AbortMultipartUploadCommand(upload))]);
    throw error;
  }
}
