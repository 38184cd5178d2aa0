import { ROW_OPTIONS } from '../stores/row-options.ts';
import type { Endpoint, RowKind } from './catalog.ts';
import type { FileFormatName } from './location.ts';
import { holdingsOf, rowKindNamed } from './location-rows.ts';
import type { Options } from './options.ts';
import type { Step } from './step.ts';

export type Role = 'source' | 'sink';

/** What the script and the dataset say between them of a step's own location. */
export interface Site<Declared extends Options> {
  readonly step: Step<Declared>;
  readonly declared: Declared;
  readonly role: Role;
  readonly endpoint: Endpoint;
  /** Undefined for what is no file, and where nothing says. */
  readonly format: FileFormatName | undefined;
  /** The store or the format, where it is not one of files. */
  readonly foreign: string | undefined;
}

/** The options that name a place inside a connection. */
export const PLACES =
  /^((assertFailure_|rejectedData_)?(container|fileSystem|folderPath)|fileName|wildcardPaths|partitionRootPath|moveFiles|partitionFileNames|filePattern)$/;

/** The kind of rows that the step names, or else the only kind that its store holds. */
export function rowKindOf({ foreign, format, endpoint: { store } }: Site<Options>): RowKind | undefined {
  if (foreign !== undefined || format !== undefined || store === undefined) return rowKindNamed(foreign);
  const [first] = holdingsOf(store);
  return first === 'files' ? undefined : first;
}

/** With no format stated, only the connection tells rows from files, and one that is not bound may hold either. */
function mayHoldRows(site: Site<Options>): boolean {
  const { step, endpoint, format } = site;
  if (step.stated('connection') === undefined || step.stated('path') !== undefined) return false;
  return endpoint.store === undefined ? format === undefined : rowKindOf(site) !== undefined;
}

/** A query that names no container and no file is for a database. */
export function isAtDatabase(site: Site<Options>): boolean {
  const namesPlace = site.step.statement.args.some(
    (node) => node.kind === 'option' && PLACES.test(node.name.text),
  );
  return mayHoldRows(site) && (rowKindOf(site) ?? (namesPlace ? undefined : 'tables')) === 'tables';
}

export function fileOptions(site: Site<Options>): Options {
  const { declared, role } = site;
  if (mayHoldRows(site)) return declared;
  return Object.fromEntries(Object.entries(declared).filter(([name]) => !(name in ROW_OPTIONS[role])));
}
