import type { Value } from '../../expressions/expr.ts';
import type { Fault } from '../../script/faults.ts';
import type { ScriptText } from '../../script/script-text.ts';
import type { BadValues } from './flow-context.ts';

/** Where a connection keeps its data. A folder's containers are its subfolders. */
export type Store =
  { readonly kind: 'folder'; readonly connection: string; readonly folder: string } | UrlStore;

export type RowKind = 'tables' | 'documents' | 'rest';

export interface UrlStore {
  readonly kind: 'url';
  readonly connection: string;
  /** In lower case, without the colon. */
  readonly scheme: string;
  readonly holds: readonly (RowKind | 'files')[];
  /** The URL without its user, password and parameters, which is fit to show. */
  readonly address: string;
  /** The whole URL. It is a function, so that no JSON or log of the store has the secrets. */
  url(): string;
  /** For a web server: sent with each request to its own origin. */
  headers?(): Readonly<Record<string, string>>;
  /** For S3 and Azure: a cluster's own name for the root, perhaps with `{container}` in it. */
  readonly sparkPath?: string | undefined;
  /** The other hosts that a redirect or a link may lead to. */
  readonly allowedHosts?: readonly string[];
}

/** Why the data cannot be reached, or a setting cannot be known. */
export interface Problem extends Omit<Fault, 'span'> {
  /** The one setting that it concerns, if so. */
  readonly setting?: string;
}

export interface EndpointQuery {
  readonly step: string;
  readonly role: 'source' | 'sink';
  /** The `dataset:` and `connection:` options, where the script states them. */
  readonly dataset: string | undefined;
  readonly connection: string | undefined;
  /** An address that the script itself gives. */
  readonly url?: string | undefined;
}

/** What a flow's container and project say of one source or sink. */
export interface Endpoint {
  /** Undefined where nothing names a store, or `problems` says what is wrong with it. */
  readonly store: Store | undefined;
  /**
   * The dataset's settings under the names of the script's options, which win over them: `format`, `container`,
   * `folderPath`, `fileName`, `columnDelimiter`, `columnNamesAsHeader` and so on. Undefined marks a value that only a
   * run can know.
   */
  readonly settings: Readonly<Record<string, Value | undefined>>;
  /** Blockers that concern the place do not count where the step is pointed at a file instead. */
  readonly problems: readonly Problem[];
}

/** A flow's surroundings, as the compiler asks for them. */
export interface Catalog {
  /** The absolute folder that `path:` is relative to. */
  readonly root: string;
  /** The project's default. */
  readonly badValues?: BadValues | undefined;
  readonly engineChoice?: EngineChoice | undefined;
  /** The function libraries that the flow may use. */
  readonly libraries: readonly { readonly name: string; readonly script: ScriptText }[];
  endpoint(query: EndpointQuery): Endpoint;
  /** The flowlet that a `compose` step calls; `composition` is the name that the script gives. */
  flowlet(step: string, composition: string | undefined): FlowDefinition | undefined;
  /** The values that ADF's JSON gives that flowlet's parameters, each as the text of an expression. */
  flowletValues(step: string): Readonly<Record<string, string>>;
}

export interface FlowDefinition {
  readonly name: string;
  readonly kind: 'flow' | 'flowlet';
  readonly script: ScriptText;
  readonly catalog: Catalog;
  /** Where given, only these steps and those that lead to them are compiled. */
  readonly upTo?: readonly string[] | undefined;
}

export const ENGINES = ['duckdb', 'spark'] as const;

/** Where a flow's work is done. */
export interface EngineChoice {
  readonly engine?: (typeof ENGINES)[number] | undefined;
  /** Spark Connect's URL, such as `sc://host:15002`. */
  readonly sparkUrl?: string | undefined;
  /** A folder that the cluster has at the same path. */
  readonly sparkFolder?: string | undefined;
  /** The folders of connections that the cluster has too, each with its own name for it. */
  readonly sparkMounts?: readonly { readonly folder: string; readonly url: string }[] | undefined;
}
