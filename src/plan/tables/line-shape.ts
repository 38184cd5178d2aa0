import type { Type } from '../../expressions/types.ts';
import type { DelimitedTable } from './delimited.ts';

/**
 * How all the values of a field are written. Each form takes in those before it.
 * - `verbatim`: as Weir writes the field's type. `fitting`: so that the engine's own cast reads them exactly.
 * - `bare`: text that needs no quotes, without a backslash. `delimited`: the same, or in quotes where it holds the
 *   delimiter or the comment sign.
 * - `minimal`: any text, in quotes only where it needs them. `quoted`: in quotes or not.
 */
export const FORMS = ['verbatim', 'fitting', 'bare', 'delimited', 'minimal', 'quoted'] as const;

export type Form = (typeof FORMS)[number];

/** Each line of a table's files is one filled row. */
export interface LineShape {
  readonly forms: readonly Form[];
  /** A line goes on past any break inside quotes. Such lines can be copied, but the engine cannot read them whole. */
  readonly hasBreaks: boolean;
}

/** A table, and the types that a plan would like to find in its fields. */
export interface ShapeQuestion {
  readonly table: DelimitedTable;
  readonly types: readonly (Type | undefined)[];
}

/** No line that has a shape holds this, so with it as the delimiter a line is one field. */
export const NO_DELIMITER = '\u0001';

/** The engine's writer quotes a cell that holds this, as some readers would drop the rest of the line. */
export const COMMENT_SIGN = '#';

/** No number, date or boolean holds one of these. */
export const PLAIN_DELIMITERS = [',', ';', '\t', '|'];

export function isWithin(form: Form | undefined, widest: Form): boolean {
  return form !== undefined && FORMS.indexOf(form) <= FORMS.indexOf(widest);
}

/** Whether the table's rows are its fields and no more, so that a shape can describe them. */
export function mayHaveShape(table: DelimitedTable): boolean {
  return (
    PLAIN_DELIMITERS.includes(table.delimiter) &&
    table.quote === '"' &&
    table.lineEnd.endsWith('\n') &&
    table.width > 1 &&
    table.emptyRows !== 'skip' &&
    table.nullValues.length === 0 &&
    !table.isSpaced &&
    !table.isPadded
  );
}
