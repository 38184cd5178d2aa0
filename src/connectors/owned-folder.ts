import { createHash, randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, utimes } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { isSystemError } from '../errors.ts';

const NAME = /^weir-(\d+)-([0-9a-f]{8})-[0-9a-f]{8}$/;
const NOBODY = 0;
const HEARTBEAT_MS = 10_000;
/** The processes of another machine or container cannot be seen, so their folders are judged by their heartbeat. */
const SILENT_MS = 10 * 60_000;

/** A private folder whose name tells its process, so that a later one can clear it if that process dies. */
export interface OwnedFolder {
  readonly path: string;
  remove(): void;
  /** Leaves the folder for a later process to clear. */
  abandon(): void;
}

/** Undefined where the file system refuses, for work that may be left undone. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return undefined;
  }
}

export function succeeds(work: () => unknown): boolean {
  return ifPossible(() => [work()]) !== undefined;
}

/** Processes that share it can see each other's ids. */
function machineTag(): string {
  const namespace = ifPossible(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 8);
}

export function ownedName(pid = process.pid): string {
  return `weir-${pid}-${machineTag()}-${randomBytes(4).toString('hex')}`;
}

export function ownedFolder(parent: string): OwnedFolder {
  const path = join(parent, ownedName());
  mkdirSync(path, { mode: 0o700 });
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  const abandon = (): void => {
    clearInterval(heartbeat);
    ifPossible(() => renameSync(path, join(parent, ownedName(NOBODY))));
  };
  const remove = (): void => {
    clearInterval(heartbeat);
    ifPossible(() => rmSync(path, { recursive: true, force: true }));
  };
  return { path, remove, abandon };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isAlive(pid: number, machine: string, touched: number): boolean {
  const silence = Date.now() - touched;
  if (machine !== machineTag()) return silence < SILENT_MS;
  // An id comes round again after a restart, of the machine or of a container.
  const longestLife = (pid === process.pid ? process.uptime() : uptime()) * 1000;
  return pid !== NOBODY && isRunning(pid) && silence < Math.max(longestLife, SILENT_MS);
}

/** This user's owned folders in `parent`, and whether the process of each still runs. */
export function ownedFoldersIn(parent: string): { path: string; isAlive: boolean }[] {
  return (ifPossible(() => readdirSync(parent)) ?? []).flatMap((name) => {
    const [, pid, machine] = NAME.exec(name) ?? [];
    const path = join(parent, name);
    const stats = machine === undefined ? undefined : ifPossible(() => lstatSync(path));
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return [];
    return [{ path, isAlive: isAlive(Number(pid), machine as string, stats.mtimeMs) }];
  });
}
