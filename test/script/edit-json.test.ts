import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { setValue } from '../../src/project/json-edits.ts';
import { datasetFields, withDatasetFields } from '../../src/project/write-dataset.ts';
import { withScript } from '../../src/project/write-flow.ts';

const LINES = ['source(limit: 1) ~> In', 'In filter(a > 1) ~> Few', 'Few sink() ~> Out'];

function flowJson(script: object, indent: string | number = '\t') {
  const typeProperties = {
    sources: [{ dataset: { referenceName: 'Raw', type: 'DatasetReference' }, name: 'In' }],
    sinks: [{ name: 'Out', description: 'Kept' }],
    transformations: [{ name: 'Few' }],
    ...script,
  };
  return JSON.stringify(
    { name: 'f', properties: { type: 'MappingDataFlow', typeProperties } },
    undefined,
    indent,
  ).replaceAll('>', '\\u003e');
}

const bodyOf = (json: string) => JSON.parse(json).properties.typeProperties;

test.each([{ scriptLines: LINES }, { script: LINES.join('\n') }])(
  'one edit changes only its own bytes in %j',
  (script) => {
    const json = flowJson(script).replaceAll('\n', '\r\n');
    expect(withScript(json, LINES.join('\n'))).toBe(json);
    expect(withScript(json, LINES.join('\n').replace('limit: 1', 'limit: 2'))).toBe(
      json.replace('limit: 1', 'limit: 2'),
    );
  },
);

test('any script reads back the same', () => {
  const text = fc
    .array(fc.oneof(fc.constantFrom(...LINES, '😀', '😁'), fc.string({ unit: 'binary' })), { maxLength: 5 })
    .map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(text, text, fc.constantFrom('\t', 0, 4), (before, after, indent) => {
      expect(bodyOf(withScript(flowJson({ script: before }, indent), after)).script).toBe(after);
      expect(
        bodyOf(withScript(flowJson({ scriptLines: before.split('\n') }, indent), after)).scriptLines.join(
          '\n',
        ),
      ).toBe(after);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('the lists of steps follow the script, and a renamed step keeps its dataset', () => {
  const script =
    "source() ~> First\nFirst sort(asc(a)) ~> Sorted\nSorted sink() ~> Out\nFirst sink(dataset: 'Copy') ~> Second";
  expect(bodyOf(withScript(flowJson({ scriptLines: LINES }), script, { First: 'In' }))).toEqual({
    sources: [{ dataset: { referenceName: 'Raw', type: 'DatasetReference' }, name: 'First' }],
    sinks: [
      { name: 'Out', description: 'Kept' },
      { name: 'Second', dataset: { referenceName: 'Copy', type: 'DatasetReference' } },
    ],
    transformations: [{ name: 'Sorted' }],
    scriptLines: script.replace("dataset: 'Copy'", '').split('\n'),
  });
});

test('a step that does not parse keeps its node', () => {
  expect(
    bodyOf(withScript(flowJson({ scriptLines: LINES }), 'source(( ~> In')).sources[0].dataset.referenceName,
  ).toBe('Raw');
});

test("a dataset's other settings stay as they are written", () => {
  const location = {
    type: 'AzureBlobFSLocation',
    fileSystem: 'raw',
    fileName: { value: '@dataset().name', type: 'Expression' },
  };
  const json = JSON.stringify(
    { properties: { type: 'Json', typeProperties: { location }, annotations: ['a'] } },
    undefined,
    4,
  );
  expect(datasetFields(json)).toEqual({ type: 'Json', container: 'raw', fileName: '@dataset().name' });
  expect(withDatasetFields(json, { ...datasetFields(json), container: 'clean' })).toBe(
    json.replace('raw', 'clean'),
  );
});

test.each([
  ['{"a":[{"n":1},{"n":2}]}', ['a', 1], '{"a":[{"n":1}]}'],
  ['{\n  "a": [{"n":1}, {"n":2}]\n}', ['a', 1], '{\n  "a": [{"n":1}]\n}'],
  ['{\r\n  "a": [\r\n    1,\r\n    2\r\n  ]\r\n}', ['a', 0], '{\r\n  "a": [\r\n    2\r\n  ]\r\n}'],
  ['{"a":{"x":1,}}', ['a', 'x'], '{"a":{}}'],
  ['{"x": 1, /* why */ "y": 2}', ['x'], '{ /* why */ "y": 2}'],
])('taking a value out of %j leaves the rest as it is', (json, path, left) => {
  expect(setValue(json, path, undefined)).toBe(left);
});
