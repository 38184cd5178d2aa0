import { expect, test } from 'vitest';
import { freePort } from '../spark/servers.ts';
import { APPEND, activity, factory, pipeline, reference } from './factory.ts';

const ACTIVITIES = {
  ExecuteDataFlow: (engine: string) =>
    activity('Work', 'ExecuteDataFlow', { dataflow: reference('f'), engine }),
  Copy: (engine: string) =>
    activity(
      'Work',
      'Copy',
      { engine },
      { inputs: [reference('csv', { file: 'a.csv' })], outputs: [reference('csv', { file: 'b.csv' })] },
    ),
};

test.each(Object.entries(ACTIVITIES))("%s's engine comes before the project's", async (_, work) => {
  const cluster = `127.0.0.1:${await freePort()}`;
  const run = (own: string, engine: string) =>
    factory(
      {
        'in.csv': 'a\n1\n',
        'lake/box/a.csv': 'a\n1\n',
        'dataflow/f.dfs': APPEND('out'),
        ...pipeline([work(own)]),
      },
      { engine, sparkUrl: `sc://${cluster}` },
    ).weir('run', 'main');
  expect(run('duckdb', 'spark').status).toBe(0);
  expect(run('Spark', 'duckdb').stderr).toContain(`cannot reach Spark at ${cluster}`);
});
