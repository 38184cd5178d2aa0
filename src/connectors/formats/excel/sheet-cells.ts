import { strFromU8, strToU8, zipSync } from 'fflate';
import { readSheet } from 'read-excel-file/node';
import { type Cell, cellOf, FAULT_MARK, numberCell, serialCell } from './cell.ts';

const ERROR_CELL = /(<(?:\w+:)?c\b[^>]*\bt=)"e"([^>]*(?<!\/)>(?:(?!<\/(?:\w+:)?c>).)*?<(?:\w+:)?v>)/gs;
const UNSAVED_FORMULA =
  /<c( r="\w+")(?![^>]*t="str")[^>]*><f\b[^>]*?(?:\/>|>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/g;
/** The cell of a number that is not whole, up to its style, the style, and the rest up to the number. */
const STYLED_FRACTION =
  /(<(?:\w+:)?c\b(?![^>]*\st="(?!n"))[^>]*?) s="(\d+)"([^>]*(?<!\/)>(?:(?!<\/(?:\w+:)?c>).)*?<(?:\w+:)?v>)(?!\d*<)/gs;
const SERIAL_MARK = '@';

export type Entries = Readonly<Record<string, Uint8Array>>;

/** A sheet, the name of its part, and the parts that it needs. */
interface SheetParts {
  readonly sheet: string;
  readonly part: string;
  readonly entries: Entries;
  readonly is1904: boolean;
}

/** The library reads an error, and a formula that was never worked out, as an empty cell. This makes them show. */
function withFaultsAsText(xml: string): string {
  const marked = xml.includes('t="e"') ? xml.replace(ERROR_CELL, `$1"str"$2${FAULT_MARK}`) : xml;
  const unsaved = `<c$1 t="str"><v>${FAULT_MARK}a formula with no saved result</v></c>`;
  return xml.includes('<f') ? marked.replace(UNSAVED_FORMULA, unsaved) : marked;
}

function readAs(xml: string, { sheet, part, entries, is1904 }: SheetParts): Promise<unknown[][]> {
  const zip = Buffer.from(zipSync({ ...entries, [part]: strToU8(xml) }, { level: 0 }));
  const parseNumber = (stored: string): Cell =>
    stored.startsWith(SERIAL_MARK) ? serialCell(Number(stored.slice(1)), is1904) : numberCell(stored);
  return readSheet(zip, sheet, { trim: false, parseNumber });
}

/** Asks the library which of those cells' styles show dates, by a sheet with one number in each. */
async function dateStyles(xml: string, parts: SheetParts): Promise<Set<string | undefined>> {
  const styles = [...new Set(Array.from(xml.matchAll(STYLED_FRACTION), (found) => found[2]))];
  if (styles.length === 0) return new Set();
  const rows = styles.map(
    (style, at) => `<row r="${at + 1}"><c r="A${at + 1}" s="${style}"><v>1</v></c></row>`,
  );
  const entries = Object.fromEntries(
    Object.entries(parts.entries).filter(([name]) => !name.includes('sharedStrings')),
  );
  const read = await readAs(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`, {
    ...parts,
    entries,
  });
  return new Set(styles.filter((_, at) => read[at]?.[0] instanceof Date));
}

export async function sheetCells(parts: SheetParts): Promise<(Cell | null)[][]> {
  const xml = withFaultsAsText(strFromU8(parts.entries[parts.part] as Uint8Array));
  const dates = await dateStyles(xml, parts);
  // The library rounds times down, which makes 12:30 into 12:29:59.999. So they pass it as marked numbers.
  const marked =
    dates.size === 0
      ? xml
      : xml.replace(STYLED_FRACTION, (all, start, style, rest) =>
          dates.has(style) ? start + rest + SERIAL_MARK : all,
        );
  return (await readAs(marked, parts)).map((row) => row.map((value) => cellOf(value, parts.is1904)));
}
