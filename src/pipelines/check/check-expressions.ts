import { WeirError } from '../../errors.ts';
import type { Value } from '../../expressions/expr.ts';
import { checkCall } from '../../factory-expressions/evaluate.ts';
import { parseText, type Term } from '../../factory-expressions/parse.ts';
import { ExpressionError } from '../../factory-expressions/values.ts';
import type { JsonPath } from '../../project/json-file.ts';
import { sameName } from '../../project/resource.ts';
import { didYouMean } from '../../script/suggest.ts';
import type { Findings } from './findings.ts';

/** The names that expressions may use. */
interface Names {
  readonly parameter: readonly string[];
  readonly global: readonly string[];
  readonly variable: readonly string[];
  readonly activity: readonly string[];
}

function isCall(term: Term, name: string): boolean {
  return term.kind === 'call' && sameName(term.name, name);
}

function checkName(term: Term | undefined, what: keyof Names, names: Names): void {
  if (term?.kind !== 'literal' || names[what].some((name) => sameName(name, String(term.value)))) return;
  const hint = didYouMean(String(term.value), names[what]);
  const where = what === 'activity' ? ' that ends before this one' : '';
  throw new ExpressionError(`there is no ${what} ${term.value}${where}${hint ? `; ${hint}` : ''}`);
}

/** One that is missing is no fault in the file, as another environment may have it. */
function checkGlobal(term: Term, { global }: Names): void {
  if (term.kind !== 'literal' || global.some((name) => sameName(name, String(term.value)))) return;
  throw new WeirError('missing', `the global parameter ${term.value} has no value`, {
    hint: didYouMean(String(term.value), global) ?? 'give it one under "globalParameters" in weir.json',
  });
}

function checkTerm(term: Term, names: Names): void {
  if (term.kind === 'text') for (const part of term.parts) checkTerm(part, names);
  if (term.kind === 'call') {
    checkCall(term);
    if (isCall(term, 'variables')) checkName(term.args[0], 'variable', names);
    if (isCall(term, 'activity')) checkName(term.args[0], 'activity', names);
    for (const arg of term.args) checkTerm(arg, names);
  }
  if (term.kind !== 'access') return;
  const { of, key, optional } = term;
  if (of.kind === 'access' && isCall(of.of, 'pipeline') && of.key.kind === 'literal') {
    if (sameName(String(of.key.value), 'globalParameters') && !optional) checkGlobal(key, names);
    if (sameName(String(of.key.value), 'parameters') && !optional) checkName(key, 'parameter', names);
  }
  checkTerm(of, names);
  checkTerm(key, names);
}

/** Checks every `@` expression in a piece of JSON, without working any out. */
export function checkExpressions(
  json: Value | undefined,
  path: JsonPath,
  names: Names,
  findings: Findings,
): void {
  if (typeof json === 'object' && json !== null)
    for (const [key, item] of Object.entries(json))
      checkExpressions(item, [...path, Array.isArray(json) ? Number(key) : key], names, findings);
  if (typeof json !== 'string' || !json.includes('@')) return;
  try {
    checkTerm(parseText(json), names);
  } catch (error) {
    findings.caught(path, error);
  }
}
