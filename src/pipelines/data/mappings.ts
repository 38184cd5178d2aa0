import { WeirError } from '../../errors.ts';
import { type FactoryObject, isList, textOf } from '../../factory-expressions/values.ts';
import { recordOf } from '../fields.ts';
import { setting } from './choose-files.ts';
import { columnName, type Declared } from './row-flow.ts';
import { type Pair, type TextSource, typedColumns } from './text-columns.ts';

export interface Mapping {
  readonly declared?: Declared | undefined;
  /** The step that maps the columns, without its input and name. Undefined where they stay as they are. */
  readonly step: string | undefined;
}

/** `$['a']['b'][0]` or `$.a.b[0]`, as the script spells it. */
function pathText(path: string): string {
  const parts = [...path.replace(/^\$/, '').matchAll(/\['(.*?)'\]|\[(\d+)\]|([^.[]+)/g)];
  return parts
    .map(([, quoted, index, bare], at) =>
      index === undefined
        ? `${at > 0 ? '.' : ''}${columnName(quoted ?? bare ?? '')}`
        : `[${Number(index) + 1}]`,
    )
    .join('');
}

function sourceText(source: FactoryObject, collection: string): string {
  const path = setting(source, 'path');
  if (path !== '') return pathText(path.startsWith('$') ? path : `${collection}.${path}`);
  return source.name === undefined
    ? `byPosition(${Number(setting(source, 'ordinal'))})`
    : columnName(setting(source, 'name'));
}

function sinkName(sink: FactoryObject, at: number): string {
  if (sink.path === undefined) return columnName(setting(sink, 'name') || `Column_${at + 1}`);
  const name = pathText(setting(sink, 'path'));
  if (/^(\w+|\{[^}]*\})$/.test(name)) return name;
  throw new WeirError('unsupported', `a Copy cannot write the nested column ${name}`, { hint: 'use a flow' });
}

function pairsOf({ mappings, columnMappings, schemaMapping }: FactoryObject): FactoryObject[] {
  if (isList(mappings)) return mappings.map(recordOf);
  // The forms from before 2019.
  const pairs =
    typeof columnMappings === 'string'
      ? columnMappings.split(',').map((pair) => pair.split(':').map((name) => name.trim()))
      : Object.entries(recordOf(columnMappings ?? schemaMapping));
  const key = schemaMapping === undefined ? 'name' : 'path';
  return pairs.map(([from = '', to = '']) => ({ source: { [key]: from }, sink: { name: textOf(to) } }));
}

/** `text` is undefined where the source is not delimited text. */
export function mappingOf(translator: FactoryObject, text: TextSource | undefined): Mapping {
  const collection = setting(translator, 'collectionReference');
  const stated: Pair[] = pairsOf(translator)
    .map(({ source, sink }) => ({ source: recordOf(source), sink: recordOf(sink) }))
    .sort((a, b) => Number(a.sink.ordinal ?? 0) - Number(b.sink.ordinal ?? 0));
  if (stated.length === 0) return { step: undefined };
  const { pairs, declared } =
    text === undefined ? { pairs: stated, declared: undefined } : typedColumns(stated, text);
  const columns = pairs.map(
    ({ source, sink }, at) => `${sinkName(sink, at)} = ${sourceText(source, collection)}`,
  );
  const mapped = `mapColumn(${columns.join(', ')})`;
  return {
    declared,
    step: collection === '' ? `select(${mapped})` : `foldDown(unroll(${pathText(collection)}), ${mapped})`,
  };
}
