import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { itemsOf, optionOf, setClause, setItems, setOption } from '../../src/script/edit/arguments.ts';
import { parameterTexts, setParameters } from '../../src/script/edit/parameters.ts';
import { carryRename } from '../../src/script/edit/rename-column.ts';
import {
  addStatement,
  removeStep,
  renameStep,
  setInputs,
  setOutputs,
} from '../../src/script/edit/statements.ts';
import { parseScript } from '../../src/script/parse-script.ts';
import { scriptString } from '../../src/script/quote.ts';

const gap = fc.constantFrom('', ' ', '\n\t', '\r\n  ', ' /* a, (b ~> C */ ', ' // x, y)\n');
const argument = fc.constantFrom(
  'a',
  '(a + b)',
  "t = ('x,)')",
  'f(a, [1, 2])',
  '{odd, ) name}',
  'k: 1',
  'd as decimal(10,2)',
  '"{a}, b"',
);
const spaced = fc.tuple(gap, argument, gap).map((parts) => parts.join(''));
const script = fc
  .array(fc.tuple(fc.array(spaced, { maxLength: 4 }), fc.boolean(), gap), { minLength: 3, maxLength: 4 })
  .map((steps) =>
    steps
      .map(
        ([args, dangles, after], at) =>
          `${at > 0 ? `S${at - 1} ` : ''}step(${args.join()}${dangles && args.length > 0 ? ',' : ''}) ~> S${at} ${after}`,
      )
      .join('\n'),
  );

const holds = (property) => fc.assert(property, { seed: 5, numRuns: 400 });
const comments = (text: string) => text.match(/\/\*.*?\*\/|\/\/.*/g) ?? [];
const second = (text: string) => parseScript(text).statements[1];

function expectOnlySecondChanged(before: string, after: string) {
  expect(parseScript(after).faults).toEqual([]);
  const [old, now] = [second(before).span, second(after).span];
  expect(after.slice(0, now.start)).toBe(before.slice(0, old.start));
  expect(after.slice(now.end)).toBe(before.slice(old.end));
}

describe('for any script', () => {
  test('a list takes any items, and keeps every comment and all other text', () =>
    holds(
      fc.property(script, fc.array(argument, { maxLength: 5 }), (text, wanted) => {
        const edited = setItems(text, second(text), wanted);
        expectOnlySecondChanged(text, edited);
        expect(itemsOf(edited, second(edited)).map((item) => item.text)).toEqual(wanted);
        expect(comments(edited)).toEqual(comments(text));
      }),
    ));

  test('an option holds any text, and setting it twice is setting it once', () =>
    holds(
      fc.property(script, fc.string({ unit: 'binary' }), (text, value) => {
        const edited = setOption(text, 'S1', 'path', scriptString(value));
        expectOnlySecondChanged(text, edited);
        expect(optionOf(edited, second(edited), 'path').node).toMatchObject({ value });
        expect(setOption(setOption(text, 'S1', 'path', '(1)'), 'S1', 'path', scriptString(value))).toBe(
          edited,
        );
        expect(setOption(edited, 'S1', 'path', undefined)).toBe(text);
      }),
    ));

  test('a clause and the inputs change only their own statement', () =>
    holds(
      fc.property(
        script,
        fc.array(argument, { maxLength: 3 }),
        fc.array(fc.constantFrom('S0', 'a b@c'), { maxLength: 3 }),
        (text, items, inputs) => {
          const edited = setInputs(setClause(text, 'S1', 'by', items), 'S1', inputs);
          expectOnlySecondChanged(text, edited);
          expect(second(edited).inputs.map((input) => input.text)).toEqual(inputs);
        },
      ),
    ));

  test('renaming a step and back changes nothing', () =>
    holds(
      fc.property(script, fc.constantFrom('Other', 'two words', 'é'), (text, name) => {
        const renamed = renameStep(text, 'S1', name);
        expect(parseScript(renamed).statements[2].inputs[0].text).toBe(name);
        expect(renameStep(renamed, name, 'S1')).toBe(text);
      }),
    ));

  test('a statement can be added anywhere, and taken out with the comments still there', () =>
    holds(
      fc.property(script, fc.constantFrom('S1', 'S2', undefined), (text, before) => {
        const added = addStatement(text, 'S0 filter(true()) ~> New', before);
        expect(parseScript(added).statements).toHaveLength(parseScript(text).statements.length + 1);
        expect(removeStep(added, 'New').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
    ));
});

test('a renamed step is followed in qualifiers and cache calls, but not in text', () => {
  expect(renameStep("source() ~> A\nA@x, B join(a@x@id == B@id, A#lookup('A')) ~> J // A", 'A', 'N n')).toBe(
    "source() ~> {N n}\n{N n}@x, B join({N n}@x@id == B@id, {N n}#lookup('A')) ~> J // A",
  );
});

test('readers of a removed step read its input, and lose its other outputs', () => {
  expect(removeStep('source() ~> A\nA dedupe() ~> D@(k, d)\nD@k sink() ~> K\nD@d sink() ~> X\n', 'D')).toBe(
    'source() ~> A\nA sink() ~> K\nsink() ~> X\n',
  );
});

test('readers follow a renamed output', () => {
  const text = 'A split(x) ~> S@(yes, no)\nS@yes sink() ~> K';
  expect(setOutputs(text, 'S', ['good', 'no'])).toBe('A split(x) ~> S@(good, no)\nS@good sink() ~> K');
  expect(setOutputs(text, 'S', [])).toBe('A split(x) ~> S\nS sink() ~> K');
});

test('parameters are added to a block, or start one', () => {
  const text = setParameters('source() ~> A', ["a as string ('x')"]);
  expect(setParameters(text, [...parameterTexts(text), 'b as integer'])).toBe(
    "parameters{a as string ('x'), b as integer}\nsource() ~> A",
  );
});

test.each([
  [
    "A filter(old > 1 && t == 'old') ~> F\nF derive(old = old + 1) ~> D\nD sort(asc(OLD)) ~> S",
    "A filter(now > 1 && t == 'old') ~> F\nF derive(now = now + 1) ~> D\nD sort(asc(now)) ~> S",
  ],
  [
    'A aggregate(old = sum(old)) ~> G\nG filter(old > 1) ~> F',
    'A aggregate(old = sum(now)) ~> G\nG filter(old > 1) ~> F',
  ],
  [
    "A aggregate(groupBy(old), each(match(name != 'old'), $$ = first($$))) ~> G",
    "A aggregate(groupBy(now), each(match(name != 'now'), $$ = first($$))) ~> G",
  ],
  [
    'A, B join(A@old == B@old) ~> J\nB filter(old > 1) ~> F',
    'A, B join(A@now == B@old) ~> J\nB filter(old > 1) ~> F',
  ],
  ['A, B join(using(k, old)) ~> J', 'A, B join(using(k), A@now == B@old) ~> J'],
  ['A, B union() ~> U\nU filter(old > 1) ~> F', 'A, B union() ~> U\nU filter(old > 1) ~> F'],
  ['A, B join(using(id, lower(old))) ~> J', 'A, B join(using(id), lower(A@now) == lower(B@old)) ~> J'],
])('a renamed column is carried through %s', (before, after) => {
  expect(carryRename(before, { step: 'A', from: 'old', to: 'now', had: () => true })).toBe(after);
});
