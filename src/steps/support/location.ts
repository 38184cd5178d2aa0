import type { Problem, UrlStore } from './catalog.ts';
import { inheritedOptions, overriddenOptions, refuseOtherOptions } from './location-options.ts';
import { type RowLocation, rowKindNamed, rowLocation, wrongStore } from './location-rows.ts';
import { fileOptions, isAtDatabase, PLACES, type Role, rowKindOf, type Site } from './location-site.ts';
import { type Options, type OptionValues, text } from './options.ts';
import type { Step } from './step.ts';
import { webPathOf } from './web-path.ts';

export const FILE_FORMATS = ['delimited', 'json', 'parquet', 'excel'] as const;
export type FileFormatName = (typeof FILE_FORMATS)[number];

const EXTENSIONS: Readonly<Record<string, FileFormatName>> = {
  csv: 'delimited',
  tsv: 'delimited',
  tab: 'delimited',
  psv: 'delimited',
  txt: 'delimited',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  parquet: 'parquet',
  xlsx: 'excel',
  xlsm: 'excel',
};

export const LOCATION_OPTIONS = {
  path: text(
    "A file, folder or glob, relative to the project's root, or to the flow's folder outside a project. A source may give a URL whose host is in `allowedHosts`.",
  ),
  dataset: text('A dataset of the project.'),
  connection: text('A connection of `weir.json`.'),
  format: text("'delimited', 'json', 'parquet' or 'excel'. By default, the extension gives it."),
  container: text('A subfolder of the connection.'),
  fileSystem: text('Another name for `container`.'),
  folderPath: text('A folder in the container.'),
  fileName: text('A file in the folder.'),
} satisfies Options;

export interface FileLocation {
  /** Where the files are not on this machine. `base` is then the container alone, and may be empty. */
  readonly store?: UrlStore;
  /** The absolute folder that the other paths are relative to: the project's root, or the connection's container. */
  readonly base: string;
  /** A file, folder or glob, perhaps absolute; empty for `base` itself. */
  readonly path: string;
  /** `path` when the script or the caller names it; `store` when it comes from ADF's own options or a dataset. */
  readonly from: 'path' | 'override' | 'store';
  /** Undefined where neither an option nor an extension says. */
  readonly format: FileFormatName | undefined;
}

interface Located<Declared extends Options> {
  /** The script's options over the dataset's settings. */
  readonly options: OptionValues<Declared>;
  /** Undefined where the data cannot be reached; the reason has been reported. */
  readonly files: FileLocation | undefined;
  /** In place of `files`, for a store of rows. */
  readonly rows?: RowLocation | undefined;
}

/** The extension that tells the format, behind any `.gz`. */
export function extensionOf(path: string): string {
  return /\.(\w+?)(\.gz)?$/i.exec(path)?.[1]?.toLowerCase() ?? '';
}

export function formatOfPath(path: string): FileFormatName | undefined {
  return Object.hasOwn(EXTENSIONS, extensionOf(path)) ? EXTENSIONS[extensionOf(path)] : undefined;
}

type Place = OptionValues<typeof LOCATION_OPTIONS>;

function joined(...parts: readonly (string | undefined)[]): string {
  return parts
    .map((part) => part?.replace(/^\/+|\/+$/g, ''))
    .filter(Boolean)
    .join('/');
}

function siteOf<Declared extends Options>(
  step: Step<Declared>,
  declared: Declared,
  role: Role,
): Site<Declared> {
  const { path, dataset, connection, format: own } = step.options as Place;
  const url = rowKindNamed(own) && webPathOf(path) ? path : webPathOf(path)?.url;
  const endpoint = step.flow.catalog.endpoint({ step: step.name, role, dataset, connection, url });
  const named = own ?? (endpoint.settings.format as string | undefined);
  const format = FILE_FORMATS.find((name) => name === named?.toLowerCase().replace(/^csv$/, 'delimited'));
  const store = path === undefined ? step.stated('store')?.value : undefined;
  const foreign = store?.kind === 'string' ? store.value : format === undefined ? named : undefined;
  return { step, declared, role, endpoint, format, foreign };
}

function report({ step }: Site<Options>, { setting: _, ...problem }: Problem): void {
  step.report({ ...problem, span: step.span });
}

/** One file in place of the step's own location: of the dataset, only what says how to read the format counts. */
function atFile<Declared extends Options>(
  site: Site<Declared>,
  files: FileLocation,
  before: FileFormatName | undefined,
): Located<Declared> {
  const { step, declared, endpoint } = site;
  const store = site.foreign ?? (isAtDatabase(site) ? 'table' : undefined);
  const keepsFormat = site.format !== undefined && files.format === site.format;
  const problems = endpoint.problems.filter(
    ({ severity, setting }) =>
      severity === 'error' || (keepsFormat && setting !== undefined && !PLACES.test(setting)),
  );
  for (const problem of problems) report(site, problem);
  const hasPath = step.stated('path') !== undefined;
  // Beside `path:`, a format of the script's own has Weir's defaults, not ADF's.
  const inherits = keepsFormat && (!hasPath || endpoint.settings.format !== undefined);
  const options = inherits ? inheritedOptions(step, declared, endpoint.settings, site.format) : step.options;
  if (hasPath || site.foreign === undefined)
    refuseOtherOptions(step, fileOptions(site), hasPath ? 'error' : 'blocker');
  return {
    options:
      files.from === 'path' ? options : overriddenOptions(options, declared, before ?? store, files.format),
    files: problems.length > 0 ? undefined : files,
  };
}

function unsupported({ step, role, endpoint, foreign }: Site<Options>): Problem {
  const { dataset, connection } = step.options as Place;
  const isTyped = step.stated('path') !== undefined && dataset === undefined && connection === undefined;
  const what = step.stated('store') ? `the store '${foreign}'` : `the format '${foreign}'`;
  return (
    endpoint.problems.find(({ code }) => code === 'unsupported') ?? {
      severity: 'blocker',
      code: 'unsupported',
      message: `Weir cannot ${role === 'source' ? 'read' : 'write'} ${what}`,
      hint: isTyped
        ? `choose from ${FILE_FORMATS.join(', ')}`
        : `--${role} ${step.name}=FILE points the step at a file`,
    }
  );
}

function climbingOut(options: Readonly<Record<string, unknown>>): Problem[] {
  return Object.entries(options)
    .filter(
      ([name, value]) =>
        PLACES.test(name) && [value].flat().some((path) => /(^|[\\/])\.\.([\\/]|$)/.test(String(path))),
    )
    .map(([name]) => ({
      severity: 'error',
      code: 'outside',
      message: `${name} may not have '..' in it`,
      hint: "a flow stays inside its connection's folder; bind the connection to a folder further up",
    }));
}

/** A parameter left empty must not turn the clearing of one folder into that of every container. */
function clearingAll(options: Place & { readonly truncate?: unknown }): Problem[] {
  const container = options.fileSystem ?? options.container;
  if (!options.truncate || container === undefined || joined(container, options.folderPath) !== '') return [];
  const message = "the container is empty, so truncate would clear the connection's whole folder";
  return [{ severity: 'blocker', code: 'no-location', message, hint: 'name a container or a folder' }];
}

function inStore<Declared extends Options>(site: Site<Declared>): Located<Declared> {
  const kind = rowKindOf(site);
  const { step, declared, role, endpoint, format } = site;
  const options = inheritedOptions(step, declared, endpoint.settings, format);
  const { store } = endpoint;
  const problems = [
    ...endpoint.problems,
    ...wrongStore(store, kind ?? 'files', step.name),
    ...climbingOut(options),
    ...(kind ? [] : clearingAll(options as Place)),
  ];
  if (
    problems.length === 0 &&
    store === undefined &&
    !step.isUnknown('dataset') &&
    !step.isUnknown('connection')
  ) {
    const hint = `add ${kind ? "connection: 'name'" : "path: 'file.csv'"}, or pass --${role} ${step.name}=FILE`;
    problems.push({
      severity: 'blocker',
      code: 'no-location',
      message: `${step.name} has no location`,
      hint,
    });
  }
  for (const problem of problems) report(site, problem);
  refuseOtherOptions(step, kind ? declared : fileOptions(site), 'blocker', kind);
  if (problems.length > 0 || store === undefined) return { options, files: undefined };
  if (kind) return { options, files: undefined, rows: rowLocation(store as UrlStore, kind, options) };
  const { container, fileSystem, folderPath, fileName } = options as Place;
  const base = [store.kind === 'folder' ? store.folder : '', joined(fileSystem ?? container)]
    .filter(Boolean)
    .join('/');
  const path = joined(folderPath, fileName);
  const files = { base, path, from: 'store', format: format ?? formatOfPath(path) } as const;
  return { options, files: store.kind === 'url' ? { ...files, store } : files };
}

function ownLocation<Declared extends Options>(site: Site<Declared>): Located<Declared> {
  const { step, endpoint } = site;
  const { path, connection, format: own } = step.options as Place;
  const nowhere = { options: step.options, files: undefined };
  if (step.isUnknown('path')) return nowhere;
  const web = connection === undefined ? webPathOf(path) : undefined;
  if ((path === undefined || web) && rowKindOf(site) !== undefined) return inStore(site);
  if (site.foreign !== undefined && (path === undefined || own !== undefined)) {
    for (const problem of endpoint.problems)
      if (!/^(unbound|unsupported)$/.test(problem.code)) report(site, problem);
    report(site, unsupported(site));
    return nowhere;
  }
  if (path === undefined) return inStore(site);
  if (connection !== undefined) {
    const hint = 'in a connection, name the file with folderPath: and fileName:';
    report(site, {
      severity: 'error',
      code: 'option',
      message: 'path and connection do not go together',
      hint,
    });
    return nowhere;
  }
  const format = own === undefined ? (formatOfPath(web?.name ?? path) ?? site.format) : site.format;
  if (web) {
    for (const problem of endpoint.problems) report(site, problem);
    if (endpoint.store?.kind !== 'url') return nowhere;
    return atFile(site, { store: endpoint.store, base: '', path: web.name, from: 'path', format }, format);
  }
  return atFile(site, { base: step.flow.catalog.root, path, from: 'path', format }, format);
}

/** Works out where a source or sink points, and reports whatever keeps a run from getting there. */
export function locate<Declared extends typeof LOCATION_OPTIONS & Options>(
  step: Step<Declared>,
  declared: Declared,
  role: Role,
): Located<Declared> {
  const { catalog, settings } = step.flow;
  const site = siteOf(step, declared, role);
  const path = Object.hasOwn(settings.files, step.name) ? settings.files[step.name] : undefined;
  if (path !== undefined) {
    const before = site.format ?? formatOfPath((step.options as Place).path ?? '');
    return atFile(
      site,
      { base: catalog.root, path, from: 'override', format: formatOfPath(path) ?? before },
      before,
    );
  }
  const located = ownLocation(site);
  const isKnown = !Object.keys(declared).some((name) => step.isUnknown(name));
  return isKnown ? located : { options: located.options, files: undefined };
}
