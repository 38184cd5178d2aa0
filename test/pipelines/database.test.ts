import { expect, test } from 'vitest';
import { runFlow, runPipeline } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { activity, dataset, expression, factory, pipeline, reference, resource, tell } from './factory.ts';

const session = useSession();
const linkedServiceName = reference('db');

const script = (name, text, { parameters = [], after = [] } = {}) =>
  activity(name, 'Script', { scripts: [{ type: 'Query', text, parameters }] }, { linkedServiceName, after });

function withDatabase(files) {
  const space = factory(
    {
      ...resource('dataset', 'orders', {
        type: 'AzureSqlTable',
        linkedServiceName,
        typeProperties: { table: 'orders' },
      }),
      ...dataset('csv', 'DelimitedText', { firstRowAsHeader: true }),
      ...files,
    },
    { connections: { lake: { folder: 'lake' }, db: { url: 'duckdb:shop.duckdb' } } },
  );
  const run = (name = 'main', parameters = {}) =>
    runPipeline(name, { folder: space.folder, session: session(), parameters });
  return { ...space, run };
}

test('a script, a copy and a lookup share a database', async () => {
  const copy = (name, file, sink, after) =>
    activity(
      name,
      'Copy',
      { sink },
      { inputs: [reference('csv', { file })], outputs: [reference('orders')], after },
    );
  const { run } = withDatabase({
    'lake/box/a.csv': 'id,name\n1,Ada\n2,Bo\n',
    'lake/box/b.csv': "id,name\n2,O'Neil\n",
    ...pipeline([
      script('Make', "CREATE TABLE orders (id INTEGER, name VARCHAR); INSERT INTO orders VALUES (9, 'old')"),
      copy('Load', 'a.csv', { preCopyScript: 'DELETE FROM orders' }, ['Make']),
      copy('Merge', 'b.csv', { writeBehavior: 'upsert', upsertSettings: { keys: ['id'] } }, ['Load']),
      activity(
        'Count',
        'Lookup',
        { dataset: reference('orders'), source: { sqlReaderQuery: 'SELECT count(*) AS n FROM orders' } },
        { after: ['Merge'] },
      ),
      script('Find', 'SELECT id FROM orders WHERE name = @name', {
        parameters: [{ name: 'name', type: 'String', value: "O'Neil" }],
        after: ['Count'],
      }),
      tell("@{activity('Count').output.firstRow.n} @{activity('Find').output.resultSets[0].rows}", 'Find'),
    ]),
  });
  expect((await run()).error.message).toBe('Tell: 2 [{"id":2}]');
});

test('rounds side by side all write to one database', async () => {
  const load = activity(
    'Load',
    'Copy',
    {},
    { inputs: [reference('csv', { file: 'a.csv' })], outputs: [reference('orders')] },
  );
  const { run } = withDatabase({
    'lake/box/a.csv': 'id\n1\n',
    ...pipeline([
      script('Make', 'CREATE TABLE orders (id INTEGER)'),
      activity('Each', 'ForEach', { items: '@range(0, 6)', activities: [load] }, { after: ['Make'] }),
      activity('All', 'Lookup', { dataset: reference('orders'), firstRowOnly: false }, { after: ['Each'] }),
      tell("@{activity('All').output.count}", 'All'),
    ]),
  });
  expect((await run()).error.message).toBe('Tell: 6');
});

test('a script on a folder stops the run before it starts', async () => {
  const { run } = withDatabase(
    pipeline([{ ...script('S', 'SELECT 1'), linkedServiceName: reference('lake') }]),
  );
  await expect(run()).rejects.toThrow('S needs SQL tables');
});

test.each([
  ['id', ''],
  ['at', ''],
  ['at', ', skipInitialLoad: true'],
])('a table is read past its greatest %s%s', async (column, option) => {
  const { run, path } = withDatabase({
    ...pipeline([script('S', expression('@pipeline().parameters.sql'))], {
      parameters: { sql: { type: 'string' } },
    }),
    'dataflow/new.dfs': `source(connection: 'db', tableName: 'orders', enableCdc: true, waterMarkColumn: '${column}'${option}) ~> In
In sink(path: 'out.csv') ~> Out`,
  });
  const sql = async (text) => expect((await run('main', { sql: text })).error).toBeUndefined();
  const read = async () => (await runFlow(path('dataflow/new.dfs'), { session: session() })).sinks[0].rows;
  await sql(
    `CREATE TABLE orders (id BIGINT, "at" TIMESTAMP); INSERT INTO orders VALUES (9007199254740993, '2025-01-01 10:00:00.123456')`,
  );
  expect([await read(), await read()]).toEqual([option ? 0 : 1, 0]);
  await sql("INSERT INTO orders VALUES (9007199254740994, '2025-01-02'), (9007199254740995, '2025-01-03')");
  expect([await read(), await read()]).toEqual([2, 0]);
});

test.each([
  [script('Ask', 'SELECT 1', { parameters: [{ name: 'n', direction: 'Output' }] }), 'no output parameters'],
  [
    activity(
      'Merge',
      'Copy',
      { sink: { writeBehavior: 'upsert' } },
      { inputs: [reference('csv')], outputs: [reference('orders')] },
    ),
    'only by keys that are named',
  ],
])('what a database activity cannot do stops the run before it starts %#', async (step, message) => {
  await expect(withDatabase(pipeline([step])).run()).rejects.toThrow(message);
});
