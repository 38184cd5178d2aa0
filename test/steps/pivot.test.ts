import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';
import { inputs, KVN, numberedRows, SEEDED } from './inputs.ts';

const { rows, table, errors } = useFlows();

test('agrees with a model, whether the values are listed or found', async () => {
  const property = fc.asyncProperty(numberedRows, fc.boolean(), async (data, isListed) => {
    const values = isListed
      ? [1, null, -2]
      : [...new Set(data.flatMap(([, v]) => v ?? []))].sort((a, b) => a - b);
    const flow = inputs({ S: [KVN, data] });
    const found = await table(
      ...flow(
        `S pivot(groupBy(k), pivotBy(v${isListed ? ', [1, null, -2]' : ''}), c = count(), l = last(n), lateral: true) ~> P`,
      ),
    );
    const expected = [...new Set(data.map(([k]) => k))].map((k) => [
      k,
      ...values.flatMap((v) => {
        const cell = data.filter((row) => row[0] === k && row[1] === v);
        return [cell.length || null, cell.at(-1)?.[2] ?? null];
      }),
    ]);
    expect(found.names).toEqual(['k', ...values.flatMap((v) => [`c${v}`, `l${v}`])]);
    expect(sorted(found.rows)).toEqual(sorted(expected));
  });
  await fc.assert(property, SEEDED);
});

const flow = inputs({
  S: [
    'year as short, t as string, v as integer',
    [
      [2023, "it's $N", 1],
      [2024, 'b', 2],
      [2024, 'b', 3],
    ],
  ],
});

test('names columns by the pattern, aggregate by aggregate, and gives one row without groups', async () => {
  const found = await table(
    ...flow("S pivot(pivotBy(t), {} = sum(v), top = max(v) + 1, columnNaming: '$V/$N') ~> P"),
  );
  expect(found).toMatchObject({ names: ['b/', "it's $N/", 'b/top', "it's $N/top"], rows: [[5, 1, 4, 2]] });
});

test('compares values listed as text with a number', async () => {
  expect(await rows(...flow("S pivot(pivotBy(year, ['2024', '1999']), y = sum(v)) ~> P"))).toEqual([
    [5, null],
  ]);
});

test('check accepts any found column, and only the listed ones', async () => {
  const reading = (values: string) =>
    errors(...flow(`S pivot(pivotBy(t${values}), {} = sum(v)) ~> P P derive(x = c) ~> D`));
  expect(await reading('')).toEqual([]);
  expect(await reading(", ['b']")).toMatchObject([{ code: 'unknown-column' }]);
});

test('check finds a value that is not aggregated, without the data', async () => {
  expect(await errors(...flow('S pivot(pivotBy(t), x = v) ~> P'))).toMatchObject([
    { code: 'not-aggregated' },
  ]);
});

test('refuses too many values', async () => {
  const many = inputs({ S: [KVN, Array.from({ length: 2001 }, (_, n) => [0, 0, n])] });
  await expect(rows(...many('S pivot(pivotBy(n), c = count()) ~> P'))).rejects.toThrow(
    'more than 2000 values',
  );
});

test('a second pivotBy is named as the fault', async () => {
  expect(await errors(...flow('S pivot(pivotBy(t), pivotBy(v), x = count()) ~> P'))).toMatchObject([
    { message: 'pivot takes one pivotBy' },
  ]);
});
