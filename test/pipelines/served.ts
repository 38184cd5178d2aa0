import { listRuns, publish } from '../../src/index.ts';
import { runJob } from '../../src/pipelines/triggers/job.ts';
import { Scheduler } from '../../src/pipelines/triggers/scheduler.ts';
import { factory, pass, pipeline, reference, resource } from './factory.ts';

export const PARAMETERS = { parameters: { at: { type: 'string' } } };

export function trigger(type, typeProperties, at, runtimeState = 'Started', name = 'go') {
  const target = { pipelineReference: reference('main'), parameters: { at } };
  const targets = type === 'TumblingWindowTrigger' ? { pipeline: target } : { pipelines: [target] };
  return resource('trigger', name, { type, runtimeState, typeProperties, ...targets });
}

export const hourly = (rest = {}, state = 'Started', name = 'go') =>
  trigger(
    'TumblingWindowTrigger',
    { frequency: 'Hour', interval: 1, startTime: '2020-01-01T00:00:00Z', ...rest },
    '@trigger().outputs.windowStartTime',
    state,
    name,
  );

/** A published project, with a scheduler whose clock the test moves. Each `at` is a new scheduler unless it is kept. */
export const servedWith =
  (session) =>
  async (files, publishedAt, settings = {}) => {
    const space = factory({ ...pipeline([pass('A')], PARAMETERS), ...files }, settings);
    const { folder } = space;
    await publish({ folder, session: session(), now: new Date(publishedAt) });
    const said = [];
    const start = (launch = runJob) =>
      new Scheduler({
        home: folder,
        maxRuns: 4,
        launch,
        onEvent: ({ message }) => message && said.push(message),
      });
    const republish = (changed, time) => {
      for (const [name, text] of Object.entries(changed)) space.write(name, text);
      return publish({ folder, session: session(), now: new Date(time) });
    };
    const at = async (time, scheduler = start()) => {
      const now = new Date(time).getTime();
      for (let round = 0; round < 6; round++) {
        await scheduler.tick(now);
        await scheduler.drain(now);
      }
    };
    const ran = () =>
      listRuns({ folder, limit: 99 })
        .map(({ parameters }) => parameters.at)
        .reverse();
    return { ...space, at, ran, start, said, republish };
  };
