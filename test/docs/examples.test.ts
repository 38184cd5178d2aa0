import { expect, test } from 'vitest';
import { checkFlow, checkPath, runFlow } from '../../src/index.ts';
import { parseScript } from '../../src/script/parse-script.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';
import { assumedBy } from './assumed.ts';
import { type Block, PAGES, readPage } from './pages.ts';
import { expectShown, reader } from './reader.ts';

const { session, errors, value } = useFlows();

/** Made from the declarations, whose examples the reference's own test checks. */
const GENERATED = ['docs/steps.md', 'docs/functions.md'];
const WRITTEN = PAGES.filter((page) => !GENERATED.includes(page));

/** A script with a source of unknown columns for each stream that it reads and does not make. */
function completed(script: string) {
  const { statements } = parseScript(script);
  const made = statements.map(({ name }) => name.text);
  const read = new Set(statements.flatMap(({ inputs }) => inputs.map(({ text }) => text.split('@')[0])));
  const lacking = [...read].filter((name) => !made.includes(name));
  return script + lacking.map((name) => `\nsource() ~> ${name}`).join('');
}

async function tryScript(text: string, { folder, exists }: ReturnType<typeof reader>) {
  const flow = { script: completed(text), folder };
  const { diagnostics, needs } = await checkFlow(flow, { session: session() });
  const faults = diagnostics.filter(({ severity, code }) => severity === 'error' && code !== 'no-dataset');
  expect(faults, text).toEqual([]);
  const paths = [...text.matchAll(/^source\(.*path: '(.*?)'/gm)].map(([, path]) => path);
  if (needs.length === 0 && paths.length > 0 && paths.every(exists))
    await runFlow(flow, { session: session() });
}

async function checkExpression(expression: string) {
  const parameters = [...new Set(expression.match(/(?<=\$)[a-z]\w*/g))].map((name) => `${name} as string`);
  const script = `parameters{ ${parameters} } source() ~> In\nIn derive(x = ${expression}) ~> Out`;
  expect(await errors(script), expression).toEqual([]);
}

async function tryJson({ text }: Block, at: ReturnType<typeof reader>) {
  // A piece of a file, such as one setting, is no document.
  if (!/^[{[]/.test(text)) return;
  const json = JSON.parse(text);
  if (json.connections || json.environments) {
    const { folder } = workspace({ 'weir.json': text, 'dataflow/empty.dfs': 'source() ~> In' });
    const { flows } = await checkPath(folder, { session: session() });
    expect(flows.filter(({ kind }) => kind === 'settings')).toEqual([]);
  }
  if (json.flow && json.expect) {
    at.write('tests/shown.test.json', text);
    expect(at.weir('test', 'shown')).toMatchObject({ status: 0 });
  }
}

async function follow(block: Block, at: ReturnType<typeof reader>) {
  const { language, file, text } = block;
  const lines = text.trim().split('\n');
  if (file.startsWith('src/')) at.changeSource(block);
  else if (file) at.write(file, text);
  else if (text.startsWith('$ ')) at.replay(block);
  else if (language === 'sh' || text.startsWith('weir ')) at.runCommands(block);
  else if (language === 'ts') at.runProgram(block);
  else if (language === 'json') await tryJson(block, at);
  else if (/~>|^functions\{/.test(text)) await tryScript(text, at);
  else if (lines.every((line) => /^\w+\(.*\)$/.test(line)))
    for (const line of lines) await checkExpression(line);
}

test.each(WRITTEN.filter((page) => readPage(page).blocks.length > 0))(
  'the examples of %s work',
  async (page) => {
    const at = reader(assumedBy(page));
    for (const block of readPage(page).blocks) await follow(block, at);
  },
);

test('the calls that sentences show are sound', async () => {
  const calls = ['docs/expressions.md', 'docs/formats.md', 'docs/script.md', 'docs/coming-from-datastage.md']
    .flatMap((page) => readPage(page).spans)
    .filter((span) => /^\w+\([^…]+\)$/.test(span) && !/^(decimal|each)\(/.test(span));
  expect(calls.length).toBeGreaterThan(5);
  for (const call of calls) await checkExpression(call);
});

test('the values that sentences give are right', async () => {
  const claims = WRITTEN.flatMap((page) => [
    ...readPage(page).prose.matchAll(/`(\w+\([^`]*\)|\d+ [-+*/] \d+)` is `?(-?\d+(?:\.\d+)?|null)\b/g),
  ]).filter(([, expression]) => !expression.startsWith('div('));
  expect(claims.length).toBeGreaterThan(2);
  for (const [, expression, shown] of claims)
    expect(await value(expression), expression).toBe(JSON.parse(shown));
});

test.each([
  ['a script with a fault', '', 'Orders filtre(true()) ~> Kept\n'],
  [
    'a script that fails on its data',
    '',
    "source(output(code as integer), path: 'in.csv') ~> In\nIn sink(path: 'o.csv') ~> Out\n",
  ],
  ['an expression with a fault', '', 'uper(name)\n'],
  ['a command that fails', 'sh', 'weir run absent\n'],
  ['other output', 'console', '$ cat in.csv\ncode\nB\n'],
  ['a wrong setting', 'json', '{ "connections": { "a": { "fodler": "b" } } }\n'],
  ['a program that throws', 'ts', "import { absent } from 'weir-etl';\nabsent();\n"],
])('a page with %s fails', async (_, language, text) => {
  await expect(follow({ language, file: '', text }, reader({ 'in.csv': 'code\nA\n' }))).rejects.toThrow();
});

test('a line of dots stands only for whole lines', () => {
  expectShown('a\nb\nc\n', 'a\n…\n');
  expect(() => expectShown('a\nbc\n', 'a\n…\nc\n')).toThrow();
});
