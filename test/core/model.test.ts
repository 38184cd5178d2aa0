import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';

const { rows } = useFlows();
const SEEDED = { seed: 20270102, numRuns: 40 };

const maybe = <T>(values: fc.Arbitrary<T>) => fc.option(values, { freq: 4 });
const table = fc.array(
  fc.tuple(
    maybe(fc.integer({ min: -2, max: 2 })),
    maybe(fc.constantFrom('a', 'A', 'é,"')),
    maybe(fc.integer({ min: -99999, max: 99999 })),
  ),
  { maxLength: 12 },
);
type Table = [number | null, string | null, number | null][];

/** The third column is held in cents, so that the model's sums are exact. */
const money = (cents: number | null) => (cents === null ? null : cents / 100);
const shown = (data: Table) => data.map(([k, t, cents]) => [k, t, money(cents)]);
const csv = (data: Table) =>
  [
    'k,t,v,n',
    ...data.map(([k, t, cents], n) =>
      [k, t && `"${t.replaceAll('"', '""')}"`, money(cents)?.toFixed(2), n].join(','),
    ),
  ].join('\n');
const source = (
  name: string,
) => `source(output(k as integer, t as string, v as decimal(9,2), n as integer), path: '${name}.csv') ~> ${name}File
  ${name}File select(mapColumn(k, t, v)) ~> ${name}\n`;
const withTwo = (script: string, left: Table, right: Table, stream?: string) =>
  rows(source('L') + source('R') + script, { 'L.csv': csv(left), 'R.csv': csv(right) }, { stream });
const withOne = (script: string, data: Table, stream?: string) =>
  rows(source('L') + script, { 'L.csv': csv(data) }, { stream });

const known = (...values: unknown[]) => !values.includes(null);
const CONDITIONS: Record<string, (l: Table[number], r: Table[number]) => boolean> = {
  'L@k == R@k': (l, r) => known(l[0]) && l[0] === r[0],
  'L@k === R@k': (l, r) => l[0] === r[0],
  'L@k == R@k && L@t == R@t': (l, r) => known(l[0], l[1]) && l[0] === r[0] && l[1] === r[1],
  'L@k == R@k && L@v < R@v': (l, r) => known(l[0], l[2], r[2]) && l[0] === r[0] && l[2] < r[2],
  'L@v >= R@v || L@t == R@t': (l, r) => (known(l[2], r[2]) && l[2] >= r[2]) || (known(l[1]) && l[1] === r[1]),
};
const condition = fc.constantFrom(...Object.keys(CONDITIONS));
const NOTHING: Table[number] = [null, null, null];

function modelJoin(left: Table, right: Table, on: string, type: string) {
  const matches = CONDITIONS[on];
  const leftOnly = left.filter((l) => !right.some((r) => matches(l, r)));
  const rightOnly = right.filter((r) => !left.some((l) => matches(l, r)));
  const pairs = [
    ...left.flatMap((l) => right.filter((r) => matches(l, r)).map((r) => [l, r])),
    ...(type === 'left' || type === 'outer' ? leftOnly.map((l) => [l, NOTHING]) : []),
    ...(type === 'right' || type === 'outer' ? rightOnly.map((r) => [NOTHING, r]) : []),
  ];
  return { pairs, leftOnly, rightOnly };
}

function groups(data: Table, keyOf: (row: Table[number]) => unknown) {
  const found = new Map<string, Table>();
  for (const row of data)
    found.set(JSON.stringify(keyOf(row)), [...(found.get(JSON.stringify(keyOf(row))) ?? []), row]);
  return [...found.values()];
}

test.each(['inner', 'left', 'right', 'outer', 'cross'])('a %s join gives the rows of the model', (type) =>
  fc.assert(
    fc.asyncProperty(table, table, condition, async (left, right, on) => {
      const expected = modelJoin(left, right, on, type).pairs.map((pair) => shown(pair).flat());
      expect(sorted(await withTwo(`L, R join(${on}, joinType: '${type}') ~> J`, left, right))).toEqual(
        sorted(expected),
      );
    }),
    SEEDED,
  ),
);

test('reject outputs hold the rows that found no partner', () =>
  fc.assert(
    fc.asyncProperty(
      table,
      table,
      condition,
      fc.constantFrom('leftOnly', 'rightOnly'),
      async (left, right, on, output) => {
        const found = await withTwo(
          `L, R join(${on}) ~> J@(rows, leftOnly, rightOnly)`,
          left,
          right,
          `J@${output}`,
        );
        expect(sorted(found)).toEqual(sorted(shown(modelJoin(left, right, on, 'inner')[output])));
      },
    ),
    SEEDED,
  ));

test('using takes the key from whichever side has the row, and fill touches only a missing side', () =>
  fc.assert(
    fc.asyncProperty(table, table, async (left, right) => {
      const rest = (row: Table[number]) => (row === NOTHING ? ['', 0] : [row[1], money(row[2])]);
      const expected = modelJoin(left, right, 'L@k == R@k', 'outer').pairs.map(([l, r]) => [
        l[0] ?? r[0],
        ...rest(l),
        ...rest(r),
      ]);
      expect(
        sorted(await withTwo("L, R join(using(k), joinType: 'outer', fill: 'defaults') ~> J", left, right)),
      ).toEqual(sorted(expected));
    }),
    SEEDED,
  ));

test('a union gives its inputs in turn, lined up by name or by position', () =>
  fc.assert(
    fc.asyncProperty(table, table, fc.boolean(), async (left, right, byName) => {
      const found = await withTwo(
        `R select(mapColumn(v, T = t)) ~> Turned\nL, Turned, L union(byName: ${byName}) ~> U`,
        left,
        right,
      );
      const turned = shown(right).map(([, t, v]) => (byName ? [null, t, v] : [v, t, null]));
      expect(found).toEqual([...shown(left), ...turned, ...shown(left)]);
    }),
    SEEDED,
  ));

test.each([
  ['groupBy(k, t),', (row: Table[number]) => [row[0], row[1]]],
  ['', () => []],
])('aggregate(%s …) gives the totals of the model', (groupBy, keyOf) =>
  fc.assert(
    fc.asyncProperty(table, async (data) => {
      const expected = (groupBy === '' ? [data] : groups(data, keyOf)).map((group) => {
        const cents = group.map((row) => row[2]).filter((value) => value !== null);
        const over = (reduce: (...values: number[]) => number) =>
          cents.length === 0 ? null : money(reduce(...cents));
        const total = over((...values) => values.reduce((a, b) => a + b));
        const ends = [group[0], group.at(-1)].map((row) => money(row?.[2] ?? null));
        return [
          ...keyOf(group[0]),
          group.length,
          cents.length,
          total,
          over(Math.min),
          over(Math.max),
          ...ends,
          money(cents[0] ?? null),
        ];
      });
      const measures =
        'n = count(), known = count(v), total = sum(v), low = min(v), high = max(v), a = first(v), z = last(v), b = first(v, true())';
      expect(sorted(await withOne(`L aggregate(${groupBy} ${measures}) ~> A`, data))).toEqual(
        sorted(expected),
      );
    }),
    SEEDED,
  ),
);

test.each(['first', 'last'])('%s of every column takes one whole row for each key', (end) =>
  fc.assert(
    fc.asyncProperty(table, async (data) => {
      const expected = groups(data, (row) => row[0]).map((group) => group.at(end === 'first' ? 0 : -1));
      const found = await withOne(
        `L aggregate(groupBy(k), each(match(name != 'k'), $$ = ${end}($$))) ~> A`,
        data,
      );
      expect(sorted(found)).toEqual(sorted(shown(expected)));
    }),
    SEEDED,
  ),
);

test('dedupe keeps and drops the rows of the model, in their incoming order', () =>
  fc.assert(
    fc.asyncProperty(
      table,
      fc.constantFrom('by(k),', 'by(k, t),', ''),
      fc.constantFrom('', 'asc(v),', 'desc(v, true),'),
      fc.constantFrom('first', 'last'),
      async (data, by, order, keep) => {
        const width = { 'by(k),': 1, 'by(k, t),': 2, '': 3 }[by];
        const rank = ([, , v]: Table[number]) =>
          order === '' ? 0 : v === null ? -1e9 : order === 'asc(v),' ? v : -v;
        const kept = groups(data, (row) => row.slice(0, width)).map((group) =>
          group.toSorted((a, b) => rank(a) - rank(b)).at(keep === 'first' ? 0 : -1),
        );
        const script = `L dedupe(${by} ${order} keep: '${keep}') ~> D@(kept, dropped)`;
        expect(await withOne(script, data, 'D@kept')).toEqual(
          shown(data.filter((row) => kept.includes(row))),
        );
        expect(await withOne(script, data, 'D@dropped')).toEqual(
          shown(data.filter((row) => !kept.includes(row))),
        );
      },
    ),
    SEEDED,
  ));

test('a sort is stable, and later steps keep its order', () =>
  fc.assert(
    fc.asyncProperty(table, async (data) => {
      const expected = data.toSorted((a, b) => (b[0] ?? -9) - (a[0] ?? -9)).filter((row) => row[1] !== null);
      const found = await withOne(
        'L sort(desc(k)) ~> S\nS filter(!isNull(t)) ~> F\nF keyGenerate(output(n as long), startAt: 10L, stepValue: 5L) ~> N',
        data,
      );
      expect(found).toEqual(shown(expected).map((row, at) => [...row, 10 + 5 * at]));
    }),
    SEEDED,
  ));
