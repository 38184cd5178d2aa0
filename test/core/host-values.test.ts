import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run, rows } = useFlows();

/** Around the 12 bytes up to which the engine keeps a value in its slot, and far beyond. */
const TEXT = fc.oneof(
  {
    weight: 40,
    arbitrary: fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\uFEFF', '😀'), maxLength: 14 }),
  },
  { weight: 10, arbitrary: fc.constantFrom(null, '', 'twelve bytes', 'thirteen byte', 'thirteen bytE') },
  { weight: 1, arbitrary: fc.nat(9000).map((length) => 'xy'.repeat(length)) },
);
const repeats = await fc.sample(fc.tuple(TEXT, fc.integer({ min: 1, max: 3 })), { seed: 1, numRuns: 2500 });
const texts = repeats
  .flatMap(([text, times]) => Array<string | null>(times).fill(text))
  .concat('z'.repeat(1_500_000), 'after a very long one');
const FILES = { 'in.jsonl': texts.map((s, n) => JSON.stringify({ n, s })).join('\n') };

const expected = (text: string | null) => [
  text?.replace(/(?<=a)b/g, '-') ?? null,
  crc32(text ?? ''),
  createHash('sha384')
    .update(text ?? '')
    .digest('hex'),
];

const calls = (path: string, kept: string, value: string) => `source(path: '${path}') ~> In
  In filter(${kept}) ~> F
  F derive(r = regexReplace(${value}, '(?<=a)b', '-'), c = crc32(${value}), h = sha2(384, ${value})) ~> D
  D select(mapColumn(r, c, h)) ~> S`;

test.each(['', 'a text of more than twelve bytes'])('a column of only %j keeps its nulls', async (text) => {
  const values = [text, null, text, text];
  const files = { 'in.jsonl': values.map((s) => JSON.stringify({ s })).join('\n') };
  expect(await rows(calls('in.jsonl', 'true()', 's'), files)).toEqual(values.map(expected));
});

test('a function in JavaScript gets each text whole, wherever the engine keeps it', async () => {
  const { path } = await run("source(path: 'in.jsonl') ~> In\nIn sink(path: 'o.parquet') ~> Out", FILES);
  for (const file of ['in.jsonl', path('o.parquet')]) {
    expect(await rows(calls(file, 'true()', 's'), FILES)).toEqual(texts.map(expected));
    expect(await rows(calls(file, 'n % 3 == 0', "s + 'b'"), FILES)).toEqual(
      texts.filter((_, n) => n % 3 === 0).map((text) => expected(text === null ? null : `${text}b`)),
    );
  }
});
