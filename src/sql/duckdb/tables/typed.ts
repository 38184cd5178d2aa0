import type { JsonTable, ParquetTable, TypedTable } from '../../../plan/tables/typed.ts';
import { fileList, identifier, string, typeName } from '../quote.ts';

/** No column of a user's is likely to have this name, as one named `file` would. */
const FILE_COLUMN = 'weir: file of the row';
const JSON_FORMATS = { lines: 'newline_delimited', array: 'array', documents: 'unstructured' } as const;
/** The engine's own default, from which it also sizes its buffers. */
const USUAL_DOCUMENT_BYTES = 1 << 24;

function filesOf({ files }: TypedTable, withFileName: boolean): string {
  const fileName = withFileName ? `, filename = ${string(FILE_COLUMN)}` : '';
  return `${fileList(files)}, hive_partitioning = false${fileName}`;
}

function jsonFilesOf(table: JsonTable, withFileName: boolean): string {
  const longest = Math.max(table.longest, USUAL_DOCUMENT_BYTES);
  return `${filesOf(table, withFileName)}, format = '${JSON_FORMATS[table.form]}', compression = 'uncompressed', maximum_object_size = ${longest}`;
}

function select(values: readonly string[], from: string, withFileName: boolean): string {
  const items = values.map((value, at) => `${value} AS f${at}`);
  if (withFileName) items.push(`${identifier(FILE_COLUMN)} AS file`);
  return `(SELECT ${items.join(', ') || '1'} FROM ${from})`;
}

function printParquet(table: ParquetTable, withFileName: boolean): string {
  // By position, as the engine renames columns that differ only in case.
  const names = table.columns.map((_, at) => `c${at}`);
  const values = table.columns.map(({ type, isVariant }, at) =>
    isVariant ? `CAST(c${at} AS JSON) ->> '$'` : `CAST(c${at} AS ${typeName(type)})`,
  );
  if (table.isNumbered) values.push('file_row_number');
  return select(values, `read_parquet(${filesOf(table, withFileName)}) t(${names.join(', ')})`, withFileName);
}

function printJson(table: JsonTable, withFileName: boolean): string {
  const { columns, asText } = table;
  const files = jsonFilesOf(table, withFileName);
  if (asText || columns.length === 0) {
    const values = columns.map(({ type }, at) => `CAST(${at === 0 ? 'json' : 'NULL'} AS ${typeName(type)})`);
    return select(values, `read_json_objects(${files})`, withFileName);
  }
  const types = columns.map(({ name, type }) => `${identifier(name)}: ${string(typeName(type))}`);
  return select(
    columns.map(({ name }) => identifier(name)),
    `read_json(${files}, auto_detect = false, records = true, columns = {${types.join(', ')}})`,
    withFileName,
  );
}

export function printTypedTable(table: TypedTable, withFileName: boolean): string {
  return table.format === 'json' ? printJson(table, withFileName) : printParquet(table, withFileName);
}

/** A row for each distinct schema: the files that have it, and its nodes, depth first: name, the engine's type, children, digits. */
export function printParquetSchemas(files: readonly string[]): string {
  const node = '[name, duckdb_type, CAST(num_children AS VARCHAR), CAST(precision AS VARCHAR)]';
  const schemas = `SELECT file_name, list(${node} ORDER BY column_id) AS nodes FROM parquet_schema(${fileList(files)}) GROUP BY file_name`;
  return `SELECT list(file_name), nodes FROM (${schemas}) GROUP BY nodes`;
}

/** A row for each file: its name, and how many rows it has. */
export function printParquetCounts(files: readonly string[]): string {
  return `SELECT file_name, num_rows FROM parquet_file_metadata(${fileList(files)})`;
}
