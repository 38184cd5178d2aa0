import type { LineFiles } from '../../../plan/tables/line-files.ts';
import type { JsonTable } from '../../../plan/tables/typed.ts';
import type { SourceFile } from '../format-reader.ts';
import { firstBytes } from '../text-file.ts';
import { type Pattern, printPattern } from './patterns.ts';

/** A way to write one document on each line. */
export interface Lining {
  readonly lineEnd: string;
  /** Only in an array: what stands before each item. */
  readonly indent: string | undefined;
  /** A space may follow punctuation. */
  readonly isSpaced: boolean;
}

/** No longer line is read whole. */
export const LONGEST_LINE = 1 << 20;
const FIRST_LINE = {
  array: /^\[(?<end>\r?\n)(?<indent>[ \t]*)\{"[^"]*":(?<space> ?)/,
  lines: /^\{"[^"]*":(?<space> ?)[^\r\n]*(?<end>\r?\n)/,
};

/** The way that a file starts in. `longest` is the length of the longest of its first documents. */
export function liningOf(file: SourceFile, form: JsonTable['form'], longest: number): Lining | undefined {
  if (form === 'documents') return undefined;
  // A character takes up to three bytes.
  const found = FIRST_LINE[form].exec(firstBytes(file, 3 * longest + 100).toString('latin1'))?.groups;
  return found && { lineEnd: found.end as string, indent: found.indent, isSpaced: found.space === ' ' };
}

/** An expression for one document with its separator. */
export function linedExpression(pattern: Pattern, { lineEnd, indent, isSpaced }: Lining): string {
  const document = `(?:${printPattern(pattern, { space: isSpaced ? ' ?' : '', keys: 'all', isStrict: true })})`;
  return indent === undefined ? document + lineEnd : `${lineEnd}${indent}${document},`;
}

/** Whether the text is one such document, or none, perhaps with the end of the file. */
export function isLined(text: string, { lineEnd, indent }: Lining, expression: string): boolean {
  let rest = text;
  while (rest.endsWith(lineEnd)) rest = rest.slice(0, -lineEnd.length);
  if (rest === '') return true;
  const closing = `${lineEnd}]`;
  const usual =
    indent === undefined
      ? rest + lineEnd
      : rest.endsWith(closing)
        ? `${rest.slice(0, -closing.length)},`
        : rest;
  return new RegExp(expression, 'y').exec(usual)?.[0] === usual;
}

/** Undefined unless all of the files are written in one way. */
export function sharedLines(
  files: readonly string[],
  linings: readonly (Lining | undefined)[],
): LineFiles | undefined {
  const [first] = linings;
  const isShared = linings.every(
    (each) => each && each.lineEnd === first?.lineEnd && each.indent === first.indent,
  );
  if (first === undefined || !isShared) return undefined;
  const { lineEnd, indent } = first;
  return { files, lineEnd, skipRows: indent === undefined ? 0 : 1, itemIndent: indent?.length };
}
