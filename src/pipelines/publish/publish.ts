import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownedFolder } from '../../connectors/owned-folder.ts';
import { type Diagnostic, FlowFailure, UsageError, WeirError } from '../../errors.ts';
import { sameName } from '../../project/resource.ts';
import type { InSession } from '../../run/session.ts';
import { writeStored } from '../../run/stored.ts';
import { checkProject, type ProjectCheck } from '../check/check-project.ts';
import { type InProject, requireHome, statePath } from '../factory.ts';
import { targetsOf } from '../triggers/trigger.ts';
import { type Change, changesBetween, type Files, frozenFiles, publishedFiles } from './changes.ts';
import { startedIn, triggerTimes } from './started-triggers.ts';
import { findVersion, requireVersion, VERSION_FILE, type Version, versionFolder } from './versions.ts';

export interface Publication extends Version {
  /** From the version before. With none, no version was made. */
  readonly changes: readonly Change[];
}

interface PublishOptions extends InProject, InSession {
  /** Stands in for the clock. */
  readonly now?: Date | undefined;
}

/** Any error stops a publish. So does what would stop a started trigger, or a pipeline of one. */
function refuseFaults({ flows, pipelines, triggers }: ProjectCheck, home: string): void {
  const errors: Diagnostic[] = [...flows, ...pipelines, ...triggers].flatMap(({ diagnostics }) =>
    diagnostics.filter(({ severity }) => severity === 'error'),
  );
  if (errors.length > 0) throw new FlowFailure(errors);
  for (const trigger of startedIn(home)) {
    const checks = [
      ...triggers.filter(({ name }) => name === trigger.name),
      ...pipelines.filter(({ name }) => targetsOf(trigger).some(({ pipeline }) => sameName(pipeline, name))),
    ];
    const needs = checks.flatMap((check) => check.needs);
    if (needs.length > 0)
      throw new WeirError(
        'publish',
        `the trigger ${trigger.name} is started, but cannot run:\n${needs.join('\n')}`,
        {
          hint: 'mend that, or set its "runtimeState" to "Stopped"',
        },
      );
  }
}

function freeze(home: string, files: Files, now: Date, restores?: number): Publication {
  const last = findVersion(home);
  const changes = changesBetween(publishedFiles(home, last), files);
  if (last !== undefined && changes.length === 0) return { ...last, changes };
  mkdirSync(statePath(home, 'published'), { recursive: true });
  const draft = ownedFolder(statePath(home, 'published'));
  const folder = join(draft.path, 'version');
  try {
    for (const [file, bytes] of files) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), bytes, { flush: true });
    }
    const publishedAt = now.toISOString();
    const version = {
      version: (last?.version ?? 0) + 1,
      publishedAt,
      restores,
      ...triggerTimes(home, folder, last, publishedAt),
    };
    writeStored(join(folder, VERSION_FILE), version);
    // A folder with files in it cannot be replaced, so of two publishers only one gets the number.
    renameSync(folder, versionFolder(home, version.version));
    return { ...version, changes };
  } catch (cause) {
    if (!/^(ENOTEMPTY|EEXIST)$/.test((cause as NodeJS.ErrnoException).code ?? '')) throw cause;
    throw new WeirError('publish', 'another version was published at the same moment', {
      hint: 'publish again',
    });
  } finally {
    draft.remove();
  }
}

/** Checks everything, and freezes the working files as the next version. */
export async function publish(options: PublishOptions = {}): Promise<Publication> {
  const home = requireHome(options);
  const files = frozenFiles(home);
  refuseFaults(await checkProject(home, options), home);
  if (changesBetween(files, frozenFiles(home)).length > 0)
    throw new WeirError('publish', 'files changed while they were being checked', { hint: 'publish again' });
  return freeze(home, files, options.now ?? new Date());
}

/** Publishes an earlier version's files anew; by default those before the current ones. The working files stay. */
export function rollBack(version?: number, options: PublishOptions = {}): Publication {
  const home = requireHome(options);
  const current = requireVersion(home);
  const wanted = version ?? (current.restores ?? current.version) - 1;
  if (wanted === 0) throw new UsageError('there is no earlier version');
  return freeze(home, publishedFiles(home, requireVersion(home, wanted)), options.now ?? new Date(), wanted);
}
