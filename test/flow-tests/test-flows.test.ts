import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { initProject, testFlows } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';

const session = useSession();

const FLOW = `parameters{ rate as decimal(4,2) (1) }
source(output(id as long, name as string, price as decimal(10,2), at as timestamp), connection: 'warehouse', tableName: 'orders', format: 'table') ~> Orders
Orders derive(price = toDecimal(price * $rate, 10, 2)) ~> Priced
Priced sink(path: 'out.csv') ~> Out`;

const ADA = { id: '9007199254740993', name: 'Ada', price: 2.5, at: '2025-01-31 18:00:00' };
const BO = { id: 2, name: 'Bo, "B"', price: null, at: null };

function project(test: object, files = {}) {
  const space = workspace({
    'weir.json': '{}',
    'dataflow/orders.dfs': FLOW,
    'tests/orders.test.json': `// kept\n${JSON.stringify({ sources: { Orders: [{ ...ADA }, { ...BO, id: '2' }] }, ...test }, undefined, 2)}`,
    ...files,
  });
  const run = async (update = false) =>
    (await testFlows({ folder: space.folder, session: session(), update }))[0];
  return { ...space, run };
}

test('rows match in any order, and nothing is written', async () => {
  const { run, exists } = project({
    parameters: { rate: 2 },
    expect: { Out: [BO, { ...ADA, price: '5.000' }] },
  });
  expect([await run(), exists('out.csv')]).toMatchObject([{ status: 'passed', lines: [] }, false]);
});

test.each([
  [
    [{ ...ADA, id: '9007199254740992' }, BO],
    /^- id: 9007199254740992, name: "Ada".*\n\+ id: 9007199254740993/m,
  ],
  [[ADA, BO, BO], /1 of 3 expected rows are missing/],
  [[ADA, { ...BO, name: null }], /name: null/],
  [[], /2 others are there/],
  [[{ ...ADA, cost: 1 }, BO], /the column cost is missing/],
  [[{ id: 1 }], /the column name is not expected/],
  [{ rows: [BO, ADA], ordered: true }, /the order differs/],
])('difference %# is shown', async (rows, shown) => {
  const { status, lines } = await project({ expect: { Priced: rows } }).run();
  expect([status, lines.join('\n')]).toEqual(['failed', expect.stringMatching(shown)]);
});

test.each([[[]], ['want.csv'], ['want.json'], ['want.jsonl'], [{ rows: [], ordered: true }]])(
  'an update of %j then passes',
  async (rows) => {
    const { run, read } = project({ expect: { Out: rows } });
    expect([(await run(true)).status, await run()]).toMatchObject([
      'updated',
      { status: 'passed', lines: [] },
    ]);
    expect(read('tests/orders.test.json')).toMatch(/^\/\/ kept/);
  },
);

test('an update writes nothing outside tests/', async () => {
  const { run, read } = project({ expect: { Out: '../real.csv' } }, { 'real.csv': 'a\n1\n' });
  expect([(await run(true)).status, read('real.csv')]).toEqual(['error', 'a\n1\n']);
});

test('a source may be a file, or empty, and one without rows is never read', async () => {
  const file = project(
    {
      sources: { Orders: 'in.csv' },
      expect: { Out: { rows: [{ id: 1, price: 2 }], ignore: ['name', 'at'] } },
    },
    { 'tests/in.csv': 'id,name,price,at\n1,a,2,\n' },
  );
  expect(await file.run()).toMatchObject({ status: 'passed', lines: [] });
  expect(await project({ sources: { Orders: [] }, expect: { Out: [] } }).run()).toMatchObject({
    status: 'passed',
    lines: [],
  });
  expect((await project({ sources: {}, expect: { Out: [] } }).run()).lines[0]).toBe(
    'the test gives no rows for Orders',
  );
});

test('the command fails with a test, and writes JUnit', () => {
  const { weir, read } = project({ expect: { Priced: [ADA, BO], Out: [{ ...ADA, name: '<b>&' }, BO] } });
  expect(weir('test', '--junit', 'reports/junit.xml').status).toBe(1);
  const { testsuite } = new XMLParser({ ignoreAttributes: false }).parse(
    read('reports/junit.xml'),
  ).testsuites;
  expect(testsuite).toMatchObject({ '@_tests': '2', '@_failures': '1' });
  expect(testsuite.testcase[1].failure['#text']).toContain('<b>&');
});

test("a new project's test and pipeline pass, and it can be published", () => {
  const { folder, weir } = workspace();
  initProject(folder);
  expect([weir('test').status, weir('run', 'daily').status]).toEqual([0, 0]);
  expect(weir('publish').stdout).toContain('weir serve runs: each-morning');
});

test('an update says so where CSV cannot hold the rows', async () => {
  const { run } = project({ sources: { Orders: [{ ...ADA, name: '' }] }, expect: { Out: 'out.csv' } });
  expect(await run(true)).toMatchObject({
    status: 'error',
    lines: [expect.any(String), expect.stringContaining('.json')],
  });
});

test('an order that is asked for in quotes is not passed over', async () => {
  const { run } = project({ expect: { Out: { rows: [BO, ADA], ordered: 'true' } } });
  expect((await run()).lines[0]).toContain('ordered must be true or false');
});
