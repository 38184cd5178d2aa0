import type { JsonTable } from '../../../plan/tables/typed.ts';
import type { ReadDepth } from '../../../steps/source/source-facts.ts';
import type { SourceFile } from '../format-reader.ts';
import { type ReadSettings, readDocuments, type Sighting } from './document-file.ts';
import { JsonFault } from './json-tree.ts';
import { liningOf } from './lining.ts';
import { expressionsFor, oddDocuments, type Tally } from './odd-documents.ts';
import { type Pattern, printPattern } from './patterns.ts';
import type { RowLayout } from './row-layout.ts';
import { Shape } from './shape.ts';

/** The characters of all files together that are parsed before matching takes over. */
const SAMPLE = 100_000;
const ODD_DOCUMENTS = 2000;
/** Where they are any denser, parsing all is faster. */
const BYTES_PER_ODD_DOCUMENT = 2000;
const ROUNDS = 8;

export interface SeenFile extends Sighting {
  readonly file: SourceFile;
  /** Until the survey ends, it is only of the first documents. */
  tally: Tally;
}

/** What holds for every document of some files. */
interface Survey {
  readonly shape: Shape;
  readonly files: readonly SeenFile[];
}

type LayOut = (shape: Shape) => RowLayout;

export function tableOf(files: readonly SeenFile[]): JsonTable {
  return {
    format: 'json',
    files: files.map(({ file }) => file.path),
    form: files[0]?.form ?? 'lines',
    // A character takes up to three bytes.
    longest: 3 * files.reduce((most, { longest }) => Math.max(most, longest), 0),
    rows: files.reduce((total, { tally }) => total + tally.documents, 0),
    mayRepeatKeys: files.some(({ tally }) => tally.mayRepeatKeys),
    columns: [],
    asText: false,
  };
}

async function parse(files: readonly SourceFile[], settings: ReadSettings): Promise<Survey> {
  const shape = new Shape();
  const seen: SeenFile[] = [];
  for (const file of files) {
    let documents = 0;
    const sighting = await readDocuments(file, settings, (document) => {
      documents++;
      return shape.addDocument(document);
    });
    seen.push({ file, ...sighting, tally: { documents, mayRepeatKeys: false } });
  }
  return { shape, files: seen };
}

function sameText(one: Pattern, other: Pattern | undefined): boolean {
  const style = { space: '', keys: 'all' } as const;
  return other !== undefined && printPattern(one, style) === printPattern(other, style);
}

/** Adds the documents that do not match to the shape. Gives whether the pattern still is the shape's. */
async function holds(
  pattern: Pattern,
  { shape, files }: Survey,
  layOut: LayOut,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const unread = files.filter(({ isWhole }) => !isWhole);
  const expressions = new Map<string, string[]>();
  const most = unread.reduce((total, { file }) => total + file.bytes / BYTES_PER_ODD_DOCUMENT, ODD_DOCUMENTS);
  let count = 0;
  for (const seen of unread) {
    const { file, form, longest } = seen;
    const onEnd = (tally: Tally): void => {
      seen.tally = tally;
    };
    const lining = liningOf(file, form, longest);
    const key = JSON.stringify([form, lining]);
    const known = expressions.getOrInsertComputed(key, () => expressionsFor(pattern, form, lining));
    const odd = oddDocuments({ path: file.path, form, longest, lining, onEnd }, known, signal);
    for await (const document of odd) {
      shape.addDocument(document);
      if (++count % ODD_DOCUMENTS === 0 && !sameText(pattern, layOut(shape).pattern)) return false;
      if (count > most) throw new JsonFault('too many odd documents');
    }
  }
  return sameText(pattern, layOut(shape).pattern);
}

/** Widens the shape until it covers every document. Gives false where it does not settle. */
async function settle(start: Survey, layOut: LayOut, signal: AbortSignal | undefined): Promise<boolean> {
  for (let round = 0; round < ROUNDS; round++) {
    const { pattern } = layOut(start.shape);
    if (pattern === undefined) return false;
    if (await holds(pattern, start, layOut, signal)) return true;
  }
  return false;
}

/** Finds the shape of all the documents: by matching them with that of the first ones, else by parsing each. */
export async function survey(
  files: readonly SourceFile[],
  settings: ReadSettings,
  layOut: LayOut,
  depth: ReadDepth,
): Promise<Survey> {
  if (depth === 'thorough') return parse(files, settings);
  const start = await parse(files, { ...settings, sample: SAMPLE / files.length });
  if (start.files.every(({ isWhole }) => isWhole)) return start;
  try {
    if (start.files.every(({ isStandard }) => isStandard) && (await settle(start, layOut, settings.signal)))
      return start;
  } catch (error) {
    // The parser can say where a fault is, and takes more. The other two mean a pattern too large to compile or run.
    if (![JsonFault, SyntaxError, RangeError].some((kind) => error instanceof kind)) throw error;
  }
  return parse(files, settings);
}
