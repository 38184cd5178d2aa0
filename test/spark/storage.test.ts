import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runFlow } from '../../src/index.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';
import { folderS3 } from './folder-s3.ts';
import { numberedLines, watchLocalWrites } from './local-work.ts';

const flows = useFlows();
const ROWS = 100_000;
const TEXT = `id,name\n${numberedLines(ROWS, (at) => `${at},${((at * 7919) % 99_991) * 1234567}`)}`;

function bound(lake: object) {
  return { 'weir.json': JSON.stringify({ connections: { lake } }) };
}

function at(place: string) {
  const [container, folder, file] = place.split('/');
  return `connection: 'lake', container: '${container}', folderPath: '${folder}'${file ? `, fileName: '${file}'` : ''}`;
}

test('reads and writes a store where it lies, and leaves only the output', async () => {
  const lake = await folderS3({ 'raw/in/a b.csv': TEXT, 'raw/in/b.csv': TEXT, 'gold/parts/old.csv': 'old' });
  const local = watchLocalWrites(flows.session());
  const { report } = await flows.run(
    `source(output(id as integer, name as string), ${at('raw/in')}) ~> In
    In sink(${at('gold/one/all.csv')}) ~> A
    In sink(${at('gold/one/all.json')}) ~> B
    In sink(${at('gold/parts')}, format: 'parquet', truncate: true) ~> C`,
    bound(lake.connection),
  );
  expect([...report.sources, ...report.sinks].map(({ rows }) => rows)).toEqual(Array(4).fill(2 * ROWS));
  expect(lake.read('gold/one/all.csv') === TEXT + TEXT.slice('id,name\n'.length)).toBe(true);
  const documents = JSON.parse(lake.read('gold/one/all.json'));
  expect(documents.map(({ id }: { id: number }) => id)).toEqual(
    documents.map((_: unknown, row: number) => row % ROWS),
  );
  expect(lake.list('gold').filter((name) => !/^parts\/part-\d+-.*parquet$/.test(name))).toEqual([
    'one/all.csv',
    'one/all.json',
  ]);
  expect([local(), lake.moved]).toEqual([[], { down: 2 * (256 << 10), up: 0 }]);

  lake.moved.down = 0;
  const again = await flows.run(
    `source(${at('gold/parts')}, format: 'parquet') ~> In\nIn aggregate(top = max(id)) ~> A\nA sink(path: 'top.csv') ~> Out`,
    bound(lake.connection),
  );
  expect([again.read('top.csv'), again.report.sources[0].rows]).toEqual([`top\n${ROWS - 1}\n`, 2 * ROWS]);
  expect(lake.moved.down).toBeLessThan(10_000);
});

test('infers types from every row without fetching them', async () => {
  const lake = await folderS3({ 'raw/in/a.csv': `${TEXT}1.5,2\n` });
  const { types } = await flows.table(
    `source(${at('raw/in')}, inferDriftedColumnTypes: true) ~> In\nIn aggregate(id = max(id)) ~> A`,
    bound(lake.connection),
  );
  expect([types, lake.moved.down]).toEqual([[expect.stringMatching(/^(decimal|double)/)], 256 << 10]);
});

test.each([
  ['a field over two lines', '7,"a\nb"\n', '', '7,"a\nb"\n'],
  ['an escape', '7,"a\\\\b"\n', ", escapeChar: '\\\\'", '7,a\\b\n'],
])('fetches a file whose end has %s, and stages it beside the sink', async (_, end, options, written) => {
  const lake = await folderS3({ 'raw/in/a.csv': TEXT + end });
  await flows.run(
    `source(${at('raw/in')}${options}) ~> In\nIn sink(${at('raw/out/a.csv')}) ~> Out`,
    bound(lake.connection),
  );
  expect(lake.read('raw/out/a.csv') === TEXT + written).toBe(true);
  expect(lake.list()).toEqual(['raw/in/a.csv', 'raw/out/a.csv']);
});

test('names a bad value with its line, and leaves the store as it was', async () => {
  const lake = await folderS3({
    'raw/in/a.csv': `${TEXT}x7,b\n`,
    'raw/in/b.csv': TEXT,
    'raw/out/a.csv': 'old',
  });
  const script = `source(${at('raw/in/b.csv')}) ~> Good\nGood sink(${at('raw/out/a.csv')}) ~> First
    source(output(id as integer, name as string), ${at('raw/in/a.csv')}) ~> In\nIn sink(${at('raw/out/b.csv')}) ~> Out`;
  await expect(flows.run(script, bound(lake.connection))).rejects.toThrow(`a.csv:${ROWS + 2}`);
  expect([lake.list('raw/out'), lake.read('raw/out/a.csv')]).toEqual([['a.csv'], 'old']);
});

test.each([
  ['another folder', () => workspace().folder],
  ['a file system that the cluster lacks', () => 'none://'],
])('says so where sparkPath names %s', async (_, sparkPath) => {
  const lake = await folderS3({ 'raw/in/a.csv': TEXT });
  const files = { ...bound({ ...lake.connection, sparkPath: sparkPath() }), 'a.csv': 'a,b\n1,2\n' };
  for (const script of [
    `source(${at('raw/in')}) ~> In\nIn sink(path: 'out.csv') ~> Out`,
    `source(path: 'a.csv') ~> In\nIn sink(${at('raw/out/a.csv')}) ~> Out`,
  ])
    await expect(flows.run(script, files)).rejects.toThrow(/^Spark at .* cannot see lake$/);
  expect(lake.list()).toEqual(['raw/in/a.csv']);
});

test('takes no secret in sparkPath', async () => {
  const failure = flows.run(
    "source(path: 'a.csv') ~> In",
    bound({ folder: '.', sparkPath: 's3a://key:hush@b' }),
  );
  await expect(failure).rejects.toThrow(/^(?!.*hush).*sparkPath must be/s);
});

test('reaches a folder under the name that the cluster has for it', async () => {
  const space = workspace({ 'data/raw/in/a.csv': 'id,name\n1,a\n', 'data/raw/in/b.csv': 'id,name\n2,b\n' });
  const elsewhere = workspace().path('mounted');
  space.write('weir.json', bound({ folder: 'data', sparkPath: elsewhere })['weir.json']);
  const script = `source(${at('raw/in')}, rowUrlColumn: 'from') ~> In\nIn sink(${at('raw/out/a.csv')}) ~> Out`;
  const run = () => runFlow({ script, folder: space.folder }, { session: flows.session() });
  await expect(run()).rejects.toThrow(/cannot see .*data$/);
  symlinkSync(space.path('data'), elsewhere);
  const local = watchLocalWrites(flows.session());
  await run();
  expect(readFileSync(space.path('data/raw/out/a.csv'), 'utf8')).toMatch(
    /^id,name,from\n1,a,.*in\/a.csv\n2,b,.*in\/b.csv\n$/,
  );
  expect([local(), space.list('data')]).toEqual([[], ['raw/in/a.csv', 'raw/in/b.csv', 'raw/out/a.csv']]);
});
