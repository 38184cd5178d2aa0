import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { studioOn } from './studio.ts';

test('a save keeps the encoding, and never overwrites a change on disk', async () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const { ask, path, write, read, list } = await studioOn({ 'project/f.dfs': utf16('source() ~> É\r\n') });
  const { script, version } = await ask('openFlow', { file: 'f.dfs' });
  const draft = { file: 'f.dfs', script: `${script}É filter(( ~> Unfinished` };
  const saved = await ask('saveFlow', { draft, version });
  expect(readFileSync(path('project/f.dfs'))).toEqual(utf16(draft.script));
  write('project/f.dfs', 'theirs');
  for (const stale of [saved, ''])
    expect((await ask('saveFlow', { draft, version: stale })).code).toBe('conflict');
  expect([read('project/f.dfs'), list('project')]).toEqual(['theirs', ['f.dfs', 'weir.json']]);
});

test("a renamed step of ADF's JSON keeps its dataset, before and after a save", async () => {
  const file = 'dataflow/f.json';
  const typeProperties = {
    sources: [{ name: 'In', dataset: { referenceName: 'Raw' } }],
    scriptLines: ['source() ~> In'],
  };
  const { ask, read } = await studioOn({
    'project/data/a.csv': 'x\n1\n',
    [`project/${file}`]: JSON.stringify({ properties: { type: 'MappingDataFlow', typeProperties } }),
  });
  await ask('saveConnection', { name: 'store', folder: 'data' });
  await ask('saveDataset', {
    file: 'dataset/Raw.json',
    version: '',
    fields: { type: 'DelimitedText', connection: 'store', fileName: 'a.csv', firstRowAsHeader: true },
  });
  const { version } = await ask('openFlow', { file });
  const draft = { file, script: 'source() ~> Renamed', base: version, renames: { Renamed: 'In' } };
  expect((await ask('preview', { draft, stream: 'Renamed', limit: 5, lane: '' })).rows).toEqual([['1']]);
  await ask('saveFlow', { draft, version });
  expect(JSON.parse(read(`project/${file}`)).properties.typeProperties.sources).toEqual([
    { name: 'Renamed', dataset: { referenceName: 'Raw' } },
  ]);
});

test('a dropped file never replaces another', async () => {
  const { send, read } = await studioOn({ 'project/data/a.csv': 'old' });
  expect(await (await send('file?name=a.csv', { method: 'PUT', body: 'new' })).json()).toBe('data/a-2.csv');
  expect([read('project/data/a.csv'), read('project/data/a-2.csv')]).toEqual(['old', 'new']);
});

test("a connection that is chosen for a step goes before its node's dataset", async () => {
  const file = 'dataflow/f.json';
  const typeProperties = {
    sources: [{ name: 'In', dataset: { referenceName: 'Raw' } }],
    script: 'source() ~> In',
  };
  const location = { fileName: 'a.csv' };
  const { ask } = await studioOn({
    'project/weir.json': JSON.stringify({ connections: { old: { folder: 'old' }, new: { folder: 'new' } } }),
    'project/old/a.csv': 'old\n',
    'project/new/a.csv': 'new\n',
    'project/dataset/Raw.json': JSON.stringify({
      properties: {
        type: 'DelimitedText',
        linkedServiceName: { referenceName: 'old' },
        typeProperties: { location },
      },
    }),
    [`project/${file}`]: JSON.stringify({ properties: { type: 'MappingDataFlow', typeProperties } }),
  });
  // Without `openFlow`, as for a tab that an earlier Studio opened.
  const base = await ask('version', { file });
  const script = "source(connection: 'new', fileName: 'a.csv', columnNamesAsHeader: false) ~> In";
  const { rows } = await ask('preview', { draft: { file, script, base }, stream: 'In', limit: 5, lane: '' });
  expect(rows).toEqual([['new']]);
});
