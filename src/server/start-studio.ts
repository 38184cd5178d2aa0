import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { reasonOf } from '../connectors/output/paths.ts';
import { UsageError, WeirError } from '../errors.ts';
import { isFolder } from '../project/project.ts';
import { openSession, type SessionOptions } from '../run/session.ts';
import { studioApp } from './studio-app.ts';
import { Workspace } from './workspace.ts';

export interface StudioOptions extends SessionOptions {
  /** By default, any that is free. */
  readonly port?: number | undefined;
  readonly env?: string | undefined;
}

interface Studio {
  /** The page's address, with the token that it needs. */
  readonly url: string;
  /** Stops the work in hand, and waits for it to clear up. */
  close(): Promise<void>;
}

export async function startStudio(
  folder: string,
  { port = 0, env, ...options }: StudioOptions = {},
): Promise<Studio> {
  if (!isFolder(folder))
    throw new UsageError(`there is no folder ${folder}`, `make it with: weir init ${folder}`);
  const session = await openSession(options);
  try {
    const token = randomBytes(24).toString('hex');
    const listener = getRequestListener(studioApp(new Workspace(folder, env, session), token).fetch, {
      overrideGlobalObjects: false,
    });
    const inHand = new Set<Promise<void>>();
    const server = createServer((request, response) => {
      const answering = listener(request, response).finally(() => inHand.delete(answering));
      inHand.add(answering);
    });
    await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
      throw new WeirError('port', `cannot listen on port ${port}: ${reasonOf(error)}`, {
        hint: 'choose another with --port',
      });
    });
    return {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
      async close() {
        server.close().closeAllConnections();
        await Promise.allSettled(inHand);
        session.close();
      },
    };
  } catch (error) {
    session.close();
    throw error;
  }
}
