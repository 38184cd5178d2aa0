import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';
import { testCalls } from './text-calls.ts';

const { session, value, rows } = useFlows();
const [MAX, MIN] = [2147483647, -2147483647];

// biome-ignore format: a function's cases read best side by side
testCalls(session, {
  concat: [['a', 'a'], ['a', '', 'é', 'aé'], ['a', null, null], ['a', 'b', 'c', 'd', 'abcd'], ['a', 'b', null, 'd', null]],
  concatWS: [['-', 'a', null, '', 'b', 'a--b'], [null, 'a', 'b', null], ['', 'a', 'b', 'ab'], ['-', null, null, '']],
  length: [['é😀', 2], ['', 0], [null, null]],
  substring: [
    ['hello', 0, 2, 'he'], ['hello', 2, 'ello'], ['hello', -2, 1, 'l'], ['hello', -7, 3, 'h'], ['hello', -9, 2, ''],
    ['héllo', -7, 4, 'hé'], ['héllo', -9, 2, ''], ['héllo', -9, 'héllo'], ['hello', 3, -1, ''], ['é😀x', 2, 1, '😀'],
    ['hello', MAX, MAX, ''], ['', 1, 1, ''], [null, 1, null], ['a', null, null], ['a', 1, null, null],
  ],
  left: [['é😀x', 2, 'é😀'], ['abc', -1, ''], ['abc', MAX, 'abc'], ['', 1, ''], [null, 1, null], ['a', null, null]],
  right: [['é😀x', 2, '😀x'], ['abc', -1, ''], ['abc', 0, ''], ['abc', MAX, 'abc'], ['', 1, ''], [null, 1, null], ['a', null, null]],
  dropLeft: [['éab', 1, 'ab'], ['abc', -1, 'abc'], ['abc', MAX, ''], ['', 1, ''], [null, 1, null], ['a', null, null]],
  dropRight: [['abé', 1, 'ab'], ['abc', 0, 'abc'], ['abc', MIN, 'abc'], ['abc', MAX, ''], ['', 1, ''], [null, 1, null], ['a', null, null]],
  split: [['a.b..', '.', ['a', 'b', '', '']], ['aé', '', ['a', 'é']], ['', ',', ['']], [null, ',', null], ['a', null, null]],
  substringIndex: [
    ['a.b.c', '.', 1, 'a'], ['a.b.c', '.', 2, 'a.b'], ['a.b.c', '.', -1, 'c'], ['a.b.é', '.', -2, 'b.é'], ['a.b', '.', 9, 'a.b'],
    ['a.b', '.', MIN, 'a.b'], ['a.b', '.', 0, ''], ['a---b', '--', -1, 'b'], ['ab', '', 1, ''], ['', '.', 2, ''],
    [null, '.', 0, null], ['a', null, 1, null], ['a', '.', null, null],
  ],
  instr: [['é😀x', 'x', 3], ['a', 'b', 0], ['a', '', 1], ['', 'a', 0], [null, 'a', null], ['a', null, null]],
  locate: [
    ['a', 'éaba', 2], ['a', 'éaba', 3, 4], ['a', 'aba', 4, 0], ['a', 'a', 0, 0], ['a', 'a', -1, 0], ['a', 'a', MAX, 0],
    ['', 'abc', 2, 1], ['a', 'a', null, 0], [null, 'a', 1, null], ['a', null, null],
  ],
  startsWith: [['éa', 'é', true], ['ab', 'A', false], ['', '', true], [null, 'a', null], ['a', null, null]],
  endsWith: [['aé', 'é', true], ['ab', '%', false], ['', '', true], [null, 'a', null], ['a', null, null]],
  like: [
    ['été', '_t%', true], ['ab', 'A%', false], ['a\nb', 'a_b', true], ['5%', '5\\%', true], ['55', '5\\%', false],
    ['a\\', 'a\\', true], ['a\\b', 'a\\b', true], ['a\\b', 'a\\\\b', true], ['', '', true], [null, '%', null], ['a', null, null],
  ],
  lower: [['ÀB', 'àb'], ['ΟΔΟΣ ΣΑΣ', 'οδος σας'], ['İ', 'i\u0307'], ['', ''], [null, null]],
  upper: [['àb', 'ÀB'], ['straße ﬁn', 'STRASSE FIN'], ['', ''], [null, null]],
  initCap: [["éMILE  o'NEIL-x", "Émile  O'neil-x"], ['ßa', 'ßa'], ['', ''], [null, null]],
  lpad: [['é', 4, 'ab', 'abaé'], ['abc', 2, '', 'ab'], ['a', 3, '', 'a'], ['a', -1, 'x', ''], ['', 1, 'x', 'x'], [null, 1, 'x', null], ['a', null, '', null], ['a', 2, null, null]],
  rpad: [['é', 4, 'ab', 'éaba'], ['abc', 2, 'x', 'ab'], ['a', 3, '', 'a'], ['a', -1, '', ''], [null, 1, 'x', null]],
  trim: [[' a b ', 'a b'], [' \ta\u00a0 ', '\ta\u00a0'], ['é-a-é', '-é', 'a'], [' a', '', ' a'], ['', ''], [null, null], ['a', null, null]],
  ltrim: [[' a ', 'a '], ['0070', '0', '70'], ['', ''], [null, null]],
  rtrim: [[' a ', ' a'], ['0700', '0', '07'], ['', ''], [null, null]],
  replace: [['a.a', '.', '$1', 'a$1a'], ['aéa', 'é', 'aa'], ['ab', '', 'x', 'ab'], ['', 'a', ''], [null, 'a', null], ['a', 'a', null, null]],
  translate: [['éabc', 'éaab', 'xyz', 'xyc'], ['ab', '', 'x', 'ab'], ['', 'a', 'b', ''], [null, 'a', 'b', null], ['a', 'a', null, null]],
  reverse: [['abc', 'cba'], ['e\u0301😀', '😀\u0301e'], ['', ''], [null, null]],
  soundex: [
    ['Robert', 'R163'], ['ashcraft', 'A261'], ['Pfister', 'P236'], ['Tymczak', 'T522'], ['Lee', 'L000'], ['Hwb', 'H100'],
    ['b-b', 'B100'], ['Müller', 'M460'], ['Émile', 'Émile'], ['', ''], [null, null],
  ],
  levenshtein: [['kitten', 'sitting', 3], ['é', 'e', 1], ['😀a', '😁a', 1], [`${'é'.repeat(90)}😀`, 'é'.repeat(90), 1], ['', 'éa', 2], [null, 'a', null]],
  jaroWinkler: [['martha', 'marhta', expect.closeTo(0.9611, 4)], ['mårthå', 'mårhtå', expect.closeTo(0.9611, 4)], ['é', 'è', 0], ['', '', 1], ['a', '', 0], ['a', null, null]],
  normalize: [['é²', 'e\u0301²'], ['', ''], [null, null]],
  escape: [
    ['"a/\'\n\\é😀', 'json', '\\"a\\/\'\\n\\\\\\u00E9\\uD83D\\uDE00'], ['"/\'', 'java', '\\"/\''], ['/\'', 'EcmaScript', "\\/\\'"],
    ['<é&\'">', 'xml', '&lt;é&amp;&apos;&quot;&gt;'], ["<é®'ÿ", 'html', "&lt;&eacute;&reg;'&yuml;"], ['', 'json', ''], [null, 'xml', null],
  ],
  unescape: [
    ['\\"\\n\\\\n\\uD83D\\uDE00\\101\\', 'json', '"\n\\n😀A'], ['\\uD83D', 'java', '\ufffd'], ['&amp;lt;&#xe9;&eacute;', 'xml', '&lt;é&eacute;'],
    ['&eacute;&euro;&nope;', 'html', 'é€&nope;'], ['', 'json', ''], [null, 'html', null],
  ],
});

test('an unknown format is refused', async () => {
  await expect(value("escape('a', 'yaml')")).rejects.toThrow(/no format yaml.*json, java/);
});

test('replace nests a hundred deep', async () => {
  const steps = Array.from({ length: 100 }, (_, at) => `, '<${at}>', '<${at + 1}>')`);
  expect(await value(`${'replace('.repeat(100)}'<0>'${steps.join('')}`)).toBe('<100>');
});

test('the measures do not depend on the alphabet, at any length', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abcd'), minLength: 1, maxLength: 70, size: 'max' });
  const pairs = await fc.sample(fc.tuple(word, word), { seed: 3, numRuns: 200 });
  const [a, b] = ['a', 'b'].map((column) => `translate(${column}, 'abc', 'é😀ж')`);
  const differing = await rows(
    `source(path: 'in.csv') ~> S
     S filter(levenshtein(a, b) != levenshtein(${a}, ${b}) || abs(jaroWinkler(a, b) - jaroWinkler(${a}, ${b})) > 0.000001) ~> F`,
    { 'in.csv': `a,b\n${pairs.join('\n')}\n` },
  );
  expect(differing).toEqual([]);
});
