import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { string } from '../../src/sql/duckdb/quote.ts';
import { weirCommand } from '../support/contenders.ts';
import { type DataFile, dataFolder, query } from '../support/data.ts';
import { measure } from '../support/measure.ts';
import { type Suite, secondsText } from '../support/suite.ts';

interface Job {
  readonly name: string;
  /** Of each file, so that together they hold 5 GB. */
  readonly rows: number;
  readonly files: readonly DataFile[];
  readonly steps: string;
}

const JOBS: readonly Job[] = [
  {
    name: 'join',
    rows: 70_000_000,
    files: ['orders.csv', 'payments.csv'],
    steps: 'S0, S1 join(using(order_id)) ~> Result',
  },
  { name: 'dedupe', rows: 107_000_000, files: ['repeats.csv'], steps: 'S0 dedupe(by(order_id)) ~> Result' },
  {
    name: 'union, then dedupe',
    rows: 54_000_000,
    files: ['orders.csv', 'repeats.csv'],
    steps: 'S0, S1 union() ~> All\nAll dedupe(by(order_id)) ~> Result',
  },
];

export const memory: Suite = {
  summary: 'jobs of 5 GB under --memory 1GB; needs 25 GB of free disk',
  async *run({ rows, wants }) {
    yield ['Job', 'Input', 'Rows written', 'Time', 'Peak memory'];
    for (const job of JOBS.filter(({ name }) => wants(name))) {
      const folder = await dataFolder(rows ?? job.rows, job.files);
      const sources = job.files.map((file, at) => `source(path: '${file}') ~> S${at}`);
      const script = [...sources, job.steps, "Result sink(path: 'out/out.parquet') ~> Out"].join('\n');
      const { seconds, megabytes } = measure(weirCommand(folder, script, '--memory', '1GB'), { folder });
      const bytes = job.files.reduce((total, file) => total + statSync(join(folder, file)).size, 0);
      const written = await query(`SELECT count(*) FROM ${string(join(folder, 'out/out.parquet'))}`);
      if (rows === undefined) rmSync(folder, { recursive: true });
      yield [
        job.name,
        `${(bytes / 1e9).toFixed(1)} GB`,
        Number(written[0]?.[0]).toLocaleString('en'),
        secondsText(seconds),
        `${Math.round(megabytes)} MB`,
      ];
    }
  },
};
