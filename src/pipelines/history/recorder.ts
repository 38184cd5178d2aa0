import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ifPossible, type OwnedFolder, ownedFolder } from '../../connectors/owned-folder.ts';
import { type FactoryObject, propertyOf } from '../../factory-expressions/values.ts';
import {
  type ActivityRun,
  type RowCounts,
  type RunDetails,
  type RunError,
  type RunSummary,
  runError,
  totalOf,
} from './records.ts';
import { activitiesFile, appendRecord, indexFile, liveFolder, newRunId, openDay } from './run-files.ts';
import { HIDDEN, Secrets } from './secrets.ts';

/** Another process cancels a run by putting this file in its live folder. */
export const CANCEL_FILE = 'cancel';
const CANCEL_POLL_MS = 250;
const LONGEST_MESSAGE = 4000;

type Heading = Pick<RunSummary, 'kind' | 'name' | 'version' | 'env' | 'firing' | 'rerunOf'> & {
  readonly id?: string | undefined;
  readonly startedAt?: string | undefined;
};

interface RecorderOptions {
  readonly parameters?: FactoryObject | undefined;
  readonly declared?: FactoryObject;
  /** The parameters that the caller gave, where the others are defaults. */
  readonly given?: FactoryObject;
  /** The scheduler goes by the record, so it must reach the disk, and the run must not go on without it. */
  readonly isRelied?: boolean;
  readonly signal?: AbortSignal | undefined;
  readonly onActivity?: ((activity: ActivityRun) => void) | undefined;
}

export interface ActivityLog {
  readonly path: string;
  readonly startedAt: Date;
  /** Changes what the next line will say. */
  note(change: Partial<ActivityRun>): void;
  count(rows: RowCounts): void;
  update(change: Partial<ActivityRun>): void;
  end(change: Partial<ActivityRun>): void;
}

function added(a: RowCounts['read'] = {}, b: RowCounts['read']): RowCounts['read'] {
  return {
    ...a,
    ...Object.fromEntries(Object.entries(b).map(([step, rows]) => [step, rows + (a[step] ?? 0)])),
  };
}

/** Writes one run into the history. Without a home, it only gathers it. */
export class Recorder {
  readonly id: string;
  readonly startedAt: string;
  readonly secrets = new Secrets();
  /** Aborts with the caller's signal, and when another process cancels the run. */
  readonly signal: AbortSignal;
  private readonly home: string | undefined;
  private readonly options: RecorderOptions;
  private readonly summary: RunSummary;
  private readonly activities: ActivityRun[] = [];
  private live: OwnedFolder | undefined;
  private poll: NodeJS.Timeout | undefined;

  constructor(home: string | undefined, heading: Heading, options: RecorderOptions) {
    this.home = home;
    this.options = options;
    this.id = heading.id ?? newRunId();
    this.startedAt = heading.startedAt ?? new Date().toISOString();
    const { parameters = {}, declared, given = parameters } = options;
    // One parameter may hold the secret of a later one.
    this.secrets.hideParameters(parameters, declared);
    const shown = Object.entries(this.secrets.hideParameters(parameters, declared)).filter(
      ([name, value]) => value !== HIDDEN || propertyOf(given, name) !== undefined,
    );
    const { id, startedAt } = this;
    this.summary = { ...heading, id, status: 'InProgress', startedAt, parameters: Object.fromEntries(shown) };
    const cancelling = new AbortController();
    this.signal = options.signal ? AbortSignal.any([options.signal, cancelling.signal]) : cancelling.signal;
    this.write((folder) => {
      openDay(folder, id);
      mkdirSync(liveFolder(folder), { recursive: true });
      this.live = ownedFolder(liveFolder(folder));
      const request = join(this.live.path, CANCEL_FILE);
      this.poll = setInterval(() => existsSync(request) && cancelling.abort(), CANCEL_POLL_MS).unref();
      appendRecord(indexFile(folder, id), { ...this.summary, live: basename(this.live.path) }, this.flushes);
    });
  }

  private get flushes(): boolean {
    return this.options.isRelied === true;
  }

  private write(work: (home: string) => void): void {
    const { home } = this;
    if (home === undefined) return;
    if (this.options.isRelied) work(home);
    else ifPossible(() => work(home));
  }

  private cleaned(error: RunError | undefined): RunError | undefined {
    const clean = (text: string): string => this.secrets.clean(text).slice(0, LONGEST_MESSAGE);
    return (
      error && {
        code: clean(error.code),
        message: clean(error.message),
        hint: error.hint && clean(error.hint),
      }
    );
  }

  activity(path: string, type: string): ActivityLog {
    const [number, startedAt] = [this.activities.length, new Date()];
    let current: ActivityRun = {
      number,
      path,
      type,
      status: 'InProgress',
      startedAt: startedAt.toISOString(),
    };
    this.activities.push(current);
    const note = (change: Partial<ActivityRun>): void => {
      current = { ...current, ...change };
    };
    const update = (change: Partial<ActivityRun>): void => {
      note(change);
      note({ error: this.cleaned(current.error) });
      this.activities[number] = current;
      const flush = this.flushes && current.effect !== undefined;
      this.write((home) => appendRecord(activitiesFile(home, this.id), current, flush));
      this.options.onActivity?.(current);
    };
    return {
      path,
      startedAt,
      note,
      update,
      count: ({ read, written }) =>
        note({
          rows: { read: added(current.rows?.read, read), written: added(current.rows?.written, written) },
        }),
      end: (change) => update({ ...change, endedAt: new Date().toISOString() }),
    };
  }

  /** With what was thrown, if anything, and a flow's rows. */
  end(thrown?: unknown, rows?: RowCounts): RunDetails {
    const status = thrown === undefined ? 'Succeeded' : this.signal.aborted ? 'Cancelled' : 'Failed';
    const counts = [rows, ...this.activities.map((activity) => activity.rows)].filter(
      (each) => each !== undefined,
    );
    const summary: RunSummary = {
      ...this.summary,
      status,
      endedAt: new Date().toISOString(),
      rows,
      rowsWritten:
        counts.length > 0 ? counts.reduce((total, { written }) => total + totalOf(written), 0) : undefined,
      error: status === 'Failed' ? this.cleaned(runError(thrown)) : undefined,
    };
    this.write((home) => appendRecord(indexFile(home, this.id), summary, this.flushes));
    clearInterval(this.poll);
    this.live?.remove();
    return { ...summary, activities: this.activities };
  }
}
