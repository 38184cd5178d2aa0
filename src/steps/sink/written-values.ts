import { sql, text } from '../../expressions/build.ts';
import { applyFunction } from '../../expressions/calls.ts';
import { cast } from '../../expressions/cast.ts';
import type { Expr } from '../../expressions/expr.ts';
import { coalesce } from '../../expressions/logic.ts';
import { isDatetime, isFloating, isNested, STRING } from '../../expressions/types.ts';
import { asText } from '../../plan/cell-text.ts';
import type { DelimitedFormat, NamedColumn } from '../../plan/output.ts';
import { scriptName } from '../../script/quote.ts';
import type { RowBuilder } from '../support/row-builder.ts';
import { base64, clusterJsonObject, type JsonStyle, jsonObject, jsonOf, shortestText } from './json-text.ts';
import { optionError, type SinkStep } from './sink-options.ts';
import type { SinkFormat } from './sink-plan.ts';

function jsonStyle(step: SinkStep, rows: RowBuilder, omitNulls: boolean): JsonStyle {
  const patterned = (value: Expr): Expr | undefined => {
    const option = value.type.kind === 'date' ? 'dateFormat' : 'timestampFormat';
    const pattern = step.options[option]?.[0];
    if (!pattern) return undefined;
    const span = step.stated(option)?.value.span ?? step.span;
    const node = { kind: 'string', value: pattern, span } as const;
    const operands = [value, text(pattern)].map((each) => ({ node, value: each }));
    return applyFunction({ text: 'toString', span }, operands, rows.scope, option);
  };
  return { omitNulls, patterned };
}

function booleanText(step: SinkStep, value: Expr): Expr {
  const words = step.options.booleanFormat ?? [];
  if (words.length === 0) return value;
  if (words.length !== 2)
    throw optionError(
      step,
      'booleanFormat',
      'booleanFormat takes two words',
      "write booleanFormat: ['yes', 'no']",
    );
  return sql(STRING, 'CASE $0 WHEN true THEN $1 WHEN false THEN $2 END', value, ...words.map(text));
}

/** The types that no cell or field holds, as text. */
function flat(value: Expr, style: JsonStyle): Expr {
  if (isNested(value.type)) return jsonOf(value, style);
  return value.type.kind === 'binary' ? base64(value) : value;
}

/** A value stays as it is wherever the engine's own text for it is right. */
function fieldValue(step: SinkStep, value: Expr, style: JsonStyle, asAdf: boolean): Expr {
  const { type } = value;
  if (isDatetime(type)) return style.patterned(value) ?? value;
  if (isFloating(type)) return asAdf ? cast(value, STRING) : shortestText(value);
  if (type.kind === 'boolean') return booleanText(step, value);
  return type.kind === 'decimal' && type.precision === type.scale ? cast(value, STRING) : flat(value, style);
}

/** Without quotes, a delimiter in a value is escaped if it can be. What would split the row fails the run. */
function unquoted(name: string, value: Expr, { delimiter, escape: escaper }: DelimitedFormat): Expr {
  const message = `a value of ${scriptName(name)} holds a line break${escaper ? '' : ' or the delimiter'}, which needs a quoteChar`;
  const splits = `contains($0, chr(10)) OR contains($0, chr(13))${escaper ? '' : ' OR contains($0, $2)'}`;
  const safe = escaper ? 'replace(replace($0, $3, $3 || $3), $2, $3 || $2)' : '$0';
  const args = [message, delimiter, escaper].map(text);
  return sql(STRING, `CASE WHEN ${splits} THEN error($1) ELSE ${safe} END`, asText(value), ...args);
}

/** Adds the columns that a file of this format takes. ADF omits null fields, and spells floats as Java does. */
export function writtenColumns(
  step: SinkStep,
  rows: RowBuilder,
  columns: readonly NamedColumn[],
  format: SinkFormat,
  asAdf: boolean,
): readonly NamedColumn[] {
  const style = jsonStyle(step, rows, asAdf);
  const each = (change: (value: Expr, name: string) => Expr): NamedColumn[] =>
    columns.map(({ name, column }) => ({ name, column: rows.add(name, change(column, name)) }));
  switch (format.format) {
    case 'parquet':
      return columns;
    case 'excel':
      return each((value) => flat(value, style));
    case 'json': {
      const members = columns.map(({ name, column }) => ({ name, value: column }));
      const object = step.flow.settings.onCluster ? clusterJsonObject : jsonObject;
      const document = { ...object(members, style), ...(!style.omitNulls && { documentOf: columns }) };
      return [{ name: 'document', column: rows.add('document', document) }];
    }
    case 'delimited':
      return each((column, name) => {
        const value = fieldValue(step, column, style, asAdf);
        if (format.quote === '') return unquoted(name, value, format);
        // A lone null would make an empty line, which readers skip.
        return columns.length === 1 && format.nullValue === '' ? coalesce(asText(value), text('')) : value;
      });
  }
}
