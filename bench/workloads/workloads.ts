import type { Field, WorkloadFile } from './tables.ts';

export interface Workload {
  readonly name: string;
  /** Each is a source, and a table in SQL, named after its file. */
  readonly files: readonly WorkloadFile[];
  /** The columns of orders.csv that must have their types. */
  readonly typed?: (field: Field) => boolean;
  /** Steps from the sources to the streams that `sinks` names. */
  readonly steps: string;
  /** By file, the stream that goes there, and the same rows in SQL. */
  readonly sinks: Readonly<Record<string, readonly [stream: string, sql: string, sparkSql?: string]>>;
  /** What DuckDB's queries need first. */
  readonly before?: readonly string[];
  /** The rows must come in the order of the files. */
  readonly ordered?: boolean;
}

const STATUSES = ['open', 'shipped', 'returned'];
const RUNNING = 'OVER (PARTITION BY customer_id ORDER BY order_id)';

/** The fastest known SQL that gives each key's first row, in order: DISTINCT ON and first() take any. */
function firstRows(table: string, key: string): string[] {
  return [
    `CREATE TEMP TABLE t AS FROM ${table}`,
    'SET VARIABLE n = (SELECT count(*) FROM t)',
    `SET VARIABLE keep = (SELECT bitstring_agg(r, 0, getvariable('n')) FROM (SELECT min(rowid) r FROM t GROUP BY ${key}))`,
  ];
}

const FIRST_ROWS = "FROM t WHERE get_bit(getvariable('keep'), rowid::INT) = 1";

function sparkFirstRows(table: string): string {
  const numbered = `SELECT *, monotonically_increasing_id() AS at FROM ${table}`;
  const ranked = `SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY at) AS n FROM (${numbered})`;
  return `SELECT * EXCEPT (at, n) FROM (${ranked}) WHERE n = 1 ORDER BY at`;
}

export const WORKLOADS: readonly Workload[] = [
  {
    name: 'star join',
    files: ['orders.csv', 'customers.csv', 'products.csv'],
    steps:
      'orders, customers join(using(customer_id)) ~> Two\nTwo, products join(using(product_id)) ~> Result',
    sinks: {
      'out.csv': [
        'Result',
        'SELECT orders.*, customer, region, product FROM orders JOIN customers USING (customer_id) JOIN products USING (product_id)',
      ],
    },
  },
  {
    name: 'full outer join',
    files: ['orders.csv', 'payments.csv'],
    steps: "orders, payments join(using(order_id), joinType: 'outer') ~> Result",
    sinks: { 'out.csv': ['Result', 'SELECT * FROM orders FULL JOIN payments USING (order_id)'] },
  },
  {
    name: 'union',
    files: ['orders.csv', 'repeats.csv'],
    steps: 'orders, repeats union(byName: true) ~> Result',
    sinks: { 'out.csv': ['Result', 'SELECT * FROM orders UNION ALL SELECT * FROM repeats'] },
    ordered: true,
  },
  {
    name: 'dedupe of CSV',
    files: ['repeats.csv'],
    steps: 'repeats dedupe(by(order_id)) ~> Result',
    before: firstRows('repeats', 'order_id'),
    sinks: { 'out.csv': ['Result', FIRST_ROWS, sparkFirstRows('repeats')] },
    ordered: true,
  },
  {
    name: 'dedupe of a JSON array',
    files: ['copies.json'],
    steps: 'copies dedupe(by(order_id)) ~> Result',
    before: firstRows('copies', 'order_id'),
    sinks: { 'out.jsonl': ['Result', FIRST_ROWS, sparkFirstRows('copies')] },
    ordered: true,
  },
  {
    name: 'nested JSON, flatten and join',
    files: ['baskets.jsonl', 'products.csv'],
    steps: `baskets foldDown(unroll(items), mapColumn(order_id, ordered, city = customer.city, product_id = items.product_id, quantity = items.quantity)) ~> Items
      products derive(product_id = toInteger(product_id)) ~> Products2
      Items, Products2 join(using(product_id)) ~> Result`,
    sinks: {
      'out.csv': [
        'Result',
        ...(['unnest', 'explode'].map(
          (unroll) => `SELECT order_id, ordered, city, item.product_id, item.quantity, product
            FROM (SELECT order_id, ordered, customer.city, ${unroll}(items) AS item FROM baskets) AS items
            JOIN products ON item.product_id = CAST(products.product_id AS INTEGER)`,
        ) as [string, string]),
      ],
    },
  },
  {
    name: 'grouped totals',
    files: ['orders.csv'],
    typed: ({ name }) => name === 'amount',
    steps:
      'orders aggregate(groupBy(product_id), orders = count(), total = coalesce(sum(amount), 0)) ~> Result',
    sinks: {
      'out.csv': [
        'Result',
        'SELECT product_id, count(*) AS orders, coalesce(sum(amount), 0) AS total FROM orders GROUP BY product_id',
      ],
    },
  },
  {
    name: 'window',
    files: ['orders.csv'],
    typed: ({ name }) => name === 'order_id' || name === 'quantity',
    steps: 'orders window(over(customer_id), asc(order_id), nth = rank(), so_far = sum(quantity)) ~> Result',
    sinks: {
      'out.csv': [
        'Result',
        `SELECT *, rank() ${RUNNING} AS nth, sum(quantity) ${RUNNING} AS so_far FROM orders`,
      ],
    },
  },
  {
    name: 'split to four sinks',
    files: ['orders.csv'],
    steps: `orders split(${STATUSES.map((status) => `status == '${status}'`)}) ~> Split@(${STATUSES}, other)`,
    before: ['CREATE TEMP TABLE t AS FROM orders'],
    sinks: Object.fromEntries(
      [...STATUSES, 'other'].map((name) => {
        const where =
          name === 'other'
            ? `coalesce(status, '') NOT IN ('${STATUSES.join("', '")}')`
            : `status = '${name}'`;
        return [
          `${name}.csv`,
          [`Split@${name}`, `FROM t WHERE ${where}`, `SELECT * FROM orders WHERE ${where}`],
        ];
      }),
    ),
    ordered: true,
  },
  {
    name: 'CSV to Parquet',
    files: ['orders.csv'],
    typed: () => true,
    steps: '',
    sinks: { 'out.parquet': ['orders', 'SELECT * FROM orders'] },
    ordered: true,
  },
];
