import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseAddress } from '../../src/engines/spark/address.ts';
import { SparkClient } from '../../src/engines/spark/client.ts';
import type { View } from '../../src/sql/spark/tables.ts';

export interface PlainJob {
  readonly sql: string;
  readonly views: readonly View[];
  readonly format: 'parquet' | 'csv' | 'json';
  readonly file: string;
}

// Runs hand-written Spark SQL with Spark's own readers and writers, and leaves one file, as Weir's sink does.
const [url, job] = process.argv.slice(2) as [string, string];
const { sql, views, format, file }: PlainJob = JSON.parse(job);
const folder = resolve('parts');
const client = new SparkClient(parseAddress(url));
await client.configure();
await client.write(sql, { format, options: { header: 'true' }, url: `file://${folder}` }, { views });
client.close();
const [first = '', ...rest] = readdirSync(folder)
  .filter((name) => name.startsWith('part-'))
  .sort()
  .map((name) => join(folder, name));
renameSync(first, file);
for (const part of rest) {
  const bytes = readFileSync(part);
  appendFileSync(file, bytes.subarray(format === 'csv' ? bytes.indexOf('\n') + 1 : 0));
}
rmSync(folder, { recursive: true });
