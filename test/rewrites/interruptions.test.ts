import { appendFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { driver } from '../../src/engines/duckdb/driver.ts';
import { runFlow } from '../../src/index.ts';
import { NO_DELIMITER } from '../../src/plan/tables/line-shape.ts';
import { workspace } from '../support/workspace.ts';
import { useRewrites } from './engines.ts';

const { session } = useRewrites();
afterEach(() => vi.restoreAllMocks());

const script = "source(output(n as integer), path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out";
// Longer than the lines from which a shape is guessed.
const BULK = `n,a,b\n${'1,some text that needs no quotes,x\n'.repeat(40_000)}`;

/** Calls `act` as the engine starts each write. */
function beforeWrites(act: (sql: string) => void) {
  const { prototype } = driver.DuckDBConnection;
  const { runAndReadAll } = prototype;
  vi.spyOn(prototype, 'runAndReadAll').mockImplementation(function (sql) {
    if (sql.startsWith('COPY')) act(sql);
    return runAndReadAll.call(this, sql);
  });
}

test.each([
  ['first', ''],
  ['second', '2,"x",y\n'],
])('a line that is appended during the %s attempt is checked like any other', async (attempt, last) => {
  const { folder, path, read } = workspace({ 'in.csv': BULK + last });
  const late = ['007,"p\nq",é\n'];
  // Only the first attempt reads whole lines.
  beforeWrites((sql) => {
    if (sql.includes(NO_DELIMITER) === (attempt === 'first') && late.length > 0)
      appendFileSync(path('in.csv'), late.pop());
  });
  await runFlow({ script, folder }, { session: session('all') });
  expect(read('out.csv').slice(BULK.length)).toBe(`${last.replaceAll('"', '')}7,"p\nq",é\n`);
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

test('two runs at once keep their shapes apart', async () => {
  const spaces = ['2,x,y\n', '02,"x",y\n'].map((last) => workspace({ 'in.csv': BULK + last }));
  await Promise.all(spaces.map(({ folder }) => runFlow({ script, folder }, { session: session('all') })));
  expect(spaces.map(({ read }) => read('out.csv').slice(BULK.length))).toEqual(['2,x,y\n', '2,x,y\n']);
});
