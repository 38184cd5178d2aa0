import { WeirError } from '../../../errors.ts';
import { extensionOf } from '../../../steps/support/location.ts';
import type { SourceFile } from '../format-reader.ts';
import { declaredHeader, extentOf, findHeader } from '../title-rows.ts';
import { recordsOf, type TextDialect, type TextRecord } from './records.ts';

/** Among equals the first wins: a comma is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];
const BY_EXTENSION: Readonly<Record<string, string>> = { tsv: '\t', tab: '\t', psv: '|' };
/** Stands in where a file has one column, whatever its lines hold. */
const NO_DELIMITER = '\u001F';
/** A comma that is neither a decimal mark nor followed by a space. */
const DIVIDING_COMMA = /(?<!\d),(?! )|,(?![\d ])|,\d+,/;

interface Trial {
  readonly dialect: TextDialect;
  readonly records: readonly TextRecord[];
  readonly fault?: WeirError;
}

interface Clues {
  readonly stated: Omit<TextDialect, 'delimiter'>;
  /** The delimiter, where an option or the file says it. */
  readonly known: string | undefined;
  /** The line that the text starts on. */
  readonly line: number;
  /** The names that the header should hold. */
  readonly named: readonly string[];
  readonly seeksHeader: boolean;
}

async function tryDialect(
  text: string,
  dialect: TextDialect,
  start: Parameters<typeof recordsOf>[2],
): Promise<Trial> {
  const records: TextRecord[] = [];
  try {
    for await (const batch of recordsOf([text], dialect, start)) records.push(...batch);
    return { dialect, records };
  } catch (fault) {
    if (!(fault instanceof WeirError)) throw fault;
    const plain =
      dialect.escape === '' ? undefined : await tryDialect(text, { ...dialect, escape: '' }, start);
    return {
      dialect,
      ...(plain && plain.records.length > records.length ? { records: plain.records } : { records, fault }),
    };
  }
}

export function cellsOf({ records }: Trial): (readonly string[])[] {
  return records.map(({ cells }) => cells);
}

/** How well a delimiter makes a table of the head; zero where it does not split the header. */
function score(trial: Trial, declared: readonly string[], seeksHeader: boolean): number {
  const rows = cellsOf(trial);
  const { at, rival } = seeksHeader
    ? findHeader(rows, declared)
    : { at: rows.findIndex((cells) => extentOf(cells) > 0), rival: undefined };
  const table = rows.slice(rival ?? at);
  const width = table[0]?.length ?? 0;
  if (width < 2) return 0;
  const isNamed = declared.length > 1 && declaredHeader(rows, declared) !== undefined;
  const fitting = table.filter((cells) => cells.length > 1 && extentOf(cells) <= width);
  const exact = fitting.filter((cells) => cells.length === width);
  const mayBeText =
    trial.dialect.delimiter === ',' && !trial.records.some(({ raw }) => DIVIDING_COMMA.test(raw));
  const tieBreak = mayBeText ? 0 : (1 - 1 / width) / 2;
  return (isNamed ? 10 * rows.length : 0) + fitting.length + exact.length + tieBreak;
}

/** The start of a file, split by the delimiter that makes the best table of it. */
export async function bestTrial(
  file: SourceFile,
  text: string,
  { stated, known, line, named, seeksHeader }: Clues,
): Promise<Trial> {
  const usual = BY_EXTENSION[extensionOf(file.path)] ?? ',';
  const candidates =
    known === undefined
      ? DELIMITERS.filter((each) => each === usual || text.includes(each))
      : [known || NO_DELIMITER];
  const trials = await Promise.all(
    candidates.map((delimiter) => tryDialect(text, { ...stated, delimiter }, { name: file.name, line })),
  );
  if (trials.length === 1) return trials[0] as Trial;
  const scores = trials.map((trial) => score(trial, named, seeksHeader));
  const best = Math.max(...scores);
  return trials[best > 0 ? scores.indexOf(best) : Math.max(0, candidates.indexOf(usual))] as Trial;
}
