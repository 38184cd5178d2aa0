import { duckdbCommand, weirCommand } from '../support/contenders.ts';
import { dataFolder } from '../support/data.ts';
import { race } from '../support/measure.ts';
import { ratioText, type Suite } from '../support/suite.ts';

const SCRIPT = `source(output(order_id as long, product_id as integer, ordered as date, amount as decimal(10,2)), path: 'orders.csv') ~> Orders
source(output(product_id as integer), path: 'products.csv') ~> Products
Orders, Products join(using(product_id)) ~> Joined
Joined derive(label = upper(product)) ~> Labelled
Labelled sink(path: 'out/out.csv') ~> Out`;

export const startUp: Suite = {
  summary: 'a five-row flow, against a Node process that only opens DuckDB',
  async *run({ rows = 5, runs }) {
    const folder = await dataFolder(rows, ['orders.csv', 'products.csv']);
    const [weir = 0, bare = 0] = (
      await race([weirCommand(folder, SCRIPT), duckdbCommand('SELECT 1')], { folder }, runs * 5)
    ).map(({ seconds }) => seconds);
    yield ['Weir', 'Node and DuckDB alone', 'Ratio'];
    yield [`${Math.round(weir * 1000)} ms`, `${Math.round(bare * 1000)} ms`, ratioText(weir / bare)];
  },
};
