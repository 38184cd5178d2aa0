import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { STAGING_NAME } from '../../src/connectors/output/staging-area.ts';
import { WEIR } from '../support/workspace.ts';
import { useSinks } from './support.ts';

const { space } = useSinks();
vi.setConfig({ testTimeout: 180_000 });

const FLOW = `parameters{ tag as string ('old') }
source(path: 'in.csv') ~> In
In derive(tag = $tag) ~> Tagged
Tagged sink(path: 'one.csv', saveOrder: 1) ~> One
Tagged sink(path: 'dir', partitionFileNames: ['a.csv', 'b.csv'], truncate: true, saveOrder: 2) ~> Dir`;
const OUTPUTS = ['one.csv', 'dir/a.csv', 'dir/b.csv'];
const TIDY = ['dir', 'dir/a.csv', 'dir/b.csv', 'flow.dfs', 'in.csv', 'one.csv', 'tmp'];
const DIE_AT = ['--import', resolve('test/sinks/die-at.mjs')];

/** A workspace in which the flow has run once. */
async function ranOnce(rows: number) {
  const ids = Array.from({ length: rows }, (_, id) => id);
  const made = space({ 'flow.dfs': FLOW, 'in.csv': `id\n${ids.join('\n')}\n` });
  mkdirSync(made.path('tmp'));
  await made.run(FLOW);
  const whole = OUTPUTS.map(made.read);

  function start(tag: string, env = {}, nodeFlags: string[] = []) {
    const child = spawn(process.execPath, [...nodeFlags, WEIR, 'run', 'flow.dfs', '--param', `tag=${tag}`], {
      cwd: made.folder,
      env: { ...process.env, TMPDIR: made.path('tmp'), ...env },
    });
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += text));
    return { child, ended: once(child, 'close').then(([code, signal]) => ({ code, signal, stderr })) };
  }

  /** The run whose whole output each file is. */
  const tags = () =>
    OUTPUTS.map((name, at) => {
      if (!made.exists(name)) return 'missing';
      const text = made.read(name);
      const tag = /(\w*)\n$/.exec(text.slice(-20))?.[1];
      return text === whole[at].replaceAll('old', tag) ? tag : 'broken';
    });

  async function untilStaging() {
    while (!made.exists(STAGING_NAME)) await sleep(1);
  }

  /** A run that gets no further than tidying up. */
  const tidy = () =>
    expect(
      made.run(
        FLOW.replace('= $tag', '= nothing').concat(
          "\nIn sink(path: 'one.csv') ~> X\nIn sink(path: 'dir/c.csv') ~> Y",
        ),
      ),
    ).rejects.toThrow('nothing');
  return { ...made, start, tags, untilStaging, tidy };
}

describe('kill -9', () => {
  test('at random moments leaves the old output or the new, and the next run clears the rest', async () => {
    const { start, tags, untilStaging, entries, tidy } = await ranOnce(300_000);
    const timed = start('timed');
    await untilStaging();
    const started = performance.now();
    await timed.ended;
    const span = performance.now() - started;
    const signals = [];
    const shares = await fc.sample(fc.noBias(fc.nat(100)), { seed: 11, numRuns: 6 });
    for (const [at, share] of shares.entries()) {
      const [before] = tags();
      const { child, ended } = start(`run${at}`);
      await untilStaging();
      await sleep((span * share) / 100);
      child.kill('SIGKILL');
      signals.push((await ended).signal);
      const [one, a, b] = tags();
      expect([before, `run${at}`]).toContain(one);
      expect([before, `run${at}`, 'missing']).toContain(a);
      expect(b).toBe(a);
      await tidy();
      expect(new Set(tags()).size).toBe(1);
    }
    expect(signals).toContain('SIGKILL');
    await start('last').ended;
    expect([tags(), entries()]).toEqual([['last', 'last', 'last'], TIDY]);
  });

  test('at each step of the commit is undone by the next run', async () => {
    const { start, tags, tidy } = await ranOnce(4);
    const seen = new Set<string>();
    for (let step = 3; (await start('new', { DIE_AT: step }, DIE_AT).ended).signal === 'SIGKILL'; step++) {
      seen.add(tags().join());
      await tidy();
      expect(tags()).toEqual(['old', 'old', 'old']);
    }
    expect([...seen]).toEqual(['old,old,old', 'new,old,old', 'new,missing,missing']);
    expect(tags()).toEqual(['new', 'new', 'new']);
  });

  test('in the swap of a folder that the flow reads costs none of its rows', async () => {
    const { start, run, read, tags } = await ranOnce(4);
    await start('new', { DIE_AT: 6 }, DIE_AT).ended;
    expect(tags()).toContain('missing');
    await run("source(path: 'dir/*.csv') ~> In\nIn sink(path: 'all.csv') ~> Out");
    expect(read('all.csv')).toBe('id,tag\n0,old\n2,old\n1,old\n3,old\n');
  });
});

test('a commit that can neither go on nor back says which sinks landed, and the next run mends it', async () => {
  const { start, tags, tidy } = await ranOnce(4);
  const { code, stderr } = await start('new', { FAIL_FROM: 5 }, DIE_AT).ended;
  expect([code, tags()]).toEqual([1, ['new', 'old', 'old']]);
  expect(stderr).toMatch(/Dir cannot write .*; only these sinks landed: One\n/);
  await tidy();
  expect(tags()).toEqual(['old', 'old', 'old']);
});

test('Ctrl-C ends the run with 130, and nothing written', async () => {
  const { start, tags, untilStaging, entries } = await ranOnce(500_000);
  const { child, ended } = start('new');
  await untilStaging();
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130, stderr: 'Stopped. Nothing was written.\n' });
  expect([tags(), entries()]).toEqual([['old', 'old', 'old'], TIDY]);
});

test('a full disk fails the run, names the target, and costs no earlier output', async () => {
  const { folder, tags, entries } = await ranOnce(50_000);
  const command = [
    '-c',
    'ulimit -f 100; exec "$@"',
    'sh',
    process.execPath,
    WEIR,
    'run',
    'flow.dfs',
    '--param',
    'tag=new',
  ];
  const { status, stderr } = spawnSync('sh', command, { cwd: folder, encoding: 'utf8' });
  expect(stderr).toMatch(/^error: One cannot write \S*one\.csv: file too large\n/);
  expect([status, tags(), entries()]).toEqual([1, ['old', 'old', 'old'], TIDY]);
});

describe('runs at the same time', () => {
  test('all succeed, and never mix their output', async () => {
    const { start, tags, entries } = await ranOnce(20_000);
    const ends = await Promise.all(['p', 'q', 'r'].map((tag) => start(tag).ended));
    expect(ends.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect([tags().join(''), entries()]).toEqual([expect.stringMatching(/^(ppp|qqq|rrr)$/), TIDY]);
  });

  test('take turns to commit', async () => {
    const { start, tags, run } = await ranOnce(4);
    const first = start('first', { DIE_AT: 5, DIE_BY: 'SIGSTOP' }, DIE_AT);
    while (tags()[0] !== 'first') await sleep(5);
    const second = run(FLOW, { parameters: { tag: 'second' } });
    await Promise.race([second, sleep(700)]);
    const meanwhile = tags();
    first.child.kill('SIGCONT');
    await Promise.all([first.ended, second]);
    expect([meanwhile, tags()]).toEqual([
      ['first', 'old', 'old'],
      ['second', 'second', 'second'],
    ]);
  });

  test("neither clear nor read each other's staged files", async () => {
    const { start, tags, untilStaging, path, write, run } = await ranOnce(300_000);
    const paused = start('paused');
    await untilStaging();
    paused.child.kill('SIGSTOP');
    try {
      await start('quick').ended;
      expect(readdirSync(path('tmp'))).toEqual([expect.stringContaining(`weir-${paused.child.pid}-`)]);
      write(`${STAGING_NAME}/stray/a.csv`, 'id\nstray\n');
      const { sources } = await run("source(path: '**/a.csv') ~> In\nIn sink(path: 'all.parquet') ~> Out");
      expect(sources[0].rows).toBe(150_000);
    } finally {
      paused.child.kill('SIGCONT');
    }
    expect([(await paused.ended).code, tags()]).toEqual([0, ['paused', 'paused', 'paused']]);
  });
});

test.each(['lots', '0GB', '1KB', '-1GB'])('--memory %s is a wrong call', (size) => {
  const { weir } = space({ 'flow.dfs': FLOW });
  expect(weir('run', 'flow.dfs', `--memory=${size}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(size),
  });
});
