import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run } = useFlows();

// More than one row group.
const CSV = `k,n\n${Array.from({ length: 130_000 }, (_, at) => `${(at * 7919) % 90_001},${at}\n`).join('')}`;

test.each([
  'In dedupe(by(k)) ~> D@(Kept, Dropped)',
  "In derive(key = crc32(left(k, 3))) ~> Keyed\nKeyed dedupe(by(key), desc(k), keep: 'last') ~> D@(Kept, Dropped)",
  "In select(mapColumn(k, file_row_number = n)) ~> S\nS dedupe(by(k), keep: 'last') ~> D@(Kept, Dropped)",
  'In keyGenerate(output(key as long), startAt: 1L) ~> K\nK keyGenerate(output(again as long), startAt: 5L) ~> L\nL dedupe(by(k)) ~> D@(Kept, Dropped)',
  "In sort(asc(left(k, 1), true)) ~> S\nS split(k < '5') ~> D@(Kept, Dropped)",
])('a Parquet file, which numbers its own rows, gives the order of a CSV file: %j', async (steps) => {
  const copy = await run("source(path: 'in.csv') ~> In\nIn sink(path: 'in.parquet') ~> Out", {
    'in.csv': CSV,
  });
  const outcome = async (file: string) => {
    const { read, report } = await run(
      `source(path: '${file}') ~> In\n${steps}\nD@Kept sink(path: 'kept.csv') ~> A\nD@Dropped sink(path: 'dropped.csv') ~> B`,
      { [file]: readFileSync(copy.path(file)) },
    );
    return [report.sources[0].rows, read('kept.csv'), read('dropped.csv')].join();
  };
  expect((await outcome('in.parquet')) === (await outcome('in.csv'))).toBe(true);
});
