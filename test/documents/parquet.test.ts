import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { INTEGER } from '../../src/expressions/types.ts';
import { printTypedTable } from '../../src/sql/duckdb/tables/typed.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';

const { table, run, session } = useFlows();

async function parquet(select) {
  const path = workspace().path('made.parquet');
  await session().engine.query(`COPY (SELECT ${select}) TO '${path}'`);
  return readFileSync(path);
}

const read = (files, options = '') => table(`source(${options}path: '**/*.parquet') ~> In`, files);

test.each([
  ['255::UTINYINT', 'short', 255],
  ['4294967295::UINTEGER', 'long', 4294967295],
  ['1.50::DECIMAL(5,2)', 'decimal(5,2)', 1.5],
  ["TIMESTAMPTZ '2020-01-01 01:00:00+05'", 'timestamp', '2019-12-31T20:00:00'],
  ["UUID 'f5cd69be-4ea0-4025-91c4-4df9507e9cba'", 'string', 'f5cd69be-4ea0-4025-91c4-4df9507e9cba'],
  ["'a'::ENUM('a', 'b')", 'string', 'a'],
  ["TIME '01:02:03'", 'string', '01:02:03'],
  ['INTERVAL 3 DAY', 'string', '3 days'],
  ['{a: 1}::VARIANT', 'string', '{"a":1}'],
  ['NULL', 'string', null],
  ['[[1, 2]]', 'integer[][]', [[1, 2]]],
  ["MAP {'k': [1.5::DOUBLE]}", '[string,double[]]', { k: [1.5] }],
  [
    `{"y, z": [TIMESTAMPTZ '2020-01-01 01:00:00+05'], "order": 1::UTINYINT}`,
    '({y, z} as timestamp[], order as short)',
    { 'y, z': ['2019-12-31T20:00:00'], order: 1 },
  ],
])('%s is read as %s', async (value, type, expected) => {
  expect(await read({ 'a.parquet': await parquet(`${value} AS v`) })).toEqual({
    names: ['v'],
    types: [type],
    rows: [[expected]],
  });
});

test('unsigned 64-bit values keep every digit, and time zones go to UTC wherever the machine is', async () => {
  const space = workspace({
    'a.parquet': await parquet(
      "18446744073709551615::UBIGINT AS n, TIMESTAMPTZ '2020-01-01 01:00:00+00' AS t",
    ),
    'f.dfs': "source(path: 'a.parquet') ~> In\nIn sink(path: 'o.csv') ~> Out",
  });
  vi.stubEnv('TZ', 'Asia/Tokyo');
  space.weir('run', 'f.dfs');
  vi.unstubAllEnvs();
  expect(space.read('o.csv')).toMatch(/18446744073709551615,2020-01-01.01:00:00/);
});

test('nanoseconds are reported, and kept in a column declared as a string', async () => {
  const files = { 'a.parquet': await parquet("TIMESTAMP_NS '2020-01-01 01:00:00.123456789' AS t") };
  expect((await read(files, 'output(t as string), ')).rows).toEqual([['2020-01-01 01:00:00.123456789']]);
  const { report } = await run("source(path: 'a.parquet') ~> In\nIn sink(path: 'o.csv') ~> Out", files);
  expect(report.sources[0].notes.join()).toMatch(/t is stored in nanoseconds/);
});

test('files with other columns and types lose nothing', async () => {
  const files = {
    'a.parquet': await parquet("1 AS n, 'x' AS file"),
    'b[1].parquet': await parquet('true AS more, 2.5 AS n'),
  };
  expect(await read(files)).toMatchObject({
    names: ['n', 'file', 'more'],
    rows: [
      [1, 'x', null],
      [2.5, null, true],
    ],
  });
});

test('files keep their order where one with other columns lies between two alike', async () => {
  const files = {
    'a.parquet': await parquet('1 AS n'),
    'b.parquet': await parquet("2 AS n, 'x' AS more"),
    'c.parquet': await parquet('3 AS n'),
  };
  expect((await read(files)).rows.map(([n]) => n)).toEqual([1, 2, 3]);
});

test('a filter and the choice of columns reach the scan', async () => {
  const path = workspace({ 'a.parquet': await parquet('1 AS a, 2 AS b, 3 AS c') }).path('a.parquet');
  const columns = ['a', 'b', 'c'].map((name) => ({ name, type: INTEGER }));
  const from = printTypedTable({ format: 'parquet', files: [path], columns }, false);
  const [[, plan]] = await session().engine.query(
    `EXPLAIN (FORMAT json) SELECT f1 FROM ${from} WHERE f0 = 1 OR f0 IS NULL`,
  );
  expect(plan).not.toMatch(/"FILTER"|"c"|c2/);
});

test('what is not Parquet is named', async () => {
  const whole = await parquet('1 AS n');
  await expect(read({ 'a.parquet': whole, 'b.parquet': 'n\n1\n' })).rejects.toThrow(
    /b\.parquet is not a whole Parquet file/,
  );
  await expect(read({ 'a.parquet': whole.subarray(0, -9) })).rejects.toThrow(/a\.parquet is not a whole/);
});

test('a Delta Lake table is refused', async () => {
  const files = { 't/year=1/a.parquet': await parquet('1 AS n'), 't/_delta_log/0.json': '{}' };
  await expect(read(files)).rejects.toThrow(/Delta Lake/);
});
