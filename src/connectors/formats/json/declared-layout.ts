import {
  isNested,
  isNumeric,
  mapOf,
  named,
  type StructField,
  type Type,
} from '../../../expressions/types.ts';
import { type Json, textOf } from './json-tree.ts';
import {
  arrayLayout,
  type FieldLayout,
  type Layout,
  naturalLayout,
  nullable,
  numberLayout,
  structLayout,
  textLayout,
} from './layout.ts';
import type { Misfits } from './misfits.ts';
import { PLAIN_MOMENTS } from './moments.ts';
import {
  ANY_DOUBLE,
  BOOLEAN_PATTERN,
  NOTHING,
  numberPattern,
  objectPattern,
  type Pattern,
  wholePattern,
} from './patterns.ts';
import { fitScalar } from './scalar-fit.ts';
import { Shape } from './shape.ts';

/** The digits that always fit. */
const SAFE_DIGITS: Partial<Record<Type['kind'], number>> = { byte: 2, short: 4, integer: 9 };

export interface FitRules {
  /** Fields that a declared struct does not name are kept. */
  readonly drift: boolean;
  readonly misfits: Misfits;
}

function scalarPattern(
  { kinds, hasStrings, allAre, hasBooleans, numbers }: Shape,
  type: Type,
): Pattern | undefined {
  if (kinds === 0) return NOTHING;
  if (kinds > 1) return undefined;
  if (hasBooleans && type.kind === 'boolean') return BOOLEAN_PATTERN;
  if (hasStrings && (type.kind === 'date' || type.kind === 'timestamp'))
    return allAre[type.kind] ? `"${PLAIN_MOMENTS[type.kind]}"` : undefined;
  if (numbers === undefined) return undefined;
  if (type.kind === 'double') return ANY_DOUBLE;
  const digits = SAFE_DIGITS[type.kind];
  const isPlain = numbers.type.kind === 'long' || numbers.type.kind === 'decimal';
  if (!isPlain || numbers.scale > (type.kind === 'decimal' ? type.scale : 0)) return undefined;
  if (digits !== undefined) return numbers.whole > digits ? undefined : wholePattern(digits);
  const fits = type.kind === 'long' ? numbers.type.kind === 'long' : type.kind === 'decimal';
  return fits ? numberPattern(type, numbers.whole) : undefined;
}

function scalarLayout(shape: Shape, type: Type, path: string, rules: FitRules): Layout {
  return nullable({
    type,
    pattern: scalarPattern(shape, type),
    write(value) {
      const { text, isExact } = fitScalar(textOf(value), type);
      if (!isExact) rules.misfits.add(value, type, path);
      return JSON.stringify(text);
    },
  });
}

/** Pairs declared fields with keys, whatever their case. */
function keysOf(declared: readonly StructField[], shape: Shape): (string | undefined)[] {
  const keys = [...(shape.fields?.keys() ?? [])].map((name) => ({ name }));
  return declared.map(({ name }) => named(keys, name)[0]?.name);
}

function structFor(shape: Shape, declared: readonly StructField[], path: string, rules: FitRules): Layout {
  const keys = keysOf(declared, shape);
  const fields = declared.map(({ name, type }, at): FieldLayout => {
    const key = keys[at];
    const field = key === undefined ? undefined : shape.fields?.get(key);
    return { key, name, layout: fitted(field ?? new Shape(), type, `${path}.${name}`, rules) };
  });
  const others = [...(shape.fields ?? [])]
    .filter(([key]) => !keys.includes(key))
    .map(([key, field]) => ({ key, name: key, layout: naturalLayout(field) }));
  return rules.drift ? structLayout([...fields, ...others]) : structLayout(fields, others);
}

function mapFor(shape: Shape, keyType: Type, valueType: Type, path: string, rules: FitRules): Layout {
  const values = new Shape();
  for (const field of shape.fields?.values() ?? []) values.merge(field);
  const value = fitted(values, valueType, `${path}[]`, rules);
  const entry = ([key, item]: readonly [string, Json]): string[] => {
    const { text, isExact } =
      keyType.kind === 'string' ? { text: key, isExact: true } : fitScalar(key, keyType);
    if (!isExact) rules.misfits.add(key, keyType, `a key of ${path}`);
    return isExact ? [`${JSON.stringify(text)}:${value.write(item)}`] : [];
  };
  return {
    type: mapOf(keyType, value.type),
    pattern: keyType.kind === 'string' ? objectPattern([[undefined, value.pattern]]) : undefined,
    write: (object) => `{${[...(object as Map<string, Json>)].flatMap(entry).join(',')}}`,
  };
}

function fitted(shape: Shape, type: Type, path: string, rules: FitRules): Layout {
  const container = (own: unknown, holds: (value: Json) => boolean, layout: Layout): Layout =>
    nullable({
      type: layout.type,
      pattern: shape.kinds > (own ? 1 : 0) ? undefined : layout.pattern,
      write(value) {
        if (holds(value)) return layout.write(value);
        rules.misfits.add(value, type, path);
        return 'null';
      },
    });
  const isObject = (value: Json): boolean => value instanceof Map;
  switch (type.kind) {
    case 'string':
      return textLayout(shape);
    case 'array': {
      const item = fitted(shape.items ?? new Shape(), type.element, `${path}[]`, rules);
      return container(shape.items, Array.isArray, arrayLayout(item));
    }
    case 'struct':
      return container(shape.fields, isObject, structFor(shape, type.fields, path, rules));
    case 'map':
      return container(shape.fields, isObject, mapFor(shape, type.key, type.value, path, rules));
    default:
      return scalarLayout(shape, type, path, rules);
  }
}

/**
 * A nested column comes in its declared type, as do numbers that are known to fit. The source converts any other,
 * from its own type or its text.
 */
export function declaredLayout(shape: Shape, { name, type }: StructField, rules: FitRules): Layout {
  if (isNested(type)) return fitted(shape, type, name, rules);
  const natural = naturalLayout(shape);
  const { numbers } = shape;
  if (numbers === undefined || !isNumeric(natural.type) || !isNumeric(type))
    return natural.type.kind === type.kind || type.kind === 'any' ? natural : textLayout(shape);
  const pattern = scalarPattern(shape, type);
  if (pattern !== undefined) return nullable({ ...numberLayout(type, 0), pattern });
  if (!numbers.isBentAs(type)) return natural;
  return numbers.decimal ? nullable(numberLayout(numbers.decimal, numbers.whole)) : textLayout(shape);
}
