import { appendFileSync } from 'node:fs';
import { DuckDBConnection } from '@duckdb/node-api';
import { afterEach, expect, test, vi } from 'vitest';
import { RowFile } from '../../src/engines/shapes/row-file.ts';
import { runFlow } from '../../src/index.ts';
import { NO_DELIMITER } from '../../src/plan/tables/line-shape.ts';
import { workspace } from '../support/workspace.ts';
import { useRewrites } from './engines.ts';

const { session } = useRewrites();
afterEach(() => vi.restoreAllMocks());

const script = "source(output(n as integer), path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out";
// Longer than the lines from which a shape is guessed.
const BULK = `n,a,b\n${'1,some text that needs no quotes,x\n'.repeat(40_000)}`;

/** Calls `act` as each write starts, by the engine or as a copy, and tells whether it takes whole lines. */
function beforeWrites(act: (takesLines: boolean) => void) {
  const { prototype } = DuckDBConnection;
  const { runAndReadAll } = prototype;
  vi.spyOn(prototype, 'runAndReadAll').mockImplementation(function (sql) {
    if (sql.startsWith('COPY')) act(sql.includes(NO_DELIMITER));
    return runAndReadAll.call(this, sql);
  });
  const { open } = RowFile;
  vi.spyOn(RowFile, 'open').mockImplementation((...args) => {
    act(true);
    return open(...args);
  });
}

test.each([
  ['first', '', script],
  ['first', '', script.replace('In sink', 'In sort(asc(n)) ~> Sorted\nSorted sink')],
  ['second', '2,"x",y\n', script],
])(
  'a line that is appended during the %s attempt is checked like any other',
  async (attempt, last, script) => {
    const { folder, path, read } = workspace({ 'in.csv': BULK + last });
    const late = ['007,"p\nq",é\n'];
    // Only the first attempt takes whole lines.
    beforeWrites((takesLines) => {
      if (takesLines === (attempt === 'first') && late.length > 0) appendFileSync(path('in.csv'), late.pop());
    });
    await runFlow({ script, folder }, { session: session('all') });
    expect(read('out.csv').slice(BULK.length)).toBe(`${last.replaceAll('"', '')}7,"p\nq",é\n`);
  },
);

test('a document that is appended while the others are copied is read like any other', async () => {
  const bulk = '{"n":1,"a":"some text"}\n'.repeat(10_000);
  const { folder, path, read } = workspace({ 'in.jsonl': bulk });
  const late = ['{ "a":"late" }\n'];
  beforeWrites(() => late.length > 0 && appendFileSync(path('in.jsonl'), late.pop()));
  await runFlow(
    { script: "source(path: 'in.jsonl') ~> In\nIn sink(path: 'out.jsonl') ~> Out", folder },
    { session: session('all') },
  );
  expect(read('out.jsonl').slice(bulk.length)).toBe('{"n":null,"a":"late"}\n');
});

test('a run that is stopped while its shape is read writes nothing', async () => {
  const { folder, list } = workspace({ 'in.csv': BULK });
  const stop = new AbortController();
  beforeWrites(() => stop.abort());
  await expect(runFlow({ script, folder }, { session: session('all'), signal: stop.signal })).rejects.toThrow(
    /abort/i,
  );
  expect(list()).toEqual(['in.csv']);
});

test('where the disk refuses a copy, the engine writes the file', async () => {
  const { folder, read } = workspace({ 'in.csv': BULK });
  const refusal = Object.assign(new Error('ENOSPC'), { syscall: 'write' });
  const add = vi.spyOn(RowFile.prototype, 'add').mockResolvedValueOnce().mockRejectedValue(refusal);
  await runFlow({ script, folder }, { session: session('all') });
  expect(add.mock.calls.length).toBeGreaterThan(1);
  expect(read('out.csv') === BULK).toBe(true);
});

test('two runs at once keep their shapes apart', async () => {
  const spaces = ['2,x,y\n', '02,"x",y\n'].map((last) => workspace({ 'in.csv': BULK + last }));
  await Promise.all(spaces.map(({ folder }) => runFlow({ script, folder }, { session: session('all') })));
  expect(spaces.map(({ read }) => read('out.csv').slice(BULK.length))).toEqual(['2,x,y\n', '2,x,y\n']);
});

test('a write that is stopped part way always ends', async () => {
  const { folder, list } = workspace({ 'in.csv': BULK + BULK.slice(6).repeat(20) });
  let stopped = 0;
  for (let after = 0; after < 120; after++) {
    const stop = new AbortController();
    beforeWrites(() => setTimeout(() => stop.abort(), after % 40));
    await runFlow({ script, folder }, { session: session('none'), signal: stop.signal }).catch(
      () => stopped++,
    );
    vi.restoreAllMocks();
  }
  expect(stopped).toBeGreaterThan(20);
  expect(list().filter((name) => name !== 'out.csv')).toEqual(['in.csv']);
}, 60_000);
