import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { Files } from '../support/workspace.ts';
import { useRewrites } from './engines.ts';

const { outcome } = useRewrites();

const rows = (count: number, line = (at: number) => `${at},t${at % 7},u${at % 3},v`) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const HEADER = 'id,a,b,c\n';
const BODY = rows(300);
const TIDY = HEADER + BODY;
const COPY = 'A select() ~> Last';
const latin1 = (text: string) => Buffer.from(text, 'latin1');

/** The options of source `A`, its file or all files, and the steps to `Last`. */
type Case = [name: string, options: string, files: Files[string] | Files, steps?: string];

const FILES: Case[] = [
  ['a hash sign', '', `${TIDY}#1,a#b,#,x\n`],
  ['a hash sign in the header', '', `#id,a,b,c\n${BODY}`],
  ['a byte order mark', '', `\uFEFF${TIDY}`],
  ['a mark and no header', 'columnNamesAsHeader: false', `\uFEFF${BODY}`],
  ['a mark and a quoted header', '', `\uFEFF"id","a","b","c"\n${BODY}`],
  ['title rows', '', `Report\n\nof "today"\n\n${TIDY}`],
  ['title rows and CRLF', '', `Report\n\n\n${TIDY}`.replaceAll('\n', '\r\n')],
  ['empty lines first', '', `\n\n${TIDY}`],
  ['skipped lines', 'skipLines: 3', `x\n\ny,"z\n${TIDY}`],
  ['skipped rows', 'skipLines: 2', `"x\ny",1\n\n${TIDY}`],
  ['a header of two lines', '', `id,"a\nz",b,c\n${BODY}`],
  ['empty lines last', '', `${TIDY}\n\n\n`],
  ['empty lines last, and CRLF', '', `${TIDY}\n\n`.replaceAll('\n', '\r\n')],
  ['empty lines after a full block', '', `${HEADER}${rows(4096, () => '1,aaaaaaaaa,b,c')}\n\n`],
  [
    'a CRLF across the end of a block',
    '',
    `${HEADER}1${rows(5000, () => '1,aaaaaaaa,b,c')}`.replaceAll('\n', '\r\n'),
  ],
  ['only a header', '', HEADER],
  ['UTF-16', '', Buffer.from(`\uFEFF${TIDY}1,é,ü,x\n`, 'utf16le')],
  ['gzip', "path: 'a.csv.gz'", { 'a.csv.gz': gzipSync(TIDY) }],
  ['backslash escapes', "escapeChar: '\\\\'", `${TIDY}1,"a\\"b",c\\d,"e\\\\"\n`],
  ['a backslash that escapes nothing', "escapeChar: '\\\\'", `${TIDY}1,"a,b",c\\d,e\n`],
  ...[70_000, 1_100_000, 2_200_000].map(
    (bytes): Case => [`a line of ${bytes} bytes`, '', `${TIDY}1,${'x'.repeat(bytes)},b,c\n${BODY}`],
  ),
  [
    'several files',
    "path: 'in/*.csv', rowUrlColumn: 'from'",
    {
      'in/1.csv': TIDY.trimEnd(),
      'in/2.csv': `\uFEFF${TIDY}\n`,
      'in/3.csv': HEADER,
      'in/4.csv': `${TIDY}1,"a",b,c\n`,
    },
  ],
];

const TYPED = 'output(id as long, a as double, b as timestamp, c as boolean)';
const typed = (last: string) =>
  `${HEADER}${rows(300, (at) => `${at},${at}.5,2024-02-29 23:59:00,${at % 2 === 0}`)}${last}\n`;
const OTHER = (types: string) => `source(output(${types}), path: 'a.csv') ~> B\n`;
const SORTED = '\nJ sort(asc(id, true)) ~> Last';

const FLOWS: Case[] = [
  ...[
    '999999999999999999,-0,1000-01-01 00:00:00,',
    '1,0.1000000000000000055511,,true',
    '1,123456789012345678901234,,TRUE',
    '1,1,2024-01-01 24:00:00,',
    '1,1,2024-01-01 10:00:00.5,',
  ].map((last): Case => [`typed values ${last}`, TYPED, typed(last)]),
  ['rejected values', "output(id as integer), badValues: 'reject'", `${TIDY}x,a,b,c\n`],
  [
    'a file for each key',
    '',
    `${TIDY}1,t1,"a,b",#\n`,
    `A sink(path: 'out/by', format: 'delimited', rowUrlColumn: 'a') ~> K\n${COPY}`,
  ],
  ['no result rows', '', TIDY, "A filter(a == 'none') ~> Last"],
  [
    'a union of wider types',
    'output(id as integer)',
    TIDY,
    `${OTHER('id as decimal(9,2)')}A, B union(byName: true) ~> U\nU dedupe() ~> Last`,
  ],
  [
    'a union of whole numbers and doubles',
    'output(id as integer)',
    TIDY,
    `${OTHER('id as double')}A, B union(byName: true) ~> Last`,
  ],
  [
    'a union of reordered and missing columns',
    '',
    TIDY,
    'A select(mapColumn(c, id, z = a)) ~> B\nA, B union(byName: true) ~> U\nU dedupe() ~> Last',
  ],
  [
    'a join of keys of two types',
    'output(id as integer)',
    TIDY,
    `${OTHER('id as decimal(9,2)')}B select(mapColumn(id, x = a)) ~> R\nA, R join(using(id), joinType: 'outer') ~> J${SORTED}`,
  ],
  [
    'a join whose condition compares two columns of one side',
    '',
    `${TIDY}x,,only,v\n`,
    `A select(mapColumn(k = id)) ~> R\nA, R join(id == k && a == b, joinType: 'left') ~> L\nL derive(a = coalesce(a, b)) ~> J${SORTED}`,
  ],
  [
    'a lookup',
    '',
    TIDY,
    `A select(mapColumn(k = a, x = id)) ~> R\nA, R lookup(a == k, multiple: false, pickup: 'first', asc(x, true)) ~> J${SORTED}`,
  ],
  [
    'values of every kind',
    '',
    TIDY,
    'A derive(d = toDouble(id) * 1e20, e = [a, b]) ~> D\nD derive(f = toBinary(a), g = null(), h = toFloat(id) / 3) ~> Last',
  ],
  [
    'sinks of several styles',
    '',
    `${TIDY}1,"a,b",c\\d,"e""f"\n`,
    `A sink(path: 'out/1.csv', escapeChar: '\\\\') ~> S1\nA sink(path: 'out/2.tsv') ~> S2\nA sink(path: 'out/3.csv', nullValue: 'v') ~> S3\nA sink(path: 'out/4.csv', columnNamesAsHeader: false) ~> S4\n${COPY}`,
  ],
  [
    'an assert',
    '',
    TIDY,
    "A assert(expectTrue(a != 't1', false, 'rule')) ~> C\nC derive(bad = isError()) ~> Last",
  ],
];

const CASES = [...FILES, ...FLOWS];

async function compare(options: string, given: Case[2], steps: string) {
  const files = typeof given === 'string' || given instanceof Uint8Array ? { 'a.csv': given } : given;
  const reading = [options, options.includes('path:') ? '' : "path: 'a.csv'"].filter(Boolean);
  const script = `source(${reading}) ~> A\n${steps}\nLast sink(path: 'out/last.csv') ~> Out`;
  const off = await outcome('none', script, files);
  expect(await outcome('all', script, files)).toEqual(off);
  return off.failure;
}

test.each(CASES)('the rewrites change nothing with %s', async (_, options, files, steps = COPY) => {
  expect(await compare(options, files, steps)).toBeUndefined();
});

test.each([
  ['', latin1(`${HEADER}${rows(90_000)}1,a,b,\xe9\n`), /a\.csv:90002: these bytes are not UTF-8/],
  [TYPED, typed('9999999999999999999,1,,'), /not a long/],
])('a late bad value fails alike with and without the rewrites (%#)', async (options, file, failure) => {
  expect(await compare(options, file, COPY)).toMatch(failure);
});

test.each(['"', '\\\\'])(
  'each ASCII sign gets the same quotes in a joined line, with the escape %s',
  async (sign) => {
    const signs = Array.from({ length: 127 }, (_, at) => String.fromCharCode(at + 1).replace('"', '""'));
    const files = { 'a.csv': TIDY, 'b.csv': `id,sign\n${rows(127, (at) => `${at},"x${signs[at]}"`)}` };
    const steps = `source(path: 'b.csv') ~> B\nA, B join(using(id)) ~> J${SORTED}\nLast sink(path: 'out/s.csv', escapeChar: '${sign}') ~> S`;
    expect(await compare('', files, steps)).toBeUndefined();
  },
);
