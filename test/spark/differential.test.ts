import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const flows = useFlows();
const SEED = Number(process.env.SEED ?? 9);

/** For each type, its leaves and then its calls, in which a capital letter stands for an argument of that type. */
const GRAMMAR: Record<string, [leaves: string[], calls: string[]]> = {
  I: [
    ['i', 'j', '2', '-3', '0'],
    [
      '(I + I)',
      '(I - I)',
      '(I * I)',
      '(I % I)',
      'pMod(I, I)',
      'abs(I)',
      'length(S)',
      'instr(S, S)',
      'toInteger(S)',
      'toInteger(F)',
      'toInteger(M)',
      'year(D)',
      'dayOfWeek(D)',
      'weekOfYear(D)',
      '(D - D)',
      'iif(B, I, I)',
      'greatest(I, I)',
      'size(A)',
      'levenshtein(S, S)',
      'bitwiseXor(I, I)',
    ],
  ],
  F: [
    ['f', '0.5', '-2.25'],
    [
      '(F + F)',
      '(F * F)',
      '(I / I)',
      '(F / F)',
      'round(F, 2)',
      'toDouble(S)',
      'toDouble(M)',
      'sqrt(F)',
      'toDouble(floor(F))',
      'monthsBetween(D, D)',
      'jaroWinkler(S, S)',
    ],
  ],
  M: [
    ['m'],
    [
      'toDecimal(M + M, 12, 3)',
      'toDecimal(M * M, 14, 2)',
      'toDecimal(M / M, 12, 4)',
      'toDecimal(F, 9, 1)',
      'toDecimal(S, 8, 2)',
      'toDecimal(I, 12, 2)',
    ],
  ],
  S: [
    ['s', 't', "'a'", "''", "' '"],
    [
      'upper(S)',
      'lower(S)',
      'initCap(S)',
      'trim(S)',
      'ltrim(S, S)',
      'reverse(S)',
      'concat(S, S)',
      "concatWS('-', S, S)",
      'left(S, I)',
      'right(S, I)',
      'substring(S, I, I)',
      'dropLeft(S, I)',
      'dropRight(S, I)',
      'replace(S, S, S)',
      'translate(S, S, S)',
      'lpad(S, j, S)',
      'substringIndex(S, S, j)',
      'toString(I)',
      'toString(M)',
      'toString(B)',
      "toString(M, '#,##0.0')",
      "toString(D, 'dd/MM/yy')",
      "regexReplace(S, `[a-c]+`, '<$0>')",
      'md5(S, I, F)',
      'normalize(S)',
      "escape(S, 'json')",
      "toString(F, '0.0%', 'de')",
      'toString(array(F, F))',
      'coalesce(S, S)',
      'at(A, I)',
    ],
  ],
  B: [
    ['true()', 'isNull(s)'],
    [
      '(I < I)',
      '(S < S)',
      '(S == S)',
      '(F >= F)',
      '(M === M)',
      '(B && B)',
      '(B || B)',
      'not(B)',
      'startsWith(S, S)',
      'like(S, S)',
      'in(A, S)',
      'toBoolean(S)',
    ],
  ],
  D: [
    ['d'],
    [
      'addDays(D, j)',
      'addMonths(D, j)',
      'lastDayOfMonth(D)',
      'toDate(S)',
      "toDate(S, 'd.M.yyyy')",
      'toDate(toTimestamp(S))',
    ],
  ],
  A: [
    ['array(s, t)'],
    [
      'split(S, S)',
      'map(A, upper(#item))',
      'filter(A, #index > 1)',
      'distinct(A)',
      'slice(A, j, I)',
      'union(A, A)',
      'sort(A, compare(#item1, #item2))',
    ],
  ],
};

const CELLS = {
  i: ['', '0', '1', '-1', '7', '2147483647', '-2147483648', '42'],
  j: ['', '0', '1', '-1', '2', '3', '-4'],
  f: ['', '0', '1.005', '-2.5', '1e10', '0.1', '123.456'],
  m: ['', '0', '1.25', '-0.05', '99999999.99', '3.00'],
  s: ['', 'abc', ' a b ', 'Straße', '12', '-1.75', '2024-02-29', 'a%', '日本a😀', '1.2.2023', 'yes', 'a.b.c'],
  t: ['', 'a', 'b', '.', 'abc', '_b%', '1e2', '2020-01-31 23:10:05'],
  d: ['', '2024-02-29', '2023-01-31', '1999-12-31', '2021-01-03'],
};
const SOURCE =
  "source(output(id as integer, i as integer, j as integer, f as double, m as decimal(10,2), s as string, t as string, d as date), path: 'in.csv') ~> S0";

function expression(type: string, depth: number): fc.Arbitrary<string> {
  const [leaves, calls] = GRAMMAR[type];
  if (depth === 0) return fc.constantFrom(...leaves);
  const call = fc.constantFrom(...calls).chain((form) => {
    const pieces = form.split(/(?<=[(\s])([A-Z])(?=[,)\s])/);
    return fc
      .tuple(...pieces.map((piece, at) => (at % 2 ? expression(piece, depth - 1) : fc.constant(piece))))
      .map((all) => all.join(''));
  });
  return fc.oneof({ arbitrary: call, weight: 3 }, { arbitrary: fc.constantFrom(...leaves), weight: 1 });
}

const rows = await fc.sample(fc.tuple(...Object.values(CELLS).map((cells) => fc.constantFrom(...cells))), {
  seed: SEED,
  numRuns: 40,
  unbiased: true,
});
const files = {
  'in.csv': [['id', ...Object.keys(CELLS)], ...rows.map((row, id) => [id, ...row])].join('\n'),
};

function onBoth(script: string) {
  return Promise.all((['duckdb', 'spark'] as const).map((engine) => flows.rows(script, files, { engine })));
}

test.each(Object.keys(GRAMMAR))('random expressions of the type %s agree', async (type) => {
  const expressions = await fc.sample(expression(type, 2), { seed: SEED, numRuns: 40, unbiased: true });
  const [local, cluster] = await onBoth(
    `${SOURCE}\nS0 derive(${expressions.map((each, at) => `e${at} = ${each}`)}) ~> D`,
  );
  for (const [at, each] of expressions.entries()) {
    const values = (table: unknown[][]) => table.map((row) => row[at + 8]);
    const differs = rows.findIndex(
      (_, row) => JSON.stringify(values(local)[row]) !== JSON.stringify(values(cluster)[row]),
    );
    expect
      .soft(values(cluster)[differs], `${each} on ${rows[differs]?.join('|')}`)
      .toEqual(values(local)[differs]);
  }
});

const key = fc.constantFrom('i', 'j', 's', 't', 'd', 'm');
const ALL = 'mapColumn(id, i, j, f, m, s, t, d)';
/** Steps from `$` to `@` that keep the columns and leave a defined order, by a sort where the step itself has none. */
const REORDER = (from: string) =>
  `${from} select(${ALL}) ~> @b\n@b sort(asc(id), asc(i), asc(j), desc(s), asc(t)) ~> @`;
const step = fc.oneof(
  expression('B', 1).map((condition) => `$ filter(${condition} || id % 3 > 0) ~> @`),
  fc.tuple(expression('S', 1), expression('I', 1)).map(([s, i]) => `$ derive(s = ${s}, i = ${i}) ~> @`),
  fc.tuple(key, fc.constantFrom('asc', 'desc')).map(([by, way]) => `$ sort(${way}(${by})) ~> @`),
  fc
    .tuple(key, fc.constantFrom('first', 'last'))
    .map(([by, keep]) => `$ dedupe(by(${by}, j), keep: '${keep}') ~> @`),
  fc
    .tuple(key, fc.constantFrom('hash', 'roundRobin', 'dynamicRange'))
    .map(([by, kind]) => `$ filter(true(), partitionBy('${kind}', 3, ${by})) ~> @`),
  fc.constant('$, S0 union(byName: true) ~> @'),
  fc.constant('$ keyGenerate(output(id as integer)) ~> @'),
  fc.constant("$ derive(t = unfold(split(s, 'a'))) ~> @"),
  key.map(
    (by) =>
      `$ window(over(${by}), asc(j), i = lag(i), t = last(t, true()), j = toInteger(countIf(i > 0))) ~> @a\n${REORDER('@a')}`,
  ),
  key.map(
    (by) =>
      `$ aggregate(groupBy(k = ${by}), id = min(id), i = toInteger(sum(i)), j = first(j), f = max(f), m = avg(m), s = last(s, true()), t = toString(collect(t)), d = min(d)) ~> @a\n${REORDER('@a')}`,
  ),
  fc
    .tuple(key, fc.constantFrom('inner', 'left', 'outer'))
    .map(
      ([by, type]) =>
        `S0 aggregate(groupBy(k = ${by}), n = count()) ~> @r\n$, @r join(${by} == k && n > 4, joinType: '${type}') ~> @j\n@j derive(i = toInteger(n)) ~> @a\n${REORDER('@a')}`,
    ),
);

const chains = await fc.sample(fc.array(step, { minLength: 2, maxLength: 5 }), {
  seed: SEED,
  numRuns: 12,
  unbiased: true,
});

test.each(chains.map((steps) => [steps]))(
  'random flow %# gives the same rows in the same order',
  async (steps) => {
    const script = [
      SOURCE,
      ...steps.map((each, at) => each.replace(/\$(?!0)/g, `S${at}`).replaceAll('@', `S${at + 1}`)),
    ].join('\n');
    const [local, cluster] = await onBoth(script);
    expect(cluster, script).toEqual(local);
  },
);
