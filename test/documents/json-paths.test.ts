import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printJson } from '../../src/connectors/formats/json/json-tree.ts';
import { naturalLayout } from '../../src/connectors/formats/json/layout.ts';
import { expressionsFor, oddDocuments } from '../../src/connectors/formats/json/odd-documents.ts';
import { parseValues } from '../../src/connectors/formats/json/parse-values.ts';
import { Shape } from '../../src/connectors/formats/json/shape.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';

const { run, table } = useFlows();

const NUMBERS = [
  '0',
  '7',
  '-12',
  '1.5',
  '1.50',
  '0.001',
  '0.00001',
  '3.0',
  '1e3',
  '1E-7',
  '0.30000000000000004',
  '99999999999999.99',
  '9007199254740993',
  '9223372036854775807',
  '9223372036854775808',
  '123456789.123456',
  '0.12345678901234567',
  '9.007199254740993',
  '1.2345678901234567e18',
  '2147483648',
  '-0',
];

const { document } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: fc.constantFrom(...NUMBERS), weight: 4 },
    fc.constantFrom('null', 'true', '"a"', '"1"', '"\\"}, \\u00e9"'),
    fc.array(tie('value'), { maxLength: 2 }).map((items) => `[${items.join(', ')}]`),
    tie('document'),
  ),
  document: fc
    .dictionary(fc.constantFrom('a', 'b', 'c', 'é.'), tie('value'), { maxKeys: 2 })
    .map((entries) => `{${Object.entries(entries).map(([key, value]) => `"${key}": ${value}`)}}`),
}));

/** Enough text that the documents after it are matched, not parsed. */
const PADDING = Array(150).fill(JSON.stringify({ pad: 'x'.repeat(1000) }));

const FORMS = [
  (documents) => documents.join('\n'),
  (documents) => `${documents.join('\r\n')}\r\n\r\n`,
  (documents) => `[${documents.join(',').replaceAll(': ', ':')}]`,
  (documents) => `[\n${documents.join(',\n').replaceAll('{', '{\n  ')}\n]\n`,
  (documents) => documents.join(' '),
];

const SCRIPT = "In filter(isNull(pad)) ~> Rest\nRest sink(path: 'o.jsonl') ~> Out";

/** The rows as exact text or the message, by the quick way and by the parser, to which a comment leaves the file. */
async function bothWays(text, options = '') {
  const outcome = (start) =>
    run(`source(${options}path: 'in.json') ~> In\n${SCRIPT}`, { 'in.json': start + text }).then(
      ({ read }) => read('o.jsonl'),
      ({ message }) => `fails: ${message}`,
    );
  return [await outcome(''), await outcome('/**/')];
}

test('late documents are read just as the parser reads them', async () => {
  const lates = fc.array(document, { maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom(...FORMS), document, lates, async (lay, first, late) => {
    const [quick, careful] = await bothWays(lay([first, ...PADDING, ...Array(10).fill(first), ...late]));
    expect(quick).toBe(careful);
  });
  await fc.assert(property, { seed: 6, numRuns: 40 });
});

test('a late number is read or refused as the parser would, whatever is declared', async () => {
  const types = ['integer', 'short', 'long', 'double', 'decimal(10,2)', 'decimal(38,17)', 'string'];
  const declared = fc.constantFrom('', ...types.map((type) => `output(a as ${type}), `));
  const number = fc.constantFrom(...NUMBERS);
  const property = fc.asyncProperty(declared, number, number, async (options, first, late) => {
    const [quick, careful] = await bothWays(
      [`{"a":${first}}`, ...PADDING, `{"a":${late}}\n`].join('\n'),
      options,
    );
    expect(quick).toBe(careful);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a late date inside a declared struct is read or refused as the parser would', async () => {
  const days = fc.constantFrom(
    '2024-02-29',
    '2000-02-29',
    '1900-02-29',
    '2023-04-31',
    '0001-12-31',
    '2023-01-30',
  );
  const times = fc.constantFrom(
    '',
    'T23:59:59',
    ' 00:00:00.1234567',
    'T10:00:00.5Z',
    'T24:00:00',
    'T10:00:00+02:00',
  );
  const property = fc.asyncProperty(
    fc.constantFrom('date', 'timestamp'),
    days,
    times,
    async (type, day, time) => {
      const text = ['{"o":{"d":"2020-01-01"}}', ...PADDING, `{"o":{"d":"${day}${time}"}}\n`].join('\n');
      const [quick, careful] = await bothWays(text, `output(o as (d as ${type})), `);
      expect(quick).toBe(careful);
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 30 });
});

test('a damaged file is read or refused as the parser would', async () => {
  const end = Array(12).fill('{"a": [1.5, 20], "b": {"c": "x\\n"}, "é": null}');
  const marks = fc.constantFrom('', ...',:[]{}"\\\n\r\t0.-e', '\\ud800', '/**/');
  const damage = fc.tuple(fc.integer({ min: 1, max: 110 }), fc.nat(1), marks, fc.boolean());
  const property = fc.asyncProperty(
    fc.constantFrom(...FORMS),
    damage,
    async (lay, [back, cut, mark, ends]) => {
      const text = lay([end[0], ...PADDING, ...end]);
      const at = text.length - back;
      const [quick, careful] = await bothWays(text.slice(0, at) + mark + (ends ? '' : text.slice(at + cut)));
      expect(quick).toBe(careful);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test.each(['0.12345678901234567', '9.007199254740993', '9007199254740993', '1.2345678901234567e-1'])(
  'a late %s among doubles keeps its digits',
  async (late) => {
    const text = ['{"a":1e2}', ...PADDING, `{"a":${late}}`, '{}'].join('\n');
    const [quick] = await bothWays(text);
    expect(quick).toContain(`"a":${late.replace('1.2345678901234567e-1', '0.12345678901234567')},`);
  },
);

test('threads pass over no odd document, even where an inner object looks like one', async () => {
  const usual = '{"a":1,"b":[{"a":2},{"a":3},{"a":4}],"c":"{\\"a\\":5},"}';
  const shape = new Shape();
  shape.add(parseValues(usual)[0]);
  const { pattern } = naturalLayout(shape);
  const places = fc.uniqueArray(fc.nat(2999), { maxLength: 3 });
  const property = fc.asyncProperty(
    places,
    fc.integer({ min: 2, max: 4 }),
    fc.boolean(),
    async (odd, shares, isArray) => {
      const documents = Array.from({ length: 3000 }, (_, at) => (odd.includes(at) ? `{"z":${at}}` : usual));
      const { folder } = workspace({ in: isArray ? `[${documents}]` : documents.join('\n') });
      const file = { path: join(folder, 'in'), form: isArray ? 'array' : 'lines', longest: 0 } as const;
      const [found, counts] = [[], []];
      for await (const each of oddDocuments(
        { ...file, onEnd: (tally) => counts.push(tally.documents) },
        expressionsFor(pattern, file.form),
        undefined,
        () => shares,
      ))
        found.push(printJson(each));
      expect(found.filter((text) => text !== usual)).toEqual(documents.filter((text) => text !== usual));
      expect(found.length).toBeLessThan(12);
      expect(counts).toEqual([3000]);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 10 });
});

test('documents that strain a regular expression are still read', async () => {
  const keys = Array.from({ length: 3000 }, (_, at) => [`key ${at}`, at % 2 ? null : 0.1 + 0.2]);
  const wide = JSON.stringify({ o: Object.fromEntries(keys) });
  const long = JSON.stringify({ l: Array(5e5).fill(1) });
  const last = async (documents) =>
    (
      await table("source(path: 'in.json') ~> In\nIn select(mapColumn(z)) ~> Z", {
        'in.json': documents.join('\n'),
      })
    ).rows.at(-1);
  expect(await last([...Array(20).fill(wide), ...Array(12).fill(wide.replace(/}$/, ',"z":1}'))])).toEqual([
    1,
  ]);
  expect(await last(['{"l":[1]}', ...PADDING, long, '{"z":2}'])).toEqual([2]);
});
