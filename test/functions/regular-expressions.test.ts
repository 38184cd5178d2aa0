import { expect, test } from 'vitest';
import { parsePattern } from '../../src/expressions/regex/parse-pattern.ts';
import { toRe2 } from '../../src/expressions/regex/to-re2.ts';
import { useFlows } from '../support/flows.ts';
import { testCalls } from './text-calls.ts';

const { session, value, rows, table, errors } = useFlows();
const r = String.raw;

// biome-ignore format: a function's cases read best side by side
testCalls(session, {
  regexMatch: [
    ['xab', 'a', true], ['12\n', r`^\d+$`, true], ['12\n', r`^\d+\z`, false], ['a\rb', 'a.b', false], ['a\rb', '(?s)a.b', true],
    ['\v', r`\s`, true], ['É', '(?i)é', false], ['É', '(?iu)é', true], ['aB', 'a(?i)b', true], ['AB', 'a(?i)b', false],
    ['é', r`\w`, false], ['é', r`(?U)\w`, true], ['éa', r`\ba`, false], ['ж', r`\p{IsCyrillic}`, true], ['$', r`\p{Punct}`, true],
    ['aa', r`(a)\1`, true], ['aa', 'a++a', false], ['a.', r`\Qa.\E`, true], ['ab', '(?x) a b # note', true],
    ['\ufeffa', r`(?<=\uFEFF)a`, true], ['a', 'a{1001}', false], ['a', r`(\p{L}{40}){20}`, false], ['', '', true], [null, 'a', null], ['a', null, null],
  ],
  rlike: [['ab', '^b', false], ['', 'a*', true], [null, 'a', null]],
  regexExtract: [
    ['a12', r`(\d)(\d)`, '1'], ['a12', r`\d+`, 0, '12'], ['a', r`(\d)`, ''], ['a', 'a(b)?', ''], ['é5', r`(?<=é)(?<n>\d)`, '5'],
    ['abcdefghij', '(.)'.repeat(10), 10, 'j'], ['', '(a)', ''], [null, '(a)', null], ['a', null, null], ['a', '(a)', null, null],
  ],
  regexReplace: [
    ['a1b2', r`(\d)`, '<$1>', 'a<1>b<2>'], ['a', '(a)', '$10', 'a0'], ['a', 'a', r`\$\\1`, r`$\1`], ['a', '(?<x>a)', `$\{x}!`, 'a!'],
    ['abc', 'b*', '-', '-a--c-'], ['abc', 'b*', '', 'ac'], ['abc', '[a-z&&[^b]]', '', 'b'], ['a\nb', '(?m)^', '>', '>a\n>b'],
    ['e\u0301', r`\p{InCombiningDiacriticalMarks}`, '', 'e'],
    ['', 'a', 'b', ''], [null, 'a', 'b', null], ['a', null, 'b', null], ['a', 'a', null, null],
  ],
  regexSplit: [
    [',a;;', '[,;]', ['', 'a', '', '']], ['AbCd', '(?=[A-Z])', ['Ab', 'Cd']], ['ab', '', ['a', 'b', '']], ['a1b', r`(\d)`, ['a', 'b']],
    ['', ',', ['']], [null, ',', null], ['a', null, null],
  ],
});

test.each([r`^\d{5}-\d{4}$`, '[^a-zA-Z0-9]', r`(?i)\bst\.?\s+`, r`\p{M}`, r`[^\W_]+?`])(
  '%s runs inside the engine',
  (pattern) => {
    expect(toRe2(parsePattern(pattern))).toBeDefined();
  },
);

test.each([
  ["regexMatch('a', '[a')", /a \[ is never closed/],
  ["regexMatch('a', 'a)')", /closes nothing/],
  ["regexMatch('a', '*a')", /repeats nothing/],
  ["regexMatch('a', '[z-a]')", /runs backwards/],
  [r`regexMatch('a', '\\y')`, /\\y has no meaning/],
  [r`regexMatch('a', '\\p{Nope}')`, /not a known class/],
  ["regexExtract('a', 'a')", /no group 1.*group 0/],
  ["regexExtract('a', '(a)', -1)", /no group -1/],
  ["regexReplace('a', 'a', '$1')", /no group 1/],
  ["regexReplace('a', 'a', 'US$')", /a lone \$/],
])('%s is refused', async (expression, message) => {
  await expect(value(expression)).rejects.toThrow(message);
});

test('a faulty pattern is shown at its place', async () => {
  const script = "source(output(a as string), path: 'in.csv') ~> S\nS filter(rlike(a, '(')) ~> F";
  expect(await errors(script, { 'in.csv': 'a\nx\n' })).toMatchObject([
    { code: 'pattern', line: 2, column: 19 },
  ]);
});

test('an empty match does not split a character', async () => {
  expect(await value("regexReplace('😀', '', '-')")).toBe('-😀-');
});

function byPatterns(...patterns: string[]) {
  return rows(
    `source(path: 'in.csv') ~> S
     S derive(m = regexMatch(t, p), e = regexExtract(t, p), r = regexReplace(t, p, '$1$1'), s = regexSplit(t, p)) ~> D
     D select(mapColumn(m, e, r, s)) ~> Out`,
    { 'in.csv': `t,p\n${patterns.map((pattern) => `a1b,${pattern}\n`).join('')}` },
  );
}

test('patterns may come from the row', async () => {
  expect(await byPatterns(r`(\d)`, '(b)')).toEqual([
    [true, '1', 'a11b', ['a', 'b']],
    [true, 'b', 'a1bb', ['a1', '']],
  ]);
});

test('a pattern from the row gives null where it is faulty, or lacks the group', async () => {
  expect(await byPatterns('(', '1')).toEqual([
    [null, null, null, null],
    [true, null, null, ['a', 'b']],
  ]);
});

test("a column pattern has Java's syntax too", async () => {
  const { names } = await table(
    `source(path: 'in.csv') ~> S
     S select(mapColumn(each(patternMatch(\`^x_(?i)(a\\p{Digit})\`), $1 = $$))) ~> Out`,
    { 'in.csv': 'x_A1,X_a2\n1,2\n' },
  );
  expect(names).toEqual(['A1']);
});
