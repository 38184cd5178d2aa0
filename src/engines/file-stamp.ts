import { statSync } from 'node:fs';

/** A text that changes when one of the files does. */
export function fileStamp(files: readonly string[]): string {
  return files
    .map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }))
    .map((stats) => [stats?.dev, stats?.ino, stats?.size, stats?.mtimeNs, stats?.ctimeNs])
    .join();
}
