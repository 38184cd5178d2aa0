import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';

const flows = useFlows();
const SOURCE = "source(path: 'in.jsonl') ~> In";

function filesOf(texts: readonly (string | null)[]) {
  return { 'in.jsonl': texts.map((x) => JSON.stringify({ x })).join('\n') };
}

/** The rows of the steps after `In`, whose column `x` has the texts. Both engines must give the same. */
async function agreed(steps: string, texts: readonly string[]) {
  const on = async (engine: 'duckdb' | 'spark') =>
    sorted(await flows.rows(`${SOURCE}\n${steps}`, filesOf([...texts, null]), { engine }));
  const local = await on('duckdb');
  expect(await on('spark')).toEqual(local);
  return local;
}

const derive = (expressions: string[]) =>
  `In derive(${expressions.map((each, at) => `e${at} = ${each}`)}) ~> Out`;

async function mixes(pieces: string[]) {
  const lists = await fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), {
    seed: 3,
    numRuns: 200,
  });
  return [...pieces, ...lists.map((list) => list.join(''))];
}

test('escape, unescape and normalize', async () => {
  const calls = ['json', 'java', 'ecmascript', 'xml', 'html'].flatMap((format) => [
    `escape(x, '${format}')`,
    `unescape(x, '${format}')`,
  ]);
  const pieces = [
    ...'\\"\'/<>&; an7é€😀한\n\t\x01\x7f\u00a0',
    ...'u00e9 \\u00E9 \\uu0041 \\uZ \\uD83D\\uDE00 \\uD83D \\uFEFF \\101 \\47 \\n'.split(' '),
    ...'&amp; &apos; &euro; &check; &nvlt; &nope; &eacute &#233; &#x1F600; &#X41; &#xFEFF;'.split(' '),
    ...'&#0; &#128; &#129; &#159; &#xD800; &#1114112; &#99999999999; &#;'.split(' '),
  ];
  await agreed(derive([...calls, 'normalize(x)']), await mixes(pieces));
});

test('a zone from the row', async () => {
  const zones =
    `Asia/Kolkata asia/kolkata EUROPE/PARIS us/pacific America/Port-au-Prince etc/gmt+5 cet EST pst
    utc Z GMT+2 gmt-0530 +5:45 -03 +19 +05:30:15 GMT+05:30:15 Mars/Olympus 60 '`.split(/\s+/);
  const moment = "toTimestamp('2024-07-01 12:00:00')";
  await agreed(derive([`fromUTC(${moment}, x)`, `toUTC(${moment}, x)`]), [...zones, ' Asia/Tokyo ', '']);
});

test("Java's methods serve in joins, aggregates and windows", async () => {
  const rows = await agreed(
    `In select(mapColumn(y = x)) ~> Other
    In, Other join(normalize(x) == normalize(y)) ~> Joined
    Joined window(over(x), asc(y), longest = max(length(normalize(y)))) ~> Windowed
    Windowed aggregate(groupBy(x), n = count(), top = max(normalize(y)), most = max(longest), some = min(length(uuid()))) ~> Out`,
    ['é', 'e\u0301', 'a'],
  );
  expect(rows.map(([, count]) => count)).toEqual([1, 2, 2]);
});

test('the text of numbers, by patterns and inside nested values', async () => {
  const [double, decimal] = ['toDouble(x)', 'toDecimal(x, 12, 3)'];
  const moment = `toTimestamp('2024-01-02 03:04:05') + milliseconds(toInteger(x))`;
  await agreed(
    derive([
      ...[double, decimal, 'toInteger(x)'].flatMap((number) => [
        `toString(${number}, '0.0%')`,
        `toString(${number}, '#,##0‰')`,
        `toString(${number}, '#,##0.00;(#)', 'de-DE')`,
        `toString(${number}, '#,##0.0 %', 'fr-FR')`,
      ]),
      `toString([${double}, null])`,
      `toString(@(d = ${decimal}, {a$1"} = toDecimal(x, 30, 8), f = toFloat(x), m = [1 -> [${moment}]], t = x))`,
    ]),
    '0 120 -1.5 0.05 0.125 1234567.891 0.00001 1e-6 1.5e-7 -2.5e9 NaN'.split(' '),
  );
  await agreed(derive([`toString([${double}])`]), '1e16 1e20 1e21 -1.5e22 -Infinity 0.0001234'.split(' '));
});

const PARSE = `In parse(p = x ? (a as ({@id} as string, {_value_} as string, b as string, c as (d as integer, {@e} as string)[])), format: 'xml') ~> Out`;

test('parse of XML', async () => {
  await agreed(PARSE, [
    '<a id="007">text<b> one </b><b>two</b><c e="x:y"><d>1</d></c><c/><c><d>z</d></c></a>',
    '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- <p:b> -->\n<p:a xmlns:p="urn:p" p:id=\'>\'><p:b>é &lt; p:q</p:b></p:a>\n',
    '<A><B><![CDATA[<p:x> &nbsp;]]></B></A>',
    '<a id="">one<b/>two</a>',
    '<a><b><i>inner</i></b><other><b>no</b></other></a>',
    '<a><b>x &amp; y &#233;</b></a>',
    '<a/>',
    '<other/>',
    '<a><b></a>',
    '<a><b>1</b></a><',
    '<a><b>1</b></a><a/><',
    '<a id=1/>',
    '<a>1 & 2</a>',
    'plain',
    '',
  ]);
});

test('XML that only Weir reads fails the run, and is not taken for null', async () => {
  await expect(flows.rows(`${SOURCE}\n${PARSE}`, filesOf(['<a>&nbsp;x</a>']))).rejects.toThrow(/entities/);
});
