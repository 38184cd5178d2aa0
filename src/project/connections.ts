import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Endpoint, Problem } from '../steps/support/catalog.ts';
import { storeAt, VARIABLE } from './connection-url.ts';
import type { Project } from './project.ts';
import { SETTINGS_FILE } from './settings.ts';
import { withWebRules } from './web-connection.ts';

export function blocker(code: string, message: string, hint?: string): Problem {
  return { severity: 'blocker', code, message, hint };
}

/** The store that `weir.json` binds a linked service to. The service's own JSON is never read. */
export function storeOf({ root, settings }: Project, name: string): Pick<Endpoint, 'store' | 'problems'> {
  const blocked = (problem: Problem): Pick<Endpoint, 'store' | 'problems'> => ({
    store: undefined,
    problems: [problem],
  });
  const key = name.toLowerCase();
  const connection = Object.hasOwn(settings.connections, key) ? settings.connections[key] : undefined;
  if (connection === undefined)
    return blocked(
      blocker(
        'unbound',
        `the connection ${name} is not bound`,
        `add this to ${join(root, SETTINGS_FILE)}, naming the folder that holds its containers:\n{ "connections": { ${JSON.stringify(name)}: { "folder": "data" } } }\nor for a database or a service, its URL: { "url": "duckdb:local.duckdb" }`,
      ),
    );
  const written = 'url' in connection ? connection.url : connection.folder;
  const headers = ('url' in connection && connection.headers) || {};
  const unset = [...[written, ...Object.values(headers)].join(' ').matchAll(VARIABLE)].find(
    ([, variable]) => !process.env[variable ?? ''],
  );
  if (unset !== undefined)
    return blocked(
      blocker('no-variable', `the connection ${name} needs the environment variable ${unset[1]}`, 'set it'),
    );
  if ('url' in connection) {
    const plain = storeAt(name, written, root);
    const store = 'kind' in plain ? withWebRules(plain, headers, settings.allowedHosts) : plain;
    if (!('kind' in store)) return blocked(store);
    const { sparkPath } = connection;
    if (sparkPath === undefined) return { store, problems: [] };
    return ['s3', 'azure-blob'].includes(store.scheme)
      ? { store: { ...store, sparkPath }, problems: [] }
      : blocked(
          blocker(
            'settings',
            `the connection ${name} can have no sparkPath`,
            'it goes with a folder, S3 or Azure storage',
          ),
        );
  }
  const folder = written
    .replace(/^~(?=[\\/]|$)/, homedir)
    .replace(VARIABLE, (_, variable) => process.env[variable] ?? '');
  return { store: { kind: 'folder', connection: name, folder: resolve(root, folder) }, problems: [] };
}
