import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkFlow } from '../../src/index.ts';
import { tokenize } from '../../src/script/tokens.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';

const { errors, session } = useFlows();

const SOURCE = "source(output(customer_id as integer, name as string), path: 'absent.csv') ~> In\n";

test.each([
  ['In filter(custmer_id > 1) ~> F', 'unknown-column', 'did you mean customer_id?'],
  ['In derive(x = uper(name)) ~> F', 'unknown-function', 'did you mean upper?'],
  ['In fliter(true()) ~> F', 'unknown-step', 'did you mean filter?'],
  ['Inn filter(true()) ~> F', 'unknown-stream', 'did you mean In?'],
  ['In dedupe(kep: 1) ~> F', 'unknown-option', 'did you mean keep?'],
  ["In, In join(true(), joinType: 'lefty') ~> F", 'option', "did you mean 'left'?"],
  ['In derive(x = abs(name)) ~> F', 'type', 'toDouble(name)'],
  ['In filter(name = 1) ~> F', 'syntax', 'compare with =='],
  ["In filter(name <> 'a') ~> F", 'syntax', 'write !='],
  ['In aggregate(n = count(*)) ~> F', 'syntax', 'write count()'],
  ["In, In join(In@name == 'a') ~> F", 'ambiguous-column', 'through a select'],
  ['In derive(x = sum(customer_id)) ~> F', 'misplaced', 'aggregate'],
  ['In aggregate(groupBy(name), x = customer_id) ~> F', 'not-aggregated', 'first(customer_id)'],
  [
    'In select(mapColumn(name)) ~> S In, S join(name == S@name) ~> F',
    'ambiguous-column',
    'In@name or S@name',
  ],
  ['In derive(each(match(position == 1), $$ = $1)) ~> F', 'unknown-variable', 'write $$'],
  ['In join(true()) ~> F', 'inputs', 'join('],
  ['In derive(x = $day) ~> F', 'unknown-parameter', 'parameters{'],
  ['In filter(true()) ~> in', 'duplicate-step', 'name of its own'],
])('%s is a fault of kind %s, with its fix', async (step, code, hint) => {
  const found = await errors(SOURCE + step);
  expect(found).toMatchObject([{ code, line: 2, excerpt: step }]);
  expect(found[0].hint).toContain(hint);
});

test('all faults come at once, and none is an echo of another', async () => {
  const found = await errors(`${SOURCE}In derive(a = nmae + nope, b = lower(1)) ~> D
D filter(a > 1 && b == 'x' && c) ~> F
In select(mapColumn(name) ~> Broken
Broken filter(anything) ~> AfterBroken
Loop filter(true()) ~> Loop`);
  expect(found.map(({ line, column, code }) => [line, column, code])).toEqual([
    [2, 15, 'unknown-column'],
    [2, 22, 'unknown-column'],
    [2, 38, 'type'],
    [3, 31, 'unknown-column'],
    [4, 27, 'syntax'],
    [6, 1, 'cycle'],
  ]);
});

test('any name may exist where a source declares nothing, until a step fixes the columns', async () => {
  const script =
    "source(path: 'absent.csv') ~> In\nIn filter(a > 1) ~> F\nF select(mapColumn(a)) ~> S\nS filter(b) ~> G";
  expect(await errors(script)).toMatchObject([{ line: 4, code: 'unknown-column' }]);
});

test.each([
  ['nesting', `In derive(x = ${'('.repeat(5000)}1${')'.repeat(5000)}) ~> D`],
  ['a chain', `In derive(x = 1${' + 1'.repeat(5000)}) ~> D`],
  ['steps', Array.from({ length: 2100 }, (_, n) => `In filter(true()) ~> F${n}`).join('\n')],
  ['size', `/* ${'x'.repeat(5_000_001)} */`],
])('too much %s is refused by its limit', async (_, steps) => {
  expect(await errors(SOURCE + steps)).toMatchObject([{ code: 'limit' }]);
});

test.each([
  ['nesting', `In derive(x = ${'replace('.repeat(190)}name${", 'a', 'b')".repeat(190)}) ~> D`],
  ['a chain', `In derive(x = name${" + '|' + name".repeat(490)}) ~> D`],
])('%s just inside its limit checks clean', async (_, steps) => {
  expect(await errors(SOURCE + steps)).toEqual([]);
});

const SOUND = `parameters{ least as integer (2), tags as string[] (['a']) }
source(output(id as integer, name as string, born as date 'dd/MM/yyyy', pay as decimal(8,2)), path: 'in.csv') ~> In
In derive(x = :l * 2, l := id + $least, s = @(a = "n {name}", b = [1, 2]), each(match(type == 'string'), $$ + '_u' = upper($$))) ~> D
D filter(s.b[1] > 0 && in($tags, name) || contains(s.b, #item == 2)) ~> F
F aggregate(groupBy(name), total = sum(pay), top = first(born)) ~> A
In, A join(using(name), joinType: 'left', expect: 'n:1') ~> J@(rows, lost)
J@rows split(id > 1, disjoint: false) ~> S@(big, small)
S@big window(over(name), asc(id, true), n = rowNumber()) ~> W
W, S@small, J@lost union(byName: true) ~> U
U dedupe(by(id), desc(pay), keep: 'last') ~> One
One pivot(groupBy(name), pivotBy(id, ['1']), p = max(pay), columnNaming: '$N$V') ~> P
P sink(mapColumn(name), path: 'out.csv') ~> Out`;

test('a mutated script gets diagnostics: never a crash, and never SQL that the engine refuses', async () => {
  const { folder } = workspace({ 'in.csv': 'id,name,born,pay\n1,a,31/12/2000,1.50\n' });
  const check = async (script: string) =>
    (await checkFlow({ script, folder }, { session: session() })).diagnostics;
  expect(await check(SOUND)).toEqual([]);
  const words = tokenize(SOUND).map(({ span }) => SOUND.slice(span.start, span.end));
  const replacement = fc.constantFrom(...new Set(words), '', 'null', '-1', '{', "'", '"', '\0', '1e999');
  const edits = fc.array(fc.tuple(fc.nat(words.length - 1), replacement), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      const script = changes.reduce((all, [at, word]) => all.with(at, word), words).join(' ');
      expect((await check(script)).filter(({ code }) => code === 'engine' || code === 'internal')).toEqual(
        [],
      );
    }),
    { seed: 20270102, numRuns: 400 },
  );
});

test('a comparison with null, which no row passes, is a warning', async () => {
  const script = `${SOURCE}In filter(name != null || name === null) ~> F`;
  const { diagnostics } = await checkFlow({ script, folder: workspace({}).folder }, { session: session() });
  expect(diagnostics.filter(({ code }) => code === 'null-comparison')).toMatchObject([
    { severity: 'warning', line: 2, hint: 'write !isNull(…)' },
  ]);
});
