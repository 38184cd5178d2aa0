import { string } from '../../src/sql/duckdb/quote.ts';
import { draw, type Generated } from '../support/data.ts';

/** `multiline` is narrow, with a line break inside quotes in one row of sixteen. */
export const SHAPES = ['narrow', 'multiline', 'wide'] as const;

export type Shape = (typeof SHAPES)[number];

export interface Field {
  readonly name: string;
  /** As a script declares it. */
  readonly type: 'integer' | 'date' | 'decimal(10,2)' | 'string';
  readonly value: string;
}

const CUSTOMERS = 100_000;
const PRODUCTS = 1000;
const WIDE_COLUMNS = 132;

/** Three of the sixteen need quotes in CSV, and six are not ASCII. */
const CITIES = [
  ...['Leeds', 'Austin', 'Lyon', 'Perth', 'Osaka', 'Porto', 'Graz'],
  ...['Zürich', 'São Paulo', 'Kraków', 'Malmö', '東京', 'Αθήνα'],
  ...['Washington, D.C.', 'Portland, OR', 'The "Windy" City'],
];

function oneOf(salt: number, values: readonly string[]): string {
  return `[${values.map(string).join(', ')}][1 + ${draw(salt, values.length)}]`;
}

/** A tenth of the keys take almost half of the rows. */
function skewed(salt: number, below: number): string {
  return `CAST(floor(pow(${draw(salt, 1_000_000)} / 1e6, 3) * ${below}) AS INTEGER)`;
}

function orNull(salt: number, oneIn: number, value: string): string {
  return `CASE WHEN ${draw(salt, oneIn)} > 0 THEN ${value} END`;
}

function money(salt: number): string {
  return `CAST(${draw(salt, 100_000)} / 100 AS DECIMAL(10,2))`;
}

function day(salt: number): string {
  return `DATE '2020-01-01' + ${draw(salt, 2000)}`;
}

function filler(at: number): Field {
  const salt = 20 + 2 * at;
  const kinds: Omit<Field, 'name'>[] = [
    { type: 'integer', value: draw(salt, 1000) },
    { type: 'string', value: oneOf(salt, ['red', 'green', 'blue', 'grün', 'none']) },
    { type: 'decimal(10,2)', value: money(salt) },
    { type: 'string', value: oneOf(salt, ['A1', 'B2', 'C3', 'D4']) },
    { type: 'date', value: day(salt) },
  ];
  const { type, value } = kinds[at % kinds.length] as Field;
  return { name: `extra_${at + 1}`, type, value: orNull(salt + 1, 10, value) };
}

function customersFor(rows: number): number {
  return Math.min(CUSTOMERS, rows);
}

export function orderFields(rows: number, shape: Shape): Field[] {
  const cities = shape === 'multiline' ? CITIES.map((city) => city.replace(', OR', ',\nOR')) : CITIES;
  const fields: Field[] = [
    { name: 'order_id', type: 'integer', value: 'i' },
    { name: 'customer_id', type: 'integer', value: skewed(1, customersFor(rows)) },
    { name: 'product_id', type: 'integer', value: skewed(2, PRODUCTS) },
    { name: 'ordered', type: 'date', value: day(3) },
    { name: 'quantity', type: 'integer', value: `1 + ${draw(4, 20)}` },
    { name: 'amount', type: 'decimal(10,2)', value: orNull(5, 50, money(6)) },
    {
      name: 'status',
      type: 'string',
      value: orNull(7, 20, oneOf(8, ['open', 'shipped', 'returned', 'cancelled'])),
    },
    { name: 'city', type: 'string', value: oneOf(9, cities) },
  ];
  const extras = shape === 'wide' ? WIDE_COLUMNS - fields.length : 0;
  return [...fields, ...Array.from({ length: extras }, (_, at) => filler(at))];
}

function selectList(fields: readonly Field[]): string {
  return fields.map(({ name, value }) => `${value} AS ${name}`).join(', ');
}

/** The files of the workloads. The same size and shape always give the same rows. */
export function tables(rows: number, shape: Shape) {
  const fields = orderFields(rows, shape);
  const all = `range(${rows}) t(i)`;
  // About three in four of these numbers are distinct.
  const repeated = draw(10, Math.ceil(rows * 1.6));
  const item = `{product_id: CAST(hash(i, n) % ${PRODUCTS} AS INTEGER), quantity: n}`;
  const nested = fields.filter(({ name }) => !/^(customer_id|product_id|quantity|city)$/.test(name));
  return {
    'orders.csv': `SELECT ${selectList(fields)} FROM ${all}`,
    'repeats.csv': `SELECT ${repeated} AS order_id, ${selectList(fields.slice(1))} FROM ${all}`,
    // Four in five match an order.
    'payments.csv': `SELECT (i * 7919) % ${rows} + ${Math.floor(rows / 5)} AS order_id, ${day(11)} AS paid,
      ${orNull(12, 20, oneOf(13, ['card', 'transfer', 'cash', 'chèque', 'cash, late']))} AS method FROM ${all}`,
    'customers.csv': `SELECT i AS customer_id, ${oneOf(14, ['Café ', 'Shop ', 'Firm ', 'Store, No. '])} || i AS customer,
      ${orNull(15, 20, "'Region ' || i % 9")} AS region FROM range(${customersFor(rows)}) t(i)`,
    'products.csv': `SELECT i AS product_id, 'Product ' || i AS product FROM range(${PRODUCTS}) t(i)`,
    'copies.json': `SELECT ${selectList(fields)} FROM (SELECT ${repeated} AS i FROM ${all})`,
    // Two items an order on average, so half as many documents as rows.
    'baskets.jsonl': `SELECT ${selectList(nested)}, {id: ${skewed(1, customersFor(rows))}, city: ${oneOf(9, CITIES)}} AS customer,
      [${item} FOR n IN range(1, 2 + ${draw(16, 3)})] AS items FROM range(${rows >> 1}) t(i)`,
  } satisfies Generated;
}

export type WorkloadFile = keyof ReturnType<typeof tables>;
