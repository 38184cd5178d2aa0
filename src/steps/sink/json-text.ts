import { field, nullOf, share, sql, text, transform } from '../../expressions/build.ts';
import { cast } from '../../expressions/cast.ts';
import type { Expr } from '../../expressions/expr.ts';
import { coalesce } from '../../expressions/logic.ts';
import {
  arrayOf,
  isDatetime,
  isIntegral,
  STRING,
  structOf,
  type Type,
  type TypeOf,
} from '../../expressions/types.ts';

export interface JsonStyle {
  readonly omitNulls: boolean;
  /** A date or timestamp as text, where a pattern applies. */
  patterned(value: Expr): Expr | undefined;
}

interface Member {
  readonly name: string;
  readonly value: Expr;
}

const NULL_TEXT = text('null');

/** With more places, Java may give a decimal an exponent. */
const PLAIN_SCALE = 6;

/** Spark writes no plain value as JSON, and is slow at it, so only text that needs escapes takes that way. */
const SPARK_QUOTED = String.raw`if($0 RLIKE '["\\\\\\x00-\\x1f]', regexp_replace(to_json(array($0)), '\\A.|.\\z', ''), '"' || $0 || '"')`;

export function base64(value: Expr): Expr {
  return sql(STRING, 'to_base64($0)', value);
}

/** The shortest text that reads back as the same float. The names of the others go between `quote`s. */
export function shortestText(value: Expr, quote = ''): Expr {
  const names = ['NaN', 'Infinity', '-Infinity'].map((name) => text(`${quote}${name}${quote}`));
  return sql(
    STRING,
    'CASE WHEN isfinite($0) THEN CAST($0 AS VARCHAR) WHEN isnan($0) THEN $1 WHEN $0 > 0 THEN $2 WHEN $0 < 0 THEN $3 END',
    value,
    ...names,
  );
}

function quoted(value: Expr): Expr {
  const spark = value.type.kind === 'date' ? `'"' || string($0) || '"'` : SPARK_QUOTED;
  return sql(STRING, { duckdb: 'CAST(to_json($0) AS VARCHAR)', spark }, value);
}

function enclosed(open: string, items: Expr, close: string): Expr {
  return sql(STRING, "$0 || array_to_string($1, ',') || $2", text(open), items, text(close));
}

function mapText(value: Expr, type: TypeOf<'map'>, style: JsonStyle): Expr {
  const entry = structOf([
    { name: 'key', type: type.key },
    { name: 'value', type: type.value },
  ]);
  const members = transform(sql(arrayOf(entry), 'map_entries($0)', value), (each) =>
    sql(
      STRING,
      "$0 || ':' || $1",
      quoted(cast(field(each, 'key', type.key), STRING)),
      coalesce(jsonOf(field(each, 'value', type.value), style), NULL_TEXT),
    ),
  );
  return enclosed('{', members, '}');
}

export function jsonObject(members: readonly Member[], style: JsonStyle): Expr {
  if (members.length === 0) return text('{}');
  const label = (name: string, before = ''): Expr => text(`${before}${JSON.stringify(name)}:`);
  if (style.omitNulls) {
    const present = members.map(({ name, value }) =>
      sql(STRING, '$0 || $1', label(name), jsonOf(value, style)),
    );
    return sql(STRING, "concat('{', concat_ws(',', $0..), '}')", ...present);
  }
  const pieces = members.flatMap(({ name, value }, at) => [
    label(name, at === 0 ? '' : ','),
    coalesce(jsonOf(value, style), NULL_TEXT),
  ]);
  return sql(STRING, "concat('{', $0.., '}')", ...pieces);
}

/** Whether Spark's own JSON has every value of the type just as `jsonOf` spells it. */
function suitsSpark(type: Type, style: JsonStyle): boolean {
  switch (type.kind) {
    case 'array':
      return suitsSpark(type.element, style);
    case 'struct':
      return type.fields.length > 0 && type.fields.every((each) => suitsSpark(each.type, style));
    case 'decimal':
      return type.scale <= PLAIN_SCALE;
    case 'date':
      return style.patterned(nullOf(type)) === undefined;
    default:
      return isIntegral(type) || type.kind === 'string' || type.kind === 'boolean';
  }
}

/** The same text as `jsonObject` gives. Spark writes a whole object faster than it joins the pieces of one. */
export function clusterJsonObject(members: readonly Member[], style: JsonStyle): Expr {
  const pieced = jsonObject(members, style);
  if (members.length === 0 || !members.every(({ value }) => suitsSpark(value.type, style))) return pieced;
  const spark = `to_json(named_struct($1..), map('ignoreNullFields', '${style.omitNulls}'))`;
  return sql(
    STRING,
    { duckdb: '$0', spark },
    pieced,
    ...members.flatMap(({ name, value }) => [text(name), value]),
  );
}

/**
 * A value as JSON text, or null for null. The engine's own JSON writes a bare NaN, widens floats and drops the scale
 * of decimals.
 */
export function jsonOf(value: Expr, style: JsonStyle): Expr {
  const { type } = value;
  const patterned = isDatetime(type) ? style.patterned(value) : undefined;
  if (patterned !== undefined) return quoted(patterned);
  switch (type.kind) {
    case 'string':
    case 'date':
      return quoted(value);
    case 'timestamp':
      return sql(STRING, `'"' || replace(CAST($0 AS VARCHAR), ' ', 'T') || '"'`, value);
    case 'binary':
      return quoted(base64(value));
    case 'float':
    case 'double':
      return shortestText(value, '"');
    case 'array':
      return enclosed(
        '[',
        transform(value, (item) => coalesce(jsonOf(item, style), NULL_TEXT)),
        ']',
      );
    case 'map':
      return mapText(value, type, style);
    case 'struct':
      return share(value, (whole) => {
        const members = type.fields.map(({ name, type: its }) => ({ name, value: field(whole, name, its) }));
        return sql(STRING, 'CASE WHEN $0 IS NOT NULL THEN $1 END', whole, jsonObject(members, style));
      });
    default:
      return cast(value, STRING);
  }
}
