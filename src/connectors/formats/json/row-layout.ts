import { WeirError } from '../../../errors.ts';
import { isNested, named, STRING, type StructField, type Type } from '../../../expressions/types.ts';
import { MAX_COLUMNS } from '../../../script/limits.ts';
import { typeColumnName } from '../../../steps/source/document-query.ts';
import { distinctNames } from '../header-names.ts';
import { declaredLayout, type FitRules } from './declared-layout.ts';
import { type Json, printJson } from './json-tree.ts';
import { type FieldLayout, naturalLayout, structLayout } from './layout.ts';
import type { Misfits } from './misfits.ts';
import { objectPattern, type Pattern } from './patterns.ts';
import type { Shape } from './shape.ts';

/** The column for documents that are not objects. */
const BARE_COLUMN = 'value';

/** How whole documents become rows. */
export interface RowLayout {
  readonly columns: readonly StructField[];
  /** The same columns, named by the keys that `write` gives them, which are their own if there is a `pattern`. */
  readonly keyed: readonly StructField[];
  /** Matches only documents that the engine reads exactly. Undefined where they have to be rewritten. */
  readonly pattern: Pattern | undefined;
  /** The place in `keyed`, after the columns, of why a row is rejected. */
  readonly faultField?: number;
  write(document: Json): string;
}

function fieldCount(type: Type): number {
  if (type.kind === 'array') return fieldCount(type.element);
  return type.kind === 'struct' ? type.fields.reduce((sum, field) => sum + fieldCount(field.type), 0) : 1;
}

function rowOf(fields: readonly FieldLayout[]): RowLayout {
  const { type, pattern, write } = structLayout(fields);
  if (fieldCount(type) > MAX_COLUMNS) {
    const [widest] = fields.toSorted((a, b) => fieldCount(b.layout.type) - fieldCount(a.layout.type));
    throw new WeirError('limit', `the documents have more than ${MAX_COLUMNS} different fields`, {
      hint:
        widest && isNested(widest.layout.type)
          ? `if the keys inside ${widest.name} are data, declare it as a map, such as [string,string], or as a string`
          : 'if the keys are data, save the entries as documents of their own',
    });
  }
  const keyed = type.kind === 'struct' ? type.fields : [];
  const columns = keyed.map((column, at) => ({ ...column, name: fields[at]?.name || column.name }));
  return { columns, keyed, pattern, write };
}

export function rowLayout(documents: Shape, declared: readonly StructField[], rules: FitRules): RowLayout {
  const isBare = documents.kinds > 0 && documents.fields === undefined;
  const shapes = isBare ? [[BARE_COLUMN, documents] as const] : [...(documents.fields ?? [])];
  const keys = shapes.map(([name]) => ({ name }));
  const declarations = new Map(declared.map((column) => [named(keys, column.name)[0]?.name, column]));
  const row = rowOf(
    shapes.map(([key, shape]) => {
      const column = declarations.get(key);
      return { key, name: key, layout: column ? declaredLayout(shape, column, rules) : naturalLayout(shape) };
    }),
  );
  return {
    ...row,
    pattern: isBare ? undefined : row.pattern,
    write: (document) =>
      row.write(isBare || document === null ? new Map([[BARE_COLUMN, document]]) : document),
  };
}

/** For `badValues: 'reject'`: each rewritten document also says which of its nested values do not fit. */
export function withFaultField(row: RowLayout, misfits: Misfits): RowLayout {
  const name = distinctNames([...row.keyed.map((column) => column.name), 'fault']).at(-1) as string;
  return {
    ...row,
    keyed: [...row.keyed, { name, type: STRING }],
    faultField: row.keyed.length,
    write(document) {
      const entries = row.write(document).slice(1, -1);
      return `{${entries}${entries && ','}"${name}":${JSON.stringify(misfits.takeReasons())}}`;
    },
  };
}

/** For a query: each document's text, then an empty column for each field, which tells the query its type. */
export function queryLayout(documents: Shape): RowLayout {
  const fields = [...(documents.fields ?? [])].map(([key, shape]) => ({
    key,
    name: key,
    layout: naturalLayout(shape, true),
  }));
  const types = rowOf(fields).columns.map(({ type }, at) => ({
    name: typeColumnName(fields[at]?.key ?? ''),
    type,
  }));
  const columns = [{ name: 'document', type: STRING }, ...types];
  const pattern = objectPattern(fields.map(({ key, layout }) => [key, layout.pattern]));
  return { columns, keyed: columns, pattern, write: printJson };
}
