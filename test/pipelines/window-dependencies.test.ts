import { expect, test } from 'vitest';
import { backfill, listRuns, retryRun } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { fail, pass, pipeline, reference } from './factory.ts';
import { hourly, PARAMETERS, servedWith } from './served.ts';

const session = useSession();
const served = servedWith(session);
const on = (name, rest = {}) => ({
  dependsOn: [
    { type: 'TumblingWindowTriggerDependencyReference', referenceTrigger: reference(name), ...rest },
  ],
});
const onItself = (offset) => ({
  dependsOn: [{ type: 'SelfDependencyTumblingWindowTriggerReference', offset }],
});

test("a window waits for each of another trigger's windows that it spans", async () => {
  const files = { ...hourly({ interval: 2, ...on('up') }), ...hourly({}, 'Started', 'up') };
  const { at, folder, said } = await served(files, '2025-01-01T01:30Z');
  await at('2025-01-01T02:00Z');
  expect(listRuns({ folder, trigger: 'go' })).toEqual([]);
  expect(said).toEqual([
    'go: the window from 2025-01-01T00:00:00Z waits for that of up from 2025-01-01T00:00:00Z to succeed',
  ]);
  await backfill('up', { folder, session: session(), from: '2025-01-01' });
  await at('2025-01-01T02:01Z');
  expect(listRuns({ folder, trigger: 'go' })).toHaveLength(1);
});

test('offset and size choose the period, in a backfill too', async () => {
  const files = {
    ...hourly(on('up', { offset: '-1.00:00:00', size: '02:00:00' })),
    ...hourly({}, 'Stopped', 'up'),
  };
  const { folder } = await served(files, '2025-02-01');
  const fill = (name, from, to) => backfill(name, { folder, session: session(), from, to });
  await fill('up', '2025-01-01T00:00Z', '2025-01-01T02:00Z');
  await expect(fill('go', '2025-01-02T00:00Z', '2025-01-02T02:00Z')).rejects.toThrow(
    'the window from 2025-01-02T01:00:00Z waits for that of up from 2025-01-01T02:00:00Z',
  );
  expect(listRuns({ folder, trigger: 'go' })).toHaveLength(1);
});

test('a failed window holds back those that depend on it, until its retry succeeds', async () => {
  const files = {
    ...hourly({ maxConcurrency: 4, ...onItself('-01:00:00') }),
    ...pipeline([fail('A')], PARAMETERS),
  };
  const { at, ran, folder, republish } = await served(files, '2025-01-01T00:30Z');
  await at('2025-01-01T03:00Z');
  expect(ran()).toHaveLength(1);
  await republish(pipeline([pass('A')], PARAMETERS), '2025-01-01T03:10Z');
  await retryRun(listRuns({ folder })[0].id, { folder });
  await at('2025-01-01T03:20Z');
  expect(ran().map((time) => time.slice(11, 13))).toEqual(['00', '00', '01', '02']);
});

test.each([
  [onItself('01:00:00'), 'must be negative'],
  [on('nowhere'), 'there is no trigger nowhere'],
])('a dependency that could never be met stops the publish', async (settings, message) => {
  await expect(served(hourly(settings), '2025-01-01')).rejects.toThrow(message);
});

const stopped = (name, settings) => hourly(settings, 'Stopped', name);

test.each([
  ['go → up → go', { ...hourly(on('up')), ...stopped('up', on('go')) }],
  ['go → up → top → go', { ...hourly(on('up')), ...stopped('up', on('top')), ...stopped('top', on('go')) }],
  // The period begins earlier, but reaches into the window that waits.
  [
    'go → up → go',
    { ...hourly(on('up')), ...stopped('up', { interval: 24, ...on('go', { offset: '-01:00:00' }) }) },
  ],
])('triggers that wait for each other stop the publish: %s', async (chain, files) => {
  await expect(served(files, '2025-01-01')).rejects.toThrow(`go would wait for itself: ${chain}`);
});

test('two triggers may take turns, where one waits for an earlier window of the other', async () => {
  const start = { startTime: '2025-01-01T00:00:00Z' };
  const files = {
    ...hourly({ ...start, ...on('up') }),
    ...hourly({ ...start, ...on('go', { offset: '-01:00:00' }) }, 'Started', 'up'),
  };
  const { at, folder } = await served(files, '2025-01-01T00:30Z');
  await at('2025-01-01T02:00Z');
  expect(listRuns({ folder, trigger: 'go' })).toHaveLength(2);
});
