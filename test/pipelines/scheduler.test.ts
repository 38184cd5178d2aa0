import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { backfill, getRun, listRuns, retryRun } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { WEIR } from '../support/workspace.ts';
import { APPEND, activity, expression, fail, flow, pipeline } from './factory.ts';
import { hourly, PARAMETERS, servedWith, trigger } from './served.ts';

const session = useSession();
const served = servedWith(session);

test.each([
  ['2025-03-29', '01:30', ['2025-03-29T01:30:00Z', '2025-03-30T01:30:00Z', '2025-03-31T00:30:00Z']],
  ['2025-10-25', '01:30', ['2025-10-25T00:30:00Z', '2025-10-26T00:30:00Z', '2025-10-27T01:30:00Z']],
])('a daily schedule runs once a day over the change after %s', async (day, time, expected) => {
  const recurrence = { frequency: 'Day', startTime: `2020-01-01T${time}:00`, timeZone: 'GMT Standard Time' };
  const { at, ran } = await served(
    trigger('ScheduleTrigger', { recurrence }, '@trigger().scheduledTime'),
    day,
  );
  for (const days of [0, 1, 2])
    for (const hours of [0, 1, 2, 3]) await at(Date.parse(day) + (days * 24 + hours) * 3_600_000);
  expect(ran()).toEqual(expected);
});

test('windows start at the publish, and none is lost or repeated over a stop', async () => {
  const { at, ran, write } = await served(hourly(), '2025-01-31T22:30Z');
  write('pipeline/main.json', 'the working file is not what runs');
  await at('2025-01-31T22:59Z');
  expect(ran()).toEqual([]);
  await at('2025-01-31T23:00Z');
  await at('2025-02-01T02:10Z');
  expect(ran()).toEqual([
    '2025-01-31T22:00:00Z',
    '2025-01-31T23:00:00Z',
    '2025-02-01T00:00:00Z',
    '2025-02-01T01:00:00Z',
  ]);
});

test('a stopped trigger does not run', async () => {
  const { at, ran } = await served(hourly({}, 'Stopped'), '2025-01-01');
  await at('2025-01-02');
  expect(ran()).toEqual([]);
});

test('a failed window runs again by its policy, after the pause', async () => {
  const files = {
    ...hourly({ retryPolicy: { count: 1, intervalInSeconds: 60 } }),
    ...pipeline([fail('A')], PARAMETERS),
  };
  const { at, ran } = await served(files, '2025-01-01T00:30Z');
  await at('2025-01-01T01:00Z');
  expect(ran()).toHaveLength(1);
  await at('2025-01-01T01:01Z');
  await at('2025-01-01T01:30Z');
  expect(ran()).toHaveLength(2);
});

test('a window that a person has retried is not retried by the scheduler too', async () => {
  const files = { ...hourly({ retryPolicy: { count: 1 } }), ...pipeline([fail('A')], PARAMETERS) };
  const { at, ran, folder } = await served(files, '2025-01-01T00:30Z');
  await at('2025-01-01T01:00Z');
  await retryRun(listRuns({ folder })[0].id, { folder });
  await at('2025-01-01T01:30Z');
  expect(ran()).toHaveLength(2);
});

test("a backfill runs the windows before the publish, once, and leaves the scheduler's alone", async () => {
  const { folder, ran } = await served(
    hourly({ frequency: 'Month', startTime: '2023-10-31T00:00:00Z' }),
    '2024-04-10',
  );
  const options = { folder, session: session(), from: '2023-12-01', now: new Date('2024-06-15') };
  await backfill('go', { ...options, dryRun: true });
  await backfill('go', { ...options, to: '2024-02-01' });
  expect((await backfill('go', options)).map(({ action }) => action)).toEqual(['left', 'ran', 'ran']);
  expect(ran()).toEqual(['2023-12-31T00:00:00Z', '2024-01-31T00:00:00Z', '2024-02-29T00:00:00Z']);
  await expect(backfill('go', { ...options, to: '2024-06-01' })).rejects.toThrow('weir serve has yet to run');
});

test('a file starts a run once it is complete, and only once', async () => {
  const settings = {
    scope: '/storageAccounts/lake',
    blobPathBeginsWith: '/box/blobs/in/',
    blobPathEndsWith: '.csv',
  };
  const files = {
    ...trigger('BlobEventsTrigger', settings, '@{triggerBody().folderPath}/@{triggerBody().fileName}'),
    'lake/box/in/old.csv': 'a',
  };
  const now = Date.now() + 60_000;
  const { at, ran, write, start } = await served(files, now);
  const scheduler = start();
  await at(now, scheduler);
  for (const name of ['in/new.csv', 'in/other.txt', 'out/new.csv']) write(`lake/box/${name}`, 'a');
  await at(now + 1000, scheduler);
  write('lake/box/in/new.csv', 'a\nmore');
  await at(now + 12_000, scheduler);
  expect(ran()).toEqual([]);
  await at(now + 23_000, scheduler);
  const restarted = start();
  for (const later of [30_000, 60_000]) await at(now + later, restarted);
  expect(ran()).toEqual(['box/in/new.csv']);
});

/** A real `weir serve` with one window due. Its pipeline loads, calls a server that holds the first call, and loads. */
async function held(method) {
  const calls = [];
  const http = createServer((_, response) => calls.push(response) > 1 && response.end()).listen(
    0,
    '127.0.0.1',
  );
  await once(http, 'listening');
  const host = `127.0.0.1:${http.address().port}`;
  const start = Date.now() - 90 * 60_000;
  const activities = [
    flow('First', { label: expression("'@{pipeline().parameters.at}'") }),
    activity('Call', 'WebActivity', { url: `http://${host}/`, method }, { after: ['First'] }),
    flow('Second', {}, { after: ['Call'] }),
  ];
  const files = {
    'in.csv': 'a\n1\n',
    'dataflow/First.dfs': APPEND('first'),
    'dataflow/Second.dfs': APPEND('second'),
  };
  const space = await served(
    {
      ...files,
      ...pipeline(activities, PARAMETERS),
      ...hourly({ startTime: new Date(start).toISOString() }),
    },
    start,
    { allowedHosts: [host] },
  );
  const serve = () => {
    const child = spawn(process.execPath, [WEIR, 'serve'], { cwd: space.folder });
    const serving = { child, log: '', exited: once(child, 'exit') };
    child.stderr.on('data', (chunk) => {
      serving.log += chunk;
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return serving;
  };
  onTestFinished(() => {
    http.closeAllConnections();
    http.close();
  });
  const first = serve();
  await expect.poll(() => calls.length, PATIENT).toBe(1);
  const killRun = () =>
    process.kill(Number(readdirSync(space.path('.weir/runs/live'))[0].split('-')[1]), 'SIGKILL');
  const states = () => listRuns({ folder: space.folder }).map(({ status }) => status);
  return {
    ...space,
    calls,
    first,
    serve,
    killRun,
    states,
    loads: () => [space.list('first').length, space.list('second').length],
  };
}

const PATIENT = { timeout: 60_000, interval: 200 };

test('after weir serve and its run are killed, a restart finishes the window and repeats no commit', async () => {
  const { first, serve, killRun, states, loads } = await held('GET');
  first.child.kill('SIGKILL');
  killRun();
  await first.exited;
  serve();
  await expect.poll(states, PATIENT).toEqual(['Succeeded', 'Interrupted']);
  expect(loads()).toEqual([1, 1]);
});

test('a run that dies in a commit is left for a person, and the scheduler lives on', async () => {
  const { folder, first, killRun, states, loads, calls } = await held('POST');
  killRun();
  await expect.poll(() => first.log, PATIENT).toContain('NeedsReview');
  first.child.kill('SIGTERM');
  expect(await first.exited).toEqual([0, null]);
  expect([states(), loads(), calls.length]).toEqual([['NeedsReview'], [1, 0], 1]);
  const [{ id }] = listRuns({ folder });
  expect(getRun(id, { folder }).activities[1]).toMatchObject({ path: 'Call', committing: true });
  await once(spawn(process.execPath, [WEIR, 'runs', 'retry', id], { cwd: folder, stdio: 'ignore' }), 'exit');
  expect([states()[0], loads()]).toEqual(['Succeeded', [1, 1]]);
});

test('a second scheduler is refused, and SIGTERM waits for the run', async () => {
  const { first, serve, calls, states } = await held('GET');
  const second = serve();
  expect(await second.exited).toEqual([1, null]);
  expect(second.log).toContain('another weir serve is running');
  first.child.kill('SIGTERM');
  await expect.poll(() => first.log, PATIENT).toContain('Stopping');
  expect(first.child.exitCode).toBe(null);
  calls[0].end();
  expect([await first.exited, states()]).toEqual([[0, null], ['Succeeded']]);
});
