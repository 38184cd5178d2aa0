import { WeirError } from '../../../errors.ts';
import type { SourceRequest } from '../../../steps/source/source-facts.ts';
import { hasHeader, type SourceOptions } from '../../../steps/source/source-options.ts';
import type { SourceFile } from '../format-reader.ts';
import { lineEndsIn } from '../text-file.ts';
import { commonest, extentOf, findHeader } from '../title-rows.ts';
import { bestTrial, cellsOf } from './delimiter-trials.ts';
import { afterLines, type Head, readHead } from './head.ts';
import type { TextDialect, TextRecord } from './records.ts';

const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?:\r|\n)/i;

/** How a delimited file is laid out, as its start shows. */
export interface Layout {
  readonly dialect: TextDialect;
  /** A space follows each delimiter, as people type it. */
  readonly isSpaced: boolean;
  /** Empty without a header. */
  readonly header: readonly string[];
  /** Zero for a file that holds nothing. */
  readonly width: number;
  /** The lines above the first row, the header's among them. */
  readonly linesAbove: number;
  readonly linesAboveHeader: number;
  /** The lines above the header that no option asked to skip. */
  readonly titleLines: number;
  readonly head: Head;
  /** The records of the head that follow the header. */
  readonly sample: readonly TextRecord[];
}

function statedDialect({
  quoteChar: quote,
  escapeChar = '',
  rowDelimiter,
}: SourceOptions): Omit<TextDialect, 'delimiter'> {
  if ([quote, escapeChar].some((mark) => mark.length > 1))
    throw new WeirError('option', 'quoteChar and escapeChar take one character each');
  const isLineEnd = /^[\r\n,]*$/.test(rowDelimiter ?? '');
  return {
    quote,
    escape: escapeChar === quote ? '' : escapeChar,
    rowDelimiter: isLineEnd ? undefined : rowDelimiter,
  };
}

function isSpacedOut(header: readonly string[], sample: readonly TextRecord[]): boolean {
  const isMostlySpaced = (cells: readonly string[]): boolean =>
    cells.filter((cell) => cell.startsWith(' ')).length > cells.length / 2;
  return (
    isMostlySpaced(header.slice(1)) &&
    isMostlySpaced(sample.flatMap(({ cells }) => cells.slice(1).filter(Boolean)))
  );
}

function unclearTitle(file: SourceFile, first: TextRecord, rival: TextRecord): WeirError {
  return new WeirError(
    'ambiguous',
    `${file.name}:${first.line}: this line may be the header, or a title above the header on line ${rival.line}`,
    {
      hint: `state skipLines: ${rival.line - 1} for a title, or skipLines: ${first.line - 1} for the header (with columnDelimiter: '' if there is one column)`,
    },
  );
}

export async function readLayout(file: SourceFile, { options, declared }: SourceRequest): Promise<Layout> {
  const stated = statedDialect(options);
  const head = await readHead(file, options, stated.rowDelimiter);
  if (head.text.slice(0, 2).includes('\0'))
    throw new WeirError('encoding', `${file.name}:1: this is not UTF-8 text`, {
      hint: "state the file's encoding, such as encodingName: 'utf-16le'",
    });
  const announced = SEP_LINE.exec(head.text)?.[1];
  const skipped = Math.max(options.skipLines ?? 0, announced === undefined ? 0 : 1);
  const text = head.text.slice(afterLines(head.text, skipped) ?? head.text.length);
  const named = hasHeader(options) && options.bindBy === 'name' ? declared.map(({ name }) => name) : [];
  const seeksHeader =
    hasHeader(options) && options.skipLines === undefined && stated.rowDelimiter === undefined;
  const trial = await bestTrial(file, text, {
    stated,
    known: options.columnDelimiter ?? announced,
    line: skipped + 1,
    named,
    seeksHeader,
  });
  const { records, dialect } = trial;
  const rows = cellsOf(trial);
  const isRow = (cells: readonly string[]): boolean =>
    extentOf(cells) > 0 || (options.keepEmptyRows && !hasHeader(options) && cells.length > 1);
  const first = rows.findIndex(isRow);
  if (first < 0 && trial.fault) throw trial.fault;
  const { at, rival } = seeksHeader ? findHeader(rows, named) : { at: first, rival: undefined };
  const common = {
    dialect,
    head,
    isSpaced: false,
    header: [],
    linesAbove: skipped,
    linesAboveHeader: skipped,
    titleLines: 0,
    sample: records,
  };
  const top = records[at];
  if (first < 0 || top === undefined) return { ...common, width: 0 };
  if (rival !== undefined) throw unclearTitle(file, top, records[rival] as TextRecord);
  if (!hasHeader(options)) {
    const lengths = rows.filter(isRow).map(({ length }) => length);
    return { ...common, width: Math.max(top.cells.length, commonest(lengths)) };
  }
  const sample = records.slice(at + 1);
  // A delimiter that closes every line makes no column.
  const used = Math.max(extentOf(top.cells), ...sample.map(({ cells }) => extentOf(cells)));
  return {
    ...common,
    isSpaced: options.columnDelimiter === undefined && isSpacedOut(top.cells, sample),
    header: top.cells,
    width: Math.min(top.cells.length, used),
    linesAbove: top.line + lineEndsIn(top.raw.replace(/[\r\n]+$/, '')),
    linesAboveHeader: top.line - 1,
    titleLines: at > first ? top.line - 1 - skipped : 0,
    sample,
  };
}
