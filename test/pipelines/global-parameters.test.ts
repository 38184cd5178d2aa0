import { expect, test } from 'vitest';
import { listRuns, runPipeline } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';
import { factory, pipeline, resource, tell } from './factory.ts';
import { hourly, PARAMETERS, servedWith } from './served.ts';

const session = useSession();
const GLOBALS = { land: { type: 'string', value: 'UK' }, days: { type: 'int', value: 7 } };
const TELL = tell('@{pipeline().globalParameters.land} @{add(pipeline().globalParameters.days, 1)}');
const own = (globalParameters) => resource('factory', 'shop', { globalParameters });

test("weir.json and its environments win over the factory's values", async () => {
  const settings = {
    globalParameters: { LAND: 'FR' },
    environments: { live: { globalParameters: { days: '30' } } },
  };
  const { folder } = factory(
    { ...pipeline([TELL]), ...own(GLOBALS), 'factory/bare.json': '{"name":"bare"}' },
    settings,
  );
  expect((await runPipeline('main', { folder })).error.message).toBe('Tell: FR 8');
  expect((await runPipeline('main', { folder, env: 'live' })).error.message).toBe('Tell: FR 31');
});

test('one without a value stops the run before it starts', async () => {
  const { folder } = factory({ ...pipeline([TELL]), ...own({ land: GLOBALS.land }) });
  await expect(runPipeline('main', { folder })).rejects.toThrow('the global parameter days has no value');
});

test('one that is named like a secret stays out of the history', async () => {
  const files = pipeline([tell('@pipeline().globalParameters.apiKey')]);
  const { folder } = factory(files, { globalParameters: { apiKey: 'swordfish' } });
  expect((await runPipeline('main', { folder })).error.message).toBe('Tell: ***');
});

test('a trigger uses the published values', async () => {
  const files = { ...pipeline([TELL], PARAMETERS), ...own(GLOBALS), ...hourly() };
  const { at, folder, write } = await servedWith(session)(files, '2025-01-01T00:30Z');
  write('factory/shop.json', '{}');
  await at('2025-01-01T01:00Z');
  expect(listRuns({ folder })[0].error.message).toBe('Tell: UK 8');
});

test.each([
  ['factories', (values) => ({ globalParameters: values })],
  ['factories/globalparameters', (values) => values],
])('a template gives them in a resource of type %s', async (type, holding) => {
  const values = { ...GLOBALS, land: { type: 'string', value: "[parameters('land')]" } };
  const resources = [
    { name: 'shop/default', type: `Microsoft.DataFactory/${type}`, properties: holding(values) },
    {
      name: 'shop/main',
      type: 'Microsoft.DataFactory/factories/pipelines',
      properties: { activities: [TELL] },
    },
  ];
  const { folder } = workspace({
    'arm.json': JSON.stringify({ parameters: { land: { type: 'string' } }, resources }),
  });
  const run = await runPipeline('arm.json#main', { folder, templateParameters: { land: 'DE' } });
  expect(run.error.message).toBe('Tell: DE 8');
  await expect(runPipeline('arm.json#main', { folder })).rejects.toThrow('land has no value');
});
