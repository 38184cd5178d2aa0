import type { Template } from '../../expressions/expr.ts';
import { scalarText } from '../../expressions/json-value.ts';
import type { Dialect, TemplatedExpr } from '../dialect.ts';
import { hostForm } from './hosts/host-forms.ts';
import { identifier, string, typeName } from './quote.ts';
import { refuse } from './term.ts';
import { translate } from './translate.ts';

/** Spark compiles no lambda, but works out a repeated part once; only the length of the SQL speaks for a name. */
const LONGEST_REPEAT = 400;

function lambda(variables: readonly string[], body: string): string {
  return `(${variables.join(', ')}) -> ${body}`.replace(/^\((\w+)\)/, '$1');
}

function template(expr: TemplatedExpr): Template {
  if (expr.kind === 'host') return hostForm(expr);
  const args = expr.kind === 'aggregate' ? expr.args.slice(1) : expr.args;
  return expr.spark ?? translate(expr.template, args, expr.type, expr.kind === 'call');
}

export const spark: Dialect = {
  identifier,
  string,
  type: typeName,
  literal: (text, type) =>
    type.kind === 'binary' ? `X'${scalarText(text, type)}'` : `CAST(${string(text)} AS ${typeName(type)})`,
  template,
  repeats: (sql) => sql.length <= LONGEST_REPEAT,
  lambda,
  let: (variables, values, body) =>
    variables.reduceRight(
      (inner, name, at) => `transform(array(${values[at]}), ${lambda([name], inner)})[0]`,
      body,
    ),
  struct: (fields) =>
    `named_struct(${fields.map(({ name, value }) => `${string(name)}, ${value}`).join(', ')})`,
  field: (struct, name) => `(${struct}).${identifier(name)}`,
  ordered: (pick, value, where, position, over) => {
    const only = (sql: string): string => (where === undefined ? sql : `CASE WHEN ${where} THEN ${sql} END`);
    if (pick === 'all') {
      // The struct keeps nulls in the list.
      const all = `collect_list(${only(`named_struct('at', ${position ?? 0}, 'one', ${value})`)})${over}`;
      const inOrder =
        position === undefined ? all : `array_sort(${all}, (a, b) -> CAST(sign(a.at - b.at) AS INT))`;
      return `transform(${inOrder}, kept -> kept.one)`;
    }
    if (position !== undefined) return `${pick === 'first' ? 'min' : 'max'}_by(${value}, ${only(position)})`;
    return `${pick}_value(${only(value)}, ${where !== undefined})${over}`;
  },
  unnest: (items) => `explode(${items})`,
  position: 'monotonically_increasing_id()',
  table: () => refuse('a file that has no view'),
};
