import { expect, test } from 'vitest';
import { studioOn } from './studio.ts';

const json = (name: string, properties: object) => JSON.stringify({ name, properties }, undefined, '\t');
const reference = (referenceName: string, type: string) => ({ referenceName, type: `${type}Reference` });

/** A flow, a dataset and a pipeline that are all named `x`. */
const FILES = {
  'data/x.csv': 'a\n1\n',
  'dataflow/x.dfs':
    "// x\r\nsource(dataset: 'X') ~> A\r\nsource(path: './data/x.csv') ~> B\r\nB derive(b = 'x') ~> C\r\n",
  'dataflow/adf.json': json('adf', {
    type: 'MappingDataFlow',
    typeProperties: {
      sources: [{ name: 'In', dataset: reference('x', 'Dataset') }],
      sinks: [{ name: 'Out' }],
      scriptLines: ['source() ~> In', "In sink(path: 'data/x.csv') ~> Out"],
    },
  }),
  'dataset/x.json': json('x', { type: 'Json', linkedServiceName: reference('x', 'LinkedService') }),
  'pipeline/x.json': json('x', {
    activities: [{ typeProperties: { dataflow: reference('x', 'DataFlow') } }],
  }),
  'trigger/t.json': json('t', { pipelines: [{ pipelineReference: reference('x', 'Pipeline') }] }),
  'tests/x.test.json': '{"expect":{"C":[]}}',
};

const open = () =>
  studioOn(Object.fromEntries(Object.entries(FILES).map(([file, text]) => [`project/${file}`, text])));

test.each([
  [
    'flow',
    'dataflow/x.dfs',
    {
      'pipeline/x.json': ['"referenceName": "x"', '"referenceName": "y"'],
      'tests/x.test.json': ['}}', '},"flow": "y"}'],
    },
  ],
  ['dataset', 'dataset/x.json', { 'dataflow/adf.json': ['"x"', '"y"'], 'dataflow/x.dfs': ["'X'", "'y'"] }],
  ['pipeline', 'pipeline/x.json', { 'trigger/t.json': ['"x"', '"y"'] }],
  [
    'data',
    'data/x.csv',
    { 'dataflow/adf.json': ['x.csv', 'y.csv'], 'dataflow/x.dfs': ['./data/x', 'data/y'] },
  ],
])('renaming a %s changes what names it, and nothing else', async (kind, file, changes) => {
  const { ask, read } = await open();
  const renamed = file.replace('/x', '/y');
  expect(await ask('fileUsers', { kind, file })).toEqual(Object.keys(changes));
  expect(await ask('renameFile', { kind, file, name: kind === 'data' ? 'y.csv' : 'y' })).toBe(renamed);
  for (const [each, text] of Object.entries(FILES))
    if (each === file) expect(read(`project/${renamed}`)).toBe(text.replace('"name": "x"', '"name": "y"'));
    else expect(read(`project/${each}`), each).toBe(each in changes ? text.replace(...changes[each]) : text);
});

test('no name replaces another file, or leaves its folder', async () => {
  const { ask, write, list } = await open();
  write('project/data/b.csv', 'kept');
  const refusals = [
    ['flow', 'dataflow/x.dfs', 'ADF', 'taken'],
    ['flow', 'dataflow/x.dfs', '../y', 'cannot be empty, or hold'],
    ['flow', 'dataflow/x.dfs', '.y', 'leaves it alone'],
    ['flow', 'data/x.csv', 'y', 'there is no flow'],
    ['data', 'data/x.csv', 'b.csv', 'taken'],
    ['data', 'data/x.csv', 'x.parquet', 'extension'],
    ['data', 'weir.json', 'y.json', 'leaves it alone'],
  ];
  for (const [kind, file, name, message] of refusals)
    expect((await ask('renameFile', { kind, file, name })).message).toContain(message);
  const draft = { file: 'dataflow/adf.dfs', script: '' };
  expect((await ask('saveFlow', { draft, version: '' })).message).toContain('taken');
  expect([list('project/dataflow'), list('project/data')]).toEqual([
    ['adf.json', 'x.dfs'],
    ['b.csv', 'x.csv'],
  ]);
});

test('a deleted file is kept in the trash, beside an earlier one of its name', async () => {
  const { ask, read, write, list } = await open();
  await ask('deleteFile', { kind: 'data', file: 'data/x.csv' });
  write('project/data/x.csv', 'second');
  await ask('deleteFile', { kind: 'data', file: 'data/x.csv' });
  expect(list('project/data')).toEqual([]);
  expect(['x.csv', 'x-2.csv'].map((name) => read(`project/.weir/trash/${name}`))).toEqual([
    'a\n1\n',
    'second',
  ]);
  for (const file of ['weir.json', 'data', '../away.csv'])
    expect(await ask('deleteFile', { kind: 'data', file })).toHaveProperty('code');
});

test("data is listed from a folder named dataset, and the factory's JSON is not", async () => {
  const { ask, write } = await open();
  write('project/dataset/sales.csv', 'a\n');
  expect((await ask('project')).data.map(({ file }) => file)).toEqual(['data/x.csv', 'dataset/sales.csv']);
});

test("rows are asked for again when a flow changes, as it may be another's flowlet", async () => {
  const { ask, write } = await open();
  const { stamp } = await ask('project');
  write('project/dataflow/x.dfs', '');
  expect((await ask('project')).stamp).not.toBe(stamp);
});
