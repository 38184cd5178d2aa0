import { DuckDBConnection } from '@duckdb/node-api';
import { expect, test, vi } from 'vitest';
import { useFlows } from '../support/flows.ts';
import { inputs } from './inputs.ts';

const { run } = useFlows();
/** Several of the engine's row groups, so that its threads could shuffle them. */
const COUNT = 300_000;

test('row-wise steps that join or partition inside keep the order of many rows', async () => {
  const numbers = Array.from({ length: COUNT }, (_, at) => (at * 7919) % COUNT);
  const flow = inputs({ S: ['n as integer', numbers.map((n) => [n])], R: ['id as integer', [[1], [2]]] });
  const { read } = await run(
    ...flow(`R sink(store: 'cache', keys: ['id']) ~> C
      S, R assert(expectUnique(n), expectExists(n == id)) ~> A
      A derive(both = [n, -n], keep = isError() || !isNull(C#lookup(n))) ~> D
      D split(keep) ~> P@(kept)
      P@kept foldDown(unroll(both), mapColumn(both)) ~> F
      F sink(path: 'out.csv') ~> Out`),
  );
  const written = read('out.csv').trim().split('\n').slice(1);
  expect(written.length).toBe(2 * COUNT);
  expect(numbers.findIndex((n, at) => written[2 * at] !== `${n}` || written[2 * at + 1] !== `${-n}`)).toBe(
    -1,
  );
});

test.each(['first', 'last'])('a dedupe of large inputs keeps the %s row of each key', async (keep) => {
  // The unions make 5 MB count as 640 MB. The middle rows share one key, so whole slices of the bitmap are empty.
  const unions = Array.from({ length: 7 }, (_, at) => `U${at}, U${at} union() ~> U${at + 1}`);
  const keyOf = (n: number) => (n > 20_000 && n < 100_000 ? 0 : Math.floor(n / 3));
  const statements = vi.spyOn(DuckDBConnection.prototype, 'runAndReadAll');
  const { read } = await run(
    `source(path: 'in.csv') ~> U0
    ${unions.join('\n')}
    U7 keyGenerate(output(n as long), startAt: 0L) ~> K
    K select(mapColumn(n)) ~> S
    S dedupe(by(iif(n > 20000 && n < 100000, 0, floor(n / 3))), keep: '${keep}') ~> D@(kept, dropped)
    D@kept sink(path: 'kept.csv') ~> Kept
    D@dropped aggregate(rows = count()) ~> Count
    Count sink(path: 'dropped.csv') ~> Dropped`,
    { 'in.csv': `a,b\n${`1,${'x'.repeat(5000)}\n`.repeat(1000)}` },
  );
  expect(statements.mock.calls.some(([sql]) => sql.includes('CASE WHEN rowid <'))).toBe(true);
  statements.mockRestore();
  const numbers = Array.from({ length: 128_000 }, (_, n) => n);
  const picked = new Map((keep === 'first' ? numbers.toReversed() : numbers).map((n) => [keyOf(n), n]));
  const expected = numbers.filter((n) => picked.get(keyOf(n)) === n);
  expect(read('kept.csv') === `n\n${expected.join('\n')}\n`).toBe(true);
  expect(read('dropped.csv')).toBe(`rows\n${numbers.length - expected.length}\n`);
});
