import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { freePort } from '../spark/servers.ts';
import { studioOn } from './studio.ts';

const script = "source(path: 'in.csv') ~> S\nS sink(path: 'out.csv') ~> Out";

beforeEach(() => void vi.stubEnv('SPARK_REMOTE', ''));
afterEach(() => void vi.unstubAllEnvs());

async function studioWith(settings: object) {
  const studio = await studioOn({
    'project/weir.json': JSON.stringify(settings),
    'project/in.csv': 'a\n1\n',
  });
  const runOn = (engine?: string) =>
    studio.ask('run', { id: 'run', draft: { file: 'dataflow/f.dfs', script, engine } });
  return { ...studio, runOn };
}

test('offers each configured cluster once, by its host and without its token', async () => {
  vi.stubEnv('SPARK_TOKEN', 'hush-hush');
  const { ask } = await studioWith({
    engine: 'spark',
    sparkUrl: `sc://127.0.0.1:1/;token=\${SPARK_TOKEN}`,
    environments: { same: {}, big: { sparkUrl: 'sc://127.0.0.1:2' }, unset: { sparkUrl: `\${NO_SUCH_URL}` } },
  });
  expect(await ask('engines')).toEqual({
    usual: 'spark',
    offered: [
      { id: 'duckdb', label: 'This machine' },
      { id: 'spark', label: 'Spark at 127.0.0.1:1' },
      { id: 'spark:big', label: 'big: Spark at 127.0.0.1:2' },
      { id: 'spark:unset', label: 'unset: Spark' },
    ],
  });
});

test('runs on the chosen engine, and takes no URL from the page', async () => {
  const cluster = `127.0.0.1:${await freePort()}`;
  const { runOn } = await studioWith({ environments: { big: { sparkUrl: `sc://${cluster}` } } });
  expect(await runOn()).toMatchObject({ sinks: [{ rows: 1 }] });
  expect((await runOn('spark:big')).message).toContain(`cannot reach Spark at ${cluster}`);
  for (const engine of ['spark', `sc://${cluster}`, `spark:sc://${cluster}`])
    expect((await runOn(engine)).message).toBe('the chosen engine is not configured');
});

test('SPARK_REMOTE is offered, and this machine stays the usual engine', async () => {
  vi.stubEnv('SPARK_REMOTE', 'sc://127.0.0.1:3');
  expect(await (await studioWith({})).ask('engines')).toMatchObject({
    usual: 'duckdb',
    offered: [{ id: 'duckdb' }, { label: 'Spark at 127.0.0.1:3' }],
  });
});
