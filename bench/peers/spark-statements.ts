import { parseAddress } from '../../src/engines/spark/address.ts';
import { SparkClient } from '../../src/engines/spark/client.ts';

const [url, ...statements] = process.argv.slice(2) as [string, ...string[]];
const client = new SparkClient(parseAddress(url));
await client.configure();
for (const statement of statements) await client.query(statement, {});
client.close();
