import { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { afterEach, expect, test, vi } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run } = useFlows();
afterEach(() => vi.restoreAllMocks());

const times = Array.from({ length: 5000 }, (_, at) => (at * 7919) % 30_000);
const bands = Array.from({ length: 2000 }, (_, at) => ({ lo: at * 10, hi: at * 10 + 9 }));
const FILES = {
  'times.csv': `t\n${times.join('\n')}\n`,
  'bands.jsonl': bands.map((band) => JSON.stringify(band)).join('\n'),
};

async function planOf(sql: string) {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run("SET disabled_optimizers = 'join_order'");
  return String((await connection.runAndReadAll(`EXPLAIN (FORMAT json) ${sql}`)).getRows());
}

test.each([
  ["join(between(t, lo, hi), joinType: 'left')", true],
  ['join(t >= lo && t <= hi)', false],
  ['lookup(t >= lo && t <= hi, multiple: true)', true],
])('%s of text files sorts them, and does not try every pair', async (step, keepsAll) => {
  const statements = vi.spyOn(DuckDBConnection.prototype, 'runAndReadAll');
  const { read, report } = await run(
    `source(output(t as integer), path: 'times.csv') ~> Times
    source(path: 'bands.jsonl') ~> Bands
    Times, Bands ${step} ~> Banded
    Banded sink(path: 'out.csv') ~> Out`,
    FILES,
  );
  const expected = times.flatMap((t) =>
    t < 20_000 ? `${t},${t - (t % 10)},${t - (t % 10) + 9}` : keepsAll ? `${t},,` : [],
  );
  expect(read('out.csv').trim().split('\n').slice(1).sort()).toEqual(expected.sort());
  expect(report.sources.map(({ rows }) => rows)).toEqual([times.length, bands.length]);
  const [joining] = statements.mock.calls.findLast(([sql]) => sql.includes(' JOIN '));
  expect(await planOf(joining)).toContain('IE_JOIN');
});
