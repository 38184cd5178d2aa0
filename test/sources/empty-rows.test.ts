import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run, rows } = useFlows();
const NULLS = [null, null];

test('a row of nulls that a flow wrote is skipped with a note, or kept when asked', async () => {
  const { read } = await run("source(path: 'in.json') ~> In\nIn sink(path: 'out.csv') ~> Out", {
    'in.json': '[{"a":"x","b":"y"},{"a":null,"b":null}]',
  });
  const files = { 'in.csv': read('out.csv') };
  const { report } = await run("source(path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out", files);
  expect(report.sources).toMatchObject([{ rows: 1, notes: ['skipped 1 empty row of in.csv'] }]);
  expect(await rows("source(path: 'in.csv', keepEmptyRows: true) ~> In", files)).toEqual([['x', 'y'], NULLS]);
});

test('an empty row far down is noted where no column is always filled', async () => {
  const { report } = await run("source(path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out", {
    'in.csv': `a,b\n${'1,\n,2\n'.repeat(100_000)},\n`,
  });
  expect(report.sources).toMatchObject([{ rows: 200_000, notes: ['skipped 1 empty row of in.csv'] }]);
});

test.each([
  ['in a ragged file', 'a,b\n,\n\n  \nx\n', '', [NULLS, ['x', null]]],
  ['without a header', ',\nx,y\n', ', columnNamesAsHeader: false', [NULLS, ['x', 'y']]],
  [
    'where there are no others',
    ',\n,\n',
    ", columnNamesAsHeader: false, columnDelimiter: ','",
    [NULLS, NULLS],
  ],
  ['only below the header', ',|a,b|,|x,y|', ", rowDelimiter: '|'", [NULLS, ['x', 'y']]],
])('keepEmptyRows keeps them %s', async (_, csv, options, expected) => {
  expect(
    await rows(`source(path: 'in.csv', keepEmptyRows: true${options}) ~> In`, { 'in.csv': csv }),
  ).toEqual(expected);
});
