import { readFileSync } from 'node:fs';
import { WeirError } from '../../../errors.ts';
import { didYouMean } from '../../../script/suggest.ts';
import type { UrlStore } from '../../../steps/support/catalog.ts';

export const CONNECT_TIMEOUT_MS = 20_000;

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;
/** PostgreSQL's own `require` verifies nothing, which is not what most who write it want. */
const MODES = ['verify-full', 'require', 'no-verify', 'disable'];

interface ServerAddress {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password: string;
  readonly database: string;
  /** Undefined for a connection in the clear. */
  readonly tls: { readonly rejectUnauthorized: boolean; readonly ca?: string } | undefined;
  readonly parameters: URLSearchParams;
}

/** What a database's URL says. `others` are the parameters that its connector reads itself. */
export function serverAddress(
  store: UrlStore,
  usualPort: number,
  others: readonly string[] = [],
): ServerAddress {
  const { hostname, port, username, password, pathname, searchParams: parameters } = new URL(store.url());
  const refuse = (what: string, hint: string | undefined): never => {
    throw new WeirError('bad-url', `the URL of the connection ${store.connection} ${what}`, { hint });
  };
  const known = ['sslmode', 'sslrootcert', ...others];
  const stray = [...parameters.keys()].find((name) => !known.includes(name));
  if (stray !== undefined)
    refuse(`has a parameter ${stray}, which Weir does not take`, `it takes ${known.join(', ')}`);
  const host = hostname.replace(/^\[|\]$/g, '');
  const database = decodeURIComponent(pathname.slice(1));
  if (host === '' || database === '')
    refuse('needs a host and a database', `write it like ${store.scheme}://user:\${PASSWORD}@host/database`);
  const authority = parameters.get('sslrootcert');
  const mode = parameters.get('sslmode') ?? (LOOPBACK.test(host) && !authority ? 'disable' : 'verify-full');
  if (!MODES.includes(mode)) refuse(`cannot have sslmode=${mode}`, didYouMean(mode, MODES));
  return {
    host,
    port: Number(port || usualPort),
    user: decodeURIComponent(username),
    password: decodeURIComponent(password),
    database,
    tls:
      mode === 'disable'
        ? undefined
        : {
            rejectUnauthorized: mode !== 'no-verify',
            ...(authority && { ca: readFileSync(authority, 'utf8') }),
          },
    parameters,
  };
}
