import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { freeName } from '../connectors/output/retire-sources.ts';
import { WeirError } from '../errors.ts';
import { formatOfPath } from '../steps/support/location.ts';
import type { Workspace } from './workspace.ts';

/** Keeps a dropped file in `data/`, beside any other of its name. Gives its path. */
export async function receiveFile(workspace: Workspace, name: string, content: Readable): Promise<string> {
  if (formatOfPath(name) === undefined)
    throw new WeirError('unsupported', `Weir cannot read the format of ${name}`, {
      hint: 'save it as CSV, JSON, Parquet or xlsx',
    });
  const folder = workspace.allow('data');
  const wanted = workspace.allow(join(folder, basename(name)));
  const staged = join(folder, `.${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  try {
    await pipeline(content, createWriteStream(staged));
    const path = freeName(wanted);
    renameSync(staged, path);
    return workspace.nameOf(path);
  } finally {
    rmSync(staged, { force: true });
  }
}

export function sendFile(workspace: Workspace, file: string): Response {
  const path = workspace.dataFile(file);
  return new Response(Readable.toWeb(createReadStream(path)) as ReadableStream, {
    headers: { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' },
  });
}
