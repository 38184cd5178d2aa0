import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Settings, type Suite, secondsText } from '../support/suite.ts';
import { FILES, FLOWS, inputsFolder, TESTS } from './features/inputs.ts';
import { type Feature, timeFeature } from './features/interfaces.ts';

const SINKS = 50;
const TO_PARQUET = "Result sink(path: 'out/out.parquet') ~> Out";
const ORDERS = "source(path: 'orders.parquet') ~> Orders";
const JOIN = `${ORDERS}\nsource(path: 'customers.parquet') ~> Customers\nOrders, Customers join(using(customer_id)) ~> Result`;

function reading(path: string, options = ''): string {
  return `source(path: '${path}'${options}) ~> Result\n${TO_PARQUET}`;
}

/** A run and a preview of one kind of input. `plain` reads it in SQL. */
function input(name: string, path: string, plain?: string, options = ''): Feature[] {
  const script = reading(path, options);
  return [
    {
      name: `${name}: to Parquet`,
      action: 'run',
      script,
      ...(plain && { sql: `COPY (FROM ${plain}) TO 'plain' (FORMAT parquet)` }),
    },
    { name: `${name}: preview`, action: 'preview', script, ...(plain && { sql: `FROM ${plain} LIMIT 100` }) },
  ];
}

function text(name: string, path: string, plainOptions = '', options = ''): Feature[] {
  return input(name, path, `read_csv('${path}', all_varchar = true${plainOptions})`, options);
}

function keyed(name: string, key: string): Feature {
  return {
    name,
    action: 'run',
    script: `${ORDERS}\nOrders sink(path: 'out', format: 'parquet', partitionBy('key', 0, ${key})) ~> Out`,
    sql: `COPY (FROM 'orders.parquet') TO 'plain' (FORMAT parquet, PARTITION_BY ${key}, ORDER_BY order_id)`,
  };
}

function forSinks(line: (at: number) => string): string {
  return Array.from({ length: SINKS }, (_, at) => line(at)).join('\n');
}

const FEATURES: readonly Feature[] = [
  ...text('CSV', 'orders.csv'),
  ...text('CRLF', 'crlf.csv'),
  ...text('gzip', 'orders.csv.gz'),
  ...text('UTF-16', 'utf-16.csv', ", encoding = 'utf-16'"),
  ...text('Windows-1252', '1252.csv', ", encoding = 'latin-1'", ", encodingName: 'windows-1252'"),
  ...text('Ragged CSV', 'ragged.csv', ', null_padding = true'),
  ...text('Long text, 1/200 of the rows', 'long.csv', ', parallel = false'),
  ...text('132 columns, 1/20 of the rows', 'wide.csv'),
  ...text(`${FILES} CSV files, 1/5 of the rows`, 'csv/*/*.csv'),
  ...input(`${FILES} Parquet files, 1/5 of the rows`, 'parquet/*/*.parquet', "'parquet/*/*.parquet'"),
  ...input('Excel, 1/10 of the rows', 'tenth.xlsx'),
  {
    name: 'Excel, 1/10 of the rows: write',
    action: 'run',
    script: "source(path: 'tenth.parquet') ~> In\nIn sink(path: 'out/out.xlsx') ~> Out",
  },
  keyed('A folder for each of 4 keys', 'status'),
  keyed('A folder for each of 1000 keys', 'product_id'),
  {
    name: `${SINKS} sinks`,
    action: 'run',
    script: `${ORDERS}\n${forSinks((at) => `Orders filter(product_id % ${SINKS} == ${at}) ~> F${at}\nF${at} sink(path: 'out/${at}.csv') ~> Out${at}`)}`,
    sql: `CREATE TABLE t AS FROM 'orders.parquet'; ${forSinks((at) => `COPY (FROM t WHERE product_id % ${SINKS} = ${at}) TO 'plain' (FORMAT csv);`)}`,
  },
  {
    name: 'CSV: join on a range, to 1/10 of its rows',
    action: 'run',
    script: `source(output(order_id as integer), path: 'orders.csv') ~> Orders
      source(output(order_id as integer), path: 'orders.csv') ~> Again
      Again filter(order_id % 10 == 0) ~> Tenth
      Tenth select(mapColumn(start = order_id)) ~> Bands
      Orders, Bands join(order_id >= start && order_id <= start + 9) ~> Result\n${TO_PARQUET}`,
    sql: `COPY (FROM 'orders.csv' JOIN (SELECT order_id AS start FROM 'orders.csv' WHERE order_id % 10 = 0)
      ON order_id >= start AND order_id <= start + 9) TO 'plain' (FORMAT parquet)`,
  },
  {
    name: 'Profile of a join',
    action: 'profile',
    script: JOIN,
    sql: "SUMMARIZE FROM 'orders.parquet' JOIN 'customers.parquet' USING (customer_id)",
  },
  ...(['profile', 'projection', 'explain', 'check'] as const).map((action) => ({
    name: `132 columns: ${action}`,
    action,
    script: reading('wide.csv'),
    ...(action === 'profile' && { sql: "SUMMARIZE FROM read_csv('wide.csv', all_varchar = true)" }),
  })),
  { name: `check of ${FLOWS} flows`, action: 'check project' },
  { name: `test of ${TESTS} flows`, action: 'test' },
  { name: 'init', action: 'init' },
];

async function lineOf(feature: Feature, folder: string, runs: number): Promise<string[]> {
  const times = await timeFeature(feature, folder, runs);
  return [feature.name, ...times.map((time) => (time === undefined ? '' : secondsText(time / 1000)))];
}

/** Rows go to each store, and come back. */
async function* storeLines(folder: string, { runs, wants }: Settings): AsyncIterable<string[]> {
  const { STORES } = await import('./features/stores.ts');
  for (const [name, [file, start]] of Object.entries(STORES).filter(([each]) => wants(each))) {
    const { url, place, toWrite, toRead, stop } = await start();
    try {
      process.env.BENCH_URL = url;
      writeFileSync(
        join(folder, 'weir.json'),
        JSON.stringify({ connections: { store: { url: `\${BENCH_URL}` } } }),
      );
      const at = (options = ''): string => ["connection: 'store'", place, options].filter(Boolean).join(', ');
      const write = `source(path: '${file}') ~> In\nIn derive(id = toString(order_id)) ~> Keyed\nKeyed sink(${at(toWrite)}) ~> Out`;
      const read = `source(${at(toRead)}) ~> Result\n${TO_PARQUET}`;
      yield lineOf({ name: `${name}: write ${file}`, action: 'run', script: write }, folder, runs);
      yield lineOf({ name: `${name}: read it`, action: 'run', script: read }, folder, runs);
      yield lineOf({ name: `${name}: preview it`, action: 'preview', script: read }, folder, runs);
    } finally {
      for (const made of ['weir.json', 'store.duckdb']) rmSync(join(folder, made), { force: true });
      await stop();
    }
  }
}

export const features: Suite = {
  summary:
    'each feature through each interface, on 1M rows; the stores need the servers that .ci/run installs',
  async *run(settings) {
    const { rows = 1_000_000, runs, wants } = settings;
    const folder = await inputsFolder(rows);
    yield ['Feature', 'Command line', 'Library', 'Studio', 'Plain SQL'];
    for (const feature of FEATURES.filter(({ name }) => wants(name)))
      yield lineOf(feature, join(folder, feature.script === undefined ? 'project' : 'data'), runs);
    yield* storeLines(join(folder, 'data'), settings);
  },
};
