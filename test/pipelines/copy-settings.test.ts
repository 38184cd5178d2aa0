import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { checkProject, runPipeline } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { activity, dataset, factory, pipeline, reference, resource } from './factory.ts';

const session = useSession();
const copy = (from, to, settings = {}, rest = {}) =>
  activity('Copy', 'Copy', settings, { inputs: [from], outputs: [to], ...rest });
const [IN, OUT] = [reference('csv', { folder: 'in' }), reference('csv', { folder: 'out' })];
const LOG = { linkedServiceName: reference('lake'), path: 'box/log' };
const TYPED = { mappings: [{ source: { name: 'id' }, sink: { name: 'id', type: 'Int32' } }] };

function project(activities, files = {}, settings = {}) {
  const space = factory({ ...pipeline(activities), ...dataset('json', 'Json'), ...files }, settings);
  const logged = () =>
    space
      .list('lake/box/log')
      .map((name) => space.read(`lake/box/log/${name}`))
      .join('');
  return { ...space, logged, run: () => runPipeline('main', { folder: space.folder, session: session() }) };
}

/** A REST dataset `api`, whose service refuses the id 2. */
async function service(activities, files) {
  const calls = [];
  const http = createServer(async (request, response) => {
    const body = await text(request);
    calls.push([request.method, request.headers['x-tenant'], body]);
    if (request.url.endsWith('.txt')) response.end(request.url.endsWith('list.txt') ? 'a.txt\n' : 'A');
    else if (request.method !== 'GET') response.writeHead(body === '{"id":"2"}' ? 400 : 200).end('{}');
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const api = resource('dataset', 'api', {
    type: 'RestResource',
    linkedServiceName: reference('web'),
    typeProperties: {},
  });
  const connections = { lake: { folder: 'lake' }, web: { url: `http://127.0.0.1:${http.address().port}/` } };
  return { calls, ...project(activities, { ...api, ...files }, { connections }) };
}

test.each([
  ['logSettings', { logSettings: { enableCopyActivityLog: true, logLocationSettings: LOG } }],
  ['redirectIncompatibleRowSettings', { redirectIncompatibleRowSettings: LOG }],
])('rows that do not fit are skipped, counted, and logged by %s', async (_, log) => {
  const settings = { enableSkipIncompatibleRow: true, translator: TYPED, ...log };
  const { run, read, logged } = project([copy(IN, reference('json', { folder: 'out' }), settings)], {
    'lake/box/in/a.csv': 'id,name\n1,Ada\nx,Bo\n3,Cy,extra\n4,Di\n',
    'lake/box/in/b.csv': 'id,name\n5,Ed\n',
  });
  expect((await run()).activities[0]).toMatchObject({
    output: { rowsRead: 5, rowsCopied: 3, rowsSkipped: 2 },
  });
  expect(read('lake/box/out/a.json')).toBe('{"id":1}\n{"id":4}\n');
  expect(logged()).toMatch(/x,Bo,.*id.*\n3,Cy,.+\n/);
});

test('skipping needs no log, and leaves a source without faults whole', async () => {
  const settings = { enableSkipIncompatibleRow: true };
  const { run } = project([copy(reference('json', { folder: 'in' }), OUT, settings)], {
    'lake/box/in/a.json': '{"id":1}\n',
  });
  expect((await run()).activities[0]).toMatchObject({ output: { rowsCopied: 1, rowsSkipped: 0 } });
});

test('rows that a store refuses are skipped, counted and logged', async () => {
  const settings = { enableSkipIncompatibleRow: true, logSettings: { logLocationSettings: LOG } };
  const { run, logged } = await service([copy(IN, reference('api'), settings)], {
    'lake/box/in/a.csv': 'id\n1\n2\n3\n',
  });
  expect((await run()).activities[0]).toMatchObject({ output: { rowsCopied: 2, rowsSkipped: 1 } });
  expect(logged()).toMatch(/2"?,.*400/);
});

test('a flow whose other rows have landed is not retried by its policy', async () => {
  const load = activity(
    'Load',
    'ExecuteDataFlow',
    { dataflow: reference('Load') },
    { policy: { retry: 1, retryIntervalInSeconds: 0 } },
  );
  const { run, calls } = await service([load], {
    'in.csv': 'id\n1\n2\n',
    'dataflow/Load.dfs':
      "source(output(id as string), path: 'in.csv') ~> In\nIn sink(dataset: 'api', errorHandlingOption: 'allErrors') ~> Out",
  });
  expect([(await run()).error.code, calls.length]).toEqual(['refused-rows', 2]);
});

test("a REST sink's method, headers and batches are used", async () => {
  const sink = {
    requestMethod: 'PUT',
    additionalHeaders: { 'x-tenant': 'a' },
    writeBatchSize: 2,
    requestInterval: 1,
  };
  const { run, calls } = await service([copy(IN, reference('api'), { sink })], {
    'lake/box/in/a.csv': 'id\n1\n3\n',
  });
  await run();
  expect(calls).toEqual([['PUT', 'a', '[{"id":"1"},{"id":"3"}]']]);
});

test("hidden files and Spark's markers are not rows, but a binary copy takes them", async () => {
  const files = {
    'lake/box/in/a.csv': 'id\n1\n',
    'lake/box/in/.a.csv.crc': 'id\n9\n',
    'lake/box/in/_SUCCESS': '',
  };
  const bytes = copy(
    reference('bytes', { folder: 'in' }),
    reference('bytes', { folder: 'out' }),
    {},
    { name: 'Bytes' },
  );
  const { run, read } = project([copy(IN, reference('csv', { file: 'all.csv' })), bytes], files);
  expect((await run()).activities.map(({ output }) => output?.filesRead)).toEqual([1, 3]);
  expect(read('lake/box/all.csv')).toBe('id\n1\n');
});

test.each([
  [
    { source: { sqlReaderStoredProcedureName: '@pipeline().RunId' } },
    'sqlReaderStoredProcedureName is not supported',
  ],
  [
    { sink: { sqlWriterStoredProcedureName: 'load', preCopyScript: '@pipeline().RunId' } },
    'sqlWriterStoredProcedureName',
  ],
  [{ source: { storeSettings: { requestMethod: 'POST' } } }, 'requestMethod is not supported'],
  [{ sink: { formatSettings: { maxRowsPerFile: 10 } } }, 'maxRowsPerFile is not supported'],
  [
    { translator: { typeConversionSettings: { dateTimeFormat: 'dd/MM/yyyy' } } },
    'dateTimeFormat is not supported',
  ],
  [{ translator: { mappings: [{ source: { name: 'a' }, sink: { path: '$.b.c' } }] } }, 'nested column'],
  [
    { enableSkipIncompatibleRow: true, source: { storeSettings: { deleteFilesAfterCompletion: true } } },
    'would be lost',
  ],
  [
    { enableSkipIncompatibleRow: true, logStorageSettings: { linkedServiceName: reference('logs') } },
    'logs is not bound',
  ],
])('%j stops the run before it starts', async (settings, message) => {
  await expect(project([copy(IN, OUT, settings)]).run()).rejects.toThrow(message);
});

test('a setting that changes no row is only warned of, and one that is off not at all', async () => {
  const settings = {
    validateDataConsistency: true,
    translator: { typeConversionSettings: { treatBooleanAsNumber: false } },
  };
  const { folder, run } = project([copy(IN, OUT, settings)], { 'lake/box/in/a.csv': 'id\n1\n' });
  const [{ diagnostics }] = (await checkProject(folder, { session: session() })).pipelines;
  expect(diagnostics).toMatchObject([
    { severity: 'warning', message: 'Copy: validateDataConsistency has no effect' },
  ]);
  expect((await run()).status).toBe('Succeeded');
});

const mapped = (...pairs) => ({
  translator: { mappings: pairs.map(([source, name, type]) => ({ source, sink: { name, type } })) },
});
const BARE = resource('dataset', 'bare', {
  type: 'DelimitedText',
  linkedServiceName: reference('lake'),
  schema: [{ name: 'x' }, { name: 'y' }, { name: 'z' }],
  typeProperties: { location: { container: 'box', folderPath: 'in' } },
});

test.each([
  ['ordinals, without a header', reference('bare'), '', { ordinal: 2 }, { ordinal: 1 }],
  ['ordinals, under a header', IN, 'x,y,z\n', { ordinal: 2 }, { ordinal: 1 }],
  ["ADF's own names", reference('bare'), '', { name: 'Prop_1' }, { name: 'Prop_0' }],
  ["the schema's names", reference('bare'), '', { name: 'y' }, { name: 'x' }],
])('typed mappings by %s take the right columns', async (_, from, header, second, first) => {
  const settings = {
    ...mapped([second, 'b', 'Int32'], [first, 'a'], [{ name: 'k' }, 'k']),
    source: { additionalColumns: [{ name: 'k', value: 'v' }] },
  };
  const files = { ...BARE, 'lake/box/in/a.csv': `${header}007,2,3\n` };
  const { run, read } = project([copy(from, reference('json', { file: 'out.json' }), settings)], files);
  expect((await run()).error).toBeUndefined();
  expect(read('lake/box/out.json')).toBe('{"b":2,"a":"007","k":"v"}\n');
});

test.each([
  [IN, mapped([{ name: 'y' }, 'b', 'Int32'], [{ ordinal: 1 }, 'a']), 'partly by name'],
  [IN, mapped([{ name: 'y' }, 'b', 'Int32'], [{ name: 'y' }, 'a', 'String']), 'two types'],
  [reference('bare'), mapped([{ name: 'other' }, 'b', 'Int32']), 'means no column'],
])('mappings that would take a wrong value stop the run %#', async (from, settings, message) => {
  await expect(project([copy(from, reference('json'), settings)], BARE).run()).rejects.toThrow(message);
});

test('a move onto itself keeps the file', async () => {
  const settings = {
    source: { storeSettings: { deleteFilesAfterCompletion: true } },
    sink: { formatSettings: { fileExtension: '.csv' } },
  };
  const { run, read } = project([copy(IN, IN, settings)], { 'lake/box/in/a.csv': 'id\n1\n' });
  await run();
  expect(read('lake/box/in/a.csv')).toBe('id\n1\n');
});

test('a column that the file lacks is named, without a place in a script', async () => {
  const { run } = project([copy(IN, reference('json'), { translator: TYPED })], {
    'lake/box/in/a.csv': 'key\n1\n',
  });
  expect((await run()).error.message).toBe('Copy: in/a.csv has no column id');
});

test('a list of files may lie in a remote store', async () => {
  const remote = resource('dataset', 'remote', {
    type: 'Binary',
    linkedServiceName: reference('web'),
    typeProperties: { location: { folderPath: 'in' } },
  });
  const source = { storeSettings: { fileListPath: 'in/list.txt' } };
  const { run, read } = await service(
    [copy(reference('remote'), reference('bytes', { folder: 'out' }), { source })],
    remote,
  );
  expect((await run()).error).toBeUndefined();
  expect(read('lake/box/out/a.txt')).toBe('A');
});

test("a REST source's time-out is used", async () => {
  const source = { httpRequestTimeout: '00:00:01', requestMethod: 'GET', requestInterval: '00.00:00:00.010' };
  const { run } = await service(
    [copy(reference('api'), OUT, { source }, { policy: { timeout: '00:00:50' } })],
    {},
  );
  expect((await run()).error.message).toContain('did not answer in time');
});

test.each([
  ['near the top', 'a,b,c\n,,\n1,2,3\n,,\n', 3],
  ['far down', `a,b,c\n${'1,2,3\n'.repeat(60_000)},,\n4,5,6\n`, 60_002],
  ['and no others', 'a,b,c\n,,\n', 1],
])('a copy keeps rows of empty fields %s', async (_, csv, rows) => {
  const { run, read } = project([copy(IN, OUT)], { 'lake/box/in/a.csv': `${csv}\n` });
  expect((await run()).activities[0].output).toMatchObject({ rowsRead: rows, rowsCopied: rows });
  expect(read('lake/box/out/a.txt')).toBe(csv);
});
