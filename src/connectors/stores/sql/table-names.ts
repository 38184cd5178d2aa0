import { WeirError } from '../../../errors.ts';
import { named } from '../../../expressions/types.ts';
import { didYouMean } from '../../../script/suggest.ts';
import type { TableName } from './driver.ts';
import type { Link } from './link.ts';

const PART = /\[((?:[^\]]|\]\])*)\]|"([^"]*)"|`([^`]*)`|([^.]+)/g;

interface StatedName {
  readonly schemaName?: string | undefined;
  readonly tableName?: string | undefined;
}

export interface FoundTable extends TableName {
  /** Undefined where there is no such table yet. */
  readonly kind: 'table' | 'view' | undefined;
  readonly hasSchema: boolean;
}

export function qualified({ dialect }: Link, { schema, name }: TableName): string {
  return `${dialect.identifier(schema)}.${dialect.identifier(name)}`;
}

export async function tablesOf(link: Link): Promise<(TableName & { kind: 'table' | 'view' })[]> {
  return (await link.rows(`${link.dialect.tables} ORDER BY 1, 2`)).map(([schema, name, kind]) => ({
    schema: String(schema),
    name: String(name),
    kind: kind === 'view' ? kind : 'table',
  }));
}

function partsOf(text: string): string[] {
  return [...text.matchAll(PART)].map(
    ([, inBrackets, ...others]) => inBrackets?.replaceAll(']]', ']') ?? others.join(''),
  );
}

function unquoted(name: string): string {
  return /^(\[.*\]|".*"|`.*`)$/.test(name) ? partsOf(name).join('.') : name;
}

/** Names ignore case where no exact one exists, and `dbo` is the default schema where no schema has that name. */
export async function findTable(link: Link, { schemaName, tableName }: StatedName): Promise<FoundTable> {
  if (!tableName)
    throw new WeirError('no-table', `nothing names a table of ${link.store.connection}`, {
      hint: "add tableName: 'name'",
    });
  const tables = await tablesOf(link);
  const listed = await link.rows('SELECT SCHEMA_NAME FROM INFORMATION_SCHEMA.SCHEMATA');
  const schemas = listed.map(([name]) => ({ name: String(name) }));
  const usual = (await link.rows(link.dialect.currentSchema))[0]?.[0] ?? '';
  const lookUp = (wanted: string | undefined, name: string): FoundTable => {
    const known = wanted ? named(schemas, wanted)[0]?.name : usual;
    const schema = known ?? (wanted?.toLowerCase() === 'dbo' ? usual : String(wanted));
    const [table] = named(
      tables.filter((each) => each.schema === schema),
      name,
    );
    return { schema, name, kind: undefined, ...table, hasSchema: known !== undefined || schema === usual };
  };
  if (schemaName) return lookUp(unquoted(schemaName), unquoted(tableName));
  const whole = lookUp(undefined, tableName);
  const parts = partsOf(tableName);
  return whole.kind || parts.length > 2 ? whole : lookUp(parts.at(-2), parts.at(-1) ?? tableName);
}

export async function missingTable(link: Link, { schema, name }: TableName): Promise<WeirError> {
  const tables = (await tablesOf(link)).map((each) => `${each.schema}.${each.name}`);
  return new WeirError('no-table', `${link.store.connection} has no table ${schema}.${name}`, {
    hint: didYouMean(`${schema}.${name}`, tables),
  });
}
