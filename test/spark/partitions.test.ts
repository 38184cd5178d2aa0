import { expect, test } from 'vitest';
import { findStream } from '../../src/compile/streams.ts';
import { sql } from '../../src/expressions/build.ts';
import { INTEGER } from '../../src/expressions/types.ts';
import { explainFlow } from '../../src/index.ts';
import { compute } from '../../src/plan/build.ts';
import { unnamed } from '../../src/plan/output.ts';
import { openFlow } from '../../src/project/open-flow.ts';
import { withCompiled } from '../../src/run/with-compiled.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';

const flows = useFlows();
const IDS = Array.from({ length: 60 }, (_, at) => at);
const files = { 'in.csv': `id,k\n${IDS.map((id) => `${id},k${id % 3}`).join('\n')}` };
const source = (more = '') => `source(output(id as integer, k as string), path: 'in.csv'${more}) ~> In`;
const derived = (how: string) => `${source()}\nIn derive(n = id + 1, partitionBy(${how})) ~> Last`;

/** The ids in each of Spark's partitions of the last step. The rows must have kept the file's order. */
async function partitions(script: string, given: Record<string, string> = files) {
  const definition = await openFlow({ script, folder: workspace(given).folder });
  const rows = await withCompiled(
    definition,
    { session: flows.session() },
    'rows',
    async (flow, { engine }) => {
      const { plan, fields } = findStream(flow.steps, flow.script.statements.at(-1).name.text);
      const column = flow.newColumn('part', INTEGER);
      const value = sql(INTEGER, { duckdb: '0', spark: 'spark_partition_id()' });
      const input = { ...compute(plan, [{ column, value }]), step: 'Parts' };
      const columns = unnamed([fields[0].column, column]);
      return (await engine.execute([{ step: 'Parts', input, columns }])).results[0].rows;
    },
  );
  expect(rows.map(([id]) => Number(id))).toEqual(IDS);
  const parts = [...new Set(rows.map(([, part]) => Number(part)))].sort((a, b) => a - b);
  return parts.map((part) => rows.filter((row) => row[1] === part).map(([id]) => Number(id)));
}

test('roundRobin shares rows evenly, from a source too', async () => {
  const sizes = async (script: string, given = files) =>
    (await partitions(script, given)).map(({ length }) => length);
  expect(await sizes(derived("'roundRobin', 2 + 2"))).toEqual([15, 15, 15, 15]);
  const lines = { 'in.jsonl': IDS.map((id) => JSON.stringify({ id, k: 'a' })).join('\n') };
  const json = source(", partitionBy('roundRobin', 3)").replace('in.csv', 'in.jsonl');
  expect(await sizes(json, { ...files, ...lines })).toEqual([20, 20, 20]);
});

test('hash keeps each key together, and 1 gathers all rows', async () => {
  const parts = await partitions(derived("'hash', 5, n % 10"));
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.flatMap((ids) => [...new Set(ids.map((id) => id % 10))])).toHaveLength(10);
  const gathered = `${derived("'roundRobin', 4")}\nLast filter(id >= 0, partitionBy('hash', 1)) ~> One`;
  expect(await partitions(gathered)).toEqual([IDS]);
});

test('key leaves the count to the cluster', async () => {
  const script = derived("'key', 0, k");
  const explained = await explainFlow(
    { script, folder: workspace(files).folder },
    { session: flows.session() },
  );
  expect(JSON.stringify(explained)).toMatch(/REPARTITION\(k_\d+\)/);
  const parts = await partitions(script);
  expect(parts.flatMap((ids) => [...new Set(ids.map((id) => id % 3))])).toHaveLength(3);
});

test('dynamicRange makes ranges of about one size', async () => {
  const parts = await partitions(derived("'dynamicRange', 3, id"));
  expect([parts.length, parts.flat()]).toEqual([3, IDS]);
});

test('fixed ranges get a partition each, and no row is lost', async () => {
  expect(await partitions(derived("'fixed', 3, id < 2, id < 7, id < 50"))).toEqual([
    IDS.slice(0, 2),
    IDS.slice(2, 7),
    IDS.slice(7),
  ]);
});

test('steps that depend on order give the same file as on DuckDB', async () => {
  const script = `${source(", partitionBy('roundRobin', 5)")}
    In sort(desc(k), partitionBy('hash', 4, id)) ~> Sorted
    Sorted keyGenerate(output(key as long), partitionBy('dynamicRange', 3, -id)) ~> Keyed
    Keyed split(id % 2 == 0, partitionBy('roundRobin', 3)) ~> Split@(even, odd)
    Split@odd, Split@even union(partitionBy('key', 0, k)) ~> All
    All derive(group = id % 7) ~> Grouped
    Grouped dedupe(by(group), keep: 'last', partitionBy('hash', 2, k)) ~> Few
    Few sink(path: 'out.csv') ~> Out`;
  const written = async (engine: 'duckdb' | 'spark') =>
    (await flows.run(script, files, { engine })).read('out.csv');
  const local = await written('duckdb');
  expect([local.trim().split('\n').length, await written('spark')]).toEqual([8, local]);
});

test('DuckDB gets the same SQL with and without it', async () => {
  const { folder } = workspace(files);
  const explained = (script: string) =>
    explainFlow({ script, folder }, { session: flows.session(), engine: 'duckdb' });
  expect(await explained(derived("'hash', 5, md5(k)"))).toEqual(
    await explained(`${source()}\nIn derive(n = id + 1) ~> Last`),
  );
});

test.each([
  ["'hsah', 2, k", /starts with one of/],
  ["'hash', -1, k", /from 0 to/],
  ["'hash', 2, nope", /nope/],
  ["'hash', 2, ['a' -> id]", /by a map/],
  ["'fixed', 1, id", /boolean|true or false/],
])('partitionBy(%s) is refused', async (how, message) => {
  expect(await flows.errors(derived(how), files)).toMatchObject([
    { message: expect.stringMatching(message) },
  ]);
});
