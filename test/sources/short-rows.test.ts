import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run } = useFlows();

/** The rows and the notes, or the message. */
async function read(text: string, options = '') {
  const script = `source(path: 'in.csv', columnDelimiter: ',', skipLines: 0${options}) ~> In\nIn sink(path: 'out.csv') ~> Out`;
  try {
    const { report, read: written } = await run(script, { 'in.csv': text });
    const { rows, notes } = report.sources[0];
    return { rows, notes: notes.filter((note) => !note.includes('the last')), text: written('out.csv') };
  } catch (error) {
    return { failure: error.message };
  }
}

/** More than the head, and than a file that is simply copied. */
const PLAIN = Array(300).fill(`1,2,3,${'4'.repeat(250)}`);
const cell = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('x', 'é', '', ' ', '""', '"a,b"', '"a""b"', '#', 'a\\b') },
  fc.constantFrom('"a\nb"', '5" disk', '"a" ', ' "a,b"', '  "a,b"', '"a"b', '"a\\",b"', 'a\rb', '\t', 'NA'),
);
const line = fc.array(cell, { maxLength: 4 }).map((cells) => cells.join(','));

test('short rows read the same in the engine as through a tidy copy', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 4 }),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      fc.constantFrom('', ', keepEmptyRows: true', ", nullValue: ['NA']", String.raw`, escapeChar: '\\'`),
      async (lines, end, isLate, options) => {
        const body = isLate ? [...PLAIN, '1,2', ...lines] : ['1,2', ...lines, ...PLAIN];
        const text = ['a,b,c,d', ...body, ''].join(end);
        // Only a tidy copy can leave out a footer.
        expect(await read(text, options)).toEqual(
          await read(`${text}total`, `${options}, skipFooterRows: 1`),
        );
      },
    ),
    { seed: 3, numRuns: 50, examples: [[['  "a,b","a" '], '\n', true, '']] },
  );
}, 60_000);

test('an empty last value is not counted as a short row, and lines count from the top', async () => {
  const rest = '8,9,0\n'.repeat(20_000);
  expect(await read(`a,b,c\n1,2,\n\n3,4,""\n5\n,\n${rest}6,7`)).toEqual({
    rows: 20_004,
    notes: ['skipped 1 empty row of in.csv', 'padded 2 short rows with nulls, the first at in.csv:5'],
    text: `a,b,c\n1,2,\n3,4,\n5,,\n${rest}6,7,\n`,
  });
});

test('far below a short row, a quoted line break is kept and a long row fails', async () => {
  const start = `a,b\n1\n${'2,y\n'.repeat(20_000)}`;
  expect((await read(`${start}3,"x\n4,y"\n`)).rows).toBe(20_002);
  expect((await read(`${start}3,y,z\n`)).failure).toContain('in.csv:20003: this row has 3 fields');
});
