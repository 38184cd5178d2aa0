import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { freePort } from '../stores/support/free-port.ts';
import { WEIR, workspace } from '../support/workspace.ts';

afterEach(() => vi.unstubAllEnvs());

const CACHE = `dist/command.cjs.${process.version}-${process.arch}.cache`;

/** A copy of the command, with a cache of its own. */
function installed() {
  const space = workspace({
    'dist/weir.cjs': readFileSync(WEIR),
    'dist/command.cjs': readFileSync('dist/command.cjs'),
    'in.csv': 'a\n1\n',
    'flow.dfs': "source(path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out",
  });
  symlinkSync(resolve('node_modules'), space.path('node_modules'), 'junction');
  const run = () =>
    spawnSync(process.execPath, ['dist/weir.cjs', 'run', 'flow.dfs'], { cwd: space.folder, encoding: 'utf8' })
      .stdout;
  return { ...space, run, cached: () => readFileSync(space.path(CACHE)) };
}

test('compiled code is kept, and made anew where it is damaged or the command has changed', () => {
  const { run, cached, write, read } = installed();
  run();
  const first = cached();
  expect(run()).toContain('Done in');
  expect(cached().equals(first)).toBe(true);

  const damaged = first.fill(0, 4096, 200_000);
  write(CACHE, damaged);
  expect(run()).toContain('Done in');
  expect(cached().equals(damaged)).toBe(false);

  write('dist/command.cjs', read('dist/command.cjs').replaceAll('Done in', 'Over in'));
  expect(run()).toContain('Over in');
});

test('the command runs, and leaves no draft, where its code cannot be kept', () => {
  const { run, path, list } = installed();
  mkdirSync(path(CACHE));
  expect(run()).toContain('Done in');
  expect(list('dist')).toEqual(['command.cjs', 'weir.cjs']);
  rmSync(path(CACHE), { recursive: true });
  chmodSync(path('dist'), 0o555);
  const printed = run();
  chmodSync(path('dist'), 0o755);
  expect(printed).toContain('Done in');
});

test('the packages for workbooks, patterns, XML, hashes and encodings load', () => {
  const { weir, read } = workspace({
    'in/1.csv': Buffer.from('a,x\né,<r><n>7</n></r>\n', 'latin1'),
    'there.dfs':
      "source(path: 'in/*.csv', encodingName: 'windows-1252') ~> In\nIn sink(path: 'book.xlsx') ~> Out",
    'back.dfs': `source(path: 'book.xlsx') ~> In
      In parse(p = x ? (r as (n as integer)), format: 'xml') ~> P
      P derive(n = p.r.n, h = sha2(384, a), e = escape('<', 'xml'), b = toBase64(a, 'windows-1252')) ~> D
      D select(mapColumn(a, n, e, b, h)) ~> S
      S sink(path: 'out.csv', encodingName: 'UTF-16LE') ~> Out`,
  });
  expect([weir('run', 'there.dfs').stderr, weir('run', 'back.dfs').stderr]).toEqual(['', '']);
  expect(read('out.csv').replaceAll('\0', '')).toMatch(/,7,&lt;,6Q==,[0-9a-f]{96}\n$/);
});

/** Each package that the command asks for, with how it asks, and the names that it takes from it. */
function packagesOf(command: string) {
  const required = command.matchAll(/(?:(import_\w+) = (?:__toESM\()?)?\brequire\("(?!node:)([^"]+)"\)/g);
  const imported = command.matchAll(/(?:const \{([^{}]+)\} = await )?\bimportPackage\("(?!node:)([^"]+)"\)/g);
  const usesOf = (variable: string) => command.matchAll(new RegExp(`\\b${variable}\\.(\\w+)`, 'g'));
  return [
    ...Array.from(required, ([, variable, name]) => ({
      name,
      isRequired: true,
      takes: variable ? [...new Set(Array.from(usesOf(variable), ([, taken]) => taken))] : [],
    })),
    ...Array.from(imported, ([, names = '', name]) => ({
      name,
      isRequired: false,
      takes: names.match(/(?<!: )\b\w+/g) ?? [],
    })),
  ];
}

// It only loads them: using some would ask for a token, or open a browser.
test('the launcher loads every package that the command asks for, with the names that it takes', () => {
  const { run, read, write } = installed();
  const command = read('dist/command.cjs');
  const packages = packagesOf(command);
  expect(packages).toEqual(
    expect.arrayContaining([
      { name: '@azure/identity', isRequired: false, takes: ['DefaultAzureCredential'] },
      { name: '@aws-sdk/lib-storage', isRequired: false, takes: ['Upload'] },
      { name: 'open', isRequired: false, takes: ['default'] },
      { name: 'mysql2', isRequired: true, takes: ['default'] },
    ]),
  );
  expect(command.match(/(?<![.\w])import\(.*/g)).toBeNull();
  write(
    'dist/command.cjs',
    `(async (require, importPackage) => {
      const faults = [];
      for (const { name, isRequired, takes } of ${JSON.stringify(packages)})
        try {
          const found = isRequired ? require(name) : await importPackage(name);
          // The bundle takes all that require gives for the default export, which is wrong for an ES module.
          const has = (taken) =>
            isRequired && taken === 'default' ? found[Symbol.toStringTag] !== 'Module' : taken in found;
          faults.push(...takes.filter((taken) => !has(taken)).map((taken) => name + ' lacks ' + taken));
        } catch (error) {
          faults.push(name + ': ' + error.message);
        }
      console.log(JSON.stringify(faults));
    })`,
  );
  expect(JSON.parse(run())).toEqual([]);
});

const KEY = Buffer.from('dummy').toString('base64');
const TABLE = "tableName: 't'";
const FILE = "container: 'box', fileName: 'in.csv'";

test.each([
  ['postgres://weir:dummy@HOST/x', TABLE],
  ['mysql://weir:dummy@HOST/x', TABLE],
  ['mssql://weir:dummy@HOST/x', TABLE],
  ['s3:Endpoint=http://HOST;Region=us-east-1;AccessKeyId=dummy;SecretAccessKey=dummy', FILE],
  [
    `azure-blob:AccountName=weir;AccountKey=${KEY};DefaultEndpointsProtocol=http;BlobEndpoint=http://HOST/weir`,
    FILE,
  ],
  [`cosmos:AccountEndpoint=http://HOST/;AccountKey=${KEY};Database=x`, "container: 'box'"],
])('the client for %s loads, and finds its port closed', async (url, options) => {
  const host = `127.0.0.1:${await freePort()}`;
  vi.stubEnv('FAR_URL', url.replace('HOST', host));
  const { weir } = workspace({
    'weir.json': JSON.stringify({ connections: { far: { url: `\${FAR_URL}` } } }),
    'flow.dfs': `source(connection: 'far', ${options}) ~> In\nIn sink(path: 'out.csv') ~> Out`,
  });
  expect(weir('run', 'flow.dfs').stderr).toContain('the connection was refused');
});

test("Spark's client loads, and finds its port closed", async () => {
  const { weir, folder } = installed();
  const url = `sc://127.0.0.1:${await freePort()}`;
  expect(weir('run', 'flow.dfs', '--spark-url', url, '--spark-folder', folder).stderr).toContain(
    'cannot reach Spark',
  );
});

test("the command knows its CSV parser's errors: a quote left open, and one that only outlasts the lines sampled", () => {
  const { run, write, read, folder } = installed();
  write('in.csv', `a,b\n${`1,"${'line\n'.repeat(30)}"\n`.repeat(3000)}`);
  expect(run()).toContain('3,000 rows');
  write('in.csv', 'a,b\n1,"open\n2,x\n');
  const { stderr } = spawnSync(process.execPath, ['dist/weir.cjs', 'run', 'flow.dfs'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stderr).toContain('in.csv:2: a quote in this row is not closed');
  expect(read('out.csv')).toMatch(/^a,b\n1,"line/);
});
