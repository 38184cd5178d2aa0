import { arrayOf, BOOLEAN, DOUBLE, STRING, structOf, type Type } from '../../../expressions/types.ts';
import { distinctNames } from '../header-names.ts';
import { type Json, type JsonNumber, printJson, textOf } from './json-tree.ts';
import { KEPT_SPELLING } from './number-shape.ts';
import {
  ANY_DOUBLE,
  anyOf,
  arrayPattern,
  BOOLEAN_PATTERN,
  numberPattern,
  objectPattern,
  type Pattern,
  STRING_PATTERN,
} from './patterns.ts';
import type { Shape } from './shape.ts';

/** How the values of one place in the documents reach the engine. */
export interface Layout {
  readonly type: Type;
  /** Matches only text that the engine reads exactly as `type`. Undefined where the values have to be rewritten. */
  readonly pattern: Pattern | undefined;
  /** A value as JSON that the engine does read exactly. */
  write(value: Json): string;
}

export interface FieldLayout {
  /** Undefined for a declared field that no document has. */
  readonly key: string | undefined;
  readonly name: string;
  readonly layout: Layout;
}

/** Adds null to what a layout takes. */
export function nullable({ type, pattern, write }: Layout): Layout {
  return {
    type,
    pattern: anyOf([pattern, 'null']),
    write: (value) => (value === null ? 'null' : write(value)),
  };
}

function quoted(value: Json): string {
  return JSON.stringify(textOf(value));
}

/** Strings as they are, and anything else as the file spells it. */
export function textLayout({ hasStrings, hasBooleans, numbers, items, fields }: Shape): Layout {
  const patterns = [
    ...(hasStrings ? [STRING_PATTERN] : []),
    ...(hasBooleans ? [BOOLEAN_PATTERN] : []),
    ...(numbers ? [numbers.keepsSpelling ? KEPT_SPELLING : undefined] : []),
    // The engine would respell the numbers inside these.
    ...(items ? [items.kinds === 0 ? arrayPattern('null') : undefined] : []),
    ...(fields ? [fields.size === 0 ? objectPattern([]) : undefined] : []),
  ];
  return nullable({ type: STRING, pattern: anyOf(patterns), write: quoted });
}

export function arrayLayout(item: Layout): Layout {
  return {
    type: arrayOf(item.type),
    pattern: arrayPattern(item.pattern),
    write: (value) => `[${(value as Json[]).map(item.write).join(',')}]`,
  };
}

/** `unread` are the fields that the documents have beyond the struct's. */
export function structLayout(fields: readonly FieldLayout[], unread: readonly FieldLayout[] = []): Layout {
  const names = distinctNames(fields.map(({ name }) => name));
  const labels = names.map((name) => `${JSON.stringify(name)}:`);
  const isRenamed = fields.some(({ key }, at) => key !== undefined && key !== names[at]);
  const present = [...fields, ...unread].filter(({ key }) => key !== undefined);
  return {
    type: structOf(fields.map(({ layout }, at) => ({ name: names[at] ?? '', type: layout.type }))),
    pattern: isRenamed ? undefined : objectPattern(present.map(({ key, layout }) => [key, layout.pattern])),
    write(object) {
      const entries = fields.map(({ key, layout }, at) => {
        const value = key === undefined ? undefined : (object as Map<string, Json>).get(key);
        return value === undefined ? '' : labels[at] + layout.write(value);
      });
      return `{${entries.filter(Boolean).join(',')}}`;
    },
  };
}

export function numberLayout(type: Type, whole: number, asCosmos = false): Layout {
  const pattern = numberPattern(type, whole);
  if (asCosmos && pattern === undefined && !(type.kind === 'decimal' && type.scale === 0))
    return { type: DOUBLE, pattern: ANY_DOUBLE, write: printJson };
  // The engine reads a bare -0 as the whole number, which has no sign.
  return { type, pattern, write: (value) => `"${(value as JsonNumber).text.replace(/^-0$/, '0')}"` };
}

/**
 * The type that loses nothing of a shape. `asCosmos` is for a query, which reads the documents as they are: there,
 * a long fraction is a double, and an object that no struct can name stays JSON text.
 */
export function naturalLayout(shape: Shape, asCosmos = false): Layout {
  const { hasBooleans, numbers, items, fields } = shape;
  if (shape.kinds > 1) return textLayout(shape);
  if (hasBooleans) return nullable({ type: BOOLEAN, pattern: BOOLEAN_PATTERN, write: printJson });
  if (numbers) return nullable(numberLayout(numbers.type, numbers.whole, asCosmos));
  if (items) return nullable(arrayLayout(naturalLayout(items, asCosmos)));
  if (!fields?.size) return textLayout(shape);
  const keys = [...fields.keys()];
  if (asCosmos && distinctNames(keys).some((name, at) => name !== keys[at])) return textLayout(shape);
  const layouts = [...fields].map(([key, field]) => ({
    key,
    name: key,
    layout: naturalLayout(field, asCosmos),
  }));
  return nullable(structLayout(layouts));
}
