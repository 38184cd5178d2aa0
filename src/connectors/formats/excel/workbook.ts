import { readFile } from 'node:fs/promises';
import { basename } from 'node:path/posix';
import { XMLParser } from 'fast-xml-parser';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { readSheet } from 'read-excel-file/node';
import { WeirError } from '../../../errors.ts';
import type { SourceFile } from '../format-reader.ts';
import { type Cell, cellOf, FAULT_MARK, isBetweenSeconds, numberCell } from './cell.ts';

/** Of the XML inside. The library holds a whole sheet in memory. */
const MAX_UNPACKED_MB = 500;
/** How both an .xls file and an encrypted workbook start. */
const COMPOUND_FILE = 'd0cf11e0';
const SHEET_ENTRY = /^xl\/worksheets\/[^/]+\.xml$/;
const ERROR_CELL = /(<(?:\w+:)?c\b[^>]*\bt=)"e"([^>]*(?<!\/)>(?:(?!<\/(?:\w+:)?c>).)*?<(?:\w+:)?v>)/gs;
const UNSAVED_FORMULA =
  /<c( r="\w+")(?![^>]*t="str")[^>]*><f\b[^>]*?(?:\/>|>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/g;

type Entries = Readonly<Record<string, Uint8Array>>;

export interface SheetInfo {
  readonly name: string;
  readonly isHidden: boolean;
}

export interface Workbook {
  readonly sheets: readonly SheetInfo[];
  /** From A1 on, with null for an empty cell. */
  cellsOf(sheet: string): Promise<(Cell | null)[][]>;
}

function unreadable({ name }: SourceFile, cause: unknown): WeirError {
  return new WeirError('bad-excel', `${name} is not a whole xlsx workbook`, {
    hint: 'it may be cut off or of another format: save it from Excel as .xlsx',
    cause,
  });
}

/** The parts that all sheets share, and the sheet whose part has this file name. */
function unpack(bytes: Buffer, file: SourceFile, sheetPart?: string): Entries {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE)
    throw new WeirError('unsupported', `${file.name} is an old .xls workbook, or has a password`, {
      hint: 'save it as .xlsx, without a password',
    });
  let total = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      const isWanted = /^xl\/([^/]+\.xml|_rels\/.*|worksheets\/[^/]+\.xml)$/.test(name);
      total += isWanted ? originalSize : 0;
      if (total > MAX_UNPACKED_MB * 2 ** 20)
        throw new WeirError('limit', `${file.name} unpacks to more than ${MAX_UNPACKED_MB} MB`, {
          hint: 'save the sheet as CSV',
        });
      return isWanted && (!SHEET_ENTRY.test(name) || basename(name) === sheetPart);
    },
  });
}

/** The library reads an error, and a formula that was never worked out, as an empty cell. This makes them show. */
function withFaultsAsText(xml: string): string {
  const marked = xml.includes('t="e"') ? xml.replace(ERROR_CELL, `$1"str"$2${FAULT_MARK}`) : xml;
  const unsaved = `<c$1 t="str"><v>${FAULT_MARK}a formula with no saved result</v></c>`;
  return xml.includes('<f') ? marked.replace(UNSAVED_FORMULA, unsaved) : marked;
}

function withoutFormats(xml: string): string {
  return xml.replace(/(<(?:\w+:)?c\b[^>]*?) s="\d+"/g, '$1');
}

function readWith(entries: Entries, sheet: string, change: (xml: string) => string): Promise<unknown[][]> {
  const changed = Object.entries(entries).map(([name, bytes]) => [
    name,
    SHEET_ENTRY.test(name) ? strToU8(change(strFromU8(bytes))) : bytes,
  ]);
  const zip = Buffer.from(zipSync(Object.fromEntries(changed), { level: 0 }));
  return readSheet(zip, sheet, { trim: false, parseNumber: numberCell });
}

async function cellsOf(entries: Entries, sheet: string, is1904: boolean): Promise<(Cell | null)[][]> {
  const rows = await readWith(entries, sheet, withFaultsAsText);
  // The library rounds times down, which makes 12:30 into 12:29:59.999. The stored numbers settle it.
  const serials = rows.some((row) => row.some(isBetweenSeconds))
    ? await readWith(entries, sheet, withoutFormats)
    : [];
  return rows.map((row, y) => row.map((value, x) => cellOf(value, serials[y]?.[x], is1904)));
}

export async function openWorkbook(file: SourceFile): Promise<Workbook> {
  const bytes = await readFile(file.path);
  const explain = (error: unknown): never => {
    throw error instanceof WeirError ? error : unreadable(file, error);
  };
  try {
    const entries = unpack(bytes, file);
    const parser = new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: '',
      removeNSPrefix: true,
      trimValues: false,
      htmlEntities: true,
      isArray: (name) => name === 'sheet' || name === 'Relationship',
    });
    const [{ workbook }, { Relationships }] = ['xl/workbook.xml', 'xl/_rels/workbook.xml.rels'].map((name) =>
      parser.parse(strFromU8(entries[name] ?? new Uint8Array())),
    );
    const is1904 = /^(1|true)$/.test(workbook.workbookPr?.date1904);
    const links: { Id: string; Target: string }[] = Relationships.Relationship;
    const sheets: { name: string; id: string; state?: string }[] = workbook.sheets.sheet;
    const read = async (sheet: string): Promise<(Cell | null)[][]> => {
      const id = sheets.find(({ name }) => name === sheet)?.id;
      const part = basename(links.find(({ Id }) => Id === id)?.Target ?? '');
      return cellsOf(unpack(bytes, file, part), sheet, is1904);
    };
    return {
      sheets: sheets.map(({ name, state = 'visible' }) => ({ name, isHidden: state !== 'visible' })),
      cellsOf: (sheet) => read(sheet).catch(explain),
    };
  } catch (error) {
    return explain(error);
  }
}
