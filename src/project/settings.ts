import { existsSync } from 'node:fs';
import { UsageError } from '../errors.ts';
import type { Value } from '../expressions/expr.ts';
import { didYouMean } from '../script/suggest.ts';
import { ENGINES, type EngineChoice } from '../steps/support/catalog.ts';
import { BAD_VALUE_MODES, type BadValues } from '../steps/support/flow-context.ts';
import { isObject, JsonFile, type JsonObject, type JsonPath } from './json-file.ts';
import { failureAt } from './read-text.ts';

export const SETTINGS_FILE = 'weir.json';

/** As written: `${NAME}` is filled in only when a flow uses the connection. */
export type Connection = { readonly sparkPath?: string } & (
  | { readonly folder: string }
  | { readonly url: string; readonly headers?: Readonly<Record<string, string>> }
);

/** `weir.json`, with one environment laid over it. */
export interface Settings extends EngineChoice {
  readonly connections: Readonly<Record<string, Connection>>;
  readonly badValues: BadValues | undefined;
  readonly allowedHosts: readonly string[];
  /** Values that win over those of the factory's own file. */
  readonly globalParameters: JsonObject;
}

export const NO_SETTINGS: Settings = {
  connections: {},
  badValues: undefined,
  allowedHosts: [],
  globalParameters: {},
};

const KEYS = [
  'connections',
  'badValues',
  'allowedHosts',
  'globalParameters',
  'engine',
  'sparkUrl',
  'sparkFolder',
];

/** It goes into statements and messages, so it has no room for a secret. */
const SPARK_PATH = /^(?!.*\/\/[^/]*:[^/]*@)([a-z][a-z\d+.-]*:\/)?\/[^?#;$*]*$/i;

/** Messages name keys and never values, which may be secrets. */
class SettingsReader {
  private readonly json: JsonFile;

  constructor(json: JsonFile) {
    this.json = json;
  }

  private refuse(path: JsonPath, message: string, hint?: string): never {
    throw failureAt(this.json.place(path), 'settings', `${path.join('.') || SETTINGS_FILE} ${message}`, hint);
  }

  object(value: Value | undefined, path: JsonPath, keys?: readonly string[]): JsonObject {
    if (value === undefined) return {};
    if (!isObject(value)) this.refuse(path, 'must be an object', keys && `it may have ${keys.join(', ')}`);
    const stray = keys && Object.keys(value).find((key) => !keys.includes(key));
    if (stray !== undefined) this.refuse([...path, stray], 'is not a setting', didYouMean(stray, keys ?? []));
    return value;
  }

  private connection(value: Value, path: JsonPath): Connection {
    const { sparkPath, ...rest } = this.object(value, path, ['folder', 'url', 'headers', 'sparkPath']);
    const place = this.place(rest, path);
    if (sparkPath === undefined) return place;
    if (typeof sparkPath !== 'string' || !SPARK_PATH.test(sparkPath))
      this.refuse(
        [...path, 'sparkPath'],
        'must be an absolute path or a URL, with no password, query or variable',
        'write it like "s3a://", "abfss://{container}@account.dfs.core.windows.net" or "/mnt/data"; the cluster uses its own keys',
      );
    return { ...place, sparkPath: sparkPath.replace(/^\//, 'file:///') };
  }

  private place({ headers, ...place }: JsonObject, path: JsonPath): Connection {
    const [first, second] = Object.entries(place);
    if (first === undefined || second !== undefined)
      this.refuse(path, 'needs either a folder or a url', 'write it like { "folder": "data" }');
    const [key, text] = first;
    if (typeof text !== 'string' || text === '')
      this.refuse([...path, key], 'must be text that is not empty');
    if (headers === undefined) return key === 'folder' ? { folder: text } : { url: text };
    if (key === 'folder') this.refuse([...path, 'headers'], 'go with a url, not a folder');
    return { url: text, headers: this.headers(headers, [...path, 'headers']) };
  }

  private headers(value: Value, path: JsonPath): Record<string, string> {
    const entries = Object.entries(this.object(value, path)).map(([name, text]) =>
      typeof text === 'string' ? [name, text] : this.refuse([...path, name], 'must be text'),
    );
    return Object.fromEntries(entries);
  }

  private hosts(value: Value, path: JsonPath): string[] {
    const hint = 'write it like ["api.example.com"]';
    if (!Array.isArray(value)) this.refuse(path, 'must be a list of hosts', hint);
    return value.map((host, at) =>
      typeof host === 'string' && /^[^\s/@]+$/.test(host)
        ? host
        : this.refuse([...path, at], 'must be a host', hint),
    );
  }

  private engineChoice(given: JsonObject, path: JsonPath, base: EngineChoice): EngineChoice {
    const engine = ENGINES.find((each) => each === given.engine);
    if (given.engine !== undefined && engine === undefined)
      this.refuse([...path, 'engine'], `must be one of ${ENGINES.join(', ')}`);
    const text = (key: 'sparkUrl' | 'sparkFolder'): string | undefined => {
      const value = given[key];
      return value === undefined
        ? base[key]
        : typeof value === 'string'
          ? value
          : this.refuse([...path, key], 'must be text');
    };
    return { engine: engine ?? base.engine, sparkUrl: text('sparkUrl'), sparkFolder: text('sparkFolder') };
  }

  /** The settings at `path`, over `base`. */
  layer(
    { connections, badValues, allowedHosts, globalParameters, ...rest }: JsonObject,
    path: JsonPath,
    base: Settings,
  ): Settings {
    const mode = BAD_VALUE_MODES.find((each) => each === badValues);
    if (badValues !== undefined && mode === undefined)
      this.refuse([...path, 'badValues'], `must be one of ${BAD_VALUE_MODES.join(', ')}`);
    const bound = Object.entries(this.object(connections, [...path, 'connections'])).map(([name, value]) => [
      name.toLowerCase(),
      this.connection(value, [...path, 'connections', name]),
    ]);
    return {
      connections: { ...base.connections, ...Object.fromEntries(bound) },
      ...this.engineChoice(rest, path, base),
      globalParameters: {
        ...base.globalParameters,
        ...this.object(globalParameters, [...path, 'globalParameters']),
      },
      badValues: mode ?? base.badValues,
      allowedHosts:
        allowedHosts === undefined ? base.allowedHosts : this.hosts(allowedHosts, [...path, 'allowedHosts']),
    };
  }
}

function layersIn(file: string): { base: Settings; environments: Map<string, Settings> } {
  const json = new JsonFile(file);
  const reader = new SettingsReader(json);
  const top = reader.object(json.value, [], [...KEYS, 'environments', '$schema']);
  const base = reader.layer(top, [], NO_SETTINGS);
  const environments = Object.entries(reader.object(top.environments, ['environments'])).map(
    ([name, value]) => {
      const path = ['environments', name];
      return [name, reader.layer(reader.object(value, path, KEYS), path, base)] as const;
    },
  );
  return { base, environments: new Map(environments) };
}

export function environmentsIn(file: string): ReadonlyMap<string, Settings> {
  return existsSync(file) ? layersIn(file).environments : new Map();
}

/** Connections are keyed in lower case, as ADF's names ignore case. */
export function readSettings(file: string | undefined, env: string | undefined): Settings {
  const layers = file === undefined ? undefined : layersIn(file);
  const settings = env === undefined ? (layers?.base ?? NO_SETTINGS) : layers?.environments.get(env);
  if (settings !== undefined) return settings;
  throw new UsageError(
    `there is no environment ${env}`,
    didYouMean(String(env), layers?.environments.keys() ?? []) ??
      `add it under "environments" in ${SETTINGS_FILE}`,
  );
}
