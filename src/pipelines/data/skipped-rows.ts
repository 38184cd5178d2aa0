import { randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import { blocker, storeOf } from '../../project/connections.ts';
import type { Project } from '../../project/project.ts';
import type { Problem } from '../../steps/support/catalog.ts';
import { rowKindNamed, wrongStore } from '../../steps/support/location-rows.ts';
import type { Copy } from '../activities/copy-fields.ts';
import { recordOf } from '../fields.ts';
import { isOn, setting, storeSettingsOf } from './choose-files.ts';
import { inside } from './datasets.ts';
import { formatIn, optionsText, type ScriptOptions } from './row-flow.ts';

interface Log {
  readonly connection: string;
  /** From the container on. */
  readonly path: string;
}

/** Where a Copy keeps the rows that it skips, if it does. */
function logOf({
  logSettings = {},
  logStorageSettings,
  redirectIncompatibleRowSettings,
}: Partial<Copy>): Log | undefined {
  const current = isOn(logSettings, 'enableCopyActivityLog', true)
    ? logSettings.logLocationSettings
    : undefined;
  const place = recordOf(current ?? logStorageSettings ?? redirectIncompatibleRowSettings);
  const connection = setting(recordOf(place.linkedServiceName), 'referenceName');
  return connection === '' ? undefined : { connection, path: setting(place, 'path') };
}

/** Only a table, a container or a service can refuse a row. */
function mayRefuse({ output }: Pick<Copy, 'output'>, project: Project): boolean {
  return rowKindNamed(formatIn(project, output)) !== undefined;
}

export function skippingProblems(copy: Partial<Copy> & Pick<Copy, 'output'>, project: Project): Problem[] {
  if (!copy.enableSkipIncompatibleRow) return [];
  const log = logOf(copy);
  if (log === undefined) {
    const losesRows = isOn(storeSettingsOf(copy.source ?? {}), 'deleteFilesAfterCompletion');
    const message = 'the skipped rows would be lost, as their files are deleted';
    return losesRows ? [blocker('unsupported', message, 'keep them, with logSettings')] : [];
  }
  const { store, problems } = storeOf(project, log.connection);
  if (store !== undefined && store.kind !== 'folder' && mayRefuse(copy, project))
    return [
      blocker(
        'unsupported',
        `Weir logs the rows that a store refuses only in a bound folder, which ${log.connection} is not`,
      ),
    ];
  return [...problems, ...wrongStore(store, 'files', 'the log')];
}

/** The sink's options that let a store refuse some rows. */
export function refusalOptions(copy: Copy, project: Project): ScriptOptions {
  if (!copy.enableSkipIncompatibleRow || !mayRefuse(copy, project)) return {};
  const log = logOf(copy);
  const store = log && storeOf(project, log.connection).store;
  return {
    errorHandlingOption: 'allErrors',
    reportSuccessOnError: true,
    ...(log &&
      store?.kind === 'folder' && {
        outputRejectedData: true,
        rejectedData_folderPath: relative(project.root, inside(store.folder, log.path)),
      }),
  };
}

/** The statements that count the rows which a source has set aside, and log them. */
export function skippedRowLines(copy: Copy, id: string): string[] {
  const counting = [
    `Source${id}@rejects aggregate(skipped = count()) ~> Count${id}`,
    `Count${id} sink(store: 'cache', output: true) ~> Skipped${id}`,
  ];
  const log = logOf(copy);
  if (log === undefined) return counting;
  const [container, ...folders] = log.path.split('/').filter(Boolean);
  const options = optionsText({
    connection: log.connection,
    container,
    folderPath: folders.join('/'),
    fileName: `skipped-${randomUUID()}.csv`,
    format: 'delimited',
    columnNamesAsHeader: true,
    escapeChar: '"',
  });
  return [...counting, `Source${id}@rejects sink(${options}) ~> Log${id}`];
}
