import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { WeirError } from '../../errors.ts';
import { textOf } from '../../factory-expressions/values.ts';
import { storeOf } from '../../project/connections.ts';
import { isFolder, type Project } from '../../project/project.ts';
import type { Store } from '../../steps/support/catalog.ts';
import { holdingsOf } from '../../steps/support/location-rows.ts';
import { nameIn } from '../data/choose-files.ts';
import { inside, isOnWeb } from '../data/datasets.ts';
import { rootOf, withFiles } from '../data/file-access.ts';
import type { Firing } from '../history/records.ts';
import { ARRIVAL, settingsOf, type TriggerJson } from './trigger.ts';

/** A file counts as complete once it has stayed the same for so long. */
const SETTLE_MS = 10_000;
/** A remote store charges for each listing. */
const REMOTE_POLL_MS = 30_000;
const LONGEST_LOOK_MS = 300_000;
/** Hidden files, and what programs call a file while they write it. */
const UNFINISHED = /(^|\/)(\.|~\$|_temporary\/)|\.(tmp|temp|part|partial|filepart|crdownload)$/i;

/** The versions of files, by their paths from the container on. */
type Stamps = Readonly<Record<string, string>>;

/** Which files a trigger is for. */
interface Watch {
  readonly connection: string;
  readonly prefix: string;
  readonly suffix: string;
}

/** What the last look found, and where it looked. Both are undefined before the first. */
export interface Sight {
  readonly seen?: Stamps | undefined;
  readonly watch?: Watch | undefined;
}

interface Look extends Sight {
  /** A file that was not watched before is an arrival only if it came after this. */
  readonly since: number;
  readonly now: number;
}

function watchOf(trigger: TriggerJson): Watch {
  const { scope, blobPathBeginsWith, blobPathEndsWith } = settingsOf(trigger, ARRIVAL);
  return {
    connection: scope.split('/').at(-1) ?? '',
    prefix: blobPathBeginsWith.replace(/^\/?([^/]+)\/blobs(\/|$)/, '$1/').replace(/^\//, ''),
    suffix: blobPathEndsWith.replace(/^\/?([^/]+)\/blobs\//, '$1/'),
  };
}

function covers({ prefix, suffix }: Watch, name: string): boolean {
  return name.startsWith(prefix) && name.endsWith(suffix) && !UNFINISHED.test(name);
}

/** The connection that stands for the trigger's storage account. */
export function watchedStore(project: Project, trigger: TriggerJson): Store {
  for (const event of settingsOf(trigger, ARRIVAL).events.map(textOf))
    if (!/^Microsoft\.Storage\.Blob(Created|Deleted)$/.test(event))
      throw new WeirError('setting', `events cannot have ${event}`, { hint: ARRIVAL.events.summary });
  const account = watchOf(trigger).connection;
  const { store, problems } = storeOf(project, account);
  if (store !== undefined && holdingsOf(store).includes('files') && !isOnWeb(store)) return store;
  const {
    code = 'unsupported',
    message = `the connection ${account} has no files to watch`,
    hint,
  } = problems[0] ?? {};
  throw new WeirError(code, message, { hint });
}

/** Finds the files that have come to, or gone from, one trigger's folder. */
export class Arrivals {
  /** The files that are new or changed, and since when each has been as it is. */
  private readonly settling = new Map<string, { stamp: string; since: number }>();
  private nextLook = 0;

  private hasSettled(name: string, stamp: string, now: number): boolean {
    const waiting = this.settling.get(name);
    if (waiting?.stamp === stamp) return now - waiting.since >= SETTLE_MS && this.settling.delete(name);
    this.settling.set(name, { stamp, since: now });
    return false;
  }

  async look(
    project: Project,
    trigger: TriggerJson,
    { seen, watch: before, since, now }: Look,
  ): Promise<Sight & { events: Firing['outputs'][] }> {
    const { ignoreEmptyBlobs, events } = settingsOf(trigger, ARRIVAL);
    const store = watchedStore(project, trigger);
    const [root, isLocal] = [rootOf(store), store.kind === 'folder'];
    if (now < this.nextLook) return { seen, watch: before, events: [] };
    this.nextLook = now + (isLocal ? 0 : REMOTE_POLL_MS);
    const started = performance.now();
    // A share that is not mounted has lost no files.
    if (!isFolder(root)) throw new WeirError('no-file', `there is no folder ${root}`);
    const watch = watchOf(trigger);
    const old = seen && (before ?? watch);
    const wasWatched = (name: string): boolean => old?.connection === watch.connection && covers(old, name);
    const stamps = new Map(
      Object.entries(seen ?? {}).filter(([name]) => wasWatched(name) && covers(watch, name)),
    );
    const [created, gone] = [[] as string[], new Set(stamps.keys())];
    await withFiles(store, { signal: AbortSignal.timeout(LONGEST_LOOK_MS) }, async (access) => {
      for (const file of (await access.list(inside(root, watch.prefix.replace(/[^/]*$/, '')), true)) ?? []) {
        const [name, stamp] = [nameIn(root, file), String(file.version)];
        gone.delete(name);
        if (!covers(watch, name)) continue;
        // A file that is moved in keeps its time of modification.
        const cameAt = (): number => (isLocal ? statSync(file.path).ctimeMs : (file.modified ?? 0));
        if (!wasWatched(name) && cameAt() < since) stamps.set(name, stamp);
        if (stamps.get(name) === stamp || !this.hasSettled(name, stamp, now)) continue;
        stamps.set(name, stamp);
        if (!ignoreEmptyBlobs || (await access.size(file.path)) !== 0) created.push(name);
      }
    });
    // Looking through a large folder takes at most a tenth of the time.
    this.nextLook += (performance.now() - started) * 10;
    for (const name of gone) stamps.delete(name);
    const wanted = (event: string, names: string[]): string[] =>
      events.includes(`Microsoft.Storage.${event}`) ? names.sort() : [];
    return {
      seen: Object.fromEntries(stamps),
      watch,
      events: [...wanted('BlobCreated', created), ...wanted('BlobDeleted', [...gone])].map((name) => ({
        folderPath: posix.dirname(name),
        fileName: posix.basename(name),
      })),
    };
  }
}
