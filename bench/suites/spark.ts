import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { string } from '../../src/sql/duckdb/quote.ts';
import type { View } from '../../src/sql/spark/tables.ts';
import type { PlainJob } from '../peers/spark.ts';
import { agreement } from '../support/agreement.ts';
import { bundledPeer } from '../support/bundled.ts';
import { weirCommand } from '../support/contenders.ts';
import { dataFolder, query } from '../support/data.ts';
import { type Command, race } from '../support/measure.ts';
import { ratioText, type Suite, secondsText } from '../support/suite.ts';

const PARQUET = "source(path: 'orders.parquet') ~> In";
const TOTALS = 'In aggregate(groupBy(status), n = count(), total = sum(amount)) ~> Result';
const TOTALS_SQL = 'SELECT /*+ REPARTITION(1) */ status, count(*) AS n, sum(amount) AS total';
const FILTER =
  "In filter(quantity > 5 && status != 'open') ~> F\nF derive(total = amount * quantity) ~> Result";
const FILTER_SQL = "*, amount * quantity AS total FROM orders WHERE quantity > 5 AND status <> 'open'";

const JSON_COLUMNS =
  'order_id as long, customer_id as long, product_id as long, ordered as string, quantity as integer, amount as decimal(10,2), status as string';

function ordersSchema(text: string): string {
  return `order_id ${text}, customer_id ${text}, product_id ${text}, ordered STRING, quantity INT, amount DECIMAL(10,2), status STRING`;
}

interface Job {
  readonly name: string;
  /** Steps to `Result`. */
  readonly steps: string;
  readonly reads: 'parquet' | 'csv' | 'jsonl';
  readonly writes: 'parquet' | 'csv' | 'jsonl';
  /** It keeps the order of the rows where Weir does. Parts of text are joined afterwards, and Parquet is one part. */
  readonly sql: string;
  /** Neither side is told the types of the text. */
  readonly findsTypes?: boolean;
}

const JOBS: readonly Job[] = [
  {
    name: 'filter, derive',
    steps: `${PARQUET}\n${FILTER}`,
    reads: 'parquet',
    writes: 'parquet',
    sql: `SELECT /*+ COALESCE(1) */ ${FILTER_SQL}`,
  },
  {
    name: 'join',
    steps: `${PARQUET}\nsource(path: 'customers.parquet') ~> Customers\nIn, Customers join(using(customer_id), joinType: 'left') ~> Result`,
    reads: 'parquet',
    writes: 'parquet',
    sql: 'SELECT /*+ COALESCE(1) */ * FROM orders LEFT JOIN customers USING (customer_id)',
  },
  {
    name: 'aggregate',
    steps: `${PARQUET}\n${TOTALS}`,
    reads: 'parquet',
    writes: 'parquet',
    sql: `${TOTALS_SQL} FROM orders GROUP BY status`,
  },
  {
    name: 'dedupe',
    steps: `${PARQUET}\nIn dedupe(by(customer_id, quantity)) ~> Result`,
    reads: 'parquet',
    writes: 'parquet',
    sql: 'SELECT * FROM (SELECT /*+ REPARTITION(1) */ * EXCEPT (n) FROM (SELECT *, row_number() OVER (PARTITION BY customer_id, quantity ORDER BY order_id) AS n FROM orders) WHERE n = 1) SORT BY order_id',
  },
  {
    name: 'aggregate of CSV',
    steps: `source(output(amount as decimal(10,2), status as string), path: 'orders.csv') ~> In\n${TOTALS}`,
    reads: 'csv',
    writes: 'parquet',
    sql: `${TOTALS_SQL} FROM orders GROUP BY status`,
  },
  {
    name: 'CSV to CSV',
    steps: `source(output(quantity as integer, amount as decimal(10,2)), allowSchemaDrift: true, path: 'orders.csv') ~> In\n${FILTER}`,
    reads: 'csv',
    writes: 'csv',
    sql: `SELECT ${FILTER_SQL}`,
  },
  {
    name: 'JSON lines, types stated',
    steps: `source(output(${JSON_COLUMNS}), path: 'orders.jsonl') ~> In\n${FILTER}`,
    reads: 'jsonl',
    writes: 'jsonl',
    sql: `SELECT ${FILTER_SQL}`,
  },
  {
    name: 'JSON lines, types found',
    findsTypes: true,
    steps: `source(path: 'orders.jsonl') ~> In\n${FILTER}`,
    reads: 'jsonl',
    writes: 'jsonl',
    sql: `SELECT ${FILTER_SQL}`,
  },
];

function plainJob({ sql, reads, writes, findsTypes }: Job, folder: string): PlainJob {
  const formatOf = (extension: Job['reads']): PlainJob['format'] =>
    extension === 'jsonl' ? 'json' : extension;
  const view = (name: string, extension: Job['reads']): View => ({
    name,
    format: formatOf(extension),
    urls: [`file://${folder}/${name}.${extension}`],
    schema: findsTypes
      ? undefined
      : { parquet: undefined, csv: ordersSchema('STRING'), jsonl: ordersSchema('BIGINT') }[extension],
    options: { header: 'true' },
  });
  const views = [view('orders', reads), ...(sql.includes('customers') ? [view('customers', 'parquet')] : [])];
  return { sql, views, format: formatOf(writes), file: `out/out.${writes}` };
}

export const spark: Suite = {
  summary:
    'jobs on 5M rows on the Spark server at SPARK_REMOTE, against hand-written Spark SQL and against DuckDB',
  async *run({ rows = 5_000_000, runs, wants }) {
    const url = process.env.SPARK_REMOTE;
    if (url === undefined) throw new Error('set SPARK_REMOTE to a Spark Connect server on this machine');
    const folder = await dataFolder(rows, ['orders.parquet', 'orders.csv', 'customers.parquet']);
    const lines = join(folder, 'orders.jsonl');
    if (!existsSync(lines))
      await query(`COPY (FROM ${string(join(folder, 'orders.parquet'))}) TO ${string(lines)} (FORMAT json)`);
    const peer = await bundledPeer('spark');
    yield ['Job', 'Weir on Spark', 'Spark SQL', 'Ratio', 'Weir on DuckDB'];
    for (const job of JOBS.filter(({ name }) => wants(name))) {
      const script = `${job.steps}\nResult sink(path: 'out/out.${job.writes}') ~> Out`;
      const commands: Command[] = [
        weirCommand(folder, script, '--spark-url', url),
        [process.execPath, peer, url, JSON.stringify(plainJob(job, folder))],
        weirCommand(folder, script),
      ];
      const [weir = 0, plain = 0, local = 0] = (
        await race(commands, { folder }, runs, agreement(folder, job.name))
      ).map(({ seconds }) => seconds);
      yield [job.name, secondsText(weir), secondsText(plain), ratioText(weir / plain), secondsText(local)];
    }
  },
};
