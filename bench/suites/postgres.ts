import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgresProgram, startPostgres } from '../../test/stores/support/servers.ts';
import { weirCommand } from '../support/contenders.ts';
import { dataFolder } from '../support/data.ts';
import { type Measure, race } from '../support/measure.ts';
import { ratioText, type Suite, secondsText } from '../support/suite.ts';

const TABLE =
  'CREATE TABLE orders (order_id bigint, customer_id int, product_id int, ordered date, quantity int, amount decimal(10,2), status text)';
const COLUMNS =
  'output(order_id as long, customer_id as integer, product_id as integer, ordered as date, quantity as integer, amount as decimal(10,2))';
const LOAD = ['TRUNCATE orders', "\\copy orders FROM 'orders.csv' (FORMAT csv, HEADER)"];

const JOBS = [
  {
    name: 'CSV to table',
    script: `source(${COLUMNS}, path: 'orders.csv') ~> S\nS sink(connection: 'db', tableName: 'orders', truncate: true) ~> Out`,
    psql: LOAD,
  },
  {
    name: 'table to CSV',
    script: "source(connection: 'db', tableName: 'orders') ~> S\nS sink(path: 'out/orders.csv') ~> Out",
    psql: ['SET DateStyle = ISO', "\\copy orders TO 'out/orders.csv' (FORMAT csv, HEADER)"],
  },
];

export const postgres: Suite = {
  summary: "5M rows to and from PostgreSQL, against psql's \\copy; needs PostgreSQL's programs",
  async *run({ rows = 5_000_000, runs, wants }) {
    yield ['Job', 'Weir', 'psql', 'Ratio', 'Peak memory'];
    const folder = await dataFolder(rows, ['orders.csv']);
    const server = await startPostgres();
    try {
      const url = await server.database();
      // Weir speaks to this machine in the clear, so psql must too.
      const psql = (commands: readonly string[]): string[] => [
        ...['-XqtA1', '-v', 'ON_ERROR_STOP=1', `${url}?sslmode=disable`],
        ...commands.flatMap((command) => ['-c', command]),
      ];
      const ask = (...commands: string[]): string =>
        execFileSync(postgresProgram('psql'), psql(commands), { cwd: folder, encoding: 'utf8' });
      process.env.BENCH_URL = url;
      writeFileSync(
        join(folder, 'weir.json'),
        JSON.stringify({ connections: { db: { url: `\${BENCH_URL}` } } }),
      );
      const digest = (): string => ask('SELECT count(*), sum(hashtext(orders::text)) FROM orders');
      ask(TABLE, ...LOAD);
      const expected = digest();
      for (const job of JOBS.filter(({ name }) => wants(name))) {
        const verify = async (): Promise<void> => {
          if (job.psql !== LOAD) ask(...LOAD.map((command) => command.replace("'orders", "'out/orders")));
          if (digest() !== expected) throw new Error(`${job.name} changed the rows`);
        };
        const commands = [
          weirCommand(folder, job.script),
          [postgresProgram('psql'), ...psql(job.psql)] as const,
        ];
        const [weir, peer] = (await race(commands, { folder }, runs, verify)) as [Measure, Measure];
        const times = [weir, peer].map(({ seconds }) => secondsText(seconds));
        yield [
          job.name,
          ...times,
          ratioText(weir.seconds / peer.seconds),
          `${Math.round(weir.megabytes)} MB`,
        ];
      }
    } finally {
      rmSync(join(folder, 'weir.json'), { force: true });
      await server.stop();
    }
  },
};
