import { array, nullOf, share, sql, text } from '../expressions/build.ts';
import type { Expr } from '../expressions/expr.ts';
import { and, coalesce, equals, holds, isNotNull, not, or, when } from '../expressions/logic.ts';
import {
  BOOLEAN,
  DOUBLE,
  decimal,
  isNumeric,
  LONG,
  MAX_PRECISION,
  STRING,
  type Type,
} from '../expressions/types.ts';
import {
  asBoolean,
  asNumber,
  asString,
  canonical,
  json,
  jsonOf,
  type Kind,
  plain,
  plainKind,
  rankOf,
  rankOfKind,
  typeOfAll,
  type Value,
} from './value.ts';

/** A product's scale beyond which it is worked out in doubles. */
const MAX_SCALE = 18;

export function isKind(value: Value, kind: Kind): Expr {
  return equals(rankOf(value), rankOfKind(kind));
}

/** The scale of an exact number; undefined for a double, or for what may be one. */
export function scaleOf({ type }: Value): number | undefined {
  if (type.kind === 'decimal') return type.scale;
  return isNumeric(type) && type.kind !== 'double' ? 0 : undefined;
}

/** Exact where both are, so that long ids and money stay as they are written. */
function meetingType(a: Value, b: Value): Type {
  const [x, y] = [scaleOf(a), scaleOf(b)];
  if (x === undefined || y === undefined) return DOUBLE;
  return a.type.kind === 'long' && b.type.kind === 'long' ? LONG : decimal(MAX_PRECISION, Math.max(x, y));
}

/** Undefined unless both are of one kind. Arrays and objects can be equal, but have no order. */
function compare(operator: string, a: Value, b: Value): Expr {
  const type = meetingType(a, b);
  const by = (read: (value: Value) => Expr): Expr => sql(BOOLEAN, `$0 ${operator} $1`, read(a), read(b));
  const plainTests: Readonly<Record<string, Expr>> = {
    string: by(asString),
    number: by((value) => asNumber(value, type)),
    boolean: by(asBoolean),
  };
  const known = [a, b].find(({ isJson }) => !isJson);
  if (known !== undefined) return plainTests[plainKind(known)] as Expr;
  const kinds: Kind[] = operator === '=' ? ['null', 'array', 'object'] : ['null'];
  const areAlike = and(equals(rankOf(a), rankOf(b)), or(...kinds.map((kind) => isKind(a, kind))));
  return when(areAlike, by(canonical), coalesce(...(Object.values(plainTests) as [Expr, ...Expr[]])));
}

function isIn(value: Value, choices: readonly Value[]): Expr {
  const [first] = choices;
  const alike = first && choices.every((choice) => !choice.isJson && choice.type === first.type);
  if (!alike || choices.some(({ expr }) => expr.kind !== 'literal'))
    return or(...choices.map((choice) => compare('=', value, choice)));
  const reads = { string: asString, boolean: asBoolean };
  const read =
    reads[plainKind(first) as keyof typeof reads] ??
    ((each: Value): Expr => asNumber(each, meetingType(value, first)));
  const list = choices.map(read);
  return sql(BOOLEAN, 'list_contains($0, $1)', array(read(first).type, list), read(value));
}

function arithmetic(operator: string, a: Value, b: Value): Expr {
  const scale = (scaleOf(a) ?? 0) + (scaleOf(b) ?? 0);
  const met = meetingType(a, b);
  if (operator === '*' && met.kind === 'decimal' && scale <= MAX_SCALE) {
    const [x, y] = [a, b].map((value) => asNumber(value, decimal(MAX_PRECISION, scaleOf(value) ?? 0)));
    return sql(decimal(MAX_PRECISION, scale), 'CAST($0 * $1 AS $T)', x as Expr, y as Expr);
  }
  const type = operator === '/' || (operator === '*' && met.kind === 'decimal') ? DOUBLE : met;
  const right = operator === '/' || operator === '%' ? 'nullif($1, 0)' : '$1';
  return sql(type, `CAST($0 ${operator} ${right} AS $T)`, asNumber(a, type), asNumber(b, type));
}

export function choose(condition: Expr, then: Value, otherwise: Value): Value {
  return json(when(holds(condition), jsonOf(then), jsonOf(otherwise)), typeOfAll([then, otherwise]));
}

/** The regular expression for a LIKE pattern, which also knows `[a-f]` and `[^a-f]`. */
export function likePattern(pattern: string, escapeCharacter: string | undefined): Expr {
  const literal = (character: string): string => character.replace(/[!-/:-@[-`{-~]/, '\\$&');
  const characters = [...pattern];
  let regex = '(?s)';
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at] ?? '';
    const close = character === '[' ? characters.indexOf(']', at + 2) : -1;
    if (character === escapeCharacter) regex += literal(characters[++at] ?? character);
    else if (close > 0) {
      const inside = characters.slice(at + 1, close).join('');
      regex += `[${inside === '^' ? '\\^' : inside.replace(/[[\]\\]/g, '\\$&')}]`;
      at = close;
    } else regex += character === '%' ? '.*' : character === '_' ? '.' : literal(character);
  }
  return text(regex);
}

/** Lets `body` use a value many times, computed once. */
export function shared(value: Value, body: (value: Value) => Expr): Expr {
  return share(value.expr, (expr) => body({ ...value, expr }));
}

function comparison(operator: string, a: Value, b: Value): Expr {
  return shared(a, (x) => shared(b, (y) => compare(operator, x, y)));
}

export function isEqual(a: Value, b: Value): Expr {
  return holds(comparison('=', a, b));
}

export function operate(operator: string, [a, b, ...rest]: readonly [Value, ...Value[]]): Value {
  if (b === undefined) {
    if (operator === 'NOT') return plain(not(asBoolean(a)));
    const number = asNumber(a);
    return plain(operator === '-' ? sql(number.type, '-($0)', number) : number);
  }
  const [c = plain(nullOf(STRING))] = rest;
  switch (operator) {
    case 'AND':
      return plain(and(asBoolean(a), asBoolean(b)));
    case 'OR':
      return plain(or(asBoolean(a), asBoolean(b)));
    case '?':
      return choose(asBoolean(a), b, c);
    case '??':
      return json(coalesce(jsonOf(a), jsonOf(b)), typeOfAll([a, b]));
    case '||':
      return plain(sql(STRING, '$0 || $1', asString(a), asString(b)));
    case 'IN':
      return plain(shared(a, (value) => isIn(value, [b, ...rest])));
    case 'BETWEEN':
      return plain(shared(a, (value) => and(comparison('>=', value, b), comparison('<=', value, c))));
    case '!=':
    case '<>':
      return plain(not(comparison('=', a, b)));
    default:
      return plain(/[<=>]/.test(operator) ? comparison(operator, a, b) : arithmetic(operator, a, b));
  }
}

export function isDefined({ expr }: Value): Expr {
  return isNotNull(expr);
}
