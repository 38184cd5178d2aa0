import { afterAll, beforeAll, expect, test } from 'vitest';
import { useSession } from '../../support/session.ts';
import { failure, storeProject } from '../support/project.ts';
import { serverContract } from '../support/server-contract.ts';
import { type Server, startMariaDb } from '../support/servers.ts';
import { table } from '../support/sql-contract.ts';

const session = useSession();
let server: Server;
beforeAll(async () => {
  server = await startMariaDb();
});
afterAll(() => server?.stop());

const open = async (files = {}) => storeProject(session(), { db: await server.database() }, files);

serverContract(session, () => server);

test("MySQL's own types go out and come back", async () => {
  const project = await open();
  await project.sql(`CREATE TABLE a (at timestamp(3) NULL, big bigint unsigned, bits bit(10), day date, span time, kind enum('x', 'y'), y year, wide decimal(65,30));
    CREATE TABLE b LIKE a; SET time_zone = '+02:00';
    INSERT INTO a VALUES ('2024-06-01 12:00:00.5', 18446744073709551615, 513, '0000-00-00', '-30:00:00', 'y', 2024, 1.5)`);
  await project.run(`source(${table('a')}) ~> S\nS sink(${table('b')}) ~> Out`);
  expect((await project.source(table('b'))).rows).toEqual([
    [
      '2024-06-01 10:00:00.5',
      '18446744073709551615',
      '513',
      null,
      '-30:00:00',
      'y',
      2024,
      '1.500000000000000000',
    ],
  ]);
});

test('text that is too long is refused, though the server would cut it', async () => {
  const project = await open({ 'in.csv': 'name\nlonger\n' });
  await project.sql('CREATE TABLE t (name varchar(3))');
  expect(await failure(project.run(`source(path: 'in.csv') ~> S\nS sink(${table('t')}) ~> Out`))).toContain(
    'too long',
  );
});

test('keys that only the collation finds equal are shown too', async () => {
  const project = await open({ 'in.csv': 'name,n\nann,1\nANN,2\n' });
  await project.sql('CREATE TABLE t (name varchar(3), n int)');
  const run = project.run(
    `source(path: 'in.csv') ~> S\nS sink(${table('t')}, keys: ['name'], upsertable: true) ~> Out`,
  );
  expect(await failure(run)).toMatch(/2 rows would update or upsert the key name = "ann"/i);
});

test('a procedure takes its parameters by name', async () => {
  const project = await open();
  await project.sql('CREATE PROCEDURE echo(n int, label text) SELECT n, label');
  const result = await project.using((db) =>
    db.callProcedure('dbo.echo', [
      { name: 'label', value: "'" },
      { name: 'N', value: 2 },
    ]),
  );
  expect(result.resultSets[0].rows).toEqual([[2, "'"]]);
});

test('many statements of rows land whole or not at all, and come back in order', async () => {
  const lines = Array.from({ length: 30_000 }, (_, n) => `${n},"é ""${n}"" \\ '${'x'.repeat(40)}"\n`);
  const csv = `n,name\n${lines.join('')}`;
  const project = await open({ 'in.csv': csv });
  const load = (name) =>
    project.run(`source(path: 'in.csv', escapeChar: '"') ~> S\nS sink(${table(name)}) ~> Out`);
  await project.sql(`CREATE TABLE t (n int PRIMARY KEY, name text CHARACTER SET utf8mb4, day date DEFAULT 0);
    CREATE TABLE u (n int CHECK (n <> 15000), name text CHARACTER SET utf8mb4)`);
  await load('t');
  await project.run(`source(${table('t')}) ~> S\nS sink(path: 'out.csv') ~> Out`);
  expect(project.read('out.csv')).toBe(`n,name,day\n${lines.join('').replaceAll('\n', ',\n')}`);
  expect(await failure(load('u'))).toMatch(/constraint/i);
  expect((await project.source(table('u'))).rows).toEqual([]);
});
