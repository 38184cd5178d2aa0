import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { studioOn } from './studio.ts';

async function fenced() {
  const studio = await studioOn({
    'project/weir.json': JSON.stringify({
      connections: {
        lake: { folder: '../lake' },
        local: { url: 'duckdb:local.duckdb' },
        db: { url: 'postgres://u:SECRET@127.0.0.1/d' },
      },
    }),
    'project/in.csv': 'a\n.git/config\n',
    'project/list.txt': '../away/x.csv\n',
    'project/.env': 'SECRET=1\n',
    'project/linkedService/s.json': '{"password": "SECRET"}',
    'lake/ok.csv': 'a\nfine\n',
    'away/x.csv': 'a\nSECRET\n',
    'away/f.dfs': '/* SECRET */',
    'away/deep/y.csv': 'a\nSECRET\n',
  });
  symlinkSync(studio.path('away/deep'), studio.path('project/link'));
  symlinkSync(studio.path('away/x.csv'), studio.path('project/linked.csv'));
  symlinkSync(studio.path('away/new.csv'), studio.path('project/dangling.csv'));
  symlinkSync(studio.path('away/f.dfs'), studio.path('project/linked.dfs'));
  return studio;
}

test('a call needs the token, and the Host and Origin of the page', async () => {
  const { url, headers } = await studioOn({});
  const status = (sent: object) =>
    new Promise((resolve) =>
      request(`${url.origin}/api/project`, { method: 'POST', headers: { ...sent } }, (response) =>
        resolve(response.resume().statusCode),
      ).end('{}'),
    );
  expect(url.hostname).toBe('127.0.0.1');
  expect(await status({ ...headers, origin: url.origin })).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await status({ ...headers, host: `example.test:${url.port}` })).toBe(403);
  expect(await status({ ...headers, origin: 'http://127.0.0.1:1' })).toBe(403);
});

test('a source reads only the project and its bound folders', async () => {
  const { preview, path } = await fenced();
  expect((await preview("path: '../lake/ok.csv'")).rows).toEqual([['fine']]);
  for (const place of [
    '../away/x.csv',
    path('away/x.csv'),
    'linked.csv',
    'link/y.csv',
    'link',
    'link/*.csv',
    '../*/x.csv',
    '../away/xx.csv',
  ])
    expect((await preview(`path: '${place}'`)).message, place).toContain('outside the project');
  expect((await preview("path: 'list.txt', fileList: true")).message).toContain('outside the project');
  expect((await preview("path: 'link/../x.csv'")).message).toContain('there is no file');
});

test("a database's query cannot read files either", async () => {
  const { preview, run, path } = await fenced();
  expect(
    (
      await run(
        "source(path: 'in.csv') ~> S\nS sink(connection: 'local', tableName: 't', recreate: true) ~> O",
      )
    ).sinks,
  ).toHaveLength(1);
  expect((await preview("connection: 'local', query: 'select 1 as n'")).rows).toEqual([['1']]);
  const query = `select * from read_csv('${path('away/x.csv')}')`;
  expect((await preview(`connection: 'local', query: \`${query}\``)).message).toMatch(
    /disabled|cannot access/i,
  );
});

test('secrets reach the browser by no road', async () => {
  const { preview, ask, send } = await fenced();
  const files = ['weir.json', '.env', 'linkedService/s.json', 'linked.dfs', 'linked.csv', '../away/f.dfs'];
  const answers: unknown[] = [await ask('project')];
  for (const file of files)
    answers.push(
      await preview(`path: '${file}'`),
      await ask('openFlow', { file }),
      await ask('openDataset', { file }),
      await (await send(`file?name=${file}`)).text(),
    );
  expect((await preview("path: 'weir.json'")).message).toContain('may hold secrets');
  expect(JSON.stringify(answers)).not.toContain('SECRET');
  expect(answers[0].connections.map(({ name }) => name)).toEqual(['lake', 'local', 'db']);
});

test('nothing is written or moved outside', async () => {
  const { run, ask, send, list, read } = await fenced();
  const before = [list('away'), read('project/weir.json')];
  for (const sink of [
    '../away/o.csv',
    'link/o.csv',
    'dangling.csv',
    'linked.csv',
    'weir.json',
    '.git/hooks/o.csv',
  ])
    expect((await run(`source(path: 'in.csv') ~> S\nS sink(path: '${sink}') ~> O`)).code, sink).toBe(
      'outside',
    );
  expect(
    (await run("source(path: 'in.csv', moveFiles: ['link']) ~> S\nS sink(path: 'o.csv') ~> O")).code,
  ).toBe('outside');
  expect((await ask('saveFlow', { draft: { file: 'link/n.dfs', script: '' }, version: '' })).code).toBe(
    'outside',
  );
  expect((await ask('saveConnection', { name: 'wide', folder: '..' })).code).toBe('outside');
  expect(await (await send('file?name=../../away/up.csv', { method: 'PUT', body: 'a' })).json()).toBe(
    'data/up.csv',
  );
  expect([list('away'), read('project/weir.json')]).toEqual(before);
});
