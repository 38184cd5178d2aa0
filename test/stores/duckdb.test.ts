import { expect, test } from 'vitest';
import { useSession } from '../support/session.ts';
import { failure, jsonLines, storeProject } from './support/project.ts';
import { sqlContract, table } from './support/sql-contract.ts';

const session = useSession();
const db = 'duckdb:data/sales.duckdb';

sqlContract({ session, url: () => db }, { hasSavepoints: false });

test('nested values keep their types, in a schema named like the file', async () => {
  const project = storeProject(
    session(),
    { db },
    { 'in.jsonl': jsonLines({ tags: ['a'], place: { x: 1.5 } }) },
  );
  await project.run(`source(path: 'in.jsonl') ~> In\nIn sink(${table('sales.nested')}) ~> Out`);
  expect(await project.source(table('sales.nested'))).toEqual(await project.source("path: 'in.jsonl'"));
});

test('reading makes no file', async () => {
  const project = storeProject(session(), { db });
  expect(await failure(project.source(table('t')))).toContain('there is no such file');
  expect(project.list()).toEqual(['weir.json']);
});

test('runs at the same time share the file', async () => {
  const project = storeProject(session(), { db });
  await project.sql('CREATE TABLE a AS FROM range(100) t(id)');
  const names = ['b', 'c', 'd'];
  await Promise.all(
    names.map((name) => project.run(`source(${table('a')}) ~> S\nS sink(${table(name)}) ~> Out`)),
  );
  expect(await project.sql('SELECT count(*) FROM (FROM b UNION ALL FROM c UNION ALL FROM d)')).toEqual([
    ['300'],
  ]);
});

test("ADF's table datasets run on it, or on files in their place", async () => {
  const dataset = (name: string, typeProperties: object) =>
    JSON.stringify({
      name,
      properties: { type: 'AzureSqlTable', linkedServiceName: { referenceName: 'db' }, typeProperties },
    });
  const project = storeProject(
    session(),
    { db },
    {
      'dataset/From.json': dataset('From', { tableName: '[dbo].[Old]' }),
      'dataset/To.json': dataset('To', { schema: 'dbo', table: 'New' }),
      'mine.csv': 'id\n7\n',
    },
  );
  await project.sql('CREATE TABLE old AS SELECT 1 AS id');
  const script = `source(output(id as integer), dataset: 'From', format: 'table', isolationLevel: 'READ_UNCOMMITTED') ~> S
    S sink(dataset: 'To', format: 'table', insertable: true, deletable: false, staged: true, preSQLs: ['SELECT 1'],
      errorHandlingOption: 'stopOnFirstError') ~> Out`;
  const { sources, sinks } = await project.run(script);
  expect([...sources, ...sinks]).toMatchObject([
    { path: 'db: [dbo].[Old]', rows: 1 },
    { path: 'db: dbo.New', rows: 1 },
  ]);
  await project.run(script, { sources: { S: project.path('mine.csv') } });
  await project.run(script, { sinks: { Out: project.path('out.csv') } });
  expect(await project.sql('FROM main.New')).toEqual([[1], [7]]);
  expect(project.read('out.csv')).toBe('id\n1\n');
});

test.each([
  ['bound', { db }],
  ['not bound', {}],
])('files stand in for the tables and queries of a connection that is %s', async (_, urls) => {
  const project = storeProject(session(), urls, { 'mine.jsonl': jsonLines({ id: 7 }) });
  for (const from of ["tableName: 'old'", "query: 'SELECT 1 AS id'"]) {
    await project.run(
      `source(connection: 'db', ${from}) ~> S
      S sink(connection: 'db', tableName: 'new', recreate: true) ~> Out`,
      { sources: { S: project.path('mine.jsonl') }, sinks: { Out: project.path('out.csv') } },
    );
    expect(project.read('out.csv')).toBe('id\n7\n');
  }
  expect(project.list()).toEqual(['mine.jsonl', 'out.csv', 'weir.json']);
});

test('a value that does not fit is told by its column, and a script cannot commit', async () => {
  const project = storeProject(session(), { db }, { 'in.csv': 'id,price\n1,dear\n' });
  await project.sql('CREATE TABLE t (id int, price int)');
  const load = (more: string) =>
    failure(project.run(`source(path: 'in.csv') ~> S\nS sink(${table('t')}${more}) ~> Out`));
  expect(await load('')).toContain(`'dear' to INT32, in column "price"`);
  expect(await load(", postSQLs: ['COMMIT']")).toContain("would end the run's transaction");
  const huge = "connection: 'db', query: 'SELECT (1::HUGEINT << 126) + (1::HUGEINT << 125) AS huge'";
  expect(await failure(project.source(huge))).toContain('in column huge');
});
