import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Lifetime, useAzurite, useCosmos, useSeaweed } from '../../../test/stores/support/emulators.ts';
import { startMariaDb } from '../../../test/stores/support/servers.ts';

const PAGE_ROWS = 100;

/** A store on this machine. `place` is what a sink and a source say to reach the same rows. */
export interface Store {
  readonly url: string;
  readonly place: string;
  readonly toWrite: string;
  readonly toRead?: string;
  stop(): Promise<unknown>;
}

async function started<Emulator>(use: (lifetime: Lifetime) => Emulator): Promise<[Emulator, Store['stop']]> {
  const hooks: (() => Promise<void>)[] = [];
  const emulator = use({ beforeAll: (start) => hooks.push(start), afterAll: (stop) => hooks.push(stop) });
  const [start, stop] = hooks as [Store['stop'], Store['stop']];
  await start();
  return [emulator, stop];
}

async function fileStore(
  use: (lifetime: Lifetime) => { url(): string; container(files: Record<string, string>): Promise<string> },
): Promise<Store> {
  const [emulator, stop] = await started(use);
  // An emulator makes room for a container when it gets its first file.
  const container = await emulator.container({ first: 'file' });
  const place = `container: '${container}', format: 'parquet', fileName: 'orders.parquet'`;
  return { url: emulator.url(), place, toWrite: '', stop };
}

/** Keeps the rows that it is sent, by their ids, and gives them back in pages. */
async function restService(): Promise<Store> {
  const rows: object[] = [];
  const server = createServer(async (request, response) => {
    const sent = (await request.toArray()).join('');
    for (const row of JSON.parse(sent || '[]')) rows[Number(row.id)] = row;
    const page = Number(new URL(request.url ?? '', 'http://localhost').searchParams.get('page'));
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(sent ? {} : rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    place: "format: 'rest', entity: 'orders'",
    toWrite: `batchSize: ${PAGE_ROWS}`,
    toRead: "paginationRules: ['QueryParameters.page' -> 'RANGE:0::1', 'EndCondition:body' -> 'Empty']",
    stop: () => once(server.close(), 'close'),
  };
}

const TABLE = { place: "tableName: 'orders'", toWrite: 'recreate: true' };

/** Each store, with the file whose rows go to it. */
export const STORES: Readonly<Record<string, readonly [file: string, start: () => Promise<Store>]>> = {
  DuckDB: ['orders.parquet', async () => ({ ...TABLE, url: 'duckdb:store.duckdb', stop: async () => {} })],
  MariaDB: [
    'orders.parquet',
    async () => {
      const server = await startMariaDb();
      return { ...TABLE, url: await server.database(), stop: server.stop };
    },
  ],
  S3: ['orders.parquet', () => fileStore(useSeaweed)],
  'Azure storage': ['orders.parquet', () => fileStore(useAzurite)],
  'Cosmos DB': [
    'few.parquet',
    async () => {
      const [cosmos, stop] = await started(useCosmos);
      return {
        url: cosmos.url(),
        place: `container: '${await cosmos.container()}'`,
        toWrite: 'recreate: true',
        stop,
      };
    },
  ],
  REST: ['tenth.parquet', restService],
};
