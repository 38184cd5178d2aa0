import { expect, test } from 'vitest';
import { countStepRows, explainFlow, profileStep } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';

const session = useSession();

const FILES = {
  'in.csv': 'id,tag,price,day\n1,a,0.10,2024-01-01\n2,b,0.30,2024-01-03\n3,a,,2024-01-03\n4,,1.20,\n',
  'other.csv': 'ID,tags,day_1\nx,c,1\n',
};
const SOURCE =
  "source(output(id as integer, tag as string, price as decimal(5,2), day as date), path: 'in.csv') ~> In\n";
const flow = (steps: string) => ({ script: SOURCE + steps, folder: workspace(FILES).folder });

test('column statistics are exact', async () => {
  const { columns } = await profileStep(
    flow("In derive(tag = iif(id == 2, '', tag), list = [id], odd = sqrt(2 - id)) ~> D"),
    'D',
    { session: session() },
  );
  const [id, tag, price, day, list, odd] = columns;
  expect(id).toMatchObject({ rows: 4, nulls: 0, distinct: 4, min: '1', max: '4', mean: 2.5, top: [] });
  expect(tag).toMatchObject({
    nulls: 1,
    empties: 1,
    distinct: 2,
    mean: null,
    top: [
      { value: 'a', rows: 2 },
      { value: '', rows: 1 },
    ],
    histogram: [],
  });
  expect(price).toMatchObject({ type: 'decimal(5,2)', nulls: 1, min: '0.10', max: '1.20' });
  expect(price.histogram.filter(({ rows }) => rows > 0).map(({ from }) => from)).toEqual([
    '0.1',
    '0.3',
    '1.2',
  ]);
  expect(day.histogram).toEqual([
    { from: '2024-01-01', rows: 1 },
    { from: '2024-01-02', rows: 0 },
    { from: '2024-01-03', rows: 2 },
  ]);
  expect(list).toMatchObject({ distinct: 4, min: null });
  expect(odd.mean).toBe(0.5);
});

test('statistics of no rows are zeros and nulls', async () => {
  const { columns } = await profileStep(flow('In filter(false()) ~> None'), 'None', {
    session: session(),
    columns: ['price'],
  });
  expect(columns).toMatchObject([
    { name: 'price', rows: 0, distinct: 0, min: null, mean: null, top: [], histogram: [] },
  ]);
});

test("a union's profile shows gaps, clashes and near misses", async () => {
  const { union } = await profileStep(
    flow("source(path: 'other.csv') ~> Other\nIn, Other union() ~> U"),
    'U',
    { session: session() },
  );
  expect(union.columns.slice(0, 2)).toEqual([
    {
      name: 'id',
      type: 'string',
      clash: true,
      from: [
        { name: 'id', type: 'integer' },
        { name: 'ID', type: 'string' },
      ],
    },
    { name: 'tag', type: 'string', clash: false, from: [{ name: 'tag', type: 'string' }, null] },
  ]);
  expect(union.nearMisses).toEqual([
    ['tag', 'tags'],
    ['day', 'day_1'],
  ]);
});

test('every step gets its row count, except those after a fault', async () => {
  const counts = await countStepRows(
    flow(
      "In dedupe(by(tag)) ~> D@(kept, dropped)\nD@kept sink(path: 'o.csv') ~> Out\nIn filter(nope) ~> Bad\nBad sort(asc(id)) ~> After",
    ),
    { session: session() },
  );
  expect(counts.map(({ stream, rows }) => [stream, rows])).toEqual([
    ['In', 4],
    ['D@kept', 3],
    ['D@dropped', 1],
    ['Out', 3],
    ['Bad', null],
    ['After', null],
  ]);
});

test('lineage follows a sink column through renames, joins, unions and aggregates', async () => {
  const steps = `source(path: 'other.csv') ~> Other
    Other select(mapColumn(tag = tags)) ~> Renamed
    In, Renamed union() ~> U
    U aggregate(groupBy(tag), worth = sum(price * id), n = count()) ~> A
    A, In join(A@tag == In@tag) ~> J
    J sink(mapColumn(label = A@tag, worth, n, day), path: 'o.csv') ~> Out`;
  const { lineage, steps: sql } = await explainFlow(flow(steps), { session: session() });
  expect(
    lineage[0].columns.map(({ column, from }) => [
      column,
      from.map((each) => `${each.source}@${each.column}`),
    ]),
  ).toEqual([
    ['label', ['In@tag', 'Other@tags']],
    ['worth', ['In@price', 'In@id']],
    ['n', []],
    ['day', ['In@day']],
  ]);
  expect(sql.find(({ name }) => name === 'A').sql).toContain('GROUP BY');
});

test('the statistics of a wide stream fit in little memory', async () => {
  const places = [...Array(300).keys()];
  const { folder } = workspace({ 'in.csv': `${places.map((at) => `c${at}`)}\n${places}\n` });
  const { columns } = await profileStep({ script: "source(path: 'in.csv') ~> In", folder }, 'In', {
    memory: '200MB',
  });
  expect(columns.map(({ max }) => max)).toEqual(places.map(String));
});

test.each([
  ["id == Other@n, joinType: 'left'", ['1']],
  ["fuzzyCompare(tag, tags, 90), joinType: 'left'", ['a']],
])('unmatched keys of %s show as the data has them', async (condition, key) => {
  const script = `${SOURCE}source(path: 'o.csv') ~> Other\nIn, Other join(${condition}) ~> J`;
  const { folder } = workspace({ ...FILES, 'o.csv': 'n,tags\n9,c\n' });
  const { unmatched } = await profileStep({ script, folder }, 'J', { session: session() });
  expect(unmatched.left[0].key).toEqual(key);
});

test('a stream without numbers or moments has its counts and extremes', async () => {
  const { columns } = await profileStep(flow('In derive(late = id > 3, none = toString(null())) ~> D'), 'D', {
    session: session(),
    columns: ['tag', 'late', 'none'],
  });
  expect(columns).toMatchObject([
    { rows: 4, nulls: 1, empties: 0, distinct: 2, min: 'a', max: 'b' },
    { rows: 4, nulls: 0, empties: 0, distinct: 2, min: 'false', max: 'true' },
    { rows: 4, nulls: 4, empties: 0, distinct: 0, min: null, max: null },
  ]);
});
