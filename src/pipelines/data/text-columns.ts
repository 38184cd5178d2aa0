import { WeirError } from '../../errors.ts';
import type { FactoryObject } from '../../factory-expressions/values.ts';
import { settingsOf } from '../../project/dataset-settings.ts';
import { type JsonObject, listOf, objectOf } from '../../project/json-file.ts';
import { sameName } from '../../project/resource.ts';
import { setting } from './choose-files.ts';
import { columnName, type Declared } from './row-flow.ts';

/** The types of a Copy's mappings, under the script's names. */
const TYPES: Readonly<Record<string, string>> = {
  Int16: 'short',
  Int32: 'integer',
  Int64: 'long',
  Single: 'float',
  Double: 'double',
  Decimal: 'decimal(38,18)',
  Boolean: 'boolean',
  Date: 'date',
  DateTime: 'timestamp',
};

const MOST_COLUMNS = 10_000;

/** One of a Copy's mappings. */
export interface Pair {
  readonly source: FactoryObject;
  readonly sink: FactoryObject;
}

export interface TextSource {
  /** Its dataset's properties. */
  readonly dataset: JsonObject;
  /** Whether the sink keeps types. */
  readonly hasTypes: boolean;
  /** The columns that the Copy adds, which the file lacks. */
  readonly added: readonly string[];
}

function refuse(message: string, hint: string): never {
  throw new WeirError('unsupported', message, { hint });
}

/** From 1. Without a header, a name is one of the dataset's schema, or one that ADF makes up. */
function ordinalOf(source: FactoryObject, { schema, structure }: JsonObject): number {
  const name = setting(source, 'name');
  const listed = listOf(structure ?? schema).findIndex((each) => sameName(String(objectOf(each).name), name));
  const [, kind, number] = /^(Prop|Column)_(\d+)$/i.exec(name) ?? [];
  const byName = listed >= 0 ? listed + 1 : Number(number) + (sameName(kind ?? '', 'Prop') ? 1 : 0);
  const ordinal = source.ordinal === undefined ? byName : Number(setting(source, 'ordinal'));
  if (Number.isInteger(ordinal) && ordinal >= 1 && ordinal <= MOST_COLUMNS) return ordinal;
  return refuse(
    `the mapping of ${name || `the ordinal ${setting(source, 'ordinal')}`} means no column of the file`,
    'give it an ordinal from 1, or set firstRowAsHeader in the dataset',
  );
}

/** By source column. A column is converted as it is read, so that the reader can say where a bad value is. */
function typesOf(pairs: readonly Pair[]): Map<string, string> {
  const types = new Map<string, string>();
  for (const { source, sink } of pairs) {
    const name = setting(source, 'name');
    const type = TYPES[setting(sink, 'type') || setting(source, 'type')] ?? 'string';
    if ((types.get(name) ?? type) !== type) refuse(`a Copy cannot give ${name} two types`, 'use a flow');
    types.set(name, type);
  }
  return types;
}

/** The columns to declare of a delimited source, and the mappings in terms of them. */
export function typedColumns(
  all: readonly Pair[],
  { dataset, hasTypes, added }: TextSource,
): { pairs: readonly Pair[]; declared: Declared | undefined } {
  const stated = all.filter(({ source }) => !added.some((name) => sameName(name, setting(source, 'name'))));
  if (stated.length === 0) return { pairs: all, declared: undefined };
  const hasHeader = Boolean(settingsOf(dataset, 'delimited', 'source').columnNamesAsHeader);
  const named = stated.filter(({ source }) => source.name !== undefined);
  if (hasHeader && named.length > 0) {
    const typed = hasTypes ? [...typesOf(named)].filter(([, type]) => type !== 'string') : [];
    // Declared columns come first, which would move those that are chosen by place.
    if (hasTypes && named.length < stated.length)
      refuse('these mappings go partly by name and partly by ordinal', 'name each source column');
    const columns = typed.map(([name, type]) => `${columnName(name)} as ${type}`);
    return { pairs: all, declared: columns.length > 0 ? { columns, bindBy: undefined } : undefined };
  }
  const ordinals = stated.map(({ source }) => ordinalOf(source, dataset));
  const pairs = stated.map(({ source, sink }, at) => ({
    sink,
    source: { ...source, name: `Column_${ordinals[at]}` },
  }));
  const types = hasTypes ? typesOf(pairs) : undefined;
  const names = Array.from({ length: Math.max(...ordinals) }, (_, at) => `Column_${at + 1}`);
  return {
    pairs: all.map((pair) => pairs[stated.indexOf(pair)] ?? pair),
    declared: {
      columns: names.map((name) => `${name} as ${types?.get(name) ?? 'string'}`),
      bindBy: 'position',
    },
  };
}
