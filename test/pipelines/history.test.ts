import { appendFileSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ownedName } from '../../src/connectors/owned-folder.ts';
import {
  cancelRun,
  getRun,
  listRuns,
  listVersions,
  publish,
  retryRun,
  rollBack,
  runPipeline,
  unpublishedChanges,
} from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';
import {
  APPEND,
  activity,
  expression,
  factory,
  flow,
  pass,
  pipeline,
  reference,
  resource,
} from './factory.ts';

const session = useSession();
const LOAD = { 'in.csv': 'a\n1\n', 'dataflow/Load.dfs': APPEND('out') };

test('the command line records a flow of a project, and lists it', () => {
  const { weir } = factory(LOAD);
  weir('run', 'Load', '--param', 'label=x');
  const [run] = JSON.parse(weir('runs', '--json').stdout).runs;
  expect(run).toMatchObject({
    name: 'Load',
    status: 'Succeeded',
    parameters: { label: 'x' },
    rows: { written: { Out: 1 } },
  });
  expect(weir('runs', 'show', run.id).stdout).toContain('Wrote Out: 1 row');
  expect(weir('runs', 'show', '../../x').status).toBe(2);
});

test('a lone flow leaves no history, and a history that cannot be written fails no run', () => {
  const lone = workspace({ 'in.csv': 'a\n1\n', 'load.dfs': APPEND('out') });
  expect([lone.weir('run', 'load.dfs').status, lone.exists('.weir')]).toEqual([0, false]);
  expect(factory({ ...LOAD, '.weir': 'a file, so no folder can be made' }).weir('run', 'Load').status).toBe(
    0,
  );
});

test('old runs expire, a torn line is passed over, and a newer format is refused', async () => {
  const { folder, exists, path } = factory({
    ...pipeline([pass('A')]),
    '.weir/runs/20200101/index.jsonl': '',
  });
  const { id } = await runPipeline('main', { folder });
  expect(exists('.weir/runs/20200101')).toBe(false);
  const index = path(`.weir/runs/${id.slice(0, 8)}/index.jsonl`);
  appendFileSync(index, '\n{"format":1,"id":"202');
  await runPipeline('main', { folder });
  expect(listRuns({ folder }).map(({ status }) => status)).toEqual(['Succeeded', 'Succeeded']);
  appendFileSync(index, '\n{"format":2}');
  expect(() => listRuns({ folder })).toThrow('has format 2');
});

test('a run is seen while it goes, and can be cancelled', async () => {
  const { folder } = factory(
    pipeline([activity('Long', 'Wait', { waitTimeInSeconds: 60 }), pass('After', 'Long:Completed')]),
  );
  const running = runPipeline('main', { folder });
  await expect.poll(() => listRuns({ folder, status: 'InProgress' })).toHaveLength(1);
  const [{ id }] = listRuns({ folder });
  cancelRun(id, { folder });
  await running;
  expect(getRun(id, { folder })).toMatchObject({
    status: 'Cancelled',
    activities: [{ status: 'Cancelled' }, { status: 'Skipped' }],
  });
});

test('reruns make only the changes that are still to make', async () => {
  const { folder, list, write } = factory({
    ...LOAD,
    'dataflow/Read.dfs':
      "parameters{ file as string }\nsource(path: $file) ~> In\nIn sink(path: 'read/', format: 'delimited') ~> Out",
    'a.csv': 'a\n1\n',
    ...pipeline([
      flow('Load', { label: expression("'@{utcNow()}'") }),
      activity(
        'Each',
        'ForEach',
        { items: ['a', 'b'], activities: [flow('Read', { file: expression("'@{item()}.csv'") })] },
        { after: ['Load'] },
      ),
    ]),
  });
  const options = { folder, session: session() };
  const second = await retryRun((await runPipeline('main', options)).id, options);
  write('b.csv', 'a\n2\n');
  const third = await retryRun(second.id, options);
  await expect(retryRun(second.id, options)).rejects.toThrow(`${third.id} has gone on from`);
  expect([second.status, third.status, list('out').length, list('read').length]).toEqual([
    'Failed',
    'Succeeded',
    1,
    2,
  ]);
});

test('publish freezes versions, shows what differs, and rolls back', async () => {
  const { folder, write, read, list } = factory({ ...LOAD, 'linkedService/lake.json': '{}' });
  const options = { folder, session: session() };
  await publish(options);
  expect((await publish(options)).version).toBe(1);
  write('dataflow/Load.dfs', APPEND('elsewhere'));
  expect(unpublishedChanges(options)).toMatchObject([
    { kind: 'changed', patch: expect.stringContaining("+Labelled sink(path: 'elsewhere/'") },
  ]);
  await publish(options);
  expect(rollBack(undefined, options)).toMatchObject({ version: 3, restores: 1 });
  expect(read('.weir/published/3/dataflow/Load.dfs')).toBe(APPEND('out'));
  expect(list('.weir/published').join()).not.toMatch(/linkedService|weir.json/);
  write('dataflow/Load.dfs', 'source( ~>');
  await expect(publish(options)).rejects.toThrow('Load.dfs:1');
  expect(listVersions(options)).toHaveLength(3);
});

test('a started trigger whose pipeline cannot run is not published', async () => {
  const { folder } = factory({
    ...pipeline([activity('Notebook', 'DatabricksNotebook')]),
    ...resource('trigger', 'hourly', {
      type: 'ScheduleTrigger',
      runtimeState: 'Started',
      pipelines: [{ pipelineReference: reference('main') }],
      typeProperties: { recurrence: { frequency: 'Hour', startTime: '2024-01-01T00:00:00Z' } },
    }),
  });
  await expect(publish({ folder })).rejects.toThrow(
    /hourly is started, but cannot run:\nWeir has no Databricks/,
  );
});

test('a run is found dead though a quick restart has given its process id to another', () => {
  const live = ownedName();
  const line = { format: 1, id: '29990101-010000-0a1b2c', status: 'InProgress', live };
  const { folder, path } = factory({
    '.weir/runs/29990101/index.jsonl': JSON.stringify(line),
    [`.weir/runs/live/${live}/x`]: '',
  });
  expect(listRuns({ folder })[0].status).toBe('InProgress');
  const lastBeat = new Date(Date.now() - 660_000);
  utimesSync(path(`.weir/runs/live/${live}`), lastBeat, lastBeat);
  vi.spyOn(process, 'uptime').mockReturnValue(590);
  onTestFinished(() => void vi.restoreAllMocks());
  expect(listRuns({ folder })[0].status).toBe('Interrupted');
});
