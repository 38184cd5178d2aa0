import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path/posix';
import { XMLParser } from 'fast-xml-parser';
import { strFromU8, unzipSync } from 'fflate';
import { WeirError } from '../../../errors.ts';
import type { SourceFile } from '../format-reader.ts';
import type { Cell } from './cell.ts';
import { type Entries, sheetCells } from './sheet-cells.ts';

/** Of the XML inside. The library holds a whole sheet in memory. */
const MAX_UNPACKED_MB = 500;
/** How both an .xls file and an encrypted workbook start. */
const COMPOUND_FILE = 'd0cf11e0';
const SHEET_ENTRY = /^xl\/worksheets\/[^/]+\.xml$/;

type Place = Pick<SourceFile, 'path' | 'name'>;

export interface SheetInfo {
  readonly name: string;
  readonly isHidden: boolean;
}

export interface Workbook {
  readonly sheets: readonly SheetInfo[];
  /** From A1 on, with null for an empty cell. */
  cellsOf(sheet: string): Promise<(Cell | null)[][]>;
}

function unreadable({ name }: Place, cause: unknown): WeirError {
  return new WeirError('bad-excel', `${name} is not a whole xlsx workbook`, {
    hint: 'it may be cut off or of another format: save it from Excel as .xlsx',
    cause,
  });
}

/** The parts that all sheets share, and one sheet's own. */
function unpack(bytes: Buffer, file: Place, sheetPart?: string): Entries {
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
      return isWanted && (!SHEET_ENTRY.test(name) || name === sheetPart);
    },
  });
}

export async function openWorkbook(file: Place): Promise<Workbook> {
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
    const links: { Id: string; Type: string; Target: string }[] = Relationships.Relationship;
    const sheets: { name: string; id: string; state?: string }[] = workbook.sheets.sheet;
    const read = async (sheet: string): Promise<(Cell | null)[][]> => {
      const id = sheets.find(({ name }) => name === sheet)?.id;
      const link = links.find(({ Id }) => Id === id);
      // A chart can have a sheet to itself.
      if (link?.Type.endsWith('/worksheet') === false) return [];
      const part = resolve('/xl', link?.Target ?? '').slice(1);
      return sheetCells({ sheet, part, entries: unpack(bytes, file, part), is1904 });
    };
    return {
      sheets: sheets.map(({ name, state = 'visible' }) => ({ name, isHidden: state !== 'visible' })),
      cellsOf: (sheet) => read(sheet).catch(explain),
    };
  } catch (error) {
    return explain(error);
  }
}
