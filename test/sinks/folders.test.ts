import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WEIR } from '../support/workspace.ts';
import { IN_LAKE, LAKE, PEOPLE, READ, useSinks } from './support.ts';

const { space } = useSinks();
const IDS = "mapColumn(id), format: 'delimited'";

async function lake(options: string, files = {}) {
  const made = space({ ...LAKE, ...files });
  await made.run(`${READ}In sink(${IN_LAKE}, ${options}) ~> Out`);
  return made.texts('data/box');
}

describe('the names of files', () => {
  test('are new in each run by default, so that runs add up', async () => {
    const { run, list } = space(LAKE);
    for (const _ of [1, 2]) await run(`${READ}In sink(${IN_LAKE}, format: 'parquet') ~> Out`);
    const part = expect.stringMatching(/^part-00000-[-0-9a-f]{36}-c000\.parquet$/);
    expect(list('data/box/out')).toEqual([part, part]);
  });

  test.each([
    ["partitionFileNames: ['a.csv'], partitionBy('hash', 1)", { 'out/a.csv': '1\n2\n3\n' }],
    [
      "fileName: 'x.csv', partitionFileNames: ['a.csv', 'b.csv']",
      { 'out/a.csv': '1\n3\n', 'out/b.csv': '2\n' },
    ],
    ["filePattern: 'p[n].csv'", { 'out/p1.csv': '1\n2\n3\n' }],
    [
      "filePattern: 'p[n].csv', partitionBy('roundRobin', 2)",
      { 'out/p1.csv': '1\n3\n', 'out/p2.csv': '2\n' },
    ],
    ["rowUrlColumn: 'land'", { UK: '1\n3\n', US: '2\n' }],
  ])('follow %s', async (options, files) => {
    expect(await lake(`${IDS}, ${options}`)).toEqual(files);
  });

  test('keep the rows of one hash key together', async () => {
    const files = await lake(`${IDS}, filePattern: '[n].csv', partitionBy('hash', 4, land)`);
    expect(Object.keys(files)).toHaveLength(4);
    expect(Object.values(files).find((text) => text.includes('1'))).toContain('3');
  });

  test('stand in a folder that a column names', async () => {
    const files = Object.entries(await lake(`${IDS}, rowFolderUrlColumn: 'land'`));
    expect(files).toEqual([
      [expect.stringMatching(/^out\/UK\/part-00000-.*\.csv$/), '1\n3\n'],
      [expect.stringMatching(/^out\/US\/part-00000-.*\.csv$/), '2\n'],
    ]);
  });

  test('stand in a folder for each key, which the files then lack', async () => {
    const options = "format: 'json', partitionFileNames: ['p.json'], partitionBy('key', 0, a, b)";
    expect(await lake(options, { 'in.csv': 'a,v,b\n../é,1,x\n,2,y\n' })).toEqual({
      'out/a=..%2Fé/b=x/p.json': '{"v":"1"}\n',
      'out/a=__HIVE_DEFAULT_PARTITION__/b=y/p.json': '{"v":"2"}\n',
    });
  });

  test.each([7, 40])('leave the rows of each of %i files in their order', async (files) => {
    const ids = Array.from({ length: 200_000 }, (_, id) => id);
    const { run, read } = space({
      'in.csv': `id,file\n${ids.map((id) => `${id},f${id % files}`).join('\n')}\n`,
    });
    const { sinks } = await run(`${READ}In sink(path: 'out', ${IDS}, rowUrlColumn: 'file') ~> Out`);
    expect(sinks[0].rows).toBe(ids.length);
    expect(read('out/f3') === `id\n${ids.filter((id) => id % files === 3).join('\n')}\n`).toBe(true);
  });

  test('give way to a file that the caller names', async () => {
    const { run, path, list, read } = space({ ...LAKE, 'mine/keep.txt': '' });
    const options = "rowUrlColumn: 'land', truncate: true, columnDelimiter: ';', partitionBy('key', 0, name)";
    await run(`${READ}In sink(${IN_LAKE}, format: 'delimited', ${options}) ~> Out`, {
      sinks: { Out: path('mine/o.csv') },
    });
    expect(list()).toEqual(['in.csv', 'mine/keep.txt', 'mine/o.csv', 'weir.json']);
    expect(read('mine/o.csv')).toBe('1;Ada;UK\n2;Grace;US\n3;Alan;UK\n');
  });

  test.each([
    ["path: 'o.csv', rowUrlColumn: 'land'", 'path names one file'],
    ["path: 'out', format: 'json', rowUrlColumn: 'lnd'", 'lnd, which is no column'],
    ["path: 'out', filePattern: 'a.csv', rowUrlColumn: 'land'", 'both name the files'],
    ["path: 'out', partitionFileNames: ['../a.csv']", 'leads out of'],
    ["connection: 'lake', folderPath: '../x', format: 'json'", "may not have '..'"],
    ["path: 'out/', format: 'json', saveMode: 'overwrite'", 'new names'],
  ])('cannot come from %s', async (options, message) => {
    await expect(space(LAKE).run(`${READ}In sink(${options}) ~> Out`)).rejects.toThrow(message);
  });
});

describe('a name from a row', () => {
  const script = `${READ}In sink(path: 'out', ${IDS}, rowUrlColumn: 'file') ~> Out`;

  test.each([
    ['../x.csv', 'leads out of'],
    ['a/../../x.csv', 'leads out of'],
    ['link/x.csv', 'leads out of'],
    ['', 'no name for their file'],
    ['a/', 'does not name a file'],
    ['x'.repeat(300), 'too long'],
  ])('cannot be %s', async (name, message) => {
    const { run, path, entries } = space({
      'in.csv': `id,file\n1,good.csv\n2,${name}\n`,
      'out/old': '',
      'else/old': '',
    });
    symlinkSync('../else', path('out/link'));
    const before = entries();
    await expect(run(script)).rejects.toThrow(message);
    expect(entries()).toEqual(before);
  });

  test('starts at the folder, even with a slash', async () => {
    const { run, list } = space({ 'in.csv': "id,file\n1,/a/it's [1].csv\n" });
    await run(script);
    expect(list('out')).toEqual(["a/it's [1].csv"]);
  });

  test('cannot replace a file of the project', async () => {
    const { run } = space({ ...LAKE, 'in.csv': 'id,file\n1,weir.json\n' });
    await expect(run(script.replace("'out'", "'.'"))).rejects.toThrow('part of the flow or its project');
  });
});

describe('clearing a folder', () => {
  const clear = (path: string) =>
    `${READ}In sink(path: '${path}', partitionFileNames: ['a.csv'], truncate: true) ~> Out`;

  test("leaves the run's files alone in it, and keeps its permissions", async () => {
    const { run, list, path } = space({ ...PEOPLE, 'out/old.csv': '', 'out/deep/.old': '', 'outer.txt': '' });
    chmodSync(path('out'), 0o750);
    await run(`${clear('out')}\nIn sink(path: 'out/sub/b.csv', saveOrder: -1) ~> Second`);
    expect(list()).toEqual(['in.csv', 'out/a.csv', 'out/sub/b.csv', 'outer.txt']);
    expect(statSync(path('out')).mode & 0o777).toBe(0o750);
  });

  test('works in the current folder, which cannot be swapped', () => {
    const { path, list } = space({
      ...PEOPLE,
      'flow.dfs': clear('out'),
      'out/old.csv': '',
      'out/a.csv/x': '',
    });
    const before = statSync(path('out')).ino;
    expect(spawnSync(process.execPath, [WEIR, 'run', '../flow.dfs'], { cwd: path('out') }).status).toBe(0);
    expect([list('out'), statSync(path('out')).ino]).toEqual([['a.csv'], before]);
  });

  test('follows no link inside it', async () => {
    const { run, path, texts } = space({ ...PEOPLE, 'else/a.csv': 'kept' });
    mkdirSync(path('out'));
    symlinkSync('../else', path('out/link'));
    symlinkSync('../else/a.csv', path('out/a.csv'));
    await run(clear('out'));
    expect([texts('else'), texts('out')]).toEqual([{ 'a.csv': 'kept' }, { 'a.csv': PEOPLE['in.csv'] }]);
  });

  test('that is a link keeps the link', async () => {
    const { run, path, list } = space({ ...PEOPLE, 'real/old.csv': '' });
    symlinkSync('real', path('out'));
    await run(clear('out'));
    expect([readlinkSync(path('out')), list('real')]).toEqual(['real', ['a.csv']]);
  });

  test.each([
    ['.', "is the project's root"],
    ['..', "holds the project's root"],
    ['up', "is the project's root"],
    ['dataflow', 'part of the flow or its project'],
    ['input', 'which In reads'],
  ])('refuses %s', (folder, message) => {
    const { weir, path, list } = space({
      'project/weir.json': '{}',
      'project/input/in.csv': PEOPLE['in.csv'],
      'project/dataflow/f.dfs': clear(folder).replace('in.csv', 'input/in.csv'),
    });
    symlinkSync('.', path('project/up'));
    const before = list('project/input');
    expect(weir('run', 'project/dataflow/f.dfs')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
    expect(list('project/input')).toEqual(before);
  });

  test("refuses a container that holds a source's wildcard", async () => {
    const { run } = space({ ...LAKE, 'data/box/in/a.csv': 'a\n1\n' });
    const box = "connection: 'lake', container: 'box', format: 'delimited'";
    await expect(
      run(`source(${box}, wildcardPaths: ['in/*.csv']) ~> In\nIn sink(${box}, truncate: true) ~> Out`),
    ).rejects.toThrow('which In reads');
  });

  test('can rewrite the folder that the flow reads', async () => {
    const { run, texts } = space({ 'out/1.csv': 'a\n1\n', 'out/2.csv': 'a\n2\n' });
    await run(clear('out').replace('in.csv', 'out/*.csv'));
    expect(texts('out')).toEqual({ 'a.csv': 'a\n1\n2\n' });
  });
});
