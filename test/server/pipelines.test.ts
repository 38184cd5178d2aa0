import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listRuns } from '../../src/index.ts';
import { studioOn } from './studio.ts';

const file = 'pipeline/p.json';
const secured = JSON.stringify({
  properties: {
    description: 'plain',
    activities: [],
    parameters: { pin: { type: 'SecureString', defaultValue: 'open-sesame' } },
  },
});

test('a hidden value stays in its place, and is not downloaded', async () => {
  const { ask, send, read } = await studioOn({ [`project/${file}`]: secured });
  const { json, version } = await ask('openResource', { file });
  const [mark] = /\*\*\*\w+/.exec(json);
  for (const edited of [json.replace('plain', mark), json.replace(mark, `${mark}x`)])
    expect((await ask('saveResource', { file, json: edited, version })).message).toContain('a hidden value');
  await ask('saveResource', { file, json: json.replace('plain', 'new'), version });
  expect(read(`project/${file}`)).toBe(secured.replace('plain', 'new'));
  expect((await send(`file?name=${file}`)).status).toBe(422);
});

test('a flow cannot read a pipeline as data', async () => {
  const { preview } = await studioOn({ [`project/${file}`]: secured });
  for (const path of [file, 'pipeline', '*/*.json'])
    expect((await preview(`path: '${path}'`)).message).toContain('not a data file');
});

test("a flow's own run is in the history", async () => {
  const { run, path } = await studioOn({ 'project/in.csv': 'a\n1\n' });
  await run("source(path: 'in.csv') ~> In\nIn sink(path: 'o.csv') ~> Out");
  expect(await listRuns({ folder: path('project') })).toMatchObject([{ name: 'f', status: 'Succeeded' }]);
});

test('pipelines keep to the project', async () => {
  const { ask, path } = await studioOn({ [`project/${file}`]: secured, 'pipeline/other.json': secured });
  expect((await ask('openResource', { file: '../pipeline/other.json' })).code).toBe('outside');
  expect((await ask('saveResource', { file: 'pipeline/../a.json', json: secured, version: '' })).code).toBe(
    'usage',
  );
  symlinkSync(path('pipeline/other.json'), path('project/pipeline/linked.json'));
  for (const name of ['unpublished', 'publish', 'debug'])
    expect((await ask(name, { file, parameters: {} })).code).toBe('outside');
});

test.each([
  [3, 2],
  [150, 99],
])('a test saved from %i typed rows passes, and replaces no other', async (count, expected) => {
  const script = `source(output(id as long, code as string, day as date, price as decimal(10,2)), path: 'in.csv') ~> In
In filter(id > 0) ~> Some
Some derive(next = addDays(day, 1), twice = price * 2) ~> Out`;
  const lines = Array.from({ length: count }, (_, id) => `${id},007,2025-01-31,1.50`);
  const { ask, read } = await studioOn({
    'project/dataflow/f.dfs': script,
    'project/in.csv': ['id,code,day,price', ...lines].join('\n'),
  });
  const input = { draft: { file: 'dataflow/f.dfs', script }, stream: 'Out', name: 'f' };
  expect(await ask('saveTest', input)).toEqual({ file: 'tests/f.test.json', differences: [] });
  const rows = JSON.parse(read('project/tests/f.test.json')).expect.Out;
  expect(rows).toHaveLength(expected);
  expect(rows[0]).toMatchObject({ code: '007', next: '2025-02-01' });
  expect((await ask('saveTest', input)).code).toBe('conflict');
});

test("the Monitor names the files in an error from the project's root", async () => {
  const activities = [
    { name: 'Load', type: 'ExecuteDataFlow', typeProperties: { dataflow: { referenceName: 'f' } } },
  ];
  const { ask } = await studioOn({
    [`project/${file}`]: JSON.stringify({ properties: { activities } }),
    'project/dataflow/f.dfs':
      "source(path: 'in.csv') ~> In\nIn filter(nope > 1) ~> F\nF sink(path: 'o.csv') ~> Out",
    'project/in.csv': 'a\n1\n',
  });
  const id = await ask('debug', { file, parameters: {} });
  await expect.poll(async () => (await ask('runDetails', { id })).status, { timeout: 20_000 }).toBe('Failed');
  const [run, { runs }] = [await ask('runDetails', { id }), await ask('runs', {})];
  for (const { error } of [run, run.activities[0], runs[0]])
    expect(error.message).toMatch(/^(Load: )?dataflow.f\.dfs:2:/);
});
