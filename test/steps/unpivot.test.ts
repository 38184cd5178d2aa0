import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';
import { inputs, KVN, numberedRows, SEEDED } from './inputs.ts';

const { rows, errors } = useFlows();

test('agrees with a model, in order', async () => {
  const property = fc.asyncProperty(numberedRows, fc.boolean(), async (data, ignore) => {
    const flow = inputs({ S: [KVN, data] });
    const all = data.flatMap(([k, v, n]) => [
      [n, 'k', k],
      [n, 'v', v],
    ]);
    const found = await rows(
      ...flow(
        `S unpivot(output(name as string, value as long), ungroupBy(n), ignoreNullPivots: ${ignore}) ~> U`,
      ),
    );
    expect(found).toEqual(all.filter(([, , value]) => !ignore || value !== null));
  });
  await fc.assert(property, SEEDED);
});

const flow = inputs({
  S: ['id as integer, a as date, b as integer, c as string', [[1, '2024-01-02', 7, 'x']]],
});
const listing = (values: string) =>
  flow(`S unpivot(output(name as string, value as string), ungroupBy(id), pivotValues: ${values}) ~> U`);

test('turns only the listed columns, converted to one type', async () => {
  expect(await rows(...listing("['b ', 'a']"))).toEqual([
    [1, 'b', '7'],
    [1, 'a', '2024-01-02'],
  ]);
});

test('refuses a listed column that is not there, and a second value column', async () => {
  expect(await errors(...listing("['d']"))).toMatchObject([{ code: 'unknown-column' }]);
  expect(await errors(...flow('S unpivot(output(n as string, x as long, y as long)) ~> U'))).toMatchObject([
    { code: 'arguments' },
  ]);
});
