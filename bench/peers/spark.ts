import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseAddress } from '../../src/engines/spark/address.ts';
import { SparkClient } from '../../src/engines/spark/client.ts';

// Runs hand-written Spark SQL, and leaves one file, as Weir's sink does.
const [url, sql] = process.argv.slice(2) as [string, string];
const parts = resolve('parts');
const client = new SparkClient(parseAddress(url));
await client.configure();
await client.write(
  `SELECT /*+ REPARTITION(1) */ * FROM (${sql})`,
  { format: 'parquet', url: `file://${parts}` },
  {},
);
client.close();
renameSync(
  join(parts, readdirSync(parts).find((name) => name.endsWith('.parquet')) as string),
  'out/out.parquet',
);
rmSync(parts, { recursive: true });
