import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { WEIR, workspace } from '../support/workspace.ts';

function newProject() {
  const space = workspace();
  expect(space.weir('init').status).toBe(0);
  return space;
}

describe('the examples', () => {
  test.each([
    [
      'join-and-profile',
      'takings.csv',
      'plant,sold,takings\nOlive tree,1,89.00\n"Ivy, trailing",13,78.00\nBird\'s nest fern,2,29.00\n',
    ],
    [
      'remove-duplicates',
      'last-seen.csv',
      'ring,bird,seen\n5102,Grey heron,2026-04-02\n5103,Dipper,2026-04-03\n5101,Kingfisher,2026-04-09\n',
    ],
    [
      'three-tables',
      'dusting-rota.csv',
      'title,slot\nTides and Currents,Monday\nA Field Guide to Mosses,Thursday\nBridges in Stone,Monday\n',
    ],
    ['union-three-files', 'river-levels.csv', 'Estuary,2026-03-02,371,\nOld Lock,2026-03-01,203,low\n'],
    ['join-two-queries', 'members-and-bikes.json', '"given":"Søren","family":"Lund","frame":"B-104"'],
  ])('%s writes %s', (flow, file, rows) => {
    const { weir, read } = newProject();
    expect(weir('run', flow)).toMatchObject({ status: 0, stderr: '' });
    expect(read(`out/${file}`)).toContain(rows);
  });
});

test('init replaces no file', () => {
  const { weir, read } = workspace({ 'data/orders.csv': 'mine' });
  expect(weir('init').stdout).toContain('Left as they were: data/orders.csv');
  expect(read('data/orders.csv')).toBe('mine');
});

test('a run ends with the rows read and written', () => {
  const { weir } = newProject();
  expect(weir('run', 'join-and-profile').stdout).toMatch(
    /Read +Orders +6 rows[\s\S]*Wrote Out +3 rows +out\/takings.csv/,
  );
  expect(JSON.parse(weir('run', 'join-and-profile', '--json').stdout)).toMatchObject({
    sources: [{ rows: 6 }, { rows: 4 }],
    sinks: [{ rows: 3 }, { rows: 2 }],
  });
});

test('a wrong flow gets its place, its line and the fix, and exit code 1', () => {
  const { weir, list } = workspace({
    'in.csv': 'customer_id\n1\n',
    'flow.dfs':
      "source(path: 'in.csv') ~> In\nIn filter(isNull(custmer_id)) ~> F\nF sink(path: 'o.csv') ~> O",
  });
  expect(weir('run', 'flow.dfs')).toMatchObject({
    status: 1,
    stdout: '',
    stderr:
      'flow.dfs:2:18: error: there is no column custmer_id\n  In filter(isNull(custmer_id)) ~> F\n                   ^\n  did you mean customer_id?\n\n1 error\n',
  });
  expect(list()).toEqual(['flow.dfs', 'in.csv']);
});

test.each([
  [['run'], 'missing required argument'],
  [['run', 'absent.dfs'], 'absent.dfs'],
  [['run', 'three-tables', '--param', 'x'], 'NAME=VALUE'],
  [['run', 'three-tables', '--sink', 'CatalogOut=a.csv'], 'did you mean CatalogueOut?'],
  [['preview', 'three-tables', 'Shelfed'], 'did you mean Shelved?'],
  [['prevew'], 'Did you mean preview?'],
])('%j is a wrong call', (args, message) => {
  const { status, stderr } = newProject().weir(...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a join that matches nothing points to the profile', () => {
  const flow =
    "source(path: 'a.csv') ~> A\nsource(path: 'b.csv') ~> B\nA, B join(using(k)) ~> J\nJ sink(path: 'o.csv') ~> O";
  expect(
    workspace({ 'a.csv': 'k\n1\n', 'b.csv': 'k\n2\n', 'f.dfs': flow }).weir('run', 'f.dfs').stderr,
  ).toContain('weir profile f.dfs J');
});

test('preview tells null from text, and lets no cell drive the terminal', () => {
  const { weir } = workspace({
    'in.jsonl': '{"t":null}\n{"t":""}\n{"t":"null"}\n{"t":"a\\u001b[2J\\nb"}\n',
    'f.dfs': "source(path: 'in.jsonl') ~> In",
  });
  expect(weir('preview', 'f.dfs', 'In').stdout).toBe(
    't\nstring\nnull\n""\n"null"\na\\u001b[2J\\nb\n4 rows\n',
  );
  expect(JSON.parse(weir('preview', 'f.dfs', 'In', '--json', '-n', '2').stdout)).toMatchObject({
    columns: [{ name: 't', type: 'string' }],
    rows: [[null], ['']],
    more: true,
  });
});

test('profile says why rows miss, and shows them', () => {
  const { weir } = newProject();
  expect(weir('profile', 'join-and-profile', 'Priced').stdout).toContain(
    'upper and lower case: recovers 1 row, such as "fern-1" with "FERN-1"\n    using(lower(code))',
  );
  expect(JSON.parse(weir('profile', 'join-and-profile', 'Priced', '--json').stdout)).toMatchObject({
    left: { rows: 6, matched: 4, unmatched: 2, nullKeys: 0 },
    rows: { inner: 4, left: 6, right: 5, outer: 7 },
    cardinality: 'n:1',
  });
  expect(weir('profile', 'join-and-profile', 'Priced', '--rows', 'right.unmatched').stdout).toContain(
    'Purple sage',
  );
  expect(weir('profile', 'join-and-profile').stdout).toMatch(/Priced@unknownPlant +join +2 /);
});

test('explain shows SQL and lineage', () => {
  expect(newProject().weir('explain', 'join-and-profile').stdout).toMatch(
    /PerPlant \(aggregate\)\n.*GROUP BY[\s\S]*takings +<- Orders@quantity, Plants@price/s,
  );
});

test('eval answers each line, a wrong one too', () => {
  const { stdout } = spawnSync(process.execPath, [WEIR, 'eval', '--stdin'], {
    input: "9007199254740993L\nuper(1)\n['a' -> toDate('2024-02-29')]\n",
    encoding: 'utf8',
  });
  expect(stdout).toBe(
    '{"value":9007199254740993}\n{"error":"there is no function uper (did you mean upper?)"}\n{"value":{"a":"2024-02-29"}}\n',
  );
});
