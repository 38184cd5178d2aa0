import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';
import { inputs, KVN, numberedRows, SEEDED } from './inputs.ts';

const { rows, errors } = useFlows();
const key = (row) => row[1] ?? -9;
const total = (frame) => (frame.length === 0 ? null : frame.reduce((sum, row) => sum + row[2], 0));

/** `values` gets a row, its partition in order, and its place there. */
function agrees(settings: string, values) {
  const property = fc.asyncProperty(numberedRows, async (data) => {
    const expected = data.map((row) => {
      const partition = data.filter(([k]) => k === row[0]).sort((a, b) => key(a) - key(b));
      return [...row, ...values(row, partition, partition.indexOf(row))];
    });
    const flow = inputs({ S: [KVN, data] });
    expect(sorted(await rows(...flow(`S window(over(k), asc(v, true), ${settings}) ~> W`)))).toEqual(
      sorted(expected),
    );
  });
  return fc.assert(property, { ...SEEDED, numRuns: 20 });
}

test('ties are equal for ranks and running totals, and in incoming order for the rest', () =>
  agrees(
    'a = rowNumber(), b = rank(), c = denseRank(), d = cumeDist(), e = lag(n), f = sum(n), g = last(n)',
    (row, all, at) => {
      const [before, upTo] = [
        all.filter((each) => key(each) < key(row)),
        all.filter((each) => key(each) <= key(row)),
      ];
      return [
        at + 1,
        before.length + 1,
        new Set(upTo.map(key)).size,
        upTo.length / all.length,
        all[at - 1]?.[2] ?? null,
        total(upTo),
        row[2],
      ];
    },
  ));

test('row offsets bound the frame', () =>
  agrees('startRowOffset: -2L, endRowOffset: -1L, a = sum(n), b = first(n)', (_, all, at) => {
    const frame = all.slice(Math.max(0, at - 2), at);
    return [total(frame), frame[0]?.[2] ?? null];
  }));

test('a side with no offset is unbounded', () =>
  agrees('startRowOffset: 0L, a = sum(n)', (_, all, at) => [total(all.slice(at))]));

test('a range is measured from the sort key', () =>
  agrees('startRange: -1L, endRange: 0L, a = sum(n)', (row, all) => [
    total(all.filter((each) => key(each) <= key(row) && key(each) >= key(row) - 1)),
  ]));

const flow = inputs({
  S: [
    'n as integer, day as date, v as string',
    [
      [1, '2024-01-01', null],
      [2, '2024-01-02', 'a'],
      [3, '2024-01-05', null],
      [4, '2024-01-06', 'b'],
    ],
  ],
});
const lastColumn = async (step: string) =>
  sorted(await rows(...flow(`S window(${step}) ~> W`))).map((row) => row.at(-1));

test('fills down, through a pattern too', async () => {
  expect(await lastColumn("asc(n), each(match(type == 'string'), $$ = last($$, true()))")).toEqual([
    null,
    'a',
    'a',
    'b',
  ]);
});

test('a range over dates is in milliseconds', async () => {
  expect(
    await lastColumn('asc(day), startRange: -(days(1)), endRange: 0L, s = sum(:twice), twice := n * 2'),
  ).toEqual([2, 6, 6, 14]);
});

test('without a sort, the frame is the whole partition in incoming order', async () => {
  expect(await lastColumn('x = toString(sum(n)) + last(v) + toString(rowNumber())')).toEqual([
    '10b1',
    '10b2',
    '10b3',
    '10b4',
  ]);
});

test('a named key becomes a column', async () => {
  const found = await rows(...flow('S window(over(odd = n % 2), s = sum(n)) ~> W'));
  expect(sorted(found).map((row) => row.slice(-2))).toEqual([
    [1, 4],
    [0, 6],
    [1, 4],
    [0, 6],
  ]);
});

test.each([
  ['asc(n), startRowOffset: 2, endRowOffset: 1', 'starts after'],
  ['asc(n), startRowOffset: -1, endRange: 0', 'not both'],
  ['asc(n), asc(day), startRange: -1', 'exactly one'],
  ['asc(v), startRange: -1', 'but this is string'],
])('refuses %s', async (settings, words) => {
  expect((await errors(...flow(`S window(${settings}, s = sum(n)) ~> W`)))[0].message).toContain(words);
});

test('the values that older flows pass to a rank have no effect', () =>
  agrees('a = rank(n) == rank(), b = denseRank(n, k) == denseRank()', () => [true, true]));
