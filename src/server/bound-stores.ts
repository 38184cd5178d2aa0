import { WeirError } from '../errors.ts';
import { VARIABLE } from '../project/connection-url.ts';
import { storeOf } from '../project/connections.ts';
import type { Project } from '../project/project.ts';
import { keepSecret } from '../secrets.ts';
import type { Store } from '../steps/support/catalog.ts';

/** From now on, no message shows a connection's URL, or what the environment puts into it. */
export function hideUrl(project: Project, name: string): void {
  const connection = project.settings.connections[name.toLowerCase()];
  const { store } = storeOf(project, name);
  if (store?.kind !== 'url' || connection === undefined || !('url' in connection)) return;
  for (const [, variable = ''] of connection.url.matchAll(VARIABLE)) keepSecret(process.env[variable] ?? '');
  if (store.address !== `${store.scheme}:`) keepSecret(store.address.replace(/\/$/, ''));
  const host = store.scheme === 'duckdb' ? '' : new URL(store.url()).host;
  if (!connection.url.includes(host)) keepSecret(host);
}

export function reachable(project: Project, name: string): Store {
  hideUrl(project, name);
  const { store, problems } = storeOf(project, name);
  if (store !== undefined) return store;
  const { code = 'unbound', message = '', hint } = problems[0] ?? {};
  throw new WeirError(code, message, {
    hint: code === 'no-variable' ? 'set it, and start weir studio again' : hint,
  });
}
