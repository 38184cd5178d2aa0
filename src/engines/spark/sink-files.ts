import { gzipSync } from 'node:zlib';
import { WeirError } from '../../errors.ts';
import { noRows } from '../../plan/build.ts';
import type { FileWrite } from '../../plan/output.ts';
import type { ClusterOutput } from '../../sql/spark/statements.ts';
import { type ClusterWrite, openingOf } from '../../sql/spark/writes.ts';
import type { Engine } from '../engine.ts';
import { type Frame, joinParquet, joinText, moveFile } from './join-parts.ts';
import type { Spot } from './staging-folders.ts';

/** The size of a gzip file that holds nothing. */
const EMPTY_GZIP = 20;

/** The files that the cluster has written at a spot, in their order. Text files without rows are left out. */
export async function partsAt({ storage, path }: Spot, write?: ClusterWrite): Promise<string[]> {
  const files = (await storage.filesIn(path)).filter((file) => /[/\\]part-[^/\\]+$/.test(file.path));
  if (files.length === 0)
    throw new WeirError('spark', `what Spark has written is not in ${storage.name}`, {
      hint: 'make sure that every node reaches it',
    });
  const format = write?.format;
  const empty = format?.format !== 'parquet' && format?.compression === 'gzip' ? EMPTY_GZIP : 0;
  return files
    .filter(({ bytes }) => bytes > empty)
    .map((file) => file.path)
    .sort(new Intl.Collator('en', { numeric: true }).compare);
}

function frameOf({ columns }: ClusterOutput, { format }: ClusterWrite): Frame {
  const start = openingOf(format, columns);
  if (format.format === 'json' && format.array) return { start, cut: ',\n'.length, end: '\n]\n' };
  // Gzip files laid end to end are one.
  return { start: format.compression === 'gzip' && start !== '' ? gzipSync(start) : start, cut: 0, end: '' };
}

/** Makes the cluster's files the staged files of their sink. Gives the number of rows, where it has come by that. */
export async function deliver(
  output: ClusterOutput,
  spot: Spot,
  local: Engine,
  signal: AbortSignal | undefined,
): Promise<number | undefined> {
  const [write, direct] = [output.write as FileWrite, output.direct as ClusterWrite];
  const { storage } = spot;
  const parts = await partsAt(spot, direct);
  if (parts.length === 0) {
    const input = noRows(output.columns.map(({ column }) => column));
    await local.execute([{ ...output, input }], { signal });
    return 0;
  }
  if (direct.gives === 'pieces') {
    await storage.fetch(parts);
    if (write.format === 'parquet') return joinParquet(parts, write.path, signal);
    await joinText(parts, write.path, frameOf(output, direct), signal);
    return undefined;
  }
  const staysThere = storage.isRemote && storage.urlOf(write.target as string) !== undefined;
  if (!staysThere) await storage.fetch(parts);
  for (const [at, part] of parts.entries()) {
    const staged = at === 0 ? write.path : (write.nextPart?.() as string);
    if (staysThere) storage.promote?.(part, staged);
    else await moveFile(part, staged);
  }
  return undefined;
}
