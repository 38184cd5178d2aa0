import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sorted, useFlows } from '../support/flows.ts';
import { inputs, KVN, numberedRows, SEEDED } from './inputs.ts';

const { rows } = useFlows();

const CONDITIONS = {
  'using(k)': (l, r) => l[0] !== null && l[0] === r[0],
  'L@k === R@k': (l, r) => l[0] === r[0],
  'L@k == R@k || L@n > R@n + 3': (l, r) => (l[0] !== null && l[0] === r[0]) || l[2] > r[2] + 3,
};

test.each(Object.keys(CONDITIONS))('agrees with a model on %s', async (condition) => {
  const property = fc.asyncProperty(numberedRows, numberedRows, fc.boolean(), async (left, right, negate) => {
    const flow = inputs({ L: [KVN, left], R: [KVN, right] });
    const expected = left.filter((l) => right.some((r) => CONDITIONS[condition](l, r)) !== negate);
    expect(sorted(await rows(...flow(`L, R exists(${condition}, negate: ${negate}) ~> E`)))).toEqual(
      sorted(expected),
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});
