import { agreement } from './agreement.ts';
import { duckdbCommand, weirCommand } from './contenders.ts';
import { dataFolder } from './data.ts';
import { race } from './measure.ts';
import { ratioText, type Settings, secondsText } from './suite.ts';

/** Steps from the streams `In` and `Customers` to `Result`, and the nearest plain query over `mixed` and `customers`. */
export interface Pairing {
  readonly name: string;
  readonly steps: string;
  readonly sql: string;
  /** Why the two cannot give the same rows, where they cannot. */
  readonly differs?: string;
}

const SOURCES = "source(path: 'mixed.parquet') ~> In\nsource(path: 'customers.parquet') ~> Customers";
const VIEWS = "CREATE VIEW mixed AS FROM 'mixed.parquet'; CREATE VIEW customers AS FROM 'customers.parquet'";

/** Parquet in and out, so that reading and writing hide as little as they can. */
export async function* againstSql(
  title: string,
  pairings: readonly Pairing[],
  { rows = 5_000_000, runs, wants }: Settings,
): AsyncIterable<readonly string[]> {
  const folder = await dataFolder(rows, ['mixed.parquet', 'customers.parquet']);
  yield [title, 'Weir', 'Plain SQL', 'Ratio'];
  for (const { name, steps, sql, differs } of pairings.filter((pairing) => wants(pairing.name))) {
    const commands = [
      weirCommand(folder, `${SOURCES}\n${steps}\nResult sink(path: 'out/out.parquet') ~> Out`),
      duckdbCommand(`${VIEWS}; COPY (${sql}) TO 'out/out.parquet'`),
    ];
    const measures = await race(
      commands,
      { folder },
      runs,
      differs === undefined ? agreement(folder, name) : undefined,
    );
    const [weir = 0, plain = 0] = measures.map(({ seconds }) => seconds);
    yield [name, secondsText(weir), secondsText(plain), ratioText(weir / plain)];
  }
}
