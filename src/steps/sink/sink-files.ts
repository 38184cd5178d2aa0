import { integer, long, sql } from '../../expressions/build.ts';
import { cast } from '../../expressions/cast.ts';
import { check, constantOf } from '../../expressions/check.ts';
import type { Column, Expr } from '../../expressions/expr.ts';
import { fieldsNamed, type Row } from '../../expressions/row.ts';
import { BOOLEAN, LONG, STRING } from '../../expressions/types.ts';
import { filter } from '../../plan/build.ts';
import type { NamedColumn } from '../../plan/output.ts';
import { FlowError } from '../../script/faults.ts';
import type { RowBuilder } from '../support/row-builder.ts';
import { fieldInOption } from './sink-columns.ts';
import { optionError, type SinkStep, unsupported } from './sink-options.ts';
import { partitioning } from './sink-place.ts';
import { type RowNaming, RUN_ID, type SinkFile, type SinkFormat } from './sink-plan.ts';

const MOST_PARTS = 1000;
/** What Spark and Hive call the folder of a key that is null or empty. */
const NO_KEY = '__HIVE_DEFAULT_PARTITION__';

/** Makes the columns that a file takes from the sink's own. */
type Written = (columns: readonly NamedColumn[]) => readonly NamedColumn[];

function partName(format: SinkFormat): string {
  const extension = { delimited: 'csv', json: 'json', parquet: 'parquet', excel: 'xlsx' }[format.format];
  const isGzipped = format.format !== 'excel' && format.format !== 'parquet' && format.compression === 'gzip';
  return `part-00000-${RUN_ID}-c000.${extension}${isGzipped ? '.gz' : ''}`;
}

/** The name of a further part, from that of the first. */
export function partOf(first: string, number: number): string {
  return first.replace(/\d+/, String(number).padStart(5, '0'));
}

function partCount(step: SinkStep, rows: RowBuilder): number {
  const [node] = partitioning(step, 'hash', 'roundRobin') ?? [];
  if (node === undefined) return 1;
  const count = Number(constantOf(check(node, rows.scope), node.span, rows.scope, 'a number of partitions'));
  if (count > MOST_PARTS)
    throw new FlowError('option', `a sink numbers at most ${MOST_PARTS} files`, node.span);
  return Math.max(1, Math.trunc(count) || 1);
}

function fixedNames(step: SinkStep, rows: RowBuilder, format: SinkFormat): string[] {
  const { partitionFileNames = [], filePattern, saveMode, truncate, rowUrlColumn } = step.options;
  const length = filePattern?.includes('[n]') ? partCount(step, rows) : 1;
  const names = filePattern
    ? Array.from({ length }, (_, at) => filePattern.replaceAll('[n]', String(at + 1)))
    : partitionFileNames.filter(Boolean);
  if (names.some((name) => name.includes(RUN_ID)))
    throw optionError(step, 'partitionFileNames', "a file's name cannot hold the character NUL");
  if (names.length > 0) return names;
  if (saveMode === 'overwrite' && !truncate && !rowUrlColumn)
    unsupported(
      step,
      'saveMode',
      'part files get new names in each run, so they overwrite nothing',
      'add truncate: true to clear the folder, or name the file in partitionFileNames',
    );
  return [partName(format)];
}

function hiveName(text: string): string {
  return text.replace(
    /[^ -~\P{ASCII}]|["#%'*/:=?\\{[\]^]/gu,
    (found) => `%${found.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** The columns of `partitionBy('key', 0, …)`, each of which makes a level of folders. */
function folderKeys(step: SinkStep, rows: RowBuilder): { name: string; value: Expr }[] {
  return (partitioning(step, 'key') ?? []).slice(1).map((node) => {
    const value = check(node, rows.scope);
    if (node.kind === 'name') return { name: node.name, value };
    throw new FlowError('arguments', "partitionBy('key', …) takes columns", node.span, 'derive one first');
  });
}

/** The column that names each row's file or folder. It need not be among those that are written. */
function nameColumn(step: SinkStep, row: Row): Column | undefined {
  const option = step.options.rowUrlColumn ? 'rowUrlColumn' : 'rowFolderUrlColumn';
  const name = step.options[option];
  return name
    ? (fieldsNamed(row.fields, name)[0] ?? fieldInOption(step, option, name, step.input))?.column
    : undefined;
}

function rowNaming(step: SinkStep, rows: RowBuilder, row: Row, file: string): RowNaming | undefined {
  const levels = folderKeys(step, rows);
  const named = nameColumn(step, row);
  const values = [...levels.map(({ value }) => value), ...(named ? [named] : [])];
  if (values.length === 0) return undefined;
  const keys = values.map((value) => rows.add('key', sql(STRING, "nullif($0, '')", cast(value, STRING))));
  const pathOf: RowNaming['pathOf'] = (key) => {
    const folders = levels.map(({ name }, at) => `${hiveName(name)}=${hiveName(key[at] ?? NO_KEY)}`);
    if (named === undefined) return [...folders, file].join('/');
    const own = key.at(-1);
    if (!own || own.includes(RUN_ID)) return undefined;
    return (step.options.rowUrlColumn ? [...folders, own] : [own, ...folders, file]).join('/');
  };
  return { keys, pathOf };
}

/** The part, from 0, of each row: by its `hash` columns, or else in turn. */
function partOfRow(step: SinkStep, rows: RowBuilder, count: number): Column {
  const hashed = (partitioning(step, 'hash') ?? []).slice(1).map((node) => check(node, rows.scope));
  const number =
    hashed.length > 0 ? sql(LONG, 'CAST(hash($0..) >> 1 AS BIGINT)', ...hashed) : rows.position();
  return rows.add('part', sql(LONG, '$0 % $1', number, integer(count)));
}

/** The files of a sink that writes into a folder, as ADF's options name them. */
export function filesInFolder(
  step: SinkStep,
  rows: RowBuilder,
  row: Row,
  format: SinkFormat,
  written: Written,
): SinkFile[] {
  const names = fixedNames(step, rows, format);
  const naming = rowNaming(step, rows, row, names[0] as string);
  if (naming !== undefined) {
    if (format.format === 'excel')
      throw new FlowError('option', 'rows cannot choose their workbook', step.span, 'write a sink for each');
    // As in Spark, a key is told by its folder alone.
    const levels = new Set(folderKeys(step, rows).map(({ name }) => name.toLowerCase()));
    const kept = row.fields.filter(({ name }) => !levels.has(name.toLowerCase()));
    if (kept.length === 0 && !row.partial)
      throw new FlowError('no-columns', `${step.name} has no columns to write beside its keys`, step.span);
    const columns = written(kept);
    return [{ name: naming, output: { step: step.name, input: rows.plan, columns } }];
  }
  const part = names.length > 1 ? partOfRow(step, rows, names.length) : undefined;
  const columns = written(row.fields);
  return names.map((name, at) => {
    const input = part ? filter(rows.plan, sql(BOOLEAN, '$0 = $1', part, long(at))) : rows.plan;
    const mayHaveParts = name.includes(RUN_ID) && partitioning(step, 'hash', 'roundRobin') === undefined;
    return { name, output: { step: step.name, input, columns }, mayHaveParts };
  });
}
