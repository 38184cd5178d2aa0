import { expect, test } from 'vitest';
import { getRun, listRuns, listVersions } from '../../src/index.ts';
import { runJob } from '../../src/pipelines/triggers/job.ts';
import { Scheduler } from '../../src/pipelines/triggers/scheduler.ts';
import { factory, pass, pipeline } from './factory.ts';
import { hourly, PARAMETERS } from './served.ts';

const RUN = '29990101-010000-0a1b2c';
const SELF = { type: 'SelfDependencyTumblingWindowTriggerReference', offset: '-01:00:00' };

/** Users keep such files for years, so these texts must stay as they are when the code changes. */
const FORMAT_1 = {
  'published/1/version.json':
    '{"format":1,"version":1,"publishedAt":"2025-01-01T00:30:00.000Z","started":{"go":"2025-01-01T00:30:00.000Z"}}',
  'scheduler/state.json':
    '{"format":1,"triggers":{"go":{"startedAt":"2025-01-01T00:30:00.000Z","reached":"2025-01-01T02:00:00Z"}},"pending":[{"firing":{"trigger":"go","type":"TumblingWindowTrigger","pipeline":"main","position":0,"outputs":{"windowStartTime":"2025-01-01T00:00:00Z","windowEndTime":"2025-01-01T01:00:00Z","scheduledTime":"2025-01-01T01:00:00Z"}},"version":1,"failures":0,"deaths":0}]}',
  'scheduler/windows/go/2025-01.jsonl':
    '\n{"format":1,"start":"2025-01-01T01:00:00Z","end":"2025-01-01T02:00:00Z"}',
  'runs/29990101/index.jsonl': `\n{"format":1,"id":"${RUN}","kind":"pipeline","name":"main","status":"Succeeded","startedAt":"2999-01-01T01:00:00.000Z","parameters":{}}`,
  [`runs/29990101/${RUN}.jsonl`]:
    '\n{"format":1,"number":0,"path":"A","type":"Wait","status":"Succeeded","startedAt":"2999-01-01T01:00:00.000Z"}',
};

async function useAll(changed = {}) {
  const frozen = Object.entries({
    ...pipeline([pass('A')], PARAMETERS),
    ...hourly({ dependsOn: [SELF], maxConcurrency: 2 }),
  });
  const { folder } = factory(
    Object.fromEntries([
      ...frozen.map(([name, text]) => [`.weir/published/1/${name}`, text]),
      ...Object.entries({ ...FORMAT_1, ...changed }).map(([name, text]) => [`.weir/${name}`, text]),
    ]),
  );
  const onEvent = ({ kind, message }) => {
    if (kind === 'fault') throw new Error(message);
  };
  const scheduler = new Scheduler({ home: folder, maxRuns: 4, launch: runJob, onEvent });
  await scheduler.tick(Date.parse('2025-01-01T03:00Z'));
  await scheduler.drain(0);
  return {
    versions: listVersions({ folder }).map(({ version }) => version),
    activities: getRun(RUN, { folder }).activities.map(({ path }) => path),
    windows: listRuns({ folder, trigger: 'go' }).map(({ parameters }) => parameters.at),
  };
}

test('all that was stored in format 1 is taken up where it stopped', async () => {
  expect(await useAll()).toEqual({
    versions: [1],
    activities: ['A'],
    windows: ['2025-01-01T02:00:00Z', '2025-01-01T00:00:00Z'],
  });
});

test.each(Object.entries(FORMAT_1))('%s is refused in a later format', async (name, text) => {
  await expect(useAll({ [name]: text.replace('"format":1', '"format":2') })).rejects.toThrow(
    `${name} has format 2, and this Weir reads up to format 1`,
  );
});

test.each(['null', '{}', '{"format":1,'])('a state of %s is called damaged', async (text) => {
  await expect(useAll({ 'scheduler/state.json': text })).rejects.toThrow('state.json is damaged');
});
