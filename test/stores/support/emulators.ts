import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { CosmosClient } from '@azure/cosmos';
import { BlobServiceClient } from '@azure/storage-blob';
import { afterAll, beforeAll } from 'vitest';
import { freePorts } from './free-port.ts';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const HOST = '127.0.0.1';
const EMULATORS = join(import.meta.dirname, '../emulators/node_modules');
export const KEY = btoa('a key for tests alone');

export const freshName = () => `t${randomUUID().slice(0, 8)}`;

interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** Rejects until the server is ready. */
  probe(): Promise<unknown>;
}

/** When a server starts and stops: by default, around the tests of one file or suite. */
export interface Lifetime {
  beforeAll(start: () => Promise<void>): void;
  afterAll(stop: () => Promise<void>): void;
}

const SUITE: Lifetime = { beforeAll, afterAll };

/** Runs a server, and gives its first port. */
function useProcess(
  lifetime: Lifetime,
  portCount: number,
  launch: (ports: number[], folder: string) => Launch,
) {
  let ports: number[] = [];
  let stop = async () => {};
  lifetime.beforeAll(async () => {
    ports = await freePorts(portCount);
    const folder = mkdtempSync(join(tmpdir(), 'server-'));
    const { command, args, env, probe } = launch(ports, folder);
    const child = spawn(command, args, { cwd: folder, env: { ...process.env, ...env }, stdio: 'ignore' });
    let hasEnded = false;
    const ended = once(child, 'exit')
      .catch(() => {})
      .then(() => (hasEnded = true));
    stop = async () => {
      child.kill('SIGKILL');
      await ended;
      rmSync(folder, { recursive: true, force: true });
    };
    while (
      !(await probe().then(
        () => true,
        () => false,
      ))
    ) {
      if (hasEnded) throw new Error(`${command} ${args[0]} did not start; .ci/run shows how to install it`);
      await sleep(200);
    }
  });
  lifetime.afterAll(() => stop());
  return () => ports[0] as number;
}

export function useAzurite(lifetime = SUITE) {
  const settings = (port: number, key = KEY) =>
    `DefaultEndpointsProtocol=http;AccountName=tests;AccountKey=${key};BlobEndpoint=http://${HOST}:${port}/tests`;
  const port = useProcess(lifetime, 1, ([own]) => ({
    command: process.execPath,
    args: [
      join(EMULATORS, 'azurite/dist/src/blob/main.js'),
      ...`--blobHost ${HOST} --blobPort ${own} --inMemoryPersistence --silent --skipApiVersionCheck --disableTelemetry`.split(
        ' ',
      ),
    ],
    env: { AZURITE_ACCOUNTS: `tests:${KEY}` },
    probe: () => fetch(`http://${HOST}:${own}`),
  }));
  const client = () => BlobServiceClient.fromConnectionString(settings(port()));
  return {
    port,
    client,
    url: (at = port(), key = KEY) => `azure-blob:${settings(at, key)}`,
    /** A new container with these files, made with the maker's client. */
    async container(files: Record<string, string | Uint8Array> = {}) {
      const { containerClient } = await client().createContainer(freshName());
      for (const [name, content] of Object.entries(files))
        await containerClient.getBlockBlobClient(name).uploadData(Buffer.from(content));
      return containerClient.containerName;
    },
  };
}

export function useSeaweed(lifetime = SUITE) {
  const bucket = async (at: number, files: Record<string, string | Uint8Array>) => {
    const client = new S3Client({
      endpoint: `http://${HOST}:${at}`,
      region: 'us-east-1',
      forcePathStyle: true,
      defaultsMode: 'standard',
      credentials: { accessKeyId: 'tests', secretAccessKey: KEY },
    });
    const Bucket = freshName();
    await client.send(new CreateBucketCommand({ Bucket }));
    for (const [Key, Body] of Object.entries(files))
      await client.send(new PutObjectCommand({ Bucket, Key, Body: Buffer.from(Body) }));
    client.destroy();
    return Bucket;
  };
  const port = useProcess(lifetime, 8, (ports, folder) => {
    const identity = {
      name: 'tests',
      credentials: [{ accessKey: 'tests', secretKey: KEY }],
      actions: ['Admin'],
    };
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
    const listeners = ['s3', 'master', 'volume', 'filer'].flatMap((part, at) => [
      `-${part}.port=${ports[2 * at]}`,
      `-${part}.port.grpc=${ports[2 * at + 1]}`,
    ]);
    return {
      command: join(EMULATORS, '../seaweedfs/bin/weed'),
      args: [
        ...`server -s3 -dir=. -ip=${HOST} -ip.bind=${HOST} -s3.ip.bind=${HOST} -s3.config=s3.json`.split(' '),
        ...'-master.telemetry=false -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock'.split(
          ' ',
        ),
        ...'-master.raftHashicorp -master.volumeSizeLimitMB=64 -volume.max=1000'.split(' '),
        ...listeners,
      ],
      probe: () => bucket(ports[0] as number, { ready: 'yes' }),
    };
  });
  return {
    port,
    url: (at = port(), key = KEY) =>
      `s3:Endpoint=http://${HOST}:${at};AccessKeyId=tests;SecretAccessKey=${key}`,
    container: (files: Record<string, string | Uint8Array> = {}) => bucket(port(), files),
  };
}

export function useCosmos(lifetime = SUITE) {
  const port = useProcess(lifetime, 1, ([own]) => ({
    command: process.execPath,
    args: [
      join(EMULATORS, '@vercel/cosmosdb-server/lib/cli.js'),
      '--no-ssl',
      '--host',
      HOST,
      '--port',
      `${own}`,
    ],
    probe: () => fetch(`http://${HOST}:${own}`),
  }));
  const database = async (id = 'fleet') => {
    const connectionPolicy = { enableEndpointDiscovery: false };
    const client = new CosmosClient({ endpoint: `http://${HOST}:${port()}`, key: KEY, connectionPolicy });
    return (await client.databases.createIfNotExists({ id })).database;
  };
  return {
    port,
    database,
    url: (at = port(), name = 'fleet') =>
      `cosmos:AccountEndpoint=http://${HOST}:${at}/;AccountKey=${KEY};Database=${name}`,
    async container(documents: object[] = [], partitionKey = '/id') {
      const { container } = await (await database()).containers.create({ id: freshName(), partitionKey });
      for (const document of documents) await container.items.create(document);
      return container.id;
    },
    /** A container's documents by id, without their system fields. */
    async documents(name: string) {
      const { resources } = await (await database()).container(name).items.readAll().fetchAll();
      return resources
        .map((item) => Object.fromEntries(Object.entries(item).filter(([key]) => !key.startsWith('_'))))
        .sort((a, b) => a.id.localeCompare(b.id));
    },
  };
}
