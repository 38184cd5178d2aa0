import { WeirError } from '../../../errors.ts';
import type { SourceRequest } from '../../../steps/source/source-facts.ts';
import { hasHeader } from '../../../steps/source/source-options.ts';
import { countOf } from '../../../steps/source/wording.ts';
import type { SourceFile } from '../format-reader.ts';
import { headerNames } from '../header-names.ts';
import { findHeader } from '../title-rows.ts';
import type { Cell } from './cell.ts';
import { type Cells, chooseSheet, HEAD_ROWS } from './choose-sheet.ts';

const RANGE = /^\$?([A-Z]{1,3})\$?(\d*)(?::\$?([A-Z]{1,3})\$?(\d*))?$/i;

export interface SheetRow {
  /** As Excel shows it. */
  readonly number: number;
  readonly cells: readonly (Cell | null)[];
}

export interface SheetTable {
  readonly sheet: string;
  readonly names: readonly string[];
  /** Each has one cell for each name. */
  readonly rows: readonly SheetRow[];
  readonly notes: readonly string[];
}

export function placeOf(file: SourceFile, sheet: string, row: number): string {
  return `${file.name}, sheet '${sheet}', row ${row}`;
}

function columnNumber(letters: string): number {
  return [...letters.toUpperCase()].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

function rowsInRange(cells: Cells, range: string): SheetRow[] {
  const [, left, top, right, bottom] = RANGE.exec(range.trim()) ?? [];
  const [first, last] = [Number(top || 1), Number(bottom || Number.POSITIVE_INFINITY)];
  const [from, to] = [columnNumber(left ?? ''), right ? columnNumber(right) : Number.POSITIVE_INFINITY];
  if (left === undefined || first < 1 || last < first || to < from)
    throw new WeirError('option', `'${range}' is not a range of cells`, {
      hint: "write it like 'A3:H50' or 'A3'",
    });
  return cells
    .slice(first - 1, last)
    .map((row, at) => ({ number: first + at, cells: row.slice(from - 1, to) }));
}

function isFilled(cell: Cell | null | undefined): boolean {
  return (cell?.text.trim() ?? '') !== '';
}

function isFilledRow({ cells }: SheetRow): boolean {
  return cells.some(isFilled);
}

function headerIndex(
  rows: readonly SheetRow[],
  request: SourceRequest,
  placeOfRow: (row: number) => string,
): number {
  const { options, declared } = request;
  if (options.range || options.skipLines !== undefined) return rows.findIndex(isFilledRow);
  const head = rows.slice(0, HEAD_ROWS);
  const used = usedColumns(head);
  const texts = head.map(({ cells }) => used.map((at) => cells[at]?.text ?? ''));
  if (used.length === 0) return rows.findIndex(isFilledRow);
  const { at, rival } = findHeader(texts, options.bindBy === 'name' ? declared.map(({ name }) => name) : []);
  if (rival === undefined) return at;
  throw new WeirError(
    'ambiguous',
    `${placeOfRow(at + 1)}: this may be the header, or a title above the header in row ${rival + 1}`,
    {
      hint: `state range: 'A${rival + 1}' for a title, or range: 'A${at + 1}' for the header`,
    },
  );
}

function usedColumns(rows: readonly SheetRow[]): number[] {
  return [...(rows[0]?.cells.keys() ?? [])].filter((at) => rows.some(({ cells }) => isFilled(cells[at])));
}

/** The table on a sheet, without what stands around it. */
export async function readSheetTable(file: SourceFile, request: SourceRequest): Promise<SheetTable> {
  const { options } = request;
  const { sheet, cells, others } = await chooseSheet(file, request);
  const all = rowsInRange(cells, options.range || 'A1').slice(options.skipLines ?? 0);
  const at = hasHeader(options) ? headerIndex(all, request, (row) => placeOf(file, sheet, row)) : -1;
  const header = all[at];
  const below = all.slice(at + 1, all.findLastIndex(isFilledRow) + 1);
  const filled = options.keepEmptyRows ? below : below.filter(isFilledRow);
  const body = filled.slice(0, Math.max(0, filled.length - options.skipFooterRows));
  const used = usedColumns(header ? [header, ...body] : body);
  // Without names, an empty column keeps the later ones in their places.
  const start = options.range ? 0 : (used[0] ?? 0);
  const spanned = Array.from({ length: (used.at(-1) ?? -1) + 1 - start }, (_, offset) => start + offset);
  const kept = header && options.bindBy === 'name' ? used : spanned;
  const titles = all.slice(0, Math.max(at, 0)).filter(isFilledRow).length;
  const empty = below.length - filled.length;
  return {
    sheet,
    names: headerNames(
      kept.map((column) => header?.cells[column]?.text ?? ''),
      kept.length,
      file,
    ),
    rows: body.map(({ number, cells: row }) => ({
      number,
      cells: kept.map((column) => row[column] ?? null),
    })),
    notes: [
      ...(others.length > 0 ? [`read the sheet '${sheet}', and not '${others.join("', '")}'`] : []),
      ...(titles > 0
        ? [`skipped ${countOf(titles, 'title row')} above the header in row ${header?.number}`]
        : []),
      ...(empty > 0 ? [`skipped ${countOf(empty, 'empty row')}`] : []),
    ],
  };
}
