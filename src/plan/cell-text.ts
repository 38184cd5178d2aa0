import { sql, text } from '../expressions/build.ts';
import type { Expr } from '../expressions/expr.ts';
import { isDatetime, isFloating, isNested, isNumeric, STRING } from '../expressions/types.ts';
import type { DelimitedFormat, Output } from './output.ts';
import { COMMENT_SIGN, PLAIN_DELIMITERS } from './tables/line-shape.ts';

/** How cells are joined and quoted, in a file whose nulls are empty and whose quotes are `"`. */
export type CellStyle = Pick<DelimitedFormat, 'delimiter' | 'escape'>;

export const USUAL_STYLE: CellStyle = { delimiter: ',', escape: '"' };

/** Whether a sink writes values of this type as the engine spells them, and so equal values alike. */
export function isWrittenAsIs({ type }: Expr): boolean {
  return !isFloating(type) && !isNested(type) && type.kind !== 'binary';
}

/** The value as the engine spells it. */
export function asText(value: Expr): Expr {
  return value.type.kind === 'string' ? value : sql(STRING, 'CAST($0 AS VARCHAR)', value);
}

/** How an output's cells become a line; undefined where they do not, or only the engine's writer knows how. */
export function cellStyleOf({ write, endsWithLine }: Output): CellStyle | undefined {
  if (endsWithLine) return USUAL_STYLE;
  const isUsual =
    write?.format === 'delimited' &&
    PLAIN_DELIMITERS.includes(write.delimiter) &&
    write.quote === '"' &&
    ['"', '\\'].includes(write.escape) &&
    !write.quoteAll &&
    write.nullValue === '';
  return isUsual ? { delimiter: write.delimiter, escape: write.escape } : undefined;
}

/** What makes DuckDB's writer put a cell in quotes, besides being the text of null. */
export function quoteMarks(delimiter: string, quote = '"'): string[] {
  return [delimiter, quote, '\n', '\r', COMMENT_SIGN];
}

export function mayNeedQuotes({ type }: Expr): boolean {
  return !(isNumeric(type) || isDatetime(type) || type.kind === 'boolean' || type.kind === 'null');
}

/** The value, in quotes where it needs them. */
export function cellText(value: Expr, { delimiter, escape: sign }: CellStyle): Expr {
  if (!mayNeedQuotes(value)) return value;
  const marks = quoteMarks(delimiter).map(text);
  const needs = [`$0 = ''`, ...marks.map((_, at) => `contains($0, $${at + 2})`)];
  const inside = sign === '"' ? '$0' : 'replace($0, $1, $1 || $1)';
  const quoted = `concat('"', replace(${inside}, '"', $1 || '"'), '"')`;
  return sql(
    STRING,
    `CASE WHEN ${needs.join(' OR ')} THEN ${quoted} ELSE $0 END`,
    value,
    text(sign),
    ...marks,
  );
}

/** Cells, or runs of them, as one text. A null is empty. */
export function joinedCells(texts: readonly Expr[], { delimiter }: CellStyle): Expr {
  const [only, other] = texts;
  if (only?.type.kind === 'string' && other === undefined) return only;
  return sql(STRING, 'concat($0..)', ...texts.flatMap((each) => [text(delimiter), each]).slice(1));
}
