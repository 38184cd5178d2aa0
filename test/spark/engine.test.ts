import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, inject, test } from 'vitest';
import { explainFlow, profileStep, runFlow } from '../../src/index.ts';
import { useFlows } from '../support/flows.ts';
import { WEIR, workspace } from '../support/workspace.ts';
import { freePort } from './servers.ts';

const flows = useFlows();
const url = inject('sparkUrl');
const COPY =
  "source(path: 'in.csv') ~> In\nIn derive(m = upper(name)) ~> D\nD sink(path: 'out/out.csv') ~> Out";

/** What each engine writes, from the same files. */
async function onBoth(script: string, files: Record<string, string | Uint8Array>) {
  const written = async (engine: 'duckdb' | 'spark') => {
    const { list, read, report } = await flows.run(script, files, { engine });
    return {
      files: list('out').map((name) => [name, read(`out/${name}`)]),
      rows: [...report.sources, ...report.sinks].map(({ rows }) => rows),
    };
  };
  const local = await written('duckdb');
  expect(await written('spark')).toEqual(local);
  return local;
}

test.each([
  ['plain text', 'id,name\n007, a \n2,\n3,#b\\\n'],
  ['quotes', 'id,name\r\n1,"a,""b"""\r\n"2",""\r\n'],
  ['a field over two lines', 'id,name\n1,"a\n2,b"\n3,c\n'],
  ['a mark, and empty lines', '\uFEFFid,name\n1,é\n\n2,\uFFFD\n,\n'],
  ['a line like the header', 'id|name\n1|a\nid|name\n'],
  ['no rows', 'id,name\n'],
])('reads %s as DuckDB does', async (_, text) => {
  expect((await onBoth(COPY, { 'in.csv': text })).files).toHaveLength(1);
});

test('keeps the order of several files, with their names, into each kind of sink', async () => {
  const { files } = await onBoth(
    `source(path: 'in/*.csv', rowUrlColumn: 'from') ~> In
    In derive(from = substringIndex(from, '/', -1), n = toDouble(id) / 3, on = toDate('2024-2-29')) ~> D
    D keyGenerate(output(k as long)) ~> K
    K sink(path: 'out/all.json') ~> A
    K sink(path: 'out/all.csv') ~> B`,
    {
      'in/a b.csv': 'id,name\n9,x\n',
      'in/b.csv': 'id,name\n3,yyyyyyyy\n1,z\n',
      'in/c.csv': 'id,name\n5,w\n',
    },
  );
  expect(files[0][1]).toMatch(/9,x,a b.csv.*,1\n3.*,2\n1.*,3\n5.*,4\n$/);
});

test('gives each reader of a step the same random values', async () => {
  const rows = await flows.rows(
    "source(path: 'in.csv') ~> In\nIn derive(u = uuid()) ~> D\nD select(mapColumn(v = u)) ~> S\nD, S join(u == v) ~> J",
    { 'in.csv': 'id,name\n1,a\n2,b\n' },
  );
  expect(rows).toHaveLength(2);
});

test('names a bad value, and writes nothing', async () => {
  const space = workspace({ 'in.csv': `id,name\n${'1,a\n'.repeat(30_000)}x7,b\n`, 'out/out.csv': 'old' });
  const script = COPY.replace('source(', 'source(output(id as integer, name as string), ');
  await expect(runFlow({ script, folder: space.folder }, { session: flows.session() })).rejects.toThrow(/x7/);
  expect([space.list('out'), space.read('out/out.csv')]).toEqual([['out.csv'], 'old']);
});

test('passes on a broadcast hint', async () => {
  const script =
    "source(path: 'in.csv') ~> A\nsource(path: 'in.csv') ~> B\nA, B join(using(id), broadcast: 'right') ~> J";
  const files = { 'in.csv': 'id,name\n1,a\n' };
  const explained = await explainFlow(
    { script, folder: workspace(files).folder },
    { session: flows.session() },
  );
  expect(JSON.stringify(explained)).toMatch(/BROADCAST\(B_\d+\)/);
  expect(await flows.rows(script, files)).toEqual([['1', 'a', 'a']]);
});

test('profiles a join as DuckDB does', async () => {
  const script = "source(path: 'a.csv') ~> A\nsource(path: 'b.csv') ~> B\nA, B join(using(k)) ~> J";
  const { folder } = workspace({ 'a.csv': 'k,x\na,1\nB,2\n,3\ná,4\n', 'b.csv': 'k,y\na,1\nb,2\n' });
  const [local, cluster] = await Promise.all(
    (['duckdb', 'spark'] as const).map((engine) =>
      profileStep({ script, folder }, 'J', { session: flows.session(), engine }),
    ),
  );
  expect(cluster).toEqual(local);
  expect(JSON.stringify(cluster)).toContain('"kind":"case"');
});

test('check names what does not run, without a cluster, and a run stops on it', () => {
  const space = workspace({
    'in.csv': 'id,name\n1,a\n',
    'f.dfs': COPY.replace('upper(name)', 'upper(blake2b(256, name))'),
  });
  for (const args of [
    ['check', 'f.dfs', '--engine', 'spark'],
    ['run', 'f.dfs', '--spark-url', url],
  ]) {
    const { status, stdout, stderr } = space.weir(...args);
    expect([status, stdout + stderr]).toEqual([
      1,
      expect.stringContaining('D: blake2b(…), as it is used here, does not run on Spark'),
    ]);
  }
  expect(space.list('out')).toEqual([]);
});

test('check names every call that does not run, at its place', async () => {
  const script = `source(path: 'in.csv') ~> In
In derive(a = blake2b(8, blake2b(16, name)), each(match(true()), $$ + 'x' = blake2b(24, $$))) ~> D
D aggregate(groupBy(a), top = max(blake2b(32, idx + namex))) ~> G
In filter(length(toString(id)) > 0 && isNull(blake2bBinary(8, id))) ~> F`;
  const errors = await flows.errors(script, { 'in.csv': 'id,name\n1,a\n' });
  expect(errors.map(({ line, column, message }) => `${line}:${column} ${message.split('(')[0]}`)).toEqual([
    '2:15 D: blake2b',
    '2:26 D: blake2b',
    '2:77 D: blake2b',
    '3:35 G: blake2b',
    '4:46 F: blake2bBinary',
  ]);
});

test('an environment chooses the engine; an unreachable cluster gets one line, without the token', async () => {
  const port = await freePort();
  const settings = (sparkUrl: string) =>
    JSON.stringify({ environments: { big: { engine: 'spark', sparkUrl } } });
  const space = workspace({
    'in.csv': 'id,name\n1,a\n',
    'dataflow/f.dfs': COPY,
    'weir.json': settings(`sc://127.0.0.1:${port}`),
  });
  expect(space.weir('run', 'f').status).toBe(0);
  expect(space.weir('run', 'f', '--env', 'big').stderr).toContain(
    `cannot reach Spark at 127.0.0.1:${port}\n`,
  );
  const { status, stderr } = space.weir('run', 'f', '--spark-url', `sc://127.0.0.1:${port}/;token=hush-hush`);
  expect([status, stderr.includes('hush')]).toEqual([1, false]);
  space.write('weir.json', settings(`${url}/;token=hush-hush`));
  expect(space.weir('run', 'f', '--env', 'big').stderr).toContain('sparkUrl has a secret written in it');
});

test('uses a shared folder, and leaves it empty', () => {
  const [space, shared] = [workspace({ 'in.csv': 'id,name\n1,a\n', 'f.dfs': COPY }), workspace()];
  expect(space.weir('run', 'f.dfs', '--spark-url', url, '--spark-folder', shared.folder).status).toBe(0);
  expect([space.read('out/out.csv'), shared.list()]).toEqual(['id,name,m\n1,a,A\n', []]);
});

test('Ctrl-C stops the job on the cluster', async () => {
  const lines = Array.from({ length: 100_000 }, (_, at) => `${at},a\n`).join('');
  const space = workspace({
    'a.csv': `a,x\n${lines}`,
    'b.csv': `b,y\n${lines}`,
    'f.dfs': `source(path: 'a.csv') ~> A\nsource(path: 'b.csv') ~> B\nA, B join(md5(a + b) < '0001', joinType: 'cross') ~> J\nJ sink(path: 'out/out.csv') ~> Out`,
  });
  // Two jobs, to hold both of the server's cores for hours.
  const runs = [0, 1].map(() =>
    spawn(process.execPath, [WEIR, 'run', 'f.dfs', '--spark-url', url], { cwd: space.folder }),
  );
  await new Promise((resolve) => setTimeout(resolve, 10_000));
  expect(runs.map((run) => run.kill('SIGINT'))).toEqual([true, true]);
  await Promise.all(runs.map((run) => once(run, 'exit')));
  expect(await flows.rows("source(path: 'in.csv') ~> In", { 'in.csv': 'a,b\n1,2\n' })).toEqual([['1', '2']]);
  expect(space.list('out')).toEqual([]);
});
