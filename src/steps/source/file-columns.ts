import { array, nullOf, sql, text } from '../../expressions/build.ts';
import type { Column, Expr } from '../../expressions/expr.ts';
import { STRING } from '../../expressions/types.ts';
import type { SourcePart, SourceRequest } from './source-facts.ts';

/** A column that comes from the path of each row's file. */
interface FileColumn {
  readonly name: string;
  /** One for each file of the part. */
  readonly values: readonly (string | undefined)[];
}

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__';

/** The path from the source's base folder, where the file is inside it. */
export function shownPath(path: string, { location }: SourceRequest): string {
  const [file = '', base = ''] = [path, location.base].map((each) => each.replaceAll('\\', '/'));
  const folder = base.replace(/\/*$/, '/');
  return file.startsWith(folder) ? file.slice(folder.length) : file;
}

/** ADF's paths start at the container, with a slash. */
export function fileUrls({ originals }: SourcePart, request: SourceRequest): string[] {
  return originals.map(
    (path) => `${request.location.from === 'store' ? '/' : ''}${shownPath(path, request)}`,
  );
}

function unescaped(name: string): string {
  return name.replace(/%([0-7][0-9A-F])/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** The `key=value` folders between `partitionRootPath` and each file. */
export function partitionColumns({ originals }: SourcePart, request: SourceRequest): FileColumn[] {
  const root = request.options.partitionRootPath?.split('/').filter((name) => name !== '' && name !== '.');
  if (root === undefined) return [];
  const pairs = originals.map((path) => {
    const folders = shownPath(path, request).split('/').filter(Boolean).slice(0, -1);
    const below = root.every((name, at) => folders[at] === name) ? folders.slice(root.length) : folders;
    const matches = below.map((folder) => /^([^=]+)=(.*)$/.exec(folder)).filter((match) => match !== null);
    return new Map(
      matches.map(([, key = '', value = '']) => [
        unescaped(key),
        value === HIVE_NULL ? '' : unescaped(value),
      ]),
    );
  });
  const names = new Set(pairs.flatMap((each) => [...each.keys()]));
  return [...names].map((name) => ({ name, values: pairs.map((each) => each.get(name) || undefined) }));
}

/** The value that belongs to the row's file. */
export function valueByFile(values: FileColumn['values'], { table }: SourcePart, file: Column): Expr {
  const items = values.map((value) => (value === undefined ? nullOf(STRING) : text(value)));
  if (new Set(values).size === 1) return items[0] as Expr;
  return sql(
    STRING,
    'list_extract($0, list_position($1, $2))',
    array(STRING, items),
    array(STRING, table.files.map(text)),
    file,
  );
}
