import { STRING } from '../../../expressions/types.ts';
import type { DelimitedTable } from '../../../plan/tables/delimited.ts';
import { fileList, string, typeName } from '../quote.ts';

const NOT_BLANK = string(String.raw`[^\s\p{Z}]`);
const UNTIDY = "error('the file is less tidy than its start')";

function fieldNames({ width }: DelimitedTable): string[] {
  return Array.from({ length: width }, (_, at) => `f${at}`);
}

function readCsv(table: DelimitedTable, files: string): string {
  const { quote, longestRowBytes } = table;
  const options = [
    `auto_detect = false, header = false, skip = ${table.skipRows}`,
    `delim = ${string(table.delimiter)}, quote = ${string(quote)}, escape = ${string(quote)}`,
    `new_line = ${string(table.lineEnd.replace('\r', '\\r').replace('\n', '\\n'))}, compression = 'none'`,
    ...(table.isPadded ? ['null_padding = true'] : []),
    // In a single column, only the quotes tell an empty value from an empty line.
    ...(table.width === 1 ? ['allow_quoted_nulls = false'] : []),
    ...(longestRowBytes === undefined
      ? []
      : [`max_line_size = ${longestRowBytes}, buffer_size = ${2 * longestRowBytes}`]),
    `columns = {${fieldNames(table)
      .map((name, at) => `${name}: ${string(typeName(table.types?.[at] ?? STRING))}`)
      .join(', ')}}`,
  ];
  return `read_csv(${files}, ${options.join(', ')})`;
}

/** Whether any of the fields holds something. The first test spares most rows the second. */
function isFilled(table: DelimitedTable, fields: readonly string[], otherwise = 'false'): string {
  const tests =
    table.width === 1
      ? ['f0 IS NOT NULL']
      : [`${fields[0]} >= '!'`, `regexp_matches(concat(${fields.join(', ')}), ${NOT_BLANK})`];
  return `CASE ${tests.map((test) => `WHEN ${test} THEN true`).join(' ')} ELSE ${otherwise} END`;
}

/** A field that ends in the escape character may have been closed by a quote that it escapes. */
function needsEscapes({ escape: sign, quote }: DelimitedTable, field: string): string {
  const closed = `${field} || ${string(quote)}`;
  const uses = [sign + sign, sign + quote].map((text) => `contains(${closed}, ${string(text)})`);
  return `CASE WHEN contains(${field}, ${string(sign)}) THEN ${uses.join(' OR ')} END`;
}

function fieldValue(table: DelimitedTable, field: string): string {
  const isSpaced = table.isSpaced && field !== 'f0';
  const value = isSpaced ? `ltrim(${field}, ' ')` : field;
  const nulls = [...table.nullValues, ...(table.width === 1 || isSpaced ? [''] : [])];
  return nulls.length === 0
    ? field
    : `CASE WHEN ${value} IN (${nulls.map(string).join(', ')}) THEN NULL ELSE ${value} END`;
}

export function printDelimitedTable(table: DelimitedTable, files: string): string {
  const { emptyRows } = table;
  // In a single column, the engine takes an empty line for a row.
  if (table.types !== undefined)
    return table.width === 1 ? `(FROM ${readCsv(table, files)} WHERE f0 IS NOT NULL)` : readCsv(table, files);
  const fields = fieldNames(table);
  const changed = fields.flatMap((field) =>
    fieldValue(table, field) === field ? [] : `${fieldValue(table, field)} AS ${field}`,
  );
  const select = `SELECT *${changed.length > 0 ? ` REPLACE (${changed.join(', ')})` : ''} FROM ${readCsv(table, files)}`;
  if (emptyRows === 'none') return changed.length > 0 ? `(${select})` : readCsv(table, files);
  return `(${select} WHERE ${emptyRows === 'skip' ? isFilled(table, fields) : isFilled(table, [`f${emptyRows.filledField}`], UNTIDY)})`;
}

/**
 * Parses every field, and gives the counts of rows that are filled, that are empty, that are short, and that the scan
 * may misread: those that may use escapes, lines of only spaces, which padding would turn into rows, and those with
 * spaces before a quote, where padding would hide that a field was split.
 */
export function printRowCensus(table: DelimitedTable): string {
  const fields = fieldNames(table);
  const escaped =
    table.escape === ''
      ? 'false'
      : needsEscapes(table, `concat_ws(${string(table.quote)}, ${fields.join(', ')})`);
  const spaced = table.isPadded
    ? fields.map((field) => `(${field} < '!' AND contains(${field}, ${string(table.quote)}))`)
    : [];
  // No bare field is a line break, so only a missing one is null.
  const nulls = table.isPadded ? ', nullstr = chr(10), allow_quoted_nulls = false' : '';
  const lacks = (field: number): string => (table.isPadded ? `f${field} IS NULL` : 'false');
  const scan = readCsv(table, `${fileList(table.files)}, hive_partitioning = false${nulls}`);
  const rows = `SELECT ${isFilled(table, fields)} AS filled, ${[escaped, ...spaced].join(' OR ')} AS misread, ${lacks(table.width - 1)} AS short, ${lacks(1)} AS single FROM ${scan}`;
  const counted = [
    'filled',
    'NOT filled',
    table.emptyRows === 'none' ? 'short' : 'short AND filled',
    'misread OR (single AND NOT filled)',
  ];
  return `SELECT ${counted.map((test) => `count(*) FILTER (${test})`).join(', ')} FROM (${rows})`;
}
