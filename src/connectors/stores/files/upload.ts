import { WeirError } from '../../../errors.ts';
import type { StagedFile } from '../../output/delivery.ts';
import { inParallel } from '../remote/in-parallel.ts';
import { stoppedPartWay } from '../remote/service-fault.ts';
import type { PendingCommit } from '../row-store.ts';
import { FILES_AT_ONCE, listIfAllowed, type RemoteFile, shownPlace, splitPath } from './file-store.ts';
import type { Mirror } from './mirror.ts';

const MOST_NAMED = 5;

/** The sinks of a run that write to one store. Their paths are the mirror's. */
interface Shipment {
  readonly steps: readonly string[];
  /** In the order of their sinks. */
  readonly files: readonly StagedFile[];
  readonly cleared: readonly string[];
}

function landedOf(uploaded: readonly string[], total: number, leftovers: number): string {
  if (uploaded.length === total)
    return `every file was written, but ${leftovers} of the earlier files may still be there`;
  if (uploaded.length === 0) return 'no file was written, and earlier output is as it was';
  const more = uploaded.length > MOST_NAMED ? ` and ${uploaded.length - MOST_NAMED} more` : '';
  return `${uploaded.length} of ${total} files had landed: ${uploaded.slice(0, MOST_NAMED).join(', ')}${more}`;
}

/**
 * Makes sure of the containers, and gives the commit. That uploads every file before it deletes any, so a failure
 * never leaves a folder with less than it had.
 */
export async function prepareUpload(
  mirror: Mirror,
  { steps, files, cleared }: Shipment,
): Promise<PendingCommit> {
  const store = await mirror.session();
  const paths = files.map(({ target }) => mirror.remotePathOf(target));
  const loose = paths.find((path) => !path.includes('/'));
  if (loose !== undefined)
    throw new WeirError('no-location', `${shownPlace(mirror.connection, loose)} is in no container`, {
      hint: "add container: 'name' to the sink",
    });
  for (const path of new Map(paths.map((each) => [splitPath(each)[0], each])).values())
    await listIfAllowed(store, path);
  const leftovers = new Map<string, RemoteFile>();
  for (const folder of cleared)
    for (const file of await store.list(`${mirror.remotePathOf(folder)}/`)) leftovers.set(file.path, file);
  for (const path of paths) leftovers.delete(path);
  const commit = async (): Promise<[]> => {
    const uploaded: string[] = [];
    try {
      for (const step of steps)
        await inParallel(
          files.filter((file) => file.steps[0] === step),
          FILES_AT_ONCE,
          async ({ staged, target }) => {
            const [placed, path] = [mirror.placed.get(staged), mirror.remotePathOf(target)];
            await (placed && store.inPlace ? store.inPlace.copy(placed, path) : store.upload(staged, path));
            mirror.known.delete(target);
            uploaded.push(path);
          },
        );
      await inParallel([...leftovers.values()], FILES_AT_ONCE, async (file) => {
        await store.delete(file);
        leftovers.delete(file.path);
      });
      return [];
    } catch (cause) {
      throw stoppedPartWay(steps.join(', '), cause, landedOf(uploaded.sort(), files.length, leftovers.size));
    }
  };
  return { steps, commit };
}
