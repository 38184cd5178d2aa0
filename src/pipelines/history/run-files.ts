import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../../connectors/owned-folder.ts';
import { FORMAT, storedContent } from '../../run/stored.ts';
import { statePath } from '../factory.ts';

const KEPT_DAYS = 45;
const DAY_MS = 86_400_000;

export const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{6}$/;

/** It starts with the time in UTC, so it tells its day's folder. */
export function newRunId(now = new Date()): string {
  const time = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(3).toString('hex')}`;
}

/** The folder of a run's day, or of the day itself. */
function dayFolder(home: string, id: string): string {
  return statePath(home, 'runs', id.slice(0, 8));
}

/** Has a line for the start and the end of each of the day's runs. */
export function indexFile(home: string, id: string): string {
  return join(dayFolder(home, id), 'index.jsonl');
}

/** Has a line for each change of one of the run's activities. */
export function activitiesFile(home: string, id: string): string {
  return join(dayFolder(home, id), `${id}.jsonl`);
}

/** Has a folder for each run that is going. */
export function liveFolder(home: string): string {
  return statePath(home, 'runs', 'live');
}

/** The newest first. */
export function recordedDays(home: string): string[] {
  const names = ifPossible(() => readdirSync(statePath(home, 'runs'))) ?? [];
  return names
    .filter((name) => /^\d{8}$/.test(name))
    .sort()
    .reverse();
}

/** One write in append mode, which no other process can split. The line break comes first, to end a torn line. */
export function appendRecord(file: string, record: object, flush: boolean): void {
  appendFileSync(file, `\n${JSON.stringify({ format: FORMAT, ...record })}`, { flush });
}

/** A line that a crash has torn is passed over. With `having`, so is each line without that text. */
export function readRecords<Record>(file: string, having = ''): Record[] {
  const lines = (existsSync(file) ? readFileSync(file, 'utf8') : '').split('\n');
  return lines.flatMap((line) => {
    if (line === '' || !line.includes(having)) return [];
    try {
      return [storedContent<Record>(JSON.parse(line), file)];
    } catch (error) {
      if (error instanceof SyntaxError) return [];
      throw error;
    }
  });
}

function expireRuns(home: string): void {
  const oldest = newRunId(new Date(Date.now() - KEPT_DAYS * DAY_MS)).slice(0, 8);
  for (const day of recordedDays(home).filter((each) => each < oldest))
    ifPossible(() => rmSync(dayFolder(home, day), { recursive: true, force: true }));
}

/** The first run of a day clears the days that have expired. */
export function openDay(home: string, id: string): void {
  if (mkdirSync(dayFolder(home, id), { recursive: true }) !== undefined) expireRuns(home);
}

/** Only one process ever gets a run's id. Undefined for that one; any other learns when the id was taken. */
export function claimRun(home: string, id: string): number | undefined {
  openDay(home, id);
  try {
    writeFileSync(activitiesFile(home, id), '', { flag: 'wx' });
    return undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return statSync(activitiesFile(home, id)).mtimeMs;
  }
}
