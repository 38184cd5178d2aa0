import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { explainFlow, openSession } from '../../src/index.ts';
import { dataFolder } from '../support/data.ts';
import { bestMilliseconds, race, WEIR } from '../support/measure.ts';
import { type Suite, secondsText } from '../support/suite.ts';

/** The statement that makes stream `S<n>` from `last`. */
const SHAPES: Readonly<Record<string, (last: string, n: number) => string>> = {
  'mixed steps': (last, n) =>
    [
      `${last} derive(amount = toDecimal(amount * 2, 10, 2), note${n} = concat(status, toString(quantity)))`,
      `${last} filter(quantity > 0 && !isNull(status))`,
      `${last} select(mapColumn(each(match(!startsWith(name, 'note')))))`,
      `${last}, Products exists(product_id == code)`,
      `${last} sort(asc(order_id))`,
    ][n % 5] as string,
  'a column used twice': (last, n) =>
    n % 10 === 0 ? `${last} filter(quantity > 0)` : `${last} derive(quantity = quantity + quantity)`,
  'a stream used twice': (last) => `${last}, ${last} union(byName: true)`,
};

function script(shape: (last: string, n: number) => string, steps: number): string {
  return [
    "source(output(order_id as long, product_id as integer, quantity as integer, amount as decimal(10,2)), path: 'orders.csv') ~> S0",
    "source(output(code as integer), path: 'products.csv', bindBy: 'position') ~> Products",
    ...Array.from({ length: steps }, (_, n) => `${shape(`S${n}`, n + 1)} ~> S${n + 1}`),
    `S${steps} sink(path: 'out/out.csv') ~> Out`,
  ].join('\n');
}

export const longFlows: Suite = {
  summary: 'checking flows of 100 to 400 steps',
  async *run({ runs, wants }) {
    const folder = await dataFolder(5, ['orders.csv', 'products.csv']);
    const session = await openSession();
    yield ['Flow', 'Steps', '`weir check`', 'Compiling', 'SQL'];
    for (const [name, shape] of Object.entries(SHAPES).filter(([each]) => wants(each))) {
      for (const steps of [100, 200, 400]) {
        const file = join(folder, 'long.dfs');
        writeFileSync(file, script(shape, steps));
        const [check] = await race([[process.execPath, WEIR, 'check', file]], { folder }, runs);
        const { statements } = await explainFlow(file, { session });
        const compiling = await bestMilliseconds(runs, () => explainFlow(file, { session }));
        yield [
          name,
          String(steps),
          secondsText(check?.seconds ?? 0),
          `${Math.round(compiling)} ms`,
          `${Math.round(statements.join('').length / 1000)} kB`,
        ];
      }
    }
    session.close();
  },
};
