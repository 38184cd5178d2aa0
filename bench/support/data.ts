import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { extname, join, parse, resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { string } from '../../src/sql/duckdb/quote.ts';

const CUSTOMERS = 100_000;
const PRODUCTS = 1000;

/** Runs SQL on plain DuckDB, in this process. */
export async function query(sql: string): Promise<unknown[][]> {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** A number below `below` that depends only on the row's `i` and the salt. */
export function draw(salt: number, below: number): string {
  return `CAST(hash(CAST(i AS BIGINT) * 512 + ${salt}) % ${below} AS INTEGER)`;
}

function orders(rows: number, id = 'i'): string {
  return `SELECT ${id} AS order_id, ${draw(1, CUSTOMERS)} AS customer_id, ${draw(2, PRODUCTS)} AS product_id,
    DATE '2020-01-01' + ${draw(3, 2000)} AS ordered, 1 + ${draw(4, 20)} AS quantity, CAST(${draw(5, 100_000)} / 100 AS DECIMAL(10,2)) AS amount,
    ['open', 'shipped', 'returned', 'cancelled'][1 + ${draw(6, 4)}] AS status FROM range(${rows}) t(i)`;
}

const TABLES = {
  orders: (rows) => orders(rows),
  /** As many orders again, whose ids repeat: about three in four are distinct. */
  repeats: (rows) => orders(rows, draw(7, Math.ceil(rows * 1.6))),
  /** Four in five match an order. */
  payments: (rows) =>
    `SELECT (i * 7919) % ${rows} + ${Math.floor(rows / 5)} AS order_id, DATE '2020-02-01' + ${draw(8, 2000)} AS paid, ['card', 'transfer', 'cash'][1 + ${draw(9, 3)}] AS method FROM range(${rows}) t(i)`,
  customers: (rows) =>
    `SELECT i AS customer_id, 'Customer ' || i AS customer, 'Region ' || i % 9 AS region FROM range(${Math.min(CUSTOMERS, rows * 10)}) t(i)`,
  products: () => `SELECT i AS product_id, 'Product ' || i AS product FROM range(${PRODUCTS}) t(i)`,
  /** Orders with a column of each kind that steps and functions work on. */
  mixed: (
    rows,
  ) => `SELECT *, CAST(amount AS DOUBLE) / 7 AS ratio, ordered + to_seconds(customer_id % 86400) AS placed,
    ' Ref ' || customer_id || '-' || status AS note, CAST(customer_id AS VARCHAR) AS digits, strftime(ordered, '%d/%m/%Y') AS day_text,
    [product_id, quantity, customer_id % 7] AS codes, '{"n": ' || quantity || ', "s": "' || status || '"}' AS payload FROM (${orders(rows)})`,
} satisfies Record<string, (rows: number) => string>;

export type DataFile = `${keyof typeof TABLES}.${'csv' | 'json' | 'parquet'}`;

/** Files by name, each with the query for its rows. */
export type Generated = Readonly<Record<string, string>>;

const FORMATS: Readonly<Record<string, string>> = { json: 'json, ARRAY true', jsonl: 'json' };

/** A folder that has these files, made on first use. */
export async function generatedFolder(name: string, files: Generated): Promise<string> {
  const folder = resolve(process.env.WEIR_BENCH_DATA ?? 'bench/data', name);
  mkdirSync(folder, { recursive: true });
  for (const [file, rows] of Object.entries(files)) {
    if (existsSync(join(folder, file))) continue;
    const format = extname(file).slice(1);
    const partial = join(folder, 'partial');
    await query(`COPY (${rows}) TO ${string(partial)} (FORMAT ${FORMATS[format] ?? format})`);
    renameSync(partial, join(folder, file));
  }
  return folder;
}

/** The same size always gives the same rows. */
export function dataFolder(rows: number, files: readonly DataFile[]): Promise<string> {
  const rowsOf = (file: DataFile): string => TABLES[parse(file).name as keyof typeof TABLES](rows);
  return generatedFolder(String(rows), Object.fromEntries(files.map((file) => [file, rowsOf(file)])));
}
