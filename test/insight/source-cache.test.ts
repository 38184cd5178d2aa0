import { rmSync, statSync, utimesSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { cacheSources, openSession, previewStep, runFlow } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';

const session = useSession();

const ROWS = 120_000;
const csv = (first: string, last = '25/12/2024') =>
  `id;day;note\n${first};03/04/2024;"a;b"\n${Array.from({ length: ROWS }, (_, n) => `${n};${n === ROWS - 1 ? last : '25/12/2024'};row ${n}\n`).join('')}`;
const script = (type = 'integer', file = 'in.csv') =>
  `source(output(id as ${type}, day as date), path: '${file}') ~> In\nIn sink(path: 'out.csv') ~> Out`;

function project(files = { 'in.csv': csv('07') }) {
  const space = workspace({ ...files, 'flow.dfs': script() });
  const flow = space.path('flow.dfs');
  return {
    ...space,
    flow,
    cache: () => cacheSources(flow, { session: session() }),
    copies: () => space.list('.weir').filter((file) => /^cache.[0-9a-f-]+.rows\.parquet$/.test(file)),
    async run(options = {}) {
      const { sources } = await runFlow(flow, { session: session(), ...options });
      return {
        cached: sources[0].notes.includes('read from the cache'),
        rows: sources[0].rows,
        written: space.read('out.csv'),
      };
    },
  };
}

test('a run from the copy writes the same file as one without', async () => {
  const { cache, run } = project();
  const cold = await run();
  expect(await cache()).toEqual(['In']);
  expect(await run()).toEqual({ ...cold, cached: true });
  expect([cold.cached, (await run({ cache: false })).cached]).toEqual([false, false]);
  expect(await cache()).toEqual([]);
});

test('a file changed with its size and modified time kept is not served stale', async () => {
  const { cache, run, write, path, copies } = project();
  utimesSync(path('in.csv'), 1000, 1000);
  await cache();
  write('in.csv', csv('08'));
  utimesSync(path('in.csv'), 1000, 1000);
  expect(await run()).toMatchObject({ cached: false, written: expect.stringMatching(/^id,day,note\n8,/) });
  await cache();
  expect(copies()).toHaveLength(1);
});

test('other read options do not share a copy', async () => {
  const { cache, run, write } = project();
  await cache();
  write('flow.dfs', script('string'));
  expect(await run()).toMatchObject({ cached: false, written: expect.stringMatching(/^id,day,note\n07,/) });
});

test('a damaged or deleted cache changes nothing', async () => {
  const { cache, run, write, path, copies } = project();
  const cold = await run();
  await cache();
  write(`.weir/${copies()[0]}`, 'not parquet');
  expect(await run()).toEqual(cold);
  rmSync(path('.weir'), { recursive: true });
  expect(await run()).toEqual(cold);
});

test('a source with a bad value is not copied, and still fails with its line', async () => {
  const { cache, run } = project({ 'in.csv': csv('7', 'never') });
  expect(await cache()).toEqual([]);
  await expect(run()).rejects.toThrow(`in.csv:${ROWS + 2}`);
});

test('the copy used longest ago makes way under the cap', async () => {
  const { cache, write, path, copies } = project();
  await cache();
  const [older] = copies();
  vi.stubEnv('WEIR_CACHE_GB', String((1.5 * statSync(path(`.weir/${older}`)).size) / 1e9));
  write('other.csv', csv('1'));
  write('flow.dfs', script('integer', 'other.csv'));
  await cache().finally(vi.unstubAllEnvs);
  expect(copies()).toHaveLength(1);
  expect(copies()).not.toContain(older);
});

test('a preview in a session builds the copy behind it, after which nothing is provisional', async () => {
  const { flow, copies } = project();
  const own = await openSession();
  const first = await previewStep(flow, 'In', { session: own });
  expect(first).toMatchObject({ provisional: ['In'], uncached: ['In'] });
  await expect.poll(copies, { timeout: 60_000 }).toHaveLength(1);
  expect(await previewStep(flow, 'In', { session: own })).toEqual({
    ...first,
    provisional: [],
    uncached: [],
  });
  own.close();
});

test('weir preview leaves the copy to be built behind it', async () => {
  const { weir, copies } = project();
  expect(weir('preview', 'flow.dfs', 'In').stderr).toContain('Provisional');
  await expect.poll(copies, { timeout: 60_000 }).toHaveLength(1);
  expect(weir('run', 'flow.dfs').stdout).toContain('read from the cache');
});

test('a list of files in another order is not served from the old copy', async () => {
  const { cache, run, write } = project({ 'a.csv': csv('1'), 'b.csv': csv('2'), 'list.txt': 'a.csv\nb.csv' });
  write('flow.dfs', script('integer', "list.txt', fileList: true, format: 'delimited"));
  expect(await cache()).toEqual(['In']);
  write('list.txt', 'b.csv\na.csv');
  const { cached, written } = await run();
  expect([cached, written.split('\n', 2)[1][0]]).toEqual([false, '2']);
});

test('a glob with an empty file among its files uses its copy', async () => {
  const { cache, run, write } = project({ 'a1.csv': '', 'a2.csv': csv('1') });
  write('flow.dfs', script('integer', 'a*.csv'));
  await cache();
  expect((await run()).cached).toBe(true);
});

test.each([
  ['1,"a,b",2024-01-01\n2,"say ""hi""",\n', '1,"a,b",2024-01-01\n2,"say ""hi""",\n'],
  ['03,"needless",\n4,a#b,\n', '3,needless,\n4,"a#b",\n'],
  ['5,"two\nlines",\n', '5,"two\nlines",\n'],
])("a large copy's ready lines give the same file for %j, and all its rows count", async (odd, lines) => {
  const { cache, run, write } = project({
    'in.csv': `id,note,day\n${odd}${`9,${'é'.repeat(20)},\n`.repeat(ROWS)}`,
  });
  write(
    'flow.dfs',
    "source(output(id as integer, note as string, day as date), path: 'in.csv') ~> In\nIn filter(id < 9) ~> Few\nFew sink(path: 'out.csv') ~> Out",
  );
  const cold = await run();
  expect(cold).toMatchObject({ cached: false, written: `id,note,day\n${lines}` });
  expect(cold.rows).toBeGreaterThan(ROWS);
  await cache();
  expect(await run()).toEqual({ ...cold, cached: true });
});
