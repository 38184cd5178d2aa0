import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { extname, join, parse, resolve } from 'node:path';
import { duckdbCommand } from '../support/contenders.ts';
import { type Command, WEIR } from '../support/measure.ts';
import type { Field, Shape, WorkloadFile } from './tables.ts';
import type { Workload } from './workloads.ts';

/** These peers hold a whole JSON array in memory, at about so many times its size. */
const ARRAY_GROWTH = { polars: 11, spark: 3 };

/** A workload on the files of one folder. */
export interface Trial extends Workload {
  readonly folder: string;
  readonly shape: Shape;
  /** All the columns of orders.csv, and those of them that must have their types. */
  readonly fields: readonly Field[];
  readonly declared: readonly Field[];
}

/** In a folder of its own, as each has its own cache. Gives the flow's file. */
export function weirFlow({ folder, files, fields, declared, steps, sinks }: Trial, name: string): string {
  const projection = fields.map(
    (field) => `${field.name} as ${declared.includes(field) ? field.type : 'string'}`,
  );
  const columns = declared.length === 0 ? '' : `output(${projection}), `;
  const script = [
    ...files.map(
      (file) => `source(${file === 'orders.csv' ? columns : ''}path: '../${file}') ~> ${parse(file).name}`,
    ),
    steps,
    ...Object.entries(sinks).map(
      ([file, [stream]], at) => `${stream} sink(path: '../out/${file}') ~> Out${at}`,
    ),
  ];
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, 'flow.dfs'), script.join('\n'));
  return join(name, 'flow.dfs');
}

export function weir(...args: string[]): Command {
  return [process.execPath, WEIR, ...args];
}

/** Each peer reads CSV in two ways, with inferred types and as text, and its faster way counts. */
function readings({ files, fields, declared }: Trial): boolean[] {
  return files[0]?.endsWith('.csv') && declared.length < fields.length ? [true, false] : [false];
}

export function duckdb(trial: Trial): Command[] {
  const { files, declared, before = [], sinks } = trial;
  const types =
    declared.length === 0 ? '' : `, types = {${declared.map(({ name, type }) => `${name}: '${type}'`)}}`;
  const writes = Object.entries(sinks).map(([file, [, sql]]) => `COPY (${sql}) TO 'out/${file}'`);
  return readings(trial).map((asText) => {
    const table = (file: WorkloadFile): string =>
      file.endsWith('.csv')
        ? `read_csv('${file}', all_varchar = ${asText}${file === 'orders.csv' ? types : ''})`
        : `read_json('${file}')`;
    // Not views, which would have each file's layout detected twice.
    const reading = (sql: string): string =>
      files.reduce(
        (text, file) =>
          text.replace(new RegExp(`(FROM|JOIN) (${parse(file).name})\\b`), `$1 ${table(file)} AS $2`),
        sql,
      );
    return duckdbCommand([...before, ...writes].map(reading).join(';\n'));
  });
}

export function canHold({ files, folder }: Trial, peer: keyof typeof ARRAY_GROWTH): boolean {
  const arrays = files.filter((file) => file.endsWith('.json'));
  return arrays.every((file) => statSync(join(folder, file)).size * ARRAY_GROWTH[peer] < totalmem());
}

export function polars(trial: Trial): Command[] {
  if (!canHold(trial, 'polars')) return [];
  const types = JSON.stringify(Object.fromEntries(trial.declared.map(({ name, type }) => [name, type])));
  const program = [
    process.env.WEIR_BENCH_PYTHON ?? 'python3',
    resolve('bench/peers/polars_jobs.py'),
  ] as const;
  return readings(trial).map((asText) => [...program, trial.name, asText ? 'text' : 'typed', types]);
}

/** With every schema stated, which spares Spark a pass, and with its output left in parts. */
export function sparkStatements({ folder, shape, files, fields, declared, sinks }: Trial): string[] {
  const columns = (typed: readonly Field[]): string =>
    fields.map((field) => `${field.name} ${typed.includes(field) ? field.type : 'string'}`).join();
  const schemas: Partial<Record<WorkloadFile, string>> = {
    'orders.csv': columns(declared),
    'copies.json': columns(fields.filter(({ type }) => type !== 'date')),
    'baskets.jsonl':
      'order_id int, ordered string, customer struct<city string>, items array<struct<product_id int, quantity int>>',
  };
  const csv = `csv OPTIONS (header true, multiLine ${shape === 'multiline'}, escape '"', ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false`;
  const using: Readonly<Record<string, string>> = {
    '.csv': csv,
    '.json': 'json OPTIONS (multiLine true',
    '.jsonl': 'json OPTIONS (ignoreNullFields false',
    '.parquet': "parquet OPTIONS (compression 'snappy'",
  };
  return [
    ...files.map(
      (file) =>
        `CREATE TEMP VIEW ${parse(file).name} ${schemas[file] ? `(${schemas[file]})` : ''} USING ${using[extname(file)]}, path '${join(folder, file)}')`,
    ),
    ...Object.entries(sinks).map(
      ([file, [, sql, sparkSql = sql]]) =>
        `INSERT OVERWRITE DIRECTORY USING ${using[extname(file)]}, path '${join(folder, 'out', file)}') ${sparkSql}`,
    ),
  ];
}
