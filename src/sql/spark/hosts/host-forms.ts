import type { Expr, ExprOf, Template } from '../../../expressions/expr.ts';
import { refuse } from '../term.ts';
import { ESCAPE_FORMS } from './escapes.ts';
import { xmlAsJson } from './xml.ts';
import { vettedZone } from './zones.ts';

type Form = (args: readonly Expr[]) => Template;

/** These call Java's own methods, whose results Spark takes to be random. */
const REFLECTING: Readonly<Record<string, Form>> = {
  normalize: () => "if($0 IS NULL, NULL, reflect('com.ibm.icu.text.Normalizer', 'decompose', $0, false))",
  time_zone: vettedZone,
};

/** The host functions whose forms are too long to stand in their declarations, by name. */
const FORMS: Readonly<Record<string, Form>> = {
  ...ESCAPE_FORMS,
  ...REFLECTING,
  xml_as_json: ([, shape]) => xmlAsJson(JSON.parse(String((shape as ExprOf<'literal'>).value))),
};

export function hostForm({ fn, args }: ExprOf<'host'>): Template {
  return fn.spark ?? FORMS[fn.name]?.(args) ?? refuse(fn.name);
}

export function reflects(expr: Expr): boolean {
  return expr.kind === 'host' && Object.hasOwn(REFLECTING, expr.fn.name);
}
