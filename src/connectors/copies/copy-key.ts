import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import { fileStamp } from '../../engines/file-stamp.ts';
import type { SourceRequest } from '../../steps/source/source-facts.ts';

/** A change this soon after the last may leave a file's times as they were. Some file systems count whole seconds. */
const CLOCK_TICK_MS = { fine: 50, coarse: 2000 };

export interface CopyKey {
  /** Shared by all copies of one source, of which only the newest is of use. */
  readonly source: string;
  readonly name: string;
  readonly bytes: number;
  /** From this time on, any change to a file changes the key. */
  readonly reliableFrom: number;
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** Only a local file's own times tell when its rows change. A table, or a fetched file, has no such key. */
export function hasCopyKey({ rows, location }: SourceRequest): boolean {
  return rows === undefined && location.store === undefined;
}

/** Names the rows that this version of Weir reads from these files, as they are now, under these options. */
export function copyKey(request: SourceRequest, paths: readonly string[]): CopyKey {
  const files = paths.map((path) => statSync(path, { bigint: true }));
  const settled = files.map(
    ({ ctimeMs }) => Number(ctimeMs) + CLOCK_TICK_MS[ctimeMs % 1000n === 0n ? 'coarse' : 'fine'],
  );
  const source = digest(request);
  return {
    source,
    name: `${source}-${digest([manifest.version, paths, fileStamp(paths)])}`,
    bytes: files.reduce((total, { size }) => total + Number(size), 0),
    reliableFrom: settled.reduce((latest, time) => Math.max(latest, time), 0),
  };
}
