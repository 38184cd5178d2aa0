import type { Type } from '../../expressions/types.ts';

const TYPE_NAMES = {
  string: 'STRING',
  boolean: 'BOOLEAN',
  byte: 'TINYINT',
  short: 'SMALLINT',
  integer: 'INT',
  long: 'BIGINT',
  float: 'FLOAT',
  double: 'DOUBLE',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
  binary: 'BINARY',
  null: 'STRING',
  any: 'STRING',
} as const;

export function identifier(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** A dollar is escaped too, so that the result can stand in a template. */
export function string(text: string): string {
  return `'${text.replace(/[\\'$\p{Cc}]/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;
}

/** For a template, in which a dollar in a user's name would be taken for a hole. */
export function fieldOf(struct: string, name: string): string {
  return name.includes('$') ? `${struct}[${string(name)}]` : `${struct}.${identifier(name)}`;
}

/** A constant map, written as JSON, which Spark's parser takes as one word however long it is. */
export function textMap(entries: readonly (readonly [string, string])[]): string {
  return `from_json(${string(JSON.stringify(Object.fromEntries(entries)))}, 'MAP<STRING,STRING>')`;
}

export function typeName(type: Type): string {
  switch (type.kind) {
    case 'decimal':
      return `DECIMAL(${type.precision},${type.scale})`;
    case 'array':
      return `ARRAY<${typeName(type.element)}>`;
    case 'map':
      return `MAP<${typeName(type.key)},${typeName(type.value)}>`;
    case 'struct':
      return `STRUCT<${type.fields.map((field) => `${identifier(field.name)}:${typeName(field.type)}`).join(',')}>`;
    default:
      return TYPE_NAMES[type.kind];
  }
}
