import type { DelimitedTable } from '../../plan/tables/delimited.ts';
import { string } from './quote.ts';

/** The failure of a scan that has met what it cannot read exactly. */
export const UNTIDY = 'weir: the file is too untidy for the cluster';

const FAIL = `raise_error(${string(UNTIDY)})`;

interface Lines {
  readonly format: 'csv' | 'text';
  readonly schema: string;
  readonly options?: Readonly<Record<string, string>>;
  readonly count: string;
}

/** Spark's reader of plain text is the quicker, but a task cannot tell in it where the second of its files starts. */
function isPlainText({ files, skipRows }: DelimitedTable): boolean {
  return files.length === 1 || skipRows === 0;
}

/** Whole lines, as Spark's own parser lets pass what a strict reading refuses. */
export function linesOf(table: DelimitedTable): Lines {
  const schema = 'line STRING';
  if (isPlainText(table))
    return { format: 'text', schema, count: `count_if(line <> '') - ${table.skipRows}` };
  const options = { header: 'true', sep: '\u0001', quote: '', mode: 'FAILFAST' };
  return { format: 'csv', schema, options, count: 'count(1)' };
}

function literally(character: string): string {
  return `\\x{${character.codePointAt(0)?.toString(16)}}`;
}

/** A line's fields, with their quotes. Null for bytes that are not UTF-8, an escape, or a quote out of place. */
function fieldsOfLine(table: DelimitedTable): string {
  const { delimiter, quote, escape: sign } = table;
  const separator = literally(delimiter);
  const field = `(?:"(?:[^"]++|"")*+"|[^"${separator}]*+)`;
  const found = `regexp_extract_all(line || ${string(delimiter)}, ${string(`(${field})${separator}`)}, 1)`;
  const isSound = `line RLIKE ${string(`\\A${field}(?:${separator}${field})*+\\z`)}`;
  const escapes = `${literally(sign || ' ')}(?:[${literally(sign || ' ')}"${separator}]|\\z)`;
  const cases = [
    // The CSV reader has already replaced such bytes.
    `WHEN ${isPlainText(table) ? 'NOT is_valid_utf8(line)' : "contains(line, '\uFFFD')"} THEN NULL`,
    sign && `WHEN contains(line, ${string(sign)}) AND line RLIKE ${string(escapes)} THEN NULL`,
    quote && `WHEN contains(line, '"') THEN if(${isSound}, ${found}, NULL)`,
  ];
  return `CASE ${cases.filter(Boolean).join(' ')} ELSE split(line, ${string(delimiter.replace('|', '\\|'))}) END`;
}

/** No lambda takes the quotes off, as Spark compiles no stage that has one. */
function unquoted({ quote }: DelimitedTable, cell: string): string {
  if (quote === '') return cell;
  return `if(startswith(${cell}, '"'), replace(substring(${cell}, 2, length(${cell}) - 2), '""', '"'), ${cell})`;
}

export function delimitedField(table: DelimitedTable, field: number): string {
  const spellings = ['', ...table.nullValues].flatMap((text) =>
    table.quote === '' ? [text] : [...(text.includes('"') ? [] : [text]), `"${text.replaceAll('"', '""')}"`],
  );
  const cell = `fields[${field}]`;
  return `if(${cell} IN (${spellings.map(string).join(', ')}), NULL, ${unquoted(table, cell)})`;
}

function rowsOf(table: DelimitedTable, view: string): string {
  if (!isPlainText(table)) return view;
  if (table.skipRows === 0) return `${view} WHERE line <> ''`;
  const isRow = `CASE WHEN monotonically_increasing_id() > 0 THEN line <> '' WHEN weir_block = 0 THEN false ELSE ${FAIL} END`;
  return `${view} WHERE ${isRow}`;
}

/** Rows that have `fields`, and the `extras`. */
export function delimitedRows(table: DelimitedTable, view: string, extras: string): string {
  const { emptyRows, width } = table;
  const cell = typeof emptyRows === 'object' && `cells[${emptyRows.filledField}]`;
  const isFilled = cell
    ? ` AND (${cell} >= '#' OR ${unquoted(table, cell)} RLIKE ${string('[^\\s\\p{Z}]')})`
    : '';
  // A generator keeps the optimizer from splitting the line again for each use, or from dropping the check.
  const lines = `SELECT ${fieldsOfLine(table)} AS cells${extras} FROM ${rowsOf(table, view)}`;
  return `(${lines}) LATERAL VIEW explode(array(if(size(cells) = ${width}${isFilled}, cells, ${FAIL}))) AS fields`;
}
