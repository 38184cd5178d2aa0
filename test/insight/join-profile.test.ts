import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { previewJoinRows, profileStep } from '../../src/index.ts';
import { useFlows } from '../support/flows.ts';
import { type Files, workspace } from '../support/workspace.ts';

const { session, rows } = useFlows();

const SOURCES =
  "source(output(k as string, n as integer), path: 'l.csv') ~> L\nsource(output(k as string, n as integer), path: 'r.csv') ~> R\n";
const flow = (script: string, files: Files) => ({ script, folder: workspace(files).folder });
const profile = (script: string, files: Files, step = 'J') =>
  profileStep(flow(script, files), step, { session: session() });

const csv = (data: [string | null, number | null][]) =>
  ['id,k,n', ...data.map(([k, n], id) => [id, k && `"${k}"`, n].join(','))].join('\n');
const keyed = (...keys: (string | null)[]) => csv(keys.map((key) => [key, 0]));
const SPELLINGS = ['ab', 'AB', ' ab', 'a-b', 'áb', 'Á B', '7', '007', '7.0', '70', '-7', 'c'];
const table = fc
  .array(fc.tuple(fc.option(fc.constantFrom(...SPELLINGS)), fc.option(fc.integer({ min: -1, max: 1 }))), {
    maxLength: 12,
    size: 'max',
  })
  .map(csv);
const CONDITIONS = [
  'using(k)',
  'L@k === R@k',
  'R@k == L@k && L@n == R@n',
  'L@k == R@k && L@n <= R@n',
  'L@n < R@n || L@k == R@k',
];

test('each count equals that of the join really run', () =>
  fc.assert(
    fc.asyncProperty(table, table, fc.constantFrom(...CONDITIONS), async (left, right, on) => {
      const files = { 'l.csv': left, 'r.csv': right };
      const script = (type: string) =>
        `${SOURCES}L, R join(${on}, joinType: '${type}') ~> J@(rows, left, right)`;
      const found = await profile(script('inner'), files);
      for (const [type, promised] of Object.entries(found.rows))
        expect(await rows(script(type), files)).toHaveLength(promised);
      for (const side of ['left', 'right'] as const) {
        expect(await rows(script('inner'), files, { stream: `J@${side}` })).toHaveLength(
          found[side].unmatched,
        );
        expect(found[side].rows).toBe({ left, right }[side].split('\n').length - 1);
        for (const which of ['matched', 'nullKeys'] as const) {
          const page = await previewJoinRows(flow(script('inner'), files), 'J', {
            side,
            which,
            session: session(),
          });
          expect(page.rows).toHaveLength(found[side][which]);
        }
      }
    }),
    { seed: 41, numRuns: 25 },
  ));

test('each fix recovers exactly the rows that it promised, and loses none', async () => {
  const kinds = new Set<string>();
  await fc.assert(
    fc.asyncProperty(table, table, fc.constantFrom(...CONDITIONS.slice(0, 4)), async (left, right, on) => {
      const files = { 'l.csv': left, 'r.csv': right };
      const script = (condition: string) => `${SOURCES}L, R join(${condition}) ~> J@(rows, lost)`;
      const lostIds = async (condition: string) =>
        (await rows(script(condition), files, { stream: 'J@lost' })).map((row) => JSON.stringify(row));
      const before = await lostIds(on);
      for (const { kind, condition, recovers } of (await profile(script(on), files)).fixes) {
        const after = await lostIds(condition);
        expect(before.length - after.length).toBe(recovers);
        expect(before).toEqual(expect.arrayContaining(after));
        kinds.add(kind);
      }
    }),
    { seed: 43, numRuns: 40 },
  );
  expect(kinds.size).toBeGreaterThanOrEqual(6);
});

test.each([
  ['case', 'Ab', 'aB'],
  ['spaces', '\u00a0ab ', 'ab'],
  ['leadingZeros', '007', '7'],
  ['number', '7.50', '7.5'],
  ['accents', 'Zoë', 'Zoe'],
  ['punctuation', 'A-1', 'A 1'],
  ['combined', 'É-1', 'e1'],
])('%s is named as the one cause where it is', async (kind, left, right) => {
  const { fixes } = await profile(`${SOURCES}L, R join(using(k)) ~> J`, {
    'l.csv': keyed(left, left, 'other'),
    'r.csv': keyed(right),
  });
  expect(fixes).toMatchObject([{ kind, recovers: 2, example: { left: [left], right: [right] } }]);
});

test('the commonest unmatched keys and the worst multipliers come first', async () => {
  const found = await profile(`${SOURCES}L, R join(using(k)) ~> J`, {
    'l.csv': keyed('x', 'y', 'y', null, 'm', 'm', 'p'),
    'r.csv': keyed('m', 'm', 'm', 'p', 'p', 'z'),
  });
  expect(found).toMatchObject({
    left: { rows: 7, matched: 3, unmatched: 4, nullKeys: 1 },
    cardinality: 'n:m',
    unmatched: {
      left: [
        { key: ['y'], rows: 2 },
        { key: ['x'], rows: 1 },
      ],
      right: [{ key: ['z'], rows: 1 }],
    },
    multipliers: [
      { key: ['m'], left: 2, right: 3, rows: 6 },
      { key: ['p'], left: 1, right: 2, rows: 2 },
    ],
  });
});

test.each([
  ['1:1', ['a', null, null], ['a', 'b']],
  ['n:1', ['a', 'a'], ['a', 'b']],
  ['1:n', ['a'], ['a', 'a']],
])('cardinality %s', async (cardinality, left, right) => {
  expect(
    (
      await profile(`${SOURCES}L, R join(using(k)) ~> J`, {
        'l.csv': keyed(...left),
        'r.csv': keyed(...right),
      })
    ).cardinality,
  ).toBe(cardinality);
});

test('a join of 10^12 rows is counted without being built', async () => {
  const same = `k,n\n${'a,1\n'.repeat(1_000_000)}`;
  const found = await profile(`${SOURCES}L, R join(using(k)) ~> J`, { 'l.csv': same, 'r.csv': same });
  expect(found).toMatchObject({ rows: { inner: 1e12 }, multipliers: [{ rows: 1e12 }], columns: null });
});

test('keys that share no value are said to, and a pair that does is offered', async () => {
  const files = {
    'books.csv': 'title,shelf,room_id\nA,1,100\nB,2,200\nC,1,100\n',
    'rooms.csv': 'room_id,floor\n1,east\n2,west\n',
  };
  const found = await profile(
    "source(path: 'books.csv') ~> Books\nsource(path: 'rooms.csv') ~> Rooms\nBooks, Rooms join(using(room_id)) ~> J",
    files,
  );
  expect(found.findings).toEqual([
    'No row matches: the two sides share no value under Books@room_id == Rooms@room_id.',
  ]);
  expect(found.suggestedKeys[0]).toMatchObject({
    condition: 'shelf == Rooms@room_id',
    matched: 3,
    cardinality: 'n:1',
  });
});

test('a unique key outranks a flag that every row shares', async () => {
  const files = {
    'a.csv': 'active,ref\ny,1\nn,2\ny,3\nn,9\ny,4\n',
    'b.csv': 'active,code\ny,1\nn,2\ny,3\nn,4\ny,5\nn,6\ny,7\nn,8\ny,10\nn,11\n',
  };
  const found = await profile(
    "source(path: 'a.csv') ~> A\nsource(path: 'b.csv') ~> B\nA, B join(joinType: 'cross') ~> J",
    files,
  );
  expect(found.suggestedKeys[0].condition).toBe('ref == code');
});

test.each(['lookup(L@k == R@k, multiple: false)', 'exists(L@k == R@k, negate: true)'])(
  '%s is profiled like a join',
  async (step) => {
    const found = await profile(`${SOURCES}L, R ${step} ~> J`, {
      'l.csv': keyed('a', 'B', null),
      'r.csv': keyed('a', 'a', 'b'),
    });
    expect(found).toMatchObject({
      left: { matched: 1, unmatched: 2 },
      right: { rows: 3, matched: 2 },
      fixes: [{ kind: 'case', recovers: 1 }],
    });
  },
);

test('a stream that joins itself gets fixes too', async () => {
  const script =
    "source(path: 'in.csv') ~> All\nAll filter(true()) ~> Bosses\nAll, Bosses join(All@boss == Bosses@name) ~> J";
  expect((await profile(script, { 'in.csv': 'name,boss\nAda,\nBo,ADA\n' })).fixes).toMatchObject([
    { kind: 'case', recovers: 1 },
  ]);
});

test('the counts arrive before the rest', async () => {
  const seen: unknown[] = [];
  await profileStep(
    flow(`${SOURCES}L, R join(using(k)) ~> J`, { 'l.csv': keyed('a'), 'r.csv': keyed('A') }),
    'J',
    { session: session(), onCounts: (counts) => seen.push(counts) },
  );
  expect(seen).toMatchObject([{ rows: { inner: 0, outer: 2 } }]);
  expect(seen[0]).not.toHaveProperty('fixes');
});

test("a fix's example shows its own cause, and not one that a simpler fix covers", async () => {
  const fixesOf = async (...keys: string[]) =>
    (await profile(`${SOURCES}L, R join(using(k)) ~> J`, { 'l.csv': keyed(...keys), 'r.csv': keyed('7') }))
      .fixes;
  expect((await fixesOf('7 ', '7 ', '7.0')).find(({ kind }) => kind === 'number').example.left).toEqual([
    '7.0',
  ]);
  expect((await fixesOf('7 ', '07')).map(({ kind }) => kind)).not.toContain('number');
});

test('a fix of using(…) leaves the columns as they were, and can be fixed further', async () => {
  const files = { 'l.csv': keyed('Ab', ' C'), 'r.csv': keyed('aB', 'c', 'Z') };
  const script = (on: string) =>
    `${SOURCES}L, R join(${on}, joinType: 'outer') ~> J\nJ select(mapColumn(k)) ~> K`;
  const fixOf = async (on: string, kind: string) =>
    (await profile(script(on), files)).fixes.find((fix) => fix.kind === kind).condition;
  const lowered = await fixOf('using(k), L@n == R@n', 'case');
  expect(lowered).toBe('using(lower(k)), L@n == R@n');
  expect((await rows(script(lowered), files)).flat().sort()).toEqual([' C', 'Ab', 'Z', 'c']);
  expect((await rows(script(await fixOf(lowered, 'spaces')), files)).flat().sort()).toEqual([
    ' C',
    'Ab',
    'Z',
  ]);
  await expect(rows(script('using(concat(k, id))'), files)).rejects.toThrow('an expression of one column');
});
