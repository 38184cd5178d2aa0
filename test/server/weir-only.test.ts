import { expect, test } from 'vitest';
import { parseScript } from '../../src/script/parse-script.ts';
import { weirOnly } from '../../studio/editing/weir-only.ts';

test.each([
  ["source(path: 'a.csv', badValues: 'reject') ~> S@(rows, bad)", ['path:', 'badValues:', 'reject outputs']],
  ['source(dataset: $name) ~> S', ['dataset:']],
  ["A, B join(using(k), expect: 'n:1') ~> J", ['using(…)', 'expect:']],
  ['A dedupe() ~> D', ['dedupe']],
  ["source(dataset: 'Raw', wildcardPaths: ['a']) ~> S", []],
  ['A split(true()) ~> S@(a, b)', []],
])('what ADF would not know in %s', (script, forms) => {
  expect(parseScript(script).statements.flatMap(weirOnly)).toEqual(forms);
});
