import { writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { RowFile } from '../../src/engines/shapes/row-file.ts';
import { cacheSources, runFlow } from '../../src/index.ts';
import { workspace } from '../support/workspace.ts';
import { useRewrites } from './engines.ts';

const { outcome } = useRewrites();
afterEach(() => vi.restoreAllMocks());

const rows = (count: number, from = 0) =>
  Array.from({ length: count }, (_, at) => `${from + at},${at % 7},"é, ${at % 3}"\n`);
const HEADER = 'n,k,text\n';

async function compare(source: string, steps: string, files) {
  const script = `source(${source}) ~> In\nIn ${steps} ~> Last\nLast sink(path: 'out/last.csv') ~> Out`;
  const off = await outcome('none', script, files);
  const copies = vi.spyOn(RowFile, 'open');
  const on = await outcome('all', script, files);
  expect(JSON.stringify(on) === JSON.stringify(off)).toBe(true);
  return { ...on, isCopied: copies.mock.calls.length > 0 };
}

test.each([
  ['a byte order mark', '', `\uFEFF${HEADER}`],
  ['a byte order mark and no header', ', columnNamesAsHeader: false', '\uFEFF'],
  ['a title', '', `Sales by day\n\n${HEADER}`],
  ['empty lines first', '', `\n\n${HEADER}`],
  ['skipped lines', ', skipLines: 2', `a,b,c\n\n${HEADER}`],
])('the right lines are copied from a file with %s', async (_, options, start) => {
  const files = { 'in.csv': start + rows(300).join('') };
  const { written, isCopied } = await compare(
    `path: 'in.csv'${options}`,
    "filter(byPosition(2) != '1')",
    files,
  );
  expect([written['last.csv'].split('\n').slice(1, 3), isCopied]).toEqual([
    ['0,0,"é, 0"', '2,2,"é, 2"'],
    true,
  ]);
});

test('lines keep their numbers across files, blocks and bitmaps', async () => {
  const files = {
    'in/1.csv': `${HEADER}${rows(200_000).join('')}\n\n`,
    'in/2.csv': HEADER,
    'in/3.csv': (HEADER + rows(400_000, 200_000).join('')).trimEnd(),
  };
  const condition = 'toInteger(n) < 3 || toInteger(n) > 524287 && k == "0" || n == "599999" || n == "200000"';
  const { rows: counts, isCopied } = await compare("path: 'in'", `filter(${condition})`, files);
  expect([counts, isCopied]).toEqual([[600_000, 10_821], true]);
});

test.each([
  ['in most rows', (at: number) => at % 5 > 0, '\n'],
  ['in a late row', (at: number) => at === 59_990, '\r\n'],
])('rows are copied whole with line breaks %s', async (_, isBroken, lineEnd) => {
  // Each break is followed by what looks like a row.
  const note = (at: number) =>
    isBroken(at) ? `"see ""it""\n1,1,x${'\r\n2,2,y'.repeat(at % 9_999 ? 1 : 3000)}"` : 'none';
  const lines = Array.from({ length: 60_000 }, (_, at) => `${at % 40_000},${at % 7},${note(at)}${lineEnd}`);
  const files = { 'in.csv': `n,k,text${lineEnd}${lines.join('')}` };
  const kept = await compare("output(n as integer), path: 'in.csv'", "dedupe(by(n), keep: 'last')", files);
  expect([kept.rows, kept.isCopied]).toEqual([[60_000, 40_000], true]);
  expect((await compare("path: 'in.csv'", 'derive(more = length(text))', files)).rows).toEqual([
    60_000, 60_000,
  ]);
});

test('bytes that are no UTF-8 are not copied, though no step reads their column', async () => {
  const bytes = Buffer.concat([
    Buffer.from(HEADER + rows(100_000).join('')),
    Buffer.from('1,2,caf\xe9\n', 'latin1'),
  ]);
  for (const steps of ['select()', "filter(k == '2')"]) {
    const { written, failure } = await compare("path: 'in.csv'", steps, { 'in.csv': bytes });
    expect([written, failure]).toEqual([{}, expect.stringContaining('UTF-8')]);
  }
});

test('a cached source gives the keys, and its file the lines, for as long as that stays the same', async () => {
  const lines = rows(300_000);
  const { folder, path, read } = workspace({
    'in.csv': HEADER + lines.join(''),
    'flow.dfs': "source(path: 'in.csv') ~> In\nIn dedupe(by(k)) ~> Once\nOnce sink(path: 'out.csv') ~> Out",
  });
  await cacheSources(path('flow.dfs'));
  const { open } = RowFile;
  const copies = vi.spyOn(RowFile, 'open');
  const expected = HEADER + lines.slice(0, 7).join('');
  expect((await runFlow(path('flow.dfs'))).sources).toMatchObject([
    { rows: 300_000, notes: ['read from the cache'] },
  ]);
  expect([read('out.csv'), copies.mock.calls.length]).toEqual([expected, 1]);
  copies.mockImplementation((...args) => {
    writeFileSync(`${folder}/in.csv`, HEADER + lines.toReversed().join(''));
    return open(...args);
  });
  await runFlow(path('flow.dfs'));
  expect(read('out.csv')).toBe(expected);
});

const wide = (at: number, last: string) => `${at},${at % 7},${'some text,'.repeat(30)}${last}\n`;
const document = (at: number) => `{"n":${at},"k":${at % 7},"text":"${'some text '.repeat(30)}"}`;
const many = (each: (at: number) => string, count = 20_000) =>
  Array.from({ length: count }, (_, at) => each(at));
const WIDE_HEADER = `n,k,${many((at) => `c${at}`, 31)}\n`;

test.each([
  [
    'csv',
    WIDE_HEADER + many((at) => wide(at, '"a\nb"')).join(''),
    WIDE_HEADER + many((at) => wide(at, '"a\nb"'), 7).join(''),
  ],
  ['json', `[\n  ${many(document).join(',\n  ')}\n]`, `[\n${many(document, 7).join(',\n')}\n]\n`],
])(
  'rows of a cached %s file are copied to its own format, and written to another',
  async (format, text, expected) => {
    const other = format === 'csv' ? 'json' : 'csv';
    const { path, read } = workspace({
      [`in.${format}`]: text,
      'flow.dfs': `source(path: 'in.${format}') ~> In\nIn dedupe(by(k)) ~> Once\nOnce sink(path: 'out.${format}') ~> Same\nOnce sink(path: 'out.${other}') ~> Other`,
    });
    await runFlow(path('flow.dfs'));
    const cold = read(`out.${other}`);
    await cacheSources(path('flow.dfs'));
    const copies = vi.spyOn(RowFile, 'open');
    expect((await runFlow(path('flow.dfs'))).sources[0].notes).toContain('read from the cache');
    expect([read(`out.${format}`), read(`out.${other}`), copies.mock.calls.length]).toEqual([
      expected,
      cold,
      1,
    ]);
  },
);

test('a cached source whose file is written in another way gives its own lines', async () => {
  const text = HEADER + rows(300_000).join('');
  const { path, read } = workspace({
    'in.csv': `${text}"1",2,x\n`,
    'flow.dfs': "source(path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out",
  });
  await cacheSources(path('flow.dfs'));
  await runFlow(path('flow.dfs'));
  expect(read('out.csv').slice(text.length)).toBe('1,2,x\n');
});

test('lines with breaks stay whole in a union with a source that turns out to need splitting', async () => {
  const broken = `${HEADER}1,1,"a\nb"\n2,2,"c\n3,1,d"\n`;
  const script = `source(path: 'a.csv') ~> A
    source(path: 'b.csv') ~> B
    A, B union(byName: true) ~> U
    U filter(k == '1') ~> F
    F sink(path: 'out/ones.csv') ~> Ones
    A sort(desc(n)) ~> S
    S sink(path: 'out/sorted.csv') ~> Sorted`;
  const on = await outcome('all', script, { 'a.csv': broken, 'b.csv': broken });
  expect(on.written['ones.csv']).toBe(`${HEADER}1,1,"a\nb"\n1,1,"a\nb"\n`);
  expect(on.rows).toEqual([2, 2, 2, 2]);
});
