import { DuckDBConnection } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { RowFile } from '../../src/engines/shapes/row-file.ts';
import { NO_DELIMITER } from '../../src/plan/tables/line-shape.ts';
import { useRewrites } from './engines.ts';

const { outcome } = useRewrites();
afterEach(() => vi.restoreAllMocks());

/** For each column, cells as Weir writes them, then cells that are untidy or wrong. */
const CELLS = {
  id: [
    ['1', '2', '3', '4', '-5', '0'],
    ['', '007', '-0', '+1', ' 1', '1.5', '1e2', '0x1F', '3000000000', '"2"', 'é'],
  ],
  tag: [
    ['a', 'b', 'c', 'é', '', 'a b'],
    ['"a@b"', '"a"', '""', '"a""b"', 'a"b', 'a\\b', ' ', '"a\nb"', 'a#b', '\u0001', '\uFEFF'],
  ],
  price: [
    ['1.50', '0.00', '-0.05', '99.99', ''],
    ['1.5', '2', '-0.00', '1.505', '100.00', '.5', '1.', '01.50', 'n/a'],
  ],
  day: [
    ['2024-02-29', '2023-12-31', ''],
    ['2023-02-29', '2000-02-29', '2024-04-31', '2024-1-5', '0000-01-01', '2024-01-01 10:00:00'],
  ],
  note: [
    ['x', '東京', '"p@ q"', '"say ""hi"""', '"@"', '"#1"', '', "'"],
    [
      '"x"',
      '"line\r\nbreak"',
      '"\n\n1@a@@@x\n"',
      '"say ""\n"""',
      '"lone\rreturn"',
      '"open',
      'x@extra',
      'c:\\dir',
      '"a"b',
    ],
  ],
} as const;

const NAMES = Object.keys(CELLS);
const TYPES = ['id as integer', 'price as decimal(4,2)', 'day as date'];

const cleanRow = fc.tuple(...Object.values(CELLS).map(([clean]) => fc.constantFrom(...clean)));
const oddRow = fc.oneof(
  { weight: 1, arbitrary: fc.constantFrom([], ['', '', '', '', ''], [' ', '', '', '', ''], ['1', 'a']) },
  ...Object.values(CELLS).map(([, odd], at) =>
    fc.tuple(cleanRow, fc.constantFrom(...odd)).map(([row, cell]) => row.with(at, cell)),
  ),
);

const file = fc.record({
  rows: fc.array(cleanRow, { minLength: 1, maxLength: 12 }),
  // Past the 200 lines from which a file's layout is told.
  isLong: fc.boolean(),
  odd: fc.oneof(fc.constant([]), fc.array(oddRow, { maxLength: 2 })),
  lineEnd: fc.constantFrom('\n', '\n', '\r\n'),
  lastEnds: fc.constantFrom(1, 1, 0, 2),
  types: fc.subarray(TYPES),
});

function textOf({ rows, isLong, odd, lineEnd, lastEnds }, delimiter: string) {
  const filler = Array.from({ length: isLong ? 210 : 0 }, (_, at) => [
    `${100 + at}`,
    `t${at}`,
    '1.00',
    '',
    'y',
  ]);
  const lines = [NAMES, ...rows, ...filler, ...odd, rows[0]].map((row) => row.join('@'));
  return (lines.join(lineEnd) + lineEnd.repeat(lastEnds)).replaceAll('@', delimiter);
}

const RENAMED = 'B select(mapColumn(id, tag2 = tag, note2 = note)) ~> R';
const joins = ['inner', 'left', 'right', 'outer'].flatMap((type) => [
  `${RENAMED}\nA, R join(using(id), joinType: '${type}') ~> Last`,
  `${RENAMED}\nR, A join(tag2 == tag, joinType: '${type}') ~> J\nJ select(mapColumn(tag2, id = A@id, tag, price, day, note)) ~> Last`,
  `A select(mapColumn(id, t = tag, p = price, d = day, n = note)) ~> R\nA, R join(using(id), joinType: '${type}') ~> Last`,
  `Small, A join(using(tag), joinType: '${type}') ~> Last`,
  `A, Small join(using(tag), joinType: '${type}') ~> Last`,
]);

/** Steps to `Last`, by whether their order is defined. */
const ORDERED = [
  'A select() ~> Last',
  "A filter(tag != 'b' || isNull(note)) ~> Last",
  "A filter(note == 'say \"hi\"' || note == 'x') ~> Last",
  "A derive(more = concat(tag, ',', note), blank = '', n = toDouble(length(note)) / 3) ~> Last",
  'A derive(tag = upper(tag)) ~> Last',
  'A select(mapColumn(note, id, day)) ~> Last',
  'A, B union(byName: true) ~> Last',
  'A, Small union(byName: true) ~> U\nU keyGenerate(output(key as long), startAt: 1L) ~> Last',
  'A dedupe(by(tag)) ~> Last',
  "A dedupe(by(id, note), keep: 'last') ~> D@(kept, dropped)\nD@dropped select() ~> Last",
  'A dedupe() ~> Last',
  "A filter(tag != 'b') ~> F\nF dedupe(by(id)) ~> D\nD filter(note != 'x') ~> Last",
  "A, B union(byName: true) ~> U\nU dedupe(by(id), keep: 'last') ~> Last",
  "A filter(tag == 'a') ~> F\nB dedupe(by(id)) ~> D\nD, F, A union(byName: true) ~> Last\nF, B union(byName: true) ~> U\nU sink(path: 'out/u.csv') ~> Both",
  "A filter(tag == 'a') ~> F\nF, B union(byName: true) ~> U\nU dedupe(by(id)) ~> Last",
  "A filter(tag == 'nobody') ~> Last",
  'A, B union(byName: true) ~> U\nU dedupe() ~> Last',
  'A sort(desc(price, true), asc(note, true)) ~> Last',
  "A split(tag == 'a', isNull(day)) ~> S@(x, y, z)\nS@x sink(path: 'out/x.csv') ~> X\nS@y sink(path: 'out/y.json') ~> Y\nS@z select() ~> Last",
];
const UNORDERED = [
  ...joins,
  "A, Small join(using(tag)) ~> J@(both, left, right)\nJ@left sink(path: 'out/l.csv') ~> L\nJ@right sink(path: 'out/r.csv') ~> R\nJ@both select() ~> Last",
  "A, Small lookup(using(tag), pickup: 'first', asc(label)) ~> Last",
  'A, B exists(A@id == B@id, negate: true) ~> Last',
  `${RENAMED}\nA, R join(A@id == R@id && tag == note, joinType: 'left') ~> J\nJ derive(tag = coalesce(tag, note)) ~> D\nD select(mapColumn(tag, price, day, tag2)) ~> Last`,
  'A aggregate(groupBy(tag), n = count(), most = max(price), day = min(day)) ~> Last',
  'A aggregate(groupBy(tag), id = first(id), note = first(note)) ~> Last',
  'A window(over(id), asc(tag, true), place = rank()) ~> Last',
  'A window(over(tag), asc(id, true), place = rank(), before = lag(note)) ~> Last',
];

/** Another use of a source, which may need it read in another way. */
const BESIDE = ['A', 'B'].flatMap((source) =>
  [
    'sort(asc(id), asc(tag), asc(price), asc(day), asc(note))',
    'derive(size = length(note))',
    "filter(note != 'x' || tag == 'a' || isNull(price) || isNull(day) || isNull(id))",
    'dedupe()',
  ].map((step) => `${source} ${step} ~> Beside\nBeside sink(path: 'out/beside.csv') ~> BesideOut`),
);

const trial = fc.record({
  a: file,
  b: file,
  beside: fc.oneof(fc.constant(''), fc.constantFrom(...BESIDE)),
  delimiter: fc.constantFrom(',', ',', ',', '\t', ';'),
  steps: fc.oneof(fc.constantFrom(...ORDERED), fc.constantFrom(...UNORDERED)),
  sink: fc.constantFrom(
    '',
    '',
    '',
    ", escapeChar: '\\\\'",
    ", rowDelimiter: '\\r\\n'",
    ', quoteAll: true',
    ', columnNamesAsHeader: false',
  ),
  sinkDelimiter: fc.constantFrom(undefined, undefined, undefined, '|'),
  reading: fc.constantFrom('', '', '', ", badValues: 'coerce'", ", rowUrlColumn: 'from'"),
});

async function compare({ a, b, delimiter, steps, beside = '', sink, sinkDelimiter = delimiter, reading }) {
  const statements = vi.spyOn(DuckDBConnection.prototype, 'runAndReadAll');
  const quoted = (mark: string) => `columnDelimiter: '${mark.replace('\t', '\\t')}'`;
  const output = a.types.length > 0 ? `output(${a.types}), ` : '';
  const script = [
    `source(${output}path: 'a.csv', ${quoted(delimiter)}${reading}) ~> A`,
    `source(${output}path: 'b.csv', ${quoted(delimiter)}) ~> B`,
    `source(path: 'small.csv', ${quoted(delimiter)}) ~> Small`,
    steps,
    beside,
    `Last sink(path: 'out/last.csv', ${quoted(sinkDelimiter)}${sink}) ~> Out`,
  ].join('\n');
  const files = {
    'a.csv': textOf(a, delimiter),
    'b.csv': textOf(b, delimiter),
    'small.csv': 'tag@label\na@"x@y"\nz@\n@"""q"""\n'.replaceAll('@', delimiter),
  };
  const off = await outcome('none', script, files);
  statements.mockClear();
  const copies = vi.spyOn(RowFile, 'open').mockClear();
  const on = await outcome('all', script, files);
  const readsLines = statements.mock.calls.some(([sql]) => sql.includes(NO_DELIMITER));
  const comparable = ({ written, ...rest }) => ({
    ...rest,
    written: ORDERED.includes(steps)
      ? written
      : Object.values(written).map((text) => text.split('\n').sort()),
  });
  expect(comparable(on)).toEqual(comparable(off));
  if ('failure' in on) expect(on.written).toEqual({});
  return { failure: on.failure, readsLines, copiesLines: copies.mock.calls.length > 0 };
}

test.each([...ORDERED, ...UNORDERED])('on tidy files, the rewrites change nothing in %j', async (steps) => {
  const rows = await fc.sample(cleanRow, { seed: 5, numRuns: 20 });
  const tidy = { rows, isLong: true, odd: [], lineEnd: '\n', lastEnds: 1, types: TYPES };
  const b = { ...tidy, rows: rows.slice(10), isLong: false };
  expect(
    (await compare({ a: tidy, b, delimiter: ',', steps, sink: '', reading: '' })).failure,
  ).toBeUndefined();
});

test('on untidy files, flows give the same files or the same failure, with every rewrite and with none', async () => {
  const seen = [];
  await fc.assert(
    fc.asyncProperty(trial, async (each) => void seen.push(await compare(each))),
    { seed: Number(process.env.WEIR_TEST_SEED ?? 11), numRuns: Number(process.env.WEIR_TEST_RUNS ?? 150) },
  );
  expect(seen.filter(({ failure }) => failure).length).toBeGreaterThan(5);
  expect(seen.filter(({ readsLines }) => readsLines).length).toBeGreaterThan(15);
  expect(seen.filter(({ copiesLines }) => copiesLines).length).toBeGreaterThan(8);
}, 600_000);
