import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WeirError } from '../../src/errors.ts';
import { backfill, listRuns, retryRun, runPipeline } from '../../src/index.ts';
import { Recorder } from '../../src/pipelines/history/recorder.ts';
import { withTimeout } from '../../src/pipelines/run/timeout.ts';
import { runJob } from '../../src/pipelines/triggers/job.ts';
import { useSession } from '../support/session.ts';
import { APPEND, activity, expression, factory, fail, flow, pipeline, reference } from './factory.ts';
import { hourly, PARAMETERS, servedWith, trigger } from './served.ts';

const session = useSession();
const served = servedWith(session);
const LOAD = { 'in.csv': 'a\n1\n', 'dataflow/Load.dfs': APPEND('out') };
const loadThenFail = (label, name = 'main') =>
  pipeline([flow('Load', { label: expression(`'at @{${label}}'`) }), fail('Stop', 'Load')], PARAMETERS, name);

test.each(['pipeline().RunId', 'pipeline().GroupId', 'guid()', 'pipeline().parameters.at'])(
  "a retry does not repeat a called pipeline's load that is labelled with %s",
  async (label) => {
    const call = activity('Call', 'ExecutePipeline', {
      pipeline: reference('child'),
      parameters: { at: expression('@utcNow()') },
    });
    const { folder, list } = factory({ ...LOAD, ...pipeline([call]), ...loadThenFail(label, 'child') });
    const options = { folder, session: session() };
    await retryRun((await runPipeline('main', options)).id, options);
    expect(list('out')).toHaveLength(1);
    await runPipeline('main', options);
    expect(list('out')).toHaveLength(2);
  },
);

test('guid() differs by call, by round and by run', async () => {
  const add = activity('Add', 'AppendVariable', { variableName: 'ids', value: '@{guid()} @{guid()}' });
  const { folder } = factory(
    pipeline(
      [
        activity('Each', 'ForEach', { items: [1, 1], activities: [add] }),
        activity('Tell', 'Fail', { message: "@join(variables('ids'), ' ')" }, { after: ['Each'] }),
      ],
      { variables: { ids: { type: 'Array' } } },
    ),
  );
  const runs = [await runPipeline('main', { folder }), await runPipeline('main', { folder })];
  expect(new Set(runs.flatMap(({ error }) => error.message.split(' ').slice(1))).size).toBe(8);
});

test("a retry of a triggered run gets the trigger's values again", async () => {
  const recurrence = { frequency: 'Hour', startTime: '2020-01-01T00:00:00Z' };
  const files = {
    ...LOAD,
    ...loadThenFail('pipeline().parameters.at'),
    ...trigger('ScheduleTrigger', { recurrence }, '@{trigger().startTime} @{guid()}'),
  };
  const { at, folder, list } = await served(files, '2025-01-01T00:30Z');
  await at('2025-01-01T01:00Z');
  await retryRun(listRuns({ folder })[0].id, { folder, session: session() });
  expect(list('out')).toHaveLength(1);
});

test("a dead scheduler's run that is slow to start does not run beside its replacement", async () => {
  const { at, ran, start } = await served(hourly(), '2025-01-01T00:30Z');
  const late = [];
  await start(async (job) => void late.push(job)).tick(Date.parse('2025-01-01T01:00Z'));
  await at('2025-01-01T01:01Z');
  await runJob(late[0]);
  expect(ran()).toEqual(['2025-01-01T00:00:00Z']);
});

test('a scheduler that stalled while another took over starts nothing', async () => {
  const { at, ran, start } = await served(hourly(), '2025-01-01T00:30Z');
  const stalled = start();
  await at('2025-01-01T00:40Z', stalled);
  await at('2025-01-01T01:00Z');
  await expect(at('2025-01-01T01:00Z', stalled)).rejects.toThrow('another weir serve');
  expect(ran()).toHaveLength(1);
});

test('a schedule that is edited does not fire for its new times that have passed', async () => {
  const daily = (hour) =>
    trigger(
      'ScheduleTrigger',
      { recurrence: { frequency: 'Day', startTime: '2020-01-01T00:00:00Z', schedule: { hours: [hour] } } },
      '@trigger().scheduledTime',
    );
  const { at, ran, republish } = await served(daily(2), '2025-01-01T00:00Z');
  await at('2025-01-01T02:00Z');
  await republish(daily(6), '2025-01-01T12:00Z');
  await at('2025-01-01T12:01Z');
  await at('2025-01-02T06:00Z');
  expect(ran()).toEqual(['2025-01-01T02:00:00Z', '2025-01-02T06:00:00Z']);
});

test('a file trigger that is widened does not fire for old files, nor lose one that is settling', async () => {
  const watching = (folder) =>
    trigger(
      'BlobEventsTrigger',
      { scope: 'lake', blobPathBeginsWith: `/box/blobs/${folder}` },
      '@triggerBody().fileName',
    );
  const now = Date.now() + 60_000;
  const { at, ran, write, start, republish } = await served(
    { ...watching('in/'), 'lake/box/past/old.csv': 'a' },
    now,
  );
  const scheduler = start();
  await at(now, scheduler);
  write('lake/box/in/new.csv', 'a');
  await republish(watching(''), now + 1000);
  for (const later of [5000, 20_000, 40_000]) await at(now + later, scheduler);
  expect(ran()).toEqual(['new.csv']);
});

test('the windows of a started trigger cannot be changed', async () => {
  const { republish } = await served(hourly(), '2025-01-01');
  await expect(republish(hourly({ interval: 24 }), '2025-01-02')).rejects.toThrow(
    'cannot change while it is started',
  );
  await republish(hourly({ interval: 24 }, 'Stopped'), '2025-01-02');
  expect(await republish(hourly({ interval: 24 }), '2025-01-03')).toMatchObject({ version: 3 });
});

test.each([
  [
    'ScheduleTrigger',
    { recurrence: { frequency: 'Day', startTime: '2020-01-01', schedule: { weekDays: ['Monday'] } } },
    'weekDays does not go with',
  ],
  ['BlobEventsTrigger', { scope: 'lake', events: ['BlobCreated'] }, 'events cannot have BlobCreated'],
])('a setting that a %s would pass over stops the publish', async (type, settings, message) => {
  await expect(served(trigger(type, settings, ''), '2025-01-01')).rejects.toThrow(message);
});

test('a backfill remembers windows whose runs have expired, and keeps environments apart', async () => {
  const { folder, path } = await served(hourly(), '2025-01-01T01:30Z', { environments: { live: {} } });
  const actions = async (env) =>
    (await backfill('go', { folder, env, session: session(), from: '2025-01-01' })).map(
      ({ action }) => action,
    );
  expect([await actions(), await actions('live')]).toEqual([['ran'], ['ran']]);
  rmSync(path('.weir/runs'), { recursive: true });
  expect(await actions('live')).toEqual(['left']);
});

test("a backfill leaves a window that is in the scheduler's queue", async () => {
  const { folder, start } = await served(hourly(), '2025-01-01T00:30Z');
  await start(async () => {}).tick(Date.parse('2025-01-01T01:00Z'));
  const range = { from: '2025-01-01T00:00Z', to: '2025-01-01T01:00Z' };
  expect(await backfill('go', { folder, session: session(), ...range })).toMatchObject([{ action: 'left' }]);
});

test('a time-out does not hide that rows have landed', async () => {
  const work = async (signal) => {
    await once(signal, 'abort');
    throw new WeirError('commit', 'one sink had landed');
  };
  await expect(withTimeout(1, new AbortController().signal, work)).rejects.toMatchObject({ code: 'commit' });
});

test('a run that died after a sink had half landed is left for a person', async () => {
  const { at, folder, path, start } = await served(hourly(), '2025-01-01T00:30Z');
  const dying = async ({ id, firing }) => {
    const recorder = new Recorder(folder, { id, kind: 'pipeline', name: 'main', firing }, {});
    recorder.activity('A', 'Copy').end({ status: 'Failed', error: { code: 'commit', message: 'half' } });
    rmSync(path('.weir/runs/live'), { recursive: true });
  };
  await start(dying).tick(Date.parse('2025-01-01T01:00Z'));
  await at('2025-01-01T01:01Z');
  expect(listRuns({ folder }).map(({ status }) => status)).toEqual(['Interrupted']);
  const range = { from: '2025-01-01T00:00Z', to: '2025-01-01T01:00Z' };
  expect(await backfill('go', { folder, session: session(), ...range })).toMatchObject([{ action: 'left' }]);
});
