import type { Compression, DelimitedFormat } from '../../plan/output.ts';
import { scriptString } from '../../script/quote.ts';
import { extensionOf, type FileFormatName } from '../support/location.ts';
import { optionError, type SinkStep, unsupported } from './sink-options.ts';
import type { SheetFormat, SinkFormat } from './sink-plan.ts';

const DELIMITERS: Readonly<Record<string, string>> = { tsv: '\t', tab: '\t', psv: '|' };
const LONGEST_DELIMITER = 4;
const MOST_EMPTY_LINES = 10_000;

const COMPRESSIONS: Readonly<Record<FileFormatName, readonly Compression[]>> = {
  delimited: ['none', 'gzip'],
  json: ['none', 'gzip'],
  parquet: ['snappy', 'none', 'gzip', 'zstd', 'lz4', 'brotli'],
  excel: ['none'],
};

/** What settles the options that a sink leaves out. */
interface FormatContext {
  readonly format: FileFormatName;
  /** The file's name, where there is one. */
  readonly name: string;
  /** The script or the caller gave the whole path, so its extension says what the file holds. */
  readonly isNamed: boolean;
  /** The settings are a dataset's or a store's, which have ADF's defaults. */
  readonly asAdf: boolean;
}

function compression(step: SinkStep, { format, name, isNamed }: FormatContext): Compression {
  const { compressionType, compressionCodec } = step.options;
  const possible = COMPRESSIONS[format];
  const isText = format === 'delimited' || format === 'json';
  if (isText && /\.gz$/i.test(name)) return 'gzip';
  const isOverride = isNamed && Object.hasOwn(step.flow.settings.files, step.name);
  const wanted = (isText && isOverride ? 'none' : (compressionType ?? compressionCodec)) ?? possible[0];
  const found = possible.find((each) => each === wanted);
  if (found === undefined)
    unsupported(
      step,
      compressionType === undefined ? 'compressionCodec' : 'compressionType',
      `Weir cannot compress ${format} files with ${wanted}`,
      `use ${possible.map(scriptString).join(' or ')}`,
    );
  return found ?? 'none';
}

function hasHeader({ options }: SinkStep, { asAdf }: FormatContext): boolean {
  if (typeof options.header === 'boolean') return options.header;
  return options.columnNamesAsHeader ?? options.firstRowAsHeader ?? !asAdf;
}

function refuseClashes(
  step: SinkStep,
  { delimiter, rowDelimiter, quote, escape: escaper, nullValue }: DelimitedFormat,
): void {
  const bytes = (text: string): number => new TextEncoder().encode(text).length;
  const holds = (text: string, ...parts: string[]): boolean =>
    parts.some((part) => part !== '' && text.includes(part));
  if (delimiter === '' || bytes(delimiter) > LONGEST_DELIMITER)
    unsupported(step, 'columnDelimiter', `columnDelimiter must take 1 to ${LONGEST_DELIMITER} bytes`);
  if (!/^(\r\n|\r|\n)$/.test(rowDelimiter))
    unsupported(step, 'rowDelimiter', "rowDelimiter must be '\\n', '\\r\\n' or '\\r'");
  if (bytes(quote) > 1) throw optionError(step, 'quoteChar', 'quoteChar must be one ASCII character');
  if (bytes(escaper) > 1) throw optionError(step, 'escapeChar', 'escapeChar must be one ASCII character');
  if (holds(delimiter, quote, escaper, '\r', '\n'))
    throw optionError(
      step,
      'columnDelimiter',
      'columnDelimiter cannot hold the quote, the escape or a line break',
    );
  if (holds(nullValue, delimiter, quote, '\r', '\n') || (nullValue !== '' && holds(delimiter, nullValue)))
    throw optionError(step, 'nullValue', 'nullValue cannot hold the delimiter, the quote or a line break');
}

function delimited(step: SinkStep, context: FormatContext): DelimitedFormat {
  const { options } = step;
  const quote = options.quoteChar;
  const emptyLines = options.emptyLinesAsHeader;
  if (emptyLines < 0 || emptyLines > MOST_EMPTY_LINES)
    throw optionError(step, 'emptyLinesAsHeader', `emptyLinesAsHeader must be from 0 to ${MOST_EMPTY_LINES}`);
  const lines = typeof options.header === 'boolean' ? [] : [options.header ?? []].flat();
  const byExtension = context.asAdf ? undefined : DELIMITERS[extensionOf(context.name)];
  const format = {
    format: 'delimited',
    delimiter: options.columnDelimiter ?? (typeof byExtension === 'string' ? byExtension : ','),
    rowDelimiter: options.rowDelimiter || '\n',
    quote,
    escape: (options.escapeChar ?? (context.asAdf ? '\\' : '')) || quote,
    quoteAll: options.quoteAll && quote !== '',
    nullValue: options.nullValue,
    preamble: [...Array.from({ length: emptyLines }, () => ''), ...lines.map(String)],
    header: hasHeader(step, context),
  } as const;
  refuseClashes(step, format);
  return format;
}

function sheet(step: SinkStep, context: FormatContext): SheetFormat {
  const name = step.options.sheetName ?? step.name.slice(0, 31);
  if (!/^(?!')[^[\]/\\:*?\p{Cc}]{1,31}(?<!')$/u.test(name) || name.length > 31)
    throw optionError(
      step,
      'sheetName',
      `Excel does not allow a sheet named ${scriptString(name)}`,
      "use 1 to 31 characters, none of [ ] / \\ : * ?, and no ' at either end",
    );
  return { format: 'excel', sheet: name, header: hasHeader(step, { ...context, asAdf: false }) };
}

export function sinkFormat(step: SinkStep, context: FormatContext): SinkFormat {
  const { encodingName, documentForm } = step.options;
  const packed = { compression: compression(step, context) };
  const encoding = /^(utf-?8( without bom)?)?$/i.test(encodingName ?? '') ? undefined : encodingName;
  switch (context.format) {
    case 'delimited':
      return { ...delimited(step, context), ...packed, encoding };
    case 'json': {
      const byName = context.isNamed && extensionOf(context.name) === 'json';
      const isOverridden = step.stated('documentForm') === undefined && context.isNamed;
      const array = documentForm === undefined || isOverridden ? byName : documentForm === 'arrayOfDocuments';
      return { format: 'json', array, ...packed, encoding };
    }
    case 'parquet':
      return { format: 'parquet', ...packed };
    case 'excel':
      return sheet(step, context);
  }
}
