import { entriesNamed, soundContent } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import { entryNamed, type Factory } from '../factory.ts';
import { continuationOf, findRun } from '../history/read-runs.ts';
import { hasHalfLandedIn, type RunDetails, type RunSummary, runError } from '../history/records.ts';
import { claimRun, newRunId } from '../history/run-files.ts';
import { publishedFactory, requireVersion, type Version } from '../publish/versions.ts';
import { Arrivals } from './arrivals.ts';
import { dueOccasions } from './due.ts';
import type { Job } from './job.ts';
import { type Pending, readState, replaceState, type State } from './scheduler-state.ts';
import { firingsOf, settingsOf, TUMBLING } from './trigger.ts';

/** A run that keeps dying, as of too little memory, is left after so many deaths. */
const MOST_DEATHS = 3;
/** A process that has claimed its run, and has not recorded it after so long, has died. */
const LONGEST_START_MS = 60_000;

export type SchedulerEvent =
  | { readonly kind: 'version'; readonly version: Version }
  | { readonly kind: 'started'; readonly job: Job }
  | { readonly kind: 'ended'; readonly run: RunSummary; readonly willRetry: boolean }
  | { readonly kind: 'waiting'; readonly message: string }
  | { readonly kind: 'fault'; readonly message: string };

interface SchedulerOptions extends Pick<Job, 'home' | 'env' | 'memory'> {
  readonly maxRuns: number;
  /** Settles once the job's process has gone. */
  launch(job: Job): Promise<void>;
  onEvent(event: SchedulerEvent): void;
}

/** Decides what runs when. It has no clock of its own, and only the holder of the project's lock may tick it. */
export class Scheduler {
  private readonly options: SchedulerOptions;
  private readonly state: State;
  private saved: string;
  private published: { factory: Factory; version: Version } | undefined;
  private readonly launched = new Map<string, Promise<void>>();
  private readonly arrivals = new Map<string, Arrivals>();
  /** What was last said of each trigger. */
  private readonly notices = new Map<string, string>();

  constructor(options: SchedulerOptions) {
    this.options = options;
    this.state = readState(options.home);
    this.saved = JSON.stringify(this.state);
  }

  async tick(now: number): Promise<void> {
    this.settle(now);
    await this.takeOn(now);
    const jobs = this.choose(now);
    this.save();
    for (const job of jobs) {
      this.options.onEvent({ kind: 'started', job });
      this.launched.set(
        job.id,
        this.options.launch(job).finally(() => this.launched.delete(job.id)),
      );
    }
  }

  /** Waits for the runs that it has started. Those that are still waiting stay for the next scheduler. */
  async drain(now: number): Promise<void> {
    await Promise.all(this.launched.values());
    this.settle(now);
    this.save();
  }

  private save(): void {
    const text = JSON.stringify(this.state);
    if (text !== this.saved) replaceState(this.options.home, this.saved, this.state);
    this.saved = text;
  }

  private current(): { factory: Factory; version: Version } {
    const { home, env, onEvent } = this.options;
    const version = requireVersion(home);
    if (this.published?.version.version !== version.version) {
      this.published = { version, factory: publishedFactory(home, { env }, version.version) };
      onEvent({ kind: 'version', version });
    }
    return this.published;
  }

  private resource(kind: 'triggers' | 'pipelines', name: string): Resource | undefined {
    const [entry] = entriesNamed(this.current().factory.project[kind], name);
    return entry && soundContent(entry);
  }

  /** Sets a firing up to run again where it should, and says whether it did. */
  private again(pending: Pending, run: RunDetails | undefined, now: number): boolean {
    const trigger = this.resource('triggers', pending.firing.trigger);
    if (hasHalfLandedIn(run)) return false;
    if (run === undefined || run.status === 'Interrupted') {
      if (++pending.deaths >= MOST_DEATHS) return false;
    } else if (run.status === 'Failed' && trigger?.properties.type === 'TumblingWindowTrigger') {
      const { retries, retrySeconds } = settingsOf(trigger, TUMBLING);
      if (++pending.failures > retries) return false;
      pending.notBefore = now + retrySeconds * 1000;
    } else return false;
    pending.rerunOf = run?.id ?? pending.rerunOf;
    pending.id = undefined;
    return true;
  }

  /** A run of an earlier scheduler may still be going, and is waited for like one of its own. */
  private settle(now: number): void {
    const { home, onEvent } = this.options;
    this.state.pending = this.state.pending.filter((pending) => {
      const { id, firing, rerunOf } = pending;
      // A person may have retried it while it waited.
      if (id === undefined) return rerunOf === undefined || continuationOf(home, rerunOf) === undefined;
      if (this.launched.has(id)) return true;
      const run = findRun(home, id);
      if (run?.status === 'InProgress') return true;
      // An earlier scheduler's process may only be slow to start. Once the claim is taken from it, it never will.
      const claimedAt = run === undefined ? claimRun(home, id) : undefined;
      if (claimedAt !== undefined && now - claimedAt < LONGEST_START_MS) return true;
      const willRetry = this.again(pending, run, now) && continuationOf(home, id) === undefined;
      if (run !== undefined) onEvent({ kind: 'ended', run, willRetry });
      else if (!willRetry)
        onEvent({ kind: 'fault', message: `${firing.trigger} could not start ${firing.pipeline}` });
      return willRetry;
    });
  }

  private tellOnce(kind: 'waiting' | 'fault', trigger: string, text: string): void {
    if (this.notices.get(trigger) !== text) this.options.onEvent({ kind, message: `${trigger}: ${text}` });
    this.notices.set(trigger, text);
  }

  private async takeOn(now: number): Promise<void> {
    const { state, options } = this;
    const { factory, version } = this.current();
    state.pending = state.pending.filter(
      ({ id, firing }) => id !== undefined || Object.hasOwn(version.started, firing.trigger),
    );
    for (const [name, startedAt] of Object.entries(version.started)) {
      try {
        const trigger = entryNamed(factory.project.triggers, name, 'trigger').open();
        const arrivals = this.arrivals.getOrInsertComputed(name, () => new Arrivals());
        const earlier = state.triggers[name];
        const { occasions, progress, waiting } = await dueOccasions(trigger, {
          home: options.home,
          project: factory.project,
          revisedAt: Date.parse(version.revised?.[name] ?? startedAt),
          progress: earlier?.startedAt === startedAt ? earlier : { startedAt },
          open: state.pending.filter(({ firing }) => firing.trigger === name).length,
          now,
          arrivals,
        });
        state.triggers[name] = progress;
        for (const firing of occasions.flatMap((outputs) => firingsOf(trigger, outputs)))
          state.pending.push({ firing, version: version.version, failures: 0, deaths: 0 });
        if (waiting === undefined) this.notices.delete(name);
        else this.tellOnce('waiting', name, waiting);
      } catch (error) {
        this.tellOnce('fault', name, runError(error).message);
      }
    }
  }

  /** The oldest firings for which there is room. */
  private choose(now: number): Job[] {
    const { home, env, memory, maxRuns } = this.options;
    const going = this.state.pending.filter(({ id }) => id !== undefined);
    const jobs: Job[] = [];
    for (const pending of this.state.pending) {
      if (going.length >= maxRuns) break;
      const { firing, version, rerunOf, notBefore = now } = pending;
      const most = Number(this.resource('pipelines', firing.pipeline)?.properties.concurrency) || maxRuns;
      const isFull = going.filter((each) => each.firing.pipeline === firing.pipeline).length >= most;
      if (pending.id !== undefined || notBefore > now || isFull) continue;
      pending.id = newRunId();
      going.push(pending);
      jobs.push({ home, env, memory, version, id: pending.id, firing, rerunOf });
    }
    return jobs;
  }
}
