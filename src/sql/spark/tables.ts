import type { Column } from '../../expressions/expr.ts';
import { isIntegral, type Type } from '../../expressions/types.ts';
import type { FileTable } from '../../plan/file-table.ts';
import type { RelationOf, SortKey } from '../../plan/relation.ts';
import type { DelimitedTable } from '../../plan/tables/delimited.ts';
import type { JsonTable, ParquetTable, TypedTable } from '../../plan/tables/typed.ts';
import { selectList } from '../print-query.ts';
import { delimitedField, delimitedRows, linesOf, UNTIDY } from './delimited.ts';
import { identifier, string, typeName } from './quote.ts';

/** Files for Spark to read under a name. */
export interface View {
  readonly name: string;
  readonly format: 'csv' | 'json' | 'parquet' | 'text';
  readonly urls: readonly string[];
  readonly schema?: string | undefined;
  readonly options?: Readonly<Record<string, string>>;
  /** A view hides what Spark knows of a row's file, unless that is a column of it. */
  readonly items?: readonly string[];
  /** An aggregate that gives the number of the table's rows, where that is not known already. */
  readonly count?: string | undefined;
}

/** Spark reads globs, skips names that start with `_` or `.`, and unpacks by the extension. */
const PLAIN_PATH = /^(\/[\w .=-]+)*\/[a-z\d][\w .=-]*\.(csv|tsv|txt|parquet|jsonl?|ndjson)$/i;

export function hasPlainPaths({ files }: FileTable): boolean {
  return files.every((file) => PLAIN_PATH.test(file)) && new Set(files).size === files.length;
}

/** The types that JSON has values of. Spark reads the others by rules of its own. */
function isJsonType(type: Type): boolean {
  if (type.kind === 'array') return isJsonType(type.element);
  if (type.kind === 'map') return type.key.kind === 'string' && isJsonType(type.value);
  if (type.kind === 'struct') return type.fields.every((field) => isJsonType(field.type));
  return isIntegral(type) || ['string', 'boolean', 'double', 'decimal'].includes(type.kind);
}

/** Whether Spark's reading of the table either is exact or fails. */
export function isReadable(table: FileTable): table is DelimitedTable | TypedTable {
  if (table.format === 'parquet') return !table.columns.some(({ isVariant }) => isVariant);
  if (table.format === 'json') {
    const { form, asText, columns, mayRepeatKeys } = table;
    // Spark would keep one of the values, without a word.
    if (mayRepeatKeys) return false;
    return (
      form !== 'documents' && !asText && columns.length > 0 && columns.every(({ type }) => isJsonType(type))
    );
  }
  if (table.format !== 'delimited') return false;
  const { width, skipRows, isSpaced, emptyRows, delimiter, quote } = table;
  return (
    width > 1 &&
    skipRows <= 1 &&
    !isSpaced &&
    !table.isPadded &&
    emptyRows !== 'skip' &&
    /^[,;|\t]$/.test(delimiter) &&
    /^"?$/.test(quote)
  );
}

/** Without `isTyped`, Spark finds the types of Parquet files itself. */
export function viewOf(
  name: string,
  table: DelimitedTable | TypedTable,
  urls: readonly string[],
  isTyped = true,
): View {
  const items = ['*', '_metadata.file_block_start AS weir_block'];
  if (urls.length > 1) items.push('_metadata.file_path AS weir_file');
  const options = { recursiveFileLookup: 'true' };
  if (table.format === 'delimited') {
    const lines = linesOf(table);
    return { name, urls, items, ...lines, options: { ...options, ...lines.options } };
  }
  const schema = table.columns
    .map((column) => `${identifier(column.name)} ${typeName(column.type)}`)
    .join(', ');
  if (table.format === 'parquet') {
    items.push('_metadata.row_index AS weir_row');
    return { name, format: 'parquet', urls, items, options, schema: isTyped ? schema : undefined };
  }
  const strictly = {
    mode: 'FAILFAST',
    allowSingleQuotes: 'false',
    columnNameOfCorruptRecord: 'weir: no such column',
    multiLine: String(table.form === 'array'),
  };
  return {
    name,
    format: 'json',
    urls,
    items,
    schema,
    options: { ...options, ...strictly },
    // Counting keeps a filter out of the parser, where it would spare the rest of a dropped document.
    count: table.rows === undefined ? 'count(1)' : undefined,
  };
}

/** Whether `DESCRIBE` has found the columns that the plan expects. */
export function hasColumns({ columns }: ParquetTable, described: readonly (readonly unknown[])[]): boolean {
  const plain = (type: unknown): string =>
    String(type).replaceAll('`', '').replaceAll('_ntz', '').toLowerCase();
  return columns.every(
    ({ name, type }, at) => described[at]?.[0] === name && plain(described[at][1]) === plain(typeName(type)),
  );
}

/**
 * The tests for a JSON value that DuckDB reads otherwise. Spark lets a map have a key twice. Where an empty object or
 * a list of nulls is read as text, it keeps the spaces in it.
 */
function misreadings(value: string, type: Type, table: JsonTable, depth = 0): string[] {
  const among = (items: string, item: Type): string[] =>
    misreadings(`item${depth}`, item, table, depth + 1).map(
      (test) => `exists(${items}, item${depth} -> ${test})`,
    );
  if (type.kind === 'array') return among(value, type.element);
  if (type.kind === 'map')
    return [
      `size(array_distinct(map_keys(${value}))) < size(${value})`,
      ...among(`map_values(${value})`, type.value),
    ];
  if (type.kind === 'struct')
    return type.fields.flatMap((field) =>
      misreadings(`${value}.${identifier(field.name)}`, field.type, table, depth),
    );
  const pattern = string('\\A[\\[{][nul,]*+\\s[\\snul,]*+[\\]}]\\z');
  return type.kind === 'string' && table.hasHollowValues !== false
    ? [`((startswith(${value}, '{') OR startswith(${value}, '[')) AND ${value} RLIKE ${pattern})`]
    : [];
}

function typedField(table: TypedTable, field: number, type: Type): string {
  const name = identifier(table.columns[field]?.name ?? '');
  const tests = table.format === 'json' ? misreadings(name, type, table) : [];
  const value =
    tests.length > 0 ? `if(${tests.join(' OR ')}, raise_error(${string(UNTIDY)}), ${name})` : name;
  return `CAST(${value} AS ${typeName(type)})`;
}

/**
 * The view with `weir_number`, the place from 1 of each row's file. Spark may respell the start of a URL, so a file is
 * known by as few of its last names as tell it from the others.
 */
function withFileNumbers({ name, urls }: View): string {
  const endsOf = (depth: number): string[] =>
    urls.map((url) => url.replaceAll(' ', '%20').split('/').slice(-depth).join('/'));
  let depth = 1;
  while (new Set(endsOf(depth)).size < new Set(urls).size) depth++;
  const files = `VALUES ${endsOf(depth)
    .map((end, at) => `(${string(end)}, ${at + 1})`)
    .join(', ')}`;
  const joined = `${name} LEFT JOIN (${files}) AS files(weir_end, weir_place) ON substring_index(weir_file, '/', -${depth}) = weir_end`;
  return `(SELECT /*+ BROADCAST(files) */ *, coalesce(weir_place, raise_error(${string(UNTIDY)})) AS weir_number FROM ${joined})`;
}

/** `order` has the columns for a row's file, block and place, where the order is seen. */
export function printScan(node: RelationOf<'scan'>, view: View, order: readonly SortKey[]): string {
  const table = node.table as DelimitedTable | TypedTable;
  const isNumbered =
    view.urls.length > 1 && (order.length > 0 || node.fields.some(({ field }) => field === 'file'));
  const [from, file] = isNumbered ? [withFileNumbers(view), 'weir_number'] : [view.name, '1'];
  // Spark gives the blocks of one file to its tasks in their order, and a constant costs a sort nothing.
  const block = view.urls.length === 1 || table.format === 'parquet' ? '0L' : 'weir_block';
  const places = [
    `bigint(${file})`,
    block,
    table.format === 'parquet' ? 'weir_row' : 'monotonically_increasing_id()',
  ];
  const path = `element_at(array(${table.files.map(string).join(', ')}), ${file})`;
  const extras = [
    ...order.map(({ column }, at) => [column, places[at] as string] as const),
    ...node.fields.flatMap(({ column, field }) => (field === 'file' ? [[column, path] as const] : [])),
  ];
  const values = node.fields.flatMap(({ column, field }): (readonly [Column, string])[] => {
    if (field === 'file') return [];
    return [
      [
        column,
        table.format === 'delimited' ? delimitedField(table, field) : typedField(table, field, column.type),
      ],
    ];
  });
  if (table.format !== 'delimited') return `${selectList(node, [...values, ...extras])} FROM ${from}`;
  const carried =
    extras.length === 0
      ? ''
      : selectList({ columns: extras.map(([column]) => column) }, extras).replace('SELECT', ',');
  return `${selectList(node, values)} FROM ${delimitedRows(table, from, carried)}`;
}
