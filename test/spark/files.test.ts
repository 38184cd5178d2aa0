import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { joinParquet } from '../../src/engines/spark/join-parts.ts';
import { string } from '../../src/sql/duckdb/quote.ts';
import { useFlows } from '../support/flows.ts';
import { type Files, workspace } from '../support/workspace.ts';
import { numberedLines, watchLocalWrites } from './local-work.ts';

const flows = useFlows();

/** What DuckDB and Spark write must be the same. Gives Spark's run, and the steps that this machine wrote for it. */
async function onBoth(script: string, files: Files) {
  const written = async (engine: 'duckdb' | 'spark') => {
    const local = watchLocalWrites(flows.session());
    const run = await flows.run(script, files, { engine });
    const contents = [];
    for (const name of run.list('out')) {
      const path = run.path(`out/${name}`);
      const ask = (sql: string) => flows.session().engine.query(`${sql} FROM ${string(path)} AS t`);
      const bytes = readFileSync(path);
      contents.push(
        name.endsWith('.parquet')
          ? [await ask('DESCRIBE'), await ask('SELECT md5(list(t ORDER BY file_row_number)::VARCHAR)')]
          : (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString(),
      );
    }
    const counts = [...run.report.sources, ...run.report.sinks].map(({ rows }) => rows);
    return { ...run, local: local(), seen: { names: run.list(), contents, counts } };
  };
  const [local, cluster] = [await written('duckdb'), await written('spark')];
  expect(cluster.seen).toEqual(local.seen);
  return cluster;
}

const TEXTS = ['', null, ' a ', 'a#b', 'a"b', 'a\\"b,', 'NA', 'a;b|c\td', 'a\r\nb', 'é😀\u0001\u001f\u007f/'];
const DOCUMENTS = numberedLines(TEXTS.length, (at) =>
  JSON.stringify({
    n: at === 3 ? null : at - 2,
    'a "b",c': TEXTS[at],
    yes: at % 2 === 0,
    in: { list: [TEXTS[at]] },
  }),
);
const TYPED = `source(path: 'in.jsonl') ~> In
In derive(third = toDouble(n) / 3, price = toDecimal(n, 10, 2), small = toDecimal(n / 100, 3, 3), bytes = toBinary('é'),
  day = addDays(toDate('2024-02-28'), toInteger(n)), at = toTimestamp('2024-02-29 01:02:03') + n * 250) ~> D`;

test('writes each format and option itself, with the content that DuckDB gives it', async () => {
  const sinks = [
    "'out/a.csv'",
    "'out/b.tsv', rowDelimiter: '\\r\\n', nullValue: 'NA', escapeChar: '\\\\', header: ['made today']",
    "'out/c.csv.gz', quoteAll: true, columnDelimiter: ';', dateFormat: ['dd/MM/yyyy'], booleanFormat: ['y', 'n']",
    "'out/d.csv', columnDelimiter: '.', columnNamesAsHeader: false",
    "'out/e.json'",
    "'out/f.jsonl'",
    "'out/g.json.gz'",
    "'out/h.parquet', compressionCodec: 'zstd'",
  ].map((options, at) => `D sink(path: ${options}) ~> Out${at}`);
  const { local, read } = await onBoth([TYPED, ...sinks].join('\n'), { 'in.jsonl': DOCUMENTS });
  expect(local).toEqual([]);
  expect(read('out/a.csv')).toContain('\n2,"a""b",true,');
});

test.each([
  ['with nulls', ''],
  ['with a pattern for dates', ", dateFormat: ['dd/MM/yyyy']"],
])('writes whole JSON objects as DuckDB does, %s', async (_, options) => {
  const script = `source(path: 'in.jsonl') ~> In
    In derive(price = toDecimal(n, 10, 2), small = toDecimal(n / 1000000, 6, 6), day = addDays(toDate('0999-02-28'), toInteger(n)),
      items = [@(n = n, days = [toDate('2024-02-29')])], big = toDecimal(n * 1000000000000, 38, 0)) ~> D
    D sink(path: 'out/a.jsonl'${options}) ~> A
    D derive(tiny = toDecimal(n / 100000000, 10, 8)) ~> E
    E sink(path: 'out/b.jsonl'${options}) ~> B`;
  expect((await onBoth(script, { 'in.jsonl': DOCUMENTS })).local).toEqual([]);
});

test('leaves out null fields in a store, as DuckDB does', async () => {
  const script = `source(path: 'in.jsonl') ~> In\nIn derive(items = [@(n = n)]) ~> D
    D sink(connection: 'here', container: 'out', format: 'json', fileName: 'a.json') ~> Out`;
  const project = JSON.stringify({ connections: { here: { folder: '.' } } });
  const { local, read } = await onBoth(script, { 'in.jsonl': DOCUMENTS, 'weir.json': project });
  expect([local, read('out/a.json').split('\n')[3]]).toEqual([
    [],
    expect.stringMatching(/^\{"a .*"items":\[\{\}\]\}$/),
  ]);
});

test('refuses a key that a late JSON document has twice', async () => {
  const usual = numberedLines(200_000, (at) => (at < 199_950 ? '{"a":0,"b":0}' : '{"b":0,"a":0}'));
  const script = "source(path: 'in.jsonl') ~> In\nIn sink(path: 'out/a.jsonl') ~> Out";
  await expect(flows.run(script, { 'in.jsonl': `${usual}{"a":7,"b":3,"b":4}\n{"a":1}\n` })).rejects.toThrow(
    'in.jsonl:200001: an object has the key "b" twice',
  );
});

test('refuses a key that a late JSON map has twice', async () => {
  const usual = numberedLines(200_000, () => '{"m":{"a":0}}');
  const script =
    "source(output(m as [string,integer]), path: 'in.jsonl') ~> In\nIn sink(path: 'out/a.jsonl') ~> Out";
  await expect(flows.run(script, { 'in.jsonl': `${usual}{"m":{"a":1,"a":2}}\n{}\n` })).rejects.toThrow(
    'in.jsonl:200001: an object has the key "a" twice',
  );
  expect((await onBoth(script, { 'in.jsonl': '{"m":{"a":1,"b":2}}\n{"m":null}\n' })).local).toEqual([]);
});

test('counts the JSON documents that a filter drops, past the first ones too', async () => {
  const long = numberedLines(9000, (at) =>
    at % 4000 === 3999 ? `\n{ "late": ${at} }` : `{"n":${at},"text":"some words"}`,
  );
  const script =
    "source(path: 'in/*.jsonl') ~> In\nIn filter(n > 8990) ~> F\nF sink(path: 'out/a.jsonl') ~> Out";
  const { local, report } = await onBoth(script, { 'in/a.jsonl': long, 'in/b.jsonl': '{"n":1}' });
  expect([local, report.sources[0].rows]).toEqual([[], 9001]);
});

test.each([
  ['no rows', 'filter(n > 99)', ['A', 'B']],
  ['a year that Spark would sign', "derive(day = addDays(toDate('9999-12-31'), toInteger(n)))", ['A', 'B']],
  ['a double that Java would lengthen', 'derive(big = toDouble(n) * 2e23)', ['A', 'B']],
  ['one column', 'select(mapColumn(n))', []],
])('writes %s as DuckDB does', async (_, step, writers) => {
  const script = `source(path: 'in.jsonl') ~> In\nIn ${step} ~> D\nD sink(path: 'out/a.csv') ~> A\nD sink(path: 'out/b.json') ~> B`;
  expect((await onBoth(script, { 'in.jsonl': DOCUMENTS })).local).toEqual(writers);
});

/** Large enough for Spark to split it. */
const LONG = `id,name\n${numberedLines(60_000, (at) => `${(at * 7919) % 60_000},${'x'.repeat(90)}${at}`)}`;

test.each([
  ['as read', "filter(id != '5')", { 'in/a.csv': LONG }, 'out.csv'],
  ['as read', "filter(id != '5')", { 'in/a.csv': LONG }, 'out.parquet'],
  ['of several files', "filter(id != '5')", { 'in/a.csv': 'id,name\n1,a\n', 'in/b.csv': LONG }, 'out.json'],
  ['of a sort', 'sort(desc(id, true))', { 'in/a.csv': LONG }, 'out.parquet'],
])('joins the work of several tasks in the order %s (%#)', async (_, step, files, name) => {
  const script = `source(path: 'in/*.csv') ~> In\nIn ${step} ~> D\nD sink(path: 'out/${name}') ~> Out`;
  expect((await onBoth(script, files)).local).toEqual([]);
});

test('joins many Parquet parts into a file that both engines read', async () => {
  const space = workspace();
  const parts = Array.from({ length: 20 }, (_, at) => space.path(`part${at}`));
  for (const [at, part] of parts.entries())
    await flows
      .session()
      .engine.query(
        `COPY (SELECT i AS n, [i % 3 || ''] AS list FROM range(${at * 50}, ${at * 50 + (at === 1 ? 0 : 50)}) t(i)) TO ${string(part)} (FORMAT parquet)`,
      );
  expect(await joinParquet(parts, space.path('all.parquet'), undefined)).toBe(950);
  const { local, read } = await onBoth(
    "source(path: 'all.parquet') ~> In\nIn sink(path: 'out/out.jsonl') ~> Out",
    { 'all.parquet': readFileSync(space.path('all.parquet')) },
  );
  expect([local, read('out/out.jsonl').split('\n').at(-2)]).toEqual([[], '{"n":999,"list":["0"]}']);
});

test('tells files of one name apart, with or without a header', async () => {
  const files = { 'in/10/a b.csv': 'x,y\n3,c\n', 'in/2/a b.csv': 'x,y\n1,aaaa\n\n2,b\n' };
  const script = `source(path: 'in/*/*.csv') ~> A\nA sink(path: 'out/a.csv') ~> OutA
    source(path: 'in/*/*.csv', columnNamesAsHeader: false) ~> B\nB sink(path: 'out/b.csv') ~> OutB`;
  const { local, read } = await onBoth(script, files);
  expect([local, read('out/a.csv')]).toEqual([[], 'x,y\n1,aaaa\n2,b\n3,c\n']);
});

test('gives a folder parts, in order, each with the header', async () => {
  const local = watchLocalWrites(flows.session());
  const script =
    "source(path: 'in.csv') ~> In\nIn sink(path: 'out/', format: 'delimited', truncate: true) ~> Out";
  const { list, read, report, path } = await flows.run(script, { 'in.csv': LONG, 'out/old.csv': 'old' });
  expect(list('out')).toEqual([0, 1].map((at) => expect.stringMatching(`^part-0000${at}-.*-c000.csv$`)));
  const [first, second] = list('out').map((name) => read(`out/${name}`));
  expect(second.startsWith('id,name\n')).toBe(true);
  expect(first + second.slice('id,name\n'.length) === LONG).toBe(true);
  expect([local(), report.sinks]).toEqual([[], [{ step: 'Out', path: path('out'), rows: 60_000 }]]);
});

const VARIED = [
  '{"id": 9223372036854775807, "d": 1.50, "f": 1e-3, "mixed": 12345678.5, "o": {"a": [1, null], "B": "\\ud83d\\ude00"}}',
  '{"d": -2, "id": null, "f": 2, "mixed": "2024-01-31", "o": null, "late": true}',
  '{"mixed": false}',
];

test.each([
  ['lines', 'in.jsonl', `${VARIED.join('\r\n')}\n\n`, []],
  ['an array', 'in.json', `[\n${VARIED.join(' ,\n').replaceAll(', ', ',\n')}]`, []],
  ['an empty object with a space', 'in.jsonl', '{"a": { }, "n": 1}\n', ['In']],
  ['an inner list of nulls with a space', 'in.jsonl', '{"o": {"a": [ null ]}}\n{"o": {"a": "x"}}\n', ['In']],
  ['a null document', 'in.jsonl', '{"a": 1}\nnull\n', ['In']],
  ['numbers that need rewriting', 'in.jsonl', '{"a": 12345678901234567890.123456789}\n', ['In']],
])('reads JSON as DuckDB does: %s', async (_, name, text, writers) => {
  const script = `source(path: '${name}') ~> In\nIn sink(path: 'out/out.jsonl') ~> Out`;
  expect((await onBoth(script, { [name]: text })).local).toEqual(writers);
});
