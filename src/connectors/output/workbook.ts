import { writeFile } from 'node:fs/promises';
import { getHeapStatistics } from 'node:v8';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import type { Cell } from 'write-excel-file/node';
import type { Rows } from '../../engines/engine.ts';
import { WeirError } from '../../errors.ts';
import type { Value } from '../../expressions/expr.ts';
import { scalarText } from '../../expressions/json-value.ts';
import { isDatetime, isNumeric, type Type } from '../../expressions/types.ts';
import type { NamedColumn } from '../../plan/output.ts';
import type { SheetFormat } from '../../steps/sink/sink-plan.ts';

const SHEET_ROWS = 1_048_576;
const SHEET_COLUMNS = 16_384;
const CELL_CHARACTERS = 32_767;
/** The library builds a workbook on the heap, at up to 400 bytes a cell, and each sheet as one string. */
const MOST_CELLS = Math.min(10_000_000, Math.floor(getHeapStatistics().heap_size_limit / 400));
const EXACT_DIGITS = 15;
/** Excel has no earlier dates, but for two months that it counts wrongly. */
const FIRST_DAY = '1900-03-01';
const WIDEST_COLUMN = 60;
const ROWS_FOR_WIDTH = 200;

/** What XML would drop or change, and text that would read as an escape. */
const NEEDS_ESCAPE = /_(?=x[0-9a-f]{4})|(?![\t\n])[\p{Cc}\p{Noncharacter_Code_Point}\uFFFD]/giu;
const STRINGS_PART = 'xl/sharedStrings.xml';

export interface Sheet extends SheetFormat {
  readonly step: string;
  readonly columns: readonly NamedColumn[];
  readonly rows: Rows;
}

function tooLarge(step: string, what: string): WeirError {
  return new WeirError('sheet-limit', `${step}: ${what}`, { hint: 'write a .csv or .parquet file instead' });
}

function textCell(text: string): Cell {
  const value = text.replace(NEEDS_ESCAPE, (found) =>
    found
      .split('')
      .map((unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`)
      .join(''),
  );
  return { type: String, value };
}

function numberCell(text: string, type: Type): Cell {
  const value = Number(text);
  const isExactType = type.kind === 'long' || type.kind === 'decimal';
  const digits = text
    .replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '')
    .replace(/\D/g, '')
    .replace(/^0+/, '');
  if (!Number.isFinite(value) || (isExactType && digits.length > EXACT_DIGITS)) return textCell(text);
  if (!isExactType) return { type: Number, value };
  // Excel's own format would show a long number with an exponent.
  const scale = type.kind === 'decimal' ? Math.min(type.scale, 30) : 0;
  return { type: Number, value, format: scale > 0 ? `0.${'0'.repeat(scale)}` : '0' };
}

function dateCell(text: string, type: Type): Cell {
  const fits = /^\d{4}-\d\d-\d\d(T[\d:]+(\.\d{1,3})?)?$/.test(text) && text >= FIRST_DAY;
  if (!fits) return textCell(text);
  return type.kind === 'date'
    ? { type: Date, value: new Date(text), format: 'yyyy-mm-dd' }
    : { type: Date, value: new Date(`${text}Z`), format: 'yyyy-mm-dd hh:mm:ss' };
}

function cellOf(step: string, { name, column: { type } }: NamedColumn, value: Value): Cell {
  if (typeof value === 'object') return null;
  if (typeof value === 'boolean') return { type: Boolean, value };
  const text = scalarText(value, type);
  if (text.length > CELL_CHARACTERS)
    throw tooLarge(
      step,
      `a value of ${name} has ${text.length} characters, and a cell holds ${CELL_CHARACTERS}`,
    );
  if (isNumeric(type)) return numberCell(text, type);
  return isDatetime(type) ? dateCell(text, type) : textCell(text);
}

function cellsOf({ step, header, columns, rows }: Sheet): Cell[][] {
  if (columns.length > SHEET_COLUMNS)
    throw tooLarge(step, `there are more columns than the ${SHEET_COLUMNS} of a sheet`);
  if (rows.length + Number(header) > SHEET_ROWS)
    throw tooLarge(step, `there are more rows than the ${SHEET_ROWS} of a sheet`);
  const body = rows.map((row) => columns.map((column, at) => cellOf(step, column, row[at] ?? null)));
  return header ? [columns.map(({ name }) => textCell(name))].concat(body) : body;
}

/** A number or date that its column is too narrow for shows as ####. */
function widthsOf({ columns, rows }: Sheet): { width: number }[] {
  const sample = rows.slice(0, ROWS_FOR_WIDTH);
  return columns.map(({ name }, at) => {
    const longest = Math.max(8, name.length, ...sample.map((row) => String(row[at] ?? '').length));
    return { width: Math.min(WIDEST_COLUMN, longest + 2) };
  });
}

/** The library escapes each escape again, and drops the control characters that are given to it without one. */
function escapedOnce(book: Uint8Array): Uint8Array {
  const part = unzipSync(book, { filter: ({ name }) => name === STRINGS_PART })[STRINGS_PART] as Uint8Array;
  const twice = strFromU8(part);
  const once = twice.replaceAll('_x005F_', '_');
  return once === twice ? book : zipSync({ ...unzipSync(book), [STRINGS_PART]: strToU8(once) });
}

/** Enough rows to tell that there are too many. */
export function rowsToFetch(columns: number): number {
  return Math.min(SHEET_ROWS, Math.floor(MOST_CELLS / columns)) + 1;
}

export async function writeWorkbook(path: string, sheets: readonly Sheet[]): Promise<void> {
  const cells = sheets.reduce((total, { rows, columns }) => total + rows.length * columns.length, 0);
  if (cells > MOST_CELLS)
    throw tooLarge(
      sheets.map(({ step }) => step).join(', '),
      `there are more cells than the ${MOST_CELLS} that Weir puts in a workbook`,
    );
  const book = sheets.map((sheet) => ({
    sheet: sheet.sheet,
    data: cellsOf(sheet),
    columns: widthsOf(sheet),
  }));
  const { default: writeExcelFile } = await import('write-excel-file/node');
  await writeFile(path, escapedOnce(await writeExcelFile(book).toBuffer()));
}

export async function sheetNames(path: string): Promise<string[]> {
  const { openWorkbook } = await import('../formats/excel/workbook.ts');
  return (await openWorkbook({ path, name: path })).sheets.map(({ name }) => name);
}
