import { DuckDBConnection } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { RowFile } from '../../src/engines/shapes/row-file.ts';
import { useRewrites } from './engines.ts';

const { outcome } = useRewrites();
afterEach(() => vi.restoreAllMocks());

const FILLERS = Array.from({ length: 18 }, (_, at) => `"f${at}":${at}`).join();

function document(
  id: number | string,
  { inner = '{"x":1,"list":[{"y":2}]}', price = '1.5', name = '"é"' } = {},
) {
  return `{"id":${id},"inner":${inner},${FILLERS},"price":${price},"ratio":1e-7,"name":${name}}`;
}

const ODD = [
  document(7, { price: '2.25', name: String.raw`"a \"price\": \\ \u00e9\/, }"` }),
  document(7, { inner: 'null', price: 'null', name: 'null' }),
  document(7, { inner: '{"x":1,"list":[{"y":2,"f0":3}]}' }),
  document(7, { inner: '{"x":1,"list":[]}' }),
  document(7, { inner: '{}' }),
  document(7, { inner: String.raw`{"x":1,"list":[],"\"f0":"\"f0\":"}` }),
  document('"seven"'),
  document(7, { name: '5' }),
  document(7, { name: String.raw`"\uZZZZ"` }),
  document(7, { name: '"\u0001"' }),
  document(7, { price: '1.23456789012345678901' }),
  document(7).replace('1e-7', 'NaN'),
  document(7).replace('"f0":', '"f0" :'),
  document(7).replace(',"price"', ',\n"price"'),
  document(7).replace('"ratio":1e-7,', ''),
  document(7).replace('"name"', '"id":9,"name"'),
  `${document(7).slice(0, -1)},"late":true}`,
  `${document(7)},${document(8)}`,
  `${document(7)} `,
  '{"id":7',
  '',
  'null',
];

const STEPS = [
  'A select() ~> Last',
  'A dedupe(by(id)) ~> Last',
  "A filter(id == 7 || name == 'x') ~> Last",
  'A filter(inner.x == 1) ~> Last',
  'A filter(price > 2) ~> Last',
  'A filter(id < 0) ~> Last',
  'A, B union(byName: true) ~> U\nU dedupe(by(id, name)) ~> Last',
  "A split(inner.x == 1) ~> S@(x, y)\nS@x sink(path: 'out/x.json') ~> X\nS@y select() ~> Last",
  'A select(mapColumn(id, price, name)) ~> Last',
  'A select(mapColumn(key = id, each(match(name != "id")))) ~> Last',
  'A derive(id = id + 1) ~> Last',
  'A aggregate(n = count()) ~> Last',
];

const file = fc.record({
  odd: fc.oneof(fc.constant([]), fc.array(fc.constantFrom(...ODD), { minLength: 1, maxLength: 1 })),
  isOddLast: fc.boolean(),
  indent: fc.constantFrom(undefined, undefined, '', '\t', '  '),
  lineEnd: fc.constantFrom('\n', '\n', '\r\n'),
  lastEnds: fc.constantFrom(1, 0, 2),
  isSpaced: fc.boolean(),
});

function textOf({ odd, isOddLast, indent, lineEnd, lastEnds, isSpaced }) {
  // Past the documents that are parsed before matching takes over.
  const usual = Array.from({ length: 520 }, (_, at) => document(at % 400));
  const spaced = usual.map((each) => (isSpaced ? each.replace(/[:,]/g, '$& ') : each));
  const all = [...spaced, ...odd, ...(isOddLast ? [] : spaced.slice(0, 2))];
  const lines = indent === undefined ? all : ['[', all.map((each) => indent + each).join(`,${lineEnd}`), ']'];
  return lines.join(lineEnd) + lineEnd.repeat(lastEnds);
}

/** Copied documents keep their spaces and the spelling of their values, so only the values are compared. */
function valuesIn(name: string, text: string) {
  const documents = name.endsWith('.json')
    ? JSON.parse(text)
    : text.split('\n').map((line) => line && JSON.parse(line));
  return JSON.stringify(documents);
}

async function compare({ a, b, steps, sink, declared = '' }) {
  const script = `source(${declared}path: 'a.json') ~> A\nsource(path: 'b.json') ~> B\n${steps}\nLast sink(path: 'out/${sink}') ~> Out`;
  const files = { 'a.json': textOf(a), 'b.json': textOf(b) };
  const comparable = ({ written, ...rest }) => ({
    ...rest,
    written: Object.entries(written).map(([name, text]) =>
      name.endsWith('.csv') ? text : valuesIn(name, text),
    ),
  });
  const off = await outcome('none', script, files);
  const statements = vi.spyOn(DuckDBConnection.prototype, 'runAndReadAll').mockClear();
  const copies = vi.spyOn(RowFile, 'open').mockClear();
  const on = await outcome('all', script, files);
  expect(comparable(on)).toEqual(comparable(off));
  const readsLines = statements.mock.calls.some(([sql]) => sql.includes('json_transform'));
  return { failure: on.failure, readsLines, copiesLines: copies.mock.calls.length > 0 };
}

const TIDY = { odd: [], isOddLast: false, indent: '\t', lineEnd: '\n', lastEnds: 1, isSpaced: false };

test.each([
  ['an array', TIDY, 'last.jsonl'],
  ['lines', { ...TIDY, indent: undefined, lastEnds: 0 }, 'last.json'],
  [
    'spaced lines that end as on Windows',
    { ...TIDY, indent: undefined, isSpaced: true, lineEnd: '\r\n' },
    'last.jsonl',
  ],
])('a dedupe of %s parses only keys, and copies the documents', async (_, a, sink) => {
  expect(await compare({ a, b: a, steps: STEPS[1], sink })).toEqual({ readsLines: true, copiesLines: true });
});

test.each(ODD)('the rewrites change nothing with a late %j', async (odd) => {
  const a = { ...TIDY, odd: [odd] };
  await compare({ a, b: TIDY, steps: STEPS[0], sink: 'last.jsonl' });
  await compare({
    a: { ...a, indent: undefined, isOddLast: true },
    b: TIDY,
    steps: STEPS[3],
    sink: 'last.json',
  });
});

test.each([
  ['lines', (all: string[]) => all.join('\n')],
  ['an array', (all: string[]) => `[\n${all.join(',\n')}\n]`],
])('empty lines after %s are no rows, though they reach into another block', async (_, join) => {
  const text = join(Array.from({ length: 4750 }, (_, at) => document(at)));
  const script = "source(path: 'a.json') ~> A\nA sink(path: 'out/a.json') ~> Out";
  const copies = vi.spyOn(RowFile, 'open');
  // The second block of a file ends just before 1,088 KB.
  const { written, rows } = await outcome('all', script, { 'a.json': text.padEnd(1100 << 10, '\n') });
  expect([rows, copies.mock.calls.length]).toEqual([[4750, 4750], 1]);
  expect(JSON.parse(written['a.json'])).toHaveLength(4750);
});

test('on untidy files, flows give the same values or the same failure, with every rewrite and with none', async () => {
  const trial = fc.record({
    a: file,
    b: file,
    steps: fc.constantFrom(...STEPS),
    sink: fc.constantFrom('last.jsonl', 'last.json', 'last.csv'),
    declared: fc.constantFrom('', '', '', 'output(id as integer, inner as (x as short), price as double), '),
  });
  const seen = [];
  await fc.assert(
    fc.asyncProperty(trial, async (each) => void seen.push(await compare(each))),
    { seed: Number(process.env.WEIR_TEST_SEED ?? 3), numRuns: Number(process.env.WEIR_TEST_RUNS ?? 60) },
  );
  expect(seen.filter(({ readsLines }) => readsLines).length).toBeGreaterThan(10);
  expect(seen.filter(({ copiesLines }) => copiesLines).length).toBeGreaterThan(3);
}, 600_000);
