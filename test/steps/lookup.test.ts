import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';
import { inputs, KVN, numberedRows, SEEDED } from './inputs.ts';

const { rows, table } = useFlows();
const known = (...values) => !values.includes(null);

const CONDITIONS = {
  'L@k == R@k': (l, r) => known(l[0]) && l[0] === r[0],
  'L@k === R@k': (l, r) => l[0] === r[0],
  'L@k == R@k && R@v > 0 && L@v < 2': (l, r) => known(l[0], l[1]) && l[0] === r[0] && r[1] > 0 && l[1] < 2,
  'L@k == R@k && L@v < R@v': (l, r) => known(l[0], l[1], r[1]) && l[0] === r[0] && l[1] < r[1],
  'L@v >= R@v': (l, r) => known(l[1], r[1]) && l[1] >= r[1],
};
const byValue = (matches) => matches.toSorted((a, b) => (a[1] ?? -9) - (b[1] ?? -9));
const CHOICES = {
  'multiple: true': (matches) => matches,
  "multiple: false, pickup: 'any'": (matches) => matches.slice(0, 1),
  "pickup: 'first', asc(R@v, true)": (matches) => byValue(matches).slice(0, 1),
  "pickup: 'last', asc(R@v, true)": (matches) => byValue(matches).slice(-1),
};

test.each(Object.keys(CONDITIONS))('agrees with a model on %s', async (condition) => {
  const property = fc.asyncProperty(
    numberedRows,
    numberedRows,
    fc.constantFrom(...Object.keys(CHOICES)),
    async (left, right, choice) => {
      const flow = inputs({ L: [KVN, left], R: [KVN, right] });
      const expected = left.flatMap((l) => {
        const matches = CHOICES[choice](right.filter((r) => CONDITIONS[condition](l, r)));
        return matches.length > 0
          ? matches.map((r) => [...l, ...r, true])
          : [[...l, null, null, null, false]];
      });
      const found = await rows(
        ...flow(`L, R lookup(${condition}, ${choice}) ~> J J derive(hit = isMatch()) ~> D`),
      );
      expect(sorted(found)).toEqual(sorted(expected));
    },
  );
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});

const flow = inputs({
  L: [
    'k as integer, v as integer',
    [
      [1, 10],
      [2, 20],
      [null, 30],
    ],
  ],
  R: [
    'k as integer, w as integer',
    [
      [1, 4],
      [1, 9],
      [1, 13],
    ],
  ],
});

test('merges the keys of using, and gives the unmatched rows apart', async () => {
  const args = flow("L, R lookup(using(k), pickup: 'first', desc(w)) ~> J@(rows, unmatched)");
  expect(sorted(await rows(...args))).toEqual([
    [1, 10, 13],
    [2, 20, null],
    [null, 30, null],
  ]);
  const unmatched = await table(...args, { stream: 'J@unmatched' });
  expect([unmatched.names, sorted(unmatched.rows)]).toEqual([
    ['k', 'v'],
    [
      [2, 20],
      [null, 30],
    ],
  ]);
});

test('takes the nearest match, by a sort over both sides', async () => {
  expect(await rows(...flow("L, R lookup(using(k), pickup: 'first', asc(abs(v - w))) ~> J"))).toContainEqual([
    1, 10, 9,
  ]);
});

test('looks up in its own stream', async () => {
  const found = await rows(
    ...flow("R select(mapColumn(key = k, first = w)) ~> F R, F lookup(k == key, pickup: 'any') ~> J"),
  );
  expect(sorted(found)).toEqual(
    sorted([
      [1, 4, 1, 4],
      [1, 9, 1, 4],
      [1, 13, 1, 4],
    ]),
  );
});
