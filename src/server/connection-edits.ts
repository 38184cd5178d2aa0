import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { settingsIn, webUrl } from '../connectors/stores/remote/address.ts';
import { WeirError } from '../errors.ts';
import { VARIABLE } from '../project/connection-url.ts';
import { setValue, valueAt } from '../project/json-edits.ts';
import { type JsonPath, objectOf } from '../project/json-file.ts';
import type { Project } from '../project/project.ts';
import { readText } from '../project/read-text.ts';
import { sameName } from '../project/resource.ts';
import { saveText, versionOf } from '../project/save-text.ts';
import { type Connection, SETTINGS_FILE } from '../project/settings.ts';
import type { Store, UrlStore } from '../steps/support/catalog.ts';
import { reachable } from './bound-stores.ts';
import type { Workspace } from './workspace.ts';

/** Only with `replaces` may the name be one that is bound. */
const NAME = z.object({ name: z.string().min(1), replaces: z.boolean().optional() });

export const NEW_CONNECTION = z.union([
  NAME.extend({ folder: z.string().regex(/^[^$~]+$/) }),
  NAME.extend({ url: z.string().trim().min(1), headers: z.record(z.string(), z.string()).optional() }),
]);

export type NewConnection = z.infer<typeof NEW_CONNECTION>;

/** The browser may name only the variables that the user has set aside for Weir. */
const PREFIX = 'WEIR_';
const AZURE_HOST = /\.(core\.windows\.net|database\.windows\.net|documents\.azure\.com)$/i;

function beyondStudio(message: string, fix: string): WeirError {
  return new WeirError('outside', message, { hint: `${fix}, or add the connection in ${SETTINGS_FILE}` });
}

function isOutsideAzure(url: URL | undefined): boolean {
  return url !== undefined && !AZURE_HOST.test(url.hostname);
}

/** Whether it would sign in as this machine does, at a host that is not the cloud's own. */
function lendsIdentity(store: UrlStore): boolean {
  const [url, settings] = [new URL(store.url()), settingsIn(store)];
  if (store.scheme === 's3')
    return settings.has('endpoint') && !(settings.get('accesskeyid') && settings.get('secretaccesskey'));
  if (['mssql', 'sqlserver'].includes(store.scheme)) return !url.username && isOutsideAzure(url);
  if (store.scheme === 'cosmos')
    return (
      !settings.get('accountkey') &&
      isOutsideAzure(webUrl(settings.get('accountendpoint') ?? settings.get('')))
    );
  const account = webUrl(settings.get(''));
  return store.scheme === 'azure-blob' && !account?.searchParams.has('sig') && isOutsideAzure(account);
}

function checkVariables(texts: readonly string[]): void {
  for (const [, variable = ''] of texts.join(' ').matchAll(VARIABLE))
    if (!variable.startsWith(PREFIX))
      throw beyondStudio(
        `the Studio adds only variables whose names start with ${PREFIX}`,
        `name it ${PREFIX}${variable}`,
      );
}

function checkReach(workspace: Workspace, store: UrlStore): void {
  const authority = store.scheme === 'duckdb' ? null : new URL(store.url()).searchParams.get('sslrootcert');
  const file = store.scheme === 'duckdb' ? store.address : authority && resolve(authority);
  if (file && !workspace.allows(file))
    throw beyondStudio(
      `the connection ${store.connection} names a file that the Studio may not touch`,
      'move the file into the project',
    );
  if (store.scheme !== 'duckdb' && lendsIdentity(store))
    throw beyondStudio(
      `without a key of its own, ${store.connection} would show this machine's credentials to that host`,
      'give it a key',
    );
}

function soundProject(workspace: Workspace): Project {
  const project = workspace.project();
  if (project.settingsFailure !== undefined) throw project.settingsFailure;
  return project;
}

/** What a connection from the browser would be. It gets no file and no secret that the Studio is to leave alone. */
export function vetted(
  workspace: Workspace,
  { name, replaces, ...stated }: NewConnection,
): { readonly connection: Connection; readonly store: Store } {
  const project = soundProject(workspace);
  if (!replaces && Object.hasOwn(project.settings.connections, name.toLowerCase()))
    throw new WeirError('conflict', `there is already a connection ${name}`);
  if ('url' in stated) checkVariables([stated.url, ...Object.values(stated.headers ?? {})]);
  const connection = 'url' in stated ? stated : { folder: workspace.nameOf(workspace.allow(stated.folder)) };
  const settings = { ...project.settings, connections: { [name.toLowerCase()]: connection } };
  const store = reachable({ ...project, settings }, name);
  if (store.kind === 'url') checkReach(workspace, store);
  return { connection, store };
}

/** Where `weir.json` binds a name, as it spells it: at its top, then in each environment. */
function bindingsOf(json: string, name: string): JsonPath[] {
  const environments = Object.keys(objectOf(valueAt(json, ['environments'])));
  return [[], ...environments.map((env) => ['environments', env])].flatMap((layer) =>
    Object.keys(objectOf(valueAt(json, [...layer, 'connections'])))
      .filter((key) => sameName(key, name))
      .map((key) => [...layer, 'connections', key]),
  );
}

/** The settings know connections in lower case only. */
export function connectionNames({ root, settings }: Project): string[] {
  const names = Object.keys(settings.connections);
  const json = names.length === 0 ? '' : readText(join(root, SETTINGS_FILE));
  return names.map((name) => String(bindingsOf(json, name)[0]?.at(-1) ?? name));
}

function editSettings({ root }: Workspace, edit: (json: string) => string): void {
  const file = join(root, SETTINGS_FILE);
  const version = versionOf(file);
  saveText(file, edit(version === '' ? '{\n  "connections": {}\n}\n' : readText(file)), version);
}

/** It replaces the binding that is in force, which is the environment's own where that has one. */
export function saveConnection(workspace: Workspace, stated: NewConnection): void {
  const { connection, store } = vetted(workspace, stated);
  if (store.kind === 'folder') mkdirSync(store.folder, { recursive: true });
  editSettings(workspace, (json) => {
    const inForce = bindingsOf(json, stated.name).findLast(
      ([top, env]) => top === 'connections' || env === workspace.env,
    );
    return setValue(json, inForce ?? ['connections', stated.name], connection);
  });
}

export function removeConnection(workspace: Workspace, name: string): void {
  soundProject(workspace);
  editSettings(workspace, (json) =>
    bindingsOf(json, name).reduce((rest, path) => setValue(rest, path, undefined), json),
  );
}
