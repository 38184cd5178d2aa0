import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { run } = useFlows();

// Past the size from which lines are carried whole, and past the lines from which their shape is guessed.
const BULK = `${'1.0,some text that needs no quotes at all,\n'.repeat(110_000)}`;

async function lastRows(last: string, steps = 'In select() ~> Last', lineEnd = '\n') {
  const script = `source(output(n as decimal(4,1)), path: 'in.csv') ~> In\nsource(path: 'side.csv') ~> Side\n${steps}\nLast sink(path: 'out.csv') ~> Out`;
  const { read } = await run(script, {
    'in.csv': `n,a,b\n${BULK}`.replaceAll('\n', lineEnd) + last + lineEnd,
    'side.csv': 'n;a\n3;x,y\n',
  });
  const written = read('out.csv');
  expect(written.slice(0, 49)).toBe('n,a,b\n1.0,some text that needs no quotes at all,\n');
  return written.slice(written.lastIndexOf('at all,\n') + 8);
}

test.each([
  ['2,, é \\ ', '2.0,, é \\ \n'],
  ['2,"x,y",z', '2.0,"x,y",z\n'],
  ['2,"x\ny",z', '2.0,"x\ny",z\n'],
  ['2,7" disc,z', '2.0,"7"" disc",z\n'],
])('a large file that ends in %j is written with the quotes that it needs', async (last, expected) => {
  expect(await lastRows(last)).toBe(expected);
});

test.each([
  ['\r', '\n'],
  ['\r', '\r\n'],
  ['\n', '\r\n'],
])('a stray %j among line ends of %j still ends a row', async (stray, lineEnd) => {
  expect(await lastRows(`2,x,y${stray}3,p,q`, undefined, lineEnd)).toBe('2.0,x,y\n3.0,p,q\n');
});

test('text from a file with another delimiter, or from an expression, gets its quotes', async () => {
  expect(await lastRows('2,x,y', 'Side select(mapColumn(a)) ~> S\nIn, S union() ~> Last')).toBe(
    '2.0,x,y\n,"x,y",\n',
  );
  expect(await lastRows('2,x,y', "In derive(b = iif(n == 2, 'p,q', b)) ~> Last")).toBe('2.0,x,"p,q"\n');
});

test('a bad value in the last line stops the run, though only its line would have been copied', async () => {
  await expect(lastRows('1.25,x,y')).rejects.toThrow(/in\.csv:110002/);
});

test('a last line with a field too many stops the run', async () => {
  await expect(lastRows('2,x,y,z')).rejects.toThrow(/in\.csv:110002/);
});

test.each([
  ['2.0,"x",z', '2.0,x,z\n'],
  ['2.0,"",z', '2.0,,z\n'],
  ['-0.0,x,z', '0.0,x,z\n'],
  [',,', ''],
])('a last line of %j is not copied as it is', async (last, expected) => {
  expect(await lastRows(last)).toBe(expected);
});

test('a key that is first quoted in the last line still finds its match', async () => {
  const { read, report } = await run(
    "source(path: 'in.csv') ~> In\nsource(path: 'side.csv') ~> Side\nIn, Side join(using(a)) ~> J\nJ sink(path: 'out.csv') ~> Out",
    { 'in.csv': `n,a,b\n${BULK}2,"x,y",z\n`, 'side.csv': 'a,c\n"x,y",found\n' },
  );
  expect(read('out.csv')).toBe('n,a,b,c\n2,"x,y",z,found\n');
  expect(report.sources.map(({ rows }) => rows)).toEqual([110_001, 1]);
});

test('wide files keep their order through a union and a dedupe of whole rows', async () => {
  const line = (first: string | number) => `${first}${',"é, b",0123456789'.repeat(20)}\n`;
  const lines = (from: number) => Array.from({ length: 30_000 }, (_, at) => line(from - at)).join('');
  const header = `${Array.from({ length: 41 }, (_, at) => `c${at}`)}\n`;
  const { read } = await run(
    `source(path: 'a.csv') ~> A
    source(path: 'b.csv') ~> B
    A, B union(byName: true) ~> Both
    Both dedupe() ~> Once
    Once sink(path: 'once.csv') ~> OnceOut
    Both sink(path: 'both.csv') ~> BothOut`,
    { 'a.csv': header + lines(70_000), 'b.csv': header + lines(40_002) },
  );
  expect(read('both.csv') === header + lines(70_000) + lines(40_002)).toBe(true);
  expect(read('once.csv') === header + lines(70_000) + lines(40_002).slice(2 * line(40_002).length)).toBe(
    true,
  );
});

test("a Parquet source's rows are counted whole, though a filter skips most", async () => {
  const { path } = await run(
    "source(path: 'in.csv') ~> In\nIn keyGenerate(output(k as long), startAt: 1L) ~> K\nK sink(path: 'k.parquet') ~> Out",
    { 'in.csv': `n,a,b\n${BULK}${BULK}` },
  );
  const { report } = await run(
    "source(path: 'in.parquet') ~> In\nIn filter(k > 219997) ~> Few\nFew sink(path: 'out.csv') ~> Out",
    { 'in.parquet': readFileSync(path('k.parquet')) },
  );
  expect([report.sources[0].rows, report.sinks[0].rows]).toEqual([220_000, 3]);
});
