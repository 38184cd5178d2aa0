import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { READ, useSinks } from './support.ts';

const { space } = useSinks();

test('awkward characters stay text, in paths and in names', async () => {
  const { run, read } = space({ 'in.csv': '"it\'s ""a"", b",名前 $0\n1,2\n' });
  await run(`${READ}In sink(path: 'o\\'ut [1]*/é "x" $1.csv') ~> A\nIn sink(path: '{k}=%20/?.jsonl') ~> B`);
  expect(read('o\'ut [1]*/é "x" $1.csv')).toBe('"it\'s ""a"", b",名前 $0\n1,2\n');
  expect(JSON.parse(read('{k}=%20/?.jsonl'))).toEqual({ 'it\'s "a", b': '1', '名前 $0': '2' });
});

test.each(['csv', 'tsv', 'json', 'jsonl', 'parquet', 'csv.gz', 'xlsx'])(
  'any text comes back from %s as it went in',
  async (extension) => {
    const unit = fc.constantFrom(...'a0 ,;\t"\'\\\n\r#=é😀\u0001', '_x0041_', '_x005F_', '_x0041\r');
    const cell = fc.option(fc.string({ unit, minLength: 1, maxLength: 6 }));
    const tables = fc.array(fc.record({ id: fc.constant('row'), a: cell, b: cell }), {
      minLength: 1,
      maxLength: 30,
    });
    const property = fc.asyncProperty(tables, async (rows) => {
      const { run, read } = space({ 'in.json': JSON.stringify(rows) });
      const columns = 'output(id as string, a as string, b as string)';
      await run(`source(${columns}, path: 'in.json') ~> In\nIn sink(path: 'mid.${extension}') ~> Out`);
      await run(`source(${columns}, path: 'mid.${extension}') ~> In\nIn sink(path: 'out.json') ~> Out`);
      expect(JSON.parse(read('out.json'))).toEqual(rows);
    });
    await fc.assert(property, { seed: 7, numRuns: 5 });
  },
);

test('a null in a table of one column comes back as a row', async () => {
  const { run, read } = space({ 'in.json': '[{"n": 1}, {"n": null}, {"n": 3}]' });
  await run("source(path: 'in.json') ~> In\nIn sink(path: 'mid.csv') ~> Out");
  await run("source(output(n as integer), path: 'mid.csv') ~> In\nIn sink(path: 'out.json') ~> Out");
  expect(JSON.parse(read('out.json'))).toEqual([{ n: 1 }, { n: null }, { n: 3 }]);
});

test('writing back to the workbook that is read loses no sheet', async () => {
  const { run } = space();
  await run(`${READ}In sink(path: 'o.xlsx') ~> Raw`);
  const back = (sheet: string) =>
    run(`source(path: 'o.xlsx') ~> In\nIn sink(path: 'o.xlsx', sheetName: '${sheet}') ~> Out`);
  await expect(back('Clean')).rejects.toThrow('would lose the sheet Raw');
  await expect(back('Raw')).resolves.toMatchObject({ sinks: [{ rows: 3 }] });
  await expect(run("source(path: 'o.xlsx') ~> In\nIn sink(path: 'o.xlsx') ~> Out")).resolves.toMatchObject({
    sinks: [{ rows: 3 }],
  });
});

test('a table of 2,000 columns comes back from JSON', async () => {
  const names = Array.from({ length: 2000 }, (_, at) => `c${at}`);
  const { run, read } = space({ 'in.csv': `${names}\n${names}\n` });
  await run(`${READ}In sink(path: 'o.jsonl') ~> Out`);
  expect(Object.values(JSON.parse(read('o.jsonl')))).toEqual(names);
});
