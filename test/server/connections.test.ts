import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../stores/support/free-port.ts';
import { webServer } from '../web/web-server.ts';
import { studioOn } from './studio.ts';

function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const bound = (connections: object) => ({ 'project/weir.json': JSON.stringify({ connections }) });

test('adds a connection as it was typed, and contacts it only when asked to', async () => {
  setVariables({ WEIR_CRM: 'dummy-token' });
  const { url, requests } = await webServer(() => ({ body: [] }));
  const { ask, read } = await studioOn({});
  const connection = { url, headers: { Authorization: `Bearer \${WEIR_CRM}` } };
  expect(await ask('saveConnection', { name: 'crm', ...connection })).toBeNull();
  expect(JSON.parse(read('project/weir.json'))).toEqual({ connections: { crm: connection } });
  expect((await ask('project')).connections).toEqual([{ name: 'crm', holds: 'rest', scheme: 'http' }]);
  expect(requests).toEqual([]);
  expect(await ask('testConnection', { name: 'crm' })).toBeNull();
  expect(requests[0].headers.authorization).toBe('Bearer dummy-token');
});

test('refuses a written secret, a foreign variable, a file outside and a borrowed identity', async () => {
  setVariables({ OTHER_TOKEN: 'dummy-other' });
  const { url, host, requests } = await webServer(() => ({}));
  const { ask, read } = await studioOn({});
  const refusals = [
    [{ url: `postgres://me:dummy@${host}/db` }, 'has a secret written in it'],
    [{ url, headers: { Authorization: 'Bearer dummy' } }, 'has a secret written in it'],
    [{ url: `${url}/\${OTHER_TOKEN}` }, 'start with WEIR_'],
    [{ url, headers: { 'X-Note': `\${OTHER_TOKEN}` } }, 'start with WEIR_'],
    [{ url: 'duckdb:../other.duckdb' }, 'may not touch'],
    [{ url: 'duckdb:.weir/own.duckdb' }, 'may not touch'],
    [{ url: `postgres://me@${host}/db?sslrootcert=/nowhere/ca.pem` }, 'may not touch'],
    [{ url: `azure-blob:${url}` }, 'credentials'],
    [{ url: `cosmos:AccountEndpoint=${url};Database=d` }, 'credentials'],
    [{ url: `s3:Endpoint=${url}` }, 'credentials'],
    [{ url: `mssql://${host}/db` }, 'credentials'],
    [{ folder: '..' }, 'leads outside'],
  ] as const;
  for (const call of ['tryConnection', 'saveConnection'])
    for (const [connection, message] of refusals)
      expect((await ask(call, { name: 'c', ...connection })).message).toContain(message);
  expect([read('project/weir.json'), requests]).toEqual(['{}', []]);
});

test.each(['whole', 'password'])('shows no URL, where the variable is the %s', async (part) => {
  const port = await freePort();
  const urlWith = (password: string) => `postgres://me:${password}@127.0.0.1:${port}/ledger`;
  setVariables({ DB: part === 'whole' ? urlWith('dummy-password') : 'dummy-password' });
  const url = part === 'whole' ? `\${DB}` : urlWith(`\${DB}`);
  const { ask, preview } = await studioOn(bound({ db: { url } }));
  const answers = [
    await preview("connection: 'db', tableName: 't'"),
    await ask('browse', { name: 'db', folder: '' }),
    await ask('testConnection', { name: 'db' }),
  ];
  for (const answer of answers) expect(JSON.stringify(answer)).toContain('refused');
  expect(JSON.stringify([answers, await ask('project')])).not.toMatch(new RegExp(`dummy|ledger|:${port}`));
});

test('lists a bound folder, but nothing private and nothing above it', async () => {
  const files = { 'lake/raw/a.csv': 'a\n1\n', 'lake/raw/.env': 'X=1', 'beside/b.csv': 'b\n1\n' };
  const { ask, preview } = await studioOn({ ...bound({ lake: { folder: '../lake' } }), ...files });
  expect(await ask('browse', { name: 'lake', folder: 'raw' })).toEqual([
    { name: 'a.csv', kind: 'file', options: { folderPath: 'raw', fileName: 'a.csv' } },
  ]);
  expect((await ask('browse', { name: 'lake', folder: '' }))[0].options).toEqual({ folderPath: 'raw' });
  expect((await preview("connection: 'lake', folderPath: 'raw'")).rows).toEqual([['1']]);
  expect((await ask('browse', { name: 'lake', folder: '../beside' })).code).toBe('outside');
});

test("lists a store's containers and files as the options of a source", async () => {
  const { url } = await webServer(({ query }) => ({
    body: query.has('list-type')
      ? '<ListBucketResult><Contents><Key>in/a.csv</Key><Size>4</Size></Contents></ListBucketResult>'
      : '<ListAllMyBucketsResult><Buckets><Bucket><Name>raw</Name></Bucket></Buckets></ListAllMyBucketsResult>',
  }));
  setVariables({ WEIR_KEY: 'dummy-key' });
  const { ask } = await studioOn({});
  await ask('saveConnection', {
    name: 's3',
    url: `s3:Endpoint=${url};AccessKeyId=\${WEIR_KEY};SecretAccessKey=\${WEIR_KEY}`,
  });
  const options = async (folder: string) => (await ask('browse', { name: 's3', folder }))[0].options;
  expect(await options('')).toEqual({ container: 'raw' });
  expect(await options('raw/in')).toEqual({ container: 'raw', folderPath: 'in', fileName: 'a.csv' });
});

test('changes the binding that is in force, and removes every one', async () => {
  const settings = (folder: string) => ({
    connections: { Lake: { folder: 'a' }, other: { folder: 'o' } },
    environments: {
      prod: { connections: { lake: { folder } } },
      test: { connections: { LAKE: { folder: 't' } } },
    },
  });
  const { ask, read } = await studioOn(
    {
      'project/weir.json': JSON.stringify(settings('p')),
      'project/f.dfs': "source(connection: 'lake') ~> S",
    },
    'prod',
  );
  expect((await ask('project')).connections[0]).toMatchObject({ name: 'Lake', folder: 'p' });
  expect((await ask('saveConnection', { name: 'Lake', folder: 'new' })).code).toBe('conflict');
  expect((await ask('saveConnection', { name: 'Lake', folder: '..', replaces: true })).code).toBe('outside');
  await ask('saveConnection', { name: 'Lake', folder: 'new', replaces: true });
  expect(JSON.parse(read('project/weir.json'))).toEqual(settings('new'));
  expect(await ask('connectionUsers', { name: 'Lake' })).toEqual(['f.dfs']);
  await ask('removeConnection', { name: 'Lake' });
  expect(JSON.parse(read('project/weir.json'))).toEqual({
    connections: { other: { folder: 'o' } },
    environments: { prod: { connections: {} }, test: { connections: {} } },
  });
});
