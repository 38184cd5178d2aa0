import type { Column, Expr } from '../../expressions/expr.ts';
import { isDatetime, isFloating, type Type } from '../../expressions/types.ts';
import { asText, quoteMarks } from '../../plan/cell-text.ts';
import type { DelimitedFormat, FileFormat, NamedColumn } from '../../plan/output.ts';
import type { SortKey } from '../../plan/relation.ts';
import { columnName } from '../print-expr.ts';
import { orderList } from '../print-query.ts';
import { isExpressible } from './printer.ts';
import { identifier, string, typeName } from './quote.ts';

/** An id of `monotonically_increasing_id` has its partition above these bits, and its place in it below. */
export const PLACE_BITS = 33;

/** The failure of a write that has met a value that Spark spells in another way. */
export const UNSPELLABLE = 'weir: the cluster cannot spell a value';

/** Spark signs the years before 1 and after 9999, and Java 17 gives some doubles a digit too many. */
const ODD_YEAR = { marks: ['"+', '"-', '"0000-'], pattern: '"([+-]\\d{4,}|0000)-\\d\\d-\\d\\d' };
const ODD_DOUBLE = { marks: ['e+', 'e-'], pattern: '\\.\\d{16,}e[+-]' };

const CODECS = { none: 'none', gzip: 'gzip', snappy: 'snappy', zstd: 'zstd', lz4: 'lz4_raw' } as const;

/** How the cluster writes a sink's file. */
export interface ClusterWrite {
  readonly format: FileFormat;
  /** `pieces` are still to be joined into a file. Each of `parts` is a whole file, and `one` is the only one. */
  readonly gives: 'pieces' | 'parts' | 'one';
  /** The columns that the sink itself has worked out, from values of these types. */
  readonly spelled: { readonly columns: ReadonlySet<number>; readonly from: readonly Type[] };
}

export function isWritable(format: FileFormat, columns: readonly NamedColumn[]): boolean {
  if (columns.length === 0 || !(format.compression in CODECS)) return false;
  if (format.format !== 'delimited') return true;
  return /^\p{ASCII}$/u.test(format.delimiter) && isExpressible(columns.map(({ column }) => asText(column)));
}

function escapedSigns({ escape: sign, quote }: DelimitedFormat): string[] {
  return [...new Set([sign, quote])];
}

function headerField(name: string, format: DelimitedFormat): string {
  const { quote, quoteAll, delimiter } = format;
  if (quote === '' || !(quoteAll || quoteMarks(delimiter, quote).some((mark) => name.includes(mark))))
    return name;
  const inside = escapedSigns(format).reduce(
    (text, sign) => text.split(sign).join(format.escape + sign),
    name,
  );
  return quote + inside + quote;
}

/** What stands above the first row. */
export function openingOf(format: FileFormat, columns: readonly NamedColumn[]): string {
  if (format.format !== 'delimited') return format.format === 'json' && format.array ? '[\n' : '';
  const header = columns.map(({ name }) => headerField(name, format)).join(format.delimiter);
  return [...format.preamble, ...(format.header ? [header] : [])]
    .map((line) => line + format.rowDelimiter)
    .join('');
}

function field(text: string, { kind }: Type, format: DelimitedFormat): string {
  const { quote, quoteAll, nullValue, delimiter } = format;
  const inside = escapedSigns(format).reduce(
    (inner, sign) => `replace(${inner}, ${string(sign)}, ${string(format.escape + sign)})`,
    text,
  );
  const quoted = `concat(${string(quote)}, ${inside}, ${string(quote)})`;
  const tests = quoteMarks(delimiter, quote).map((mark) => `contains(${text}, ${string(mark)})`);
  const isHarmless = kind !== 'string' && nullValue === '' && /^[,;|\t]"$/.test(delimiter + quote);
  const usual = isHarmless
    ? text
    : `if(${text} = ${string(nullValue)} OR ${tests.join(' OR ')}, ${quoted}, ${text})`;
  return `coalesce(${quote === '' ? text : quoteAll ? quoted : usual}, ${string(nullValue)})`;
}

function holds(type: Type, test: (leaf: Type) => boolean): boolean {
  if (type.kind === 'array') return holds(type.element, test);
  if (type.kind === 'map') return holds(type.key, test) || holds(type.value, test);
  return type.kind === 'struct' ? type.fields.some((each) => holds(each.type, test)) : test(type);
}

/** The text, or a failure where DuckDB may have spelled it otherwise. */
function checked(text: string, { id, type }: Column, { spelled }: ClusterWrite): string {
  const from = spelled.columns.has(id) ? spelled.from : [];
  const odd = [
    ...(from.some((each) => holds(each, isDatetime)) ? [ODD_YEAR] : []),
    ...(from.some((each) => holds(each, isFloating)) ? [ODD_DOUBLE] : []),
  ].map(({ marks, pattern }) => {
    const isMarked = marks.map((mark) => `contains(${text}, ${string(mark)})`).join(' OR ');
    return `(${isMarked}) AND ${text} RLIKE ${string(pattern)}`;
  });
  const tests = isDatetime(type) ? [`${text} < '0001'`] : odd;
  return tests.length === 0
    ? text
    : `if(${tests.join(' OR ')}, raise_error(${string(UNSPELLABLE)}), ${text})`;
}

/** As DuckDB writes them, timestamps have no zone. */
function storedType(type: Type): string {
  return typeName(type).replace(/`[^`]*`|TIMESTAMP/g, (found) =>
    found[0] === '`' ? found : 'TIMESTAMP_NTZ',
  );
}

function isArray(format: FileFormat): boolean {
  return format.format === 'json' && format.array;
}

/** The source and the options of Spark's writer. */
export function writerOf({ format, gives }: ClusterWrite): {
  format: string;
  options: Record<string, string>;
} {
  const compression = CODECS[format.compression as keyof typeof CODECS];
  if (format.format === 'parquet') return { format: 'parquet', options: { compression } };
  const between = isArray(format) && gives === 'pieces' ? ',\n' : '\n';
  const lineSep = format.format === 'delimited' ? format.rowDelimiter : between;
  return { format: 'text', options: { compression, lineSep } };
}

/** The rows of a table, and what puts them in order. */
interface WrittenRows {
  readonly table: string;
  readonly keys: readonly SortKey[];
  /** Spark's tasks have them in that order already. */
  readonly isInOrder: boolean;
}

/** The rows in the order of the tasks that write them. Only the last stage of `one` file is a single task. */
function arranged({ table, keys, isInOrder }: WrittenRows, { format, gives }: ClusterWrite): string {
  const order = orderList(keys);
  const last = keys.at(-1)?.column;
  if (gives !== 'one' && (isInOrder || last === undefined)) return table;
  // A sort runs its input's last stage twice, to sample it. After a shuffle, that stage only reads.
  if (gives !== 'one' && last)
    return `(SELECT * FROM (SELECT /*+ REBALANCE(${columnName(last)}) */ * FROM ${table}) ORDER BY ${order})`;
  if (isArray(format))
    return `(SELECT *, lead(false, 1, true) OVER (ORDER BY ${order || 'NULL'}) AS is_last FROM ${table})`;
  return `(SELECT * FROM (SELECT /*+ REPARTITION(1) */ * FROM ${table})${order && ` SORT BY ${order}`})`;
}

/** The SELECT whose rows Spark's writer turns into the same content as DuckDB's. */
export function printWritten(
  rows: WrittenRows,
  columns: readonly NamedColumn[],
  write: ClusterWrite,
  print: (value: Expr) => string,
): string {
  const { format, gives } = write;
  const from = arranged(rows, write);
  if (format.format === 'parquet') {
    const items = columns.map(
      ({ name, column }) =>
        `CAST(${columnName(column)} AS ${storedType(column.type)}) AS ${identifier(name)}`,
    );
    return `SELECT ${items.join(', ')} FROM ${from}`;
  }
  const texts = columns.map(({ column }, at) => `${print(asText(column))} AS weir_text${at}`);
  const fields = columns.map(({ column }, at) => {
    const text = checked(`weir_text${at}`, column, write);
    return format.format === 'delimited' ? field(text, column.type, format) : text;
  });
  const opening = gives === 'pieces' ? '' : openingOf(format, columns);
  const isFirst = `(monotonically_increasing_id() & ${2 ** PLACE_BITS - 1}) = 0`;
  const line = [
    ...(opening === '' ? [] : [`if(${isFirst}, ${string(opening)}, '')`]),
    format.format === 'delimited'
      ? `concat_ws(${string(format.delimiter)}, ${fields.join(', ')})`
      : fields[0],
    ...(isArray(format) && gives === 'one' ? [`if(is_last, ${string('\n]')}, ',')`] : []),
  ];
  return `SELECT ${line.join(' || ')} AS line FROM (SELECT *, ${texts.join(', ')} FROM ${from})`;
}
