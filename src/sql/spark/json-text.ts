import { isFloating, isIntegral, STRING, type Type } from '../../expressions/types.ts';
import { fieldOf, string } from './quote.ts';
import { refuse } from './term.ts';

/** DuckDB writes a decimal of so few digits as a double. */
const DOUBLE_DIGITS = 15;

/** Whether both engines write every value of the type as the same JSON. */
function isSpeltAlike(type: Type): boolean {
  if (type.kind === 'array') return isSpeltAlike(type.element);
  if (type.kind === 'map') return type.key.kind === 'string' && isSpeltAlike(type.value);
  if (type.kind === 'struct') return type.fields.every((field) => isSpeltAlike(field.type));
  return isIntegral(type) || ['string', 'boolean', 'date'].includes(type.kind);
}

/** Java writes an exponent below 0.001 and from 10 million, and DuckDB's JSON below 10^-6 and from 10^21. */
function numberText(value: string): string {
  const [x, java] = [`double(${value})`, `string(double(${value}))`];
  const plain = (scale: number): string =>
    `regexp_replace(TRY_CAST(CAST(${java} AS DECIMAL(38,${scale})) AS STRING), '(?<=[.][0-9]{1,23}?)0*\\\\z', '')`;
  return `CASE WHEN NOT contains(${java}, 'E') THEN ${java} WHEN abs(${x}) < 1e-6 OR abs(${x}) >= 1e21 THEN regexp_replace(${java}, '([.]0)?E', 'e') WHEN abs(${x}) < 1 THEN ${plain(23)} ELSE ${plain(11)} END`;
}

/** DuckDB's JSON text of a value; null for null. */
export function jsonText(value: string, type: Type, depth = 0): string {
  // Spark writes no plain value as JSON, so each is put in an array, whose brackets are then cut.
  if (isSpeltAlike(type))
    return `if(${value} IS NULL, NULL, regexp_replace(to_json(array(${value}), map('ignoreNullFields', 'false')), '\\\\A.|.\\\\z', ''))`;
  if (isFloating(type)) return numberText(value);
  const item = `item${depth}`;
  const part = (sql: string, of: Type): string => `coalesce(${jsonText(sql, of, depth + 1)}, 'null')`;
  const joined = (items: string, each: string): string =>
    `array_join(transform(${items}, ${item} -> ${each}), ',')`;
  switch (type.kind) {
    case 'decimal':
      return type.precision > DOUBLE_DIGITS ? `TRY_CAST(${value} AS STRING)` : numberText(value);
    case 'timestamp':
      return `('"' || string(${value}) || '"')`;
    case 'array':
      return `('[' || ${joined(value, part(item, type.element))} || ']')`;
    case 'map': {
      if (!isSpeltAlike(type.key)) refuse('a key');
      const entry = `${part(`string(${item}.key)`, STRING)} || ':' || ${part(`${item}.value`, type.value)}`;
      return `('{' || ${joined(`map_entries(${value})`, entry)} || '}')`;
    }
    case 'struct': {
      const fields = type.fields.map(
        (field) =>
          `${string(`${JSON.stringify(field.name)}:`)} || ${part(fieldOf(value, field.name), field.type)}`,
      );
      return `if(${value} IS NULL, NULL, '{' || concat_ws(',', ${fields.join(', ')}) || '}')`;
    }
    default:
      return refuse('to_json');
  }
}
