import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const WEIR = resolve('dist/weir.cjs');

export type Files = Record<string, string | Uint8Array>;

/** A scratch folder with these files, which goes when the test ends. */
export function workspace(files: Files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'workspace-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  const write = (name: string, content: Files[string]) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    write,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    exists: (name: string) => existsSync(path(name)),
    /** Every file under a folder, hidden ones too. */
    list: (name = '.') =>
      (existsSync(path(name)) ? readdirSync(path(name), { recursive: true, withFileTypes: true }) : [])
        .filter((entry) => entry.isFile())
        .map((entry) => relative(path(name), join(entry.parentPath, entry.name)))
        .sort(),
    /** Runs the built command here. */
    weir: (...args: string[]) =>
      spawnSync(process.execPath, [WEIR, ...args], { cwd: folder, encoding: 'utf8' }),
  };
}
