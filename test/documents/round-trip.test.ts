import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runFlow } from '../../src/index.ts';
import { scriptName } from '../../src/script/quote.ts';
import { identifier, string } from '../../src/sql/duckdb/quote.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';

const session = useSession();

const AWKWARD = [
  '"',
  "'",
  ',',
  ';',
  '\t',
  '|',
  '\\',
  '=1+1',
  '#',
  '<b>&amp;',
  '_x0041_',
  'é',
  '漢',
  '😀',
  ' ',
  'a',
  'null',
  '007',
  '1e3',
  '2024-01-02',
  '[',
  '$',
  '.',
  '%',
];
const pieces = (extra, minLength) =>
  fc.array(fc.constantFrom(...AWKWARD, ...extra), { minLength, maxLength: 4 }).map((parts) => parts.join(''));
const moment = fc.date({ min: new Date('1900-03-01'), max: new Date('9999-12-31'), noInvalidDate: true });
const scaled = (digits, scale) =>
  fc.bigInt({ min: 1n - 10n ** digits, max: 10n ** digits - 1n }).map((units) =>
    String(units)
      .replace(/\d+/, (all) => all.padStart(scale + 1, '0'))
      .replace(new RegExp(`\\d{${scale}}$`), '.$&'),
  );

/** The script's type, the engine's, and values as text that the engine casts. */
const TYPES = [
  ['string', 'VARCHAR', pieces(['\n', '\r\n', '{', '}'], 0)],
  ['boolean', 'BOOLEAN', fc.boolean()],
  ['integer', 'INTEGER', fc.integer()],
  ['long', 'BIGINT', fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })],
  ['decimal(10,3)', 'DECIMAL(10,3)', scaled(10n, 3)],
  ['decimal(38,20)', 'DECIMAL(38,20)', scaled(37n, 20)],
  ['double', 'DOUBLE', fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)],
  ['date', 'DATE', moment.map((date) => date.toISOString().slice(0, 10))],
  ['timestamp', 'TIMESTAMP', moment.map((date) => date.toISOString())],
] as const;

const column = (rows) =>
  fc.constantFrom(...TYPES).chain(([type, engineType, value]) =>
    fc.record({
      name: pieces([], 1).map((name) => name.trim() || 'blank'),
      type: fc.constant(type),
      engineType: fc.constant(engineType),
      values: fc.array(fc.option<unknown>(value, { freq: 4 }), { minLength: rows, maxLength: rows }),
    }),
  );

/** The row numbers keep a row of nulls apart from an empty line. */
const tables = fc
  .integer({ min: 1, max: 6 })
  .chain((rows) =>
    fc
      .uniqueArray(column(rows), { minLength: 1, maxLength: 5, selector: ({ name }) => name.toLowerCase() })
      .map((columns) => [
        { name: 'row', type: 'integer', engineType: 'INTEGER', values: [...Array(rows).keys()] },
        ...columns,
      ]),
  );

function select(columns) {
  const cell = ({ name, engineType, values }, row) =>
    `CAST(${values[row] === null ? 'NULL' : string(String(values[row]))} AS ${engineType}) AS ${identifier(name)}`;
  return columns[0].values
    .map((row) => `SELECT ${columns.map((each) => cell(each, row)).join(', ')}`)
    .join(' UNION ALL ');
}

test.each([
  ['csv', false],
  ['tsv', false],
  ['json', true],
  ['jsonl', true],
  ['parquet', true],
  ['xlsx', false],
])('a table written as %s is read back the same', { timeout: 120_000 }, async (extension, keepsEmptyText) => {
  const { folder, path } = workspace();
  const { engine } = session();
  const copy = (from, to, declared = '') =>
    runFlow(
      { script: `source(${declared}path: '${from}') ~> In\nIn sink(path: '${to}') ~> Out`, folder },
      { session: session() },
    );
  const contents = async (file) => {
    const rows = await engine.query(`SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ${string(path(file))}`);
    const columns = await engine.query(
      `SELECT column_name, column_type FROM (DESCRIBE FROM ${string(path(file))})`,
    );
    return {
      columns,
      rows: rows.map((row) => row.map((value) => (value === '' && !keepsEmptyText ? null : value))),
    };
  };
  const property = fc.asyncProperty(tables, async (columns) => {
    await engine.query(`COPY (${select(columns)} ORDER BY 1) TO ${string(path('before.parquet'))}`);
    await copy('before.parquet', `copy.${extension}`);
    const declared = columns.map(({ name, type }) => `${scriptName(name)} as ${type}`).join(', ');
    await copy(`copy.${extension}`, 'after.parquet', `output(${declared}), `);
    expect(await contents('after.parquet')).toEqual(await contents('before.parquet'));
  });
  await fc.assert(property, { seed: 20, numRuns: 12 });
});
