import { createReadStream, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import iconv from 'iconv-lite';
import { runFlow } from '../../../src/index.ts';
import { string } from '../../../src/sql/duckdb/quote.ts';
import { dataFolder, query } from '../../support/data.ts';

export const FILES = 2000;
export const FLOWS = 200;
export const TESTS = 50;
const COLUMNS = 132;
const STEPS = 20;

/** Writes a file again, line by line. */
function rewrite(
  from: string,
  to: string,
  change: (line: string, at: number) => string | Buffer,
): Promise<void> {
  async function* lines(): AsyncGenerator<Buffer> {
    let [at, batch] = [0, [] as Buffer[]];
    for await (const line of createInterface(createReadStream(from))) {
      batch.push(Buffer.from(change(line, at++)));
      if (batch.length === 10_000) yield Buffer.concat(batch.splice(0));
    }
    yield Buffer.concat(batch);
  }
  return writeFile(to, lines());
}

function wideRows(rows: number): string {
  const forms = ['# % 100000', "'t' || # % 50", '# % 99999 / 100'];
  const columns = Array.from(
    { length: COLUMNS },
    (_, at) => `${forms[at % forms.length]?.replace('#', `hash(i * ${COLUMNS} + ${at})`)} AS c${at}`,
  );
  return `SELECT ${columns.join(', ')} FROM range(${rows}) t(i)`;
}

async function writeData(folder: string, rows: number): Promise<void> {
  const source = join(await dataFolder(rows, ['orders.parquet', 'customers.parquet']), 'orders.parquet');
  const orders = `SELECT * REPLACE (replace(status, 'returned', 'renvoyé') AS status) FROM ${string(source)}`;
  const part = (share: number): string => `${orders} LIMIT ${Math.ceil(rows / share)}`;
  const spread = `SELECT *, order_id % ${FILES} AS file FROM (${part(5)})`;
  const copies = [
    ['orders.parquet', orders],
    ['customers.parquet', `FROM ${string(source.replace(/orders(?=\.parquet$)/, 'customers'))}`],
    ['orders.csv', orders],
    ['orders.csv.gz', orders],
    ['crlf.csv', orders, "(NEW_LINE '\\r\\n')"],
    ['tenth.parquet', part(10)],
    ['few.parquet', part(500)],
    ['csv', spread, '(FORMAT csv, PARTITION_BY file)'],
    ['parquet', spread, '(FORMAT parquet, PARTITION_BY file)'],
    ['wide.csv', wideRows(Math.ceil(rows / 20))],
    [
      'long.csv',
      `SELECT i, repeat(md5(CAST(i AS VARCHAR)) || e', "so"\\n', 250) AS body FROM range(${Math.ceil(rows / 200)}) t(i)`,
    ],
  ];
  for (const [name = '', select, options = ''] of copies)
    await query(`COPY (${select}) TO ${string(join(folder, name))} ${options}`);
  const [csv, to] = [join(folder, 'orders.csv'), (name: string): string => join(folder, name)];
  await rewrite(csv, to('utf-16.csv'), (line, at) =>
    iconv.encode(`${line}\n`, 'utf-16le', { addBOM: at === 0 }),
  );
  await rewrite(csv, to('1252.csv'), (line) => iconv.encode(`${line}\n`, 'windows-1252'));
  await rewrite(
    csv,
    to('ragged.csv'),
    (line, at) => `${at % 50 === 49 ? line.replace(/,[^,]*$/, '') : line}\n`,
  );
  writeFileSync(to('flow.dfs'), "source(path: 'tenth.parquet') ~> In\nIn sink(path: 'tenth.xlsx') ~> Out");
  await runFlow(to('flow.dfs'));
}

/** Many flows of many steps, and tests of some. */
function writeProject(folder: string): void {
  for (const name of ['dataflow', 'tests']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'weir.json'), '{}');
  writeFileSync(join(folder, 'in.csv'), 'n\n1\n');
  for (let flow = 0; flow < FLOWS; flow++) {
    const steps = Array.from({ length: STEPS }, (_, at) => `S${at} derive(n = n + ${flow}) ~> S${at + 1}`);
    const script = [
      "source(output(n as long), path: 'in.csv') ~> S0",
      ...steps,
      `S${STEPS} sink(path: 'out/${flow}.csv') ~> Out`,
    ];
    writeFileSync(join(folder, 'dataflow', `flow${flow}.dfs`), script.join('\n'));
    const test = { sources: { S0: [{ n: 1 }] }, expect: { Out: [{ n: 1 + STEPS * flow }] } };
    if (flow < TESTS) writeFileSync(join(folder, 'tests', `flow${flow}.test.json`), JSON.stringify(test));
  }
}

/** A folder with the inputs in `data` and a large project in `project`, made on first use. */
export async function inputsFolder(rows: number): Promise<string> {
  const folder = join(await dataFolder(rows, []), 'features');
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(join(partial, 'data'), { recursive: true });
  await writeData(join(partial, 'data'), rows);
  writeProject(join(partial, 'project'));
  renameSync(partial, folder);
  return folder;
}
