import { ARRAY_FRAMING, type DelimitedFormat, type FileFormat, type FileWrite } from '../../plan/output.ts';
import { identifier, string } from './quote.ts';

function delimitedOptions(format: DelimitedFormat): string[] {
  const { rowDelimiter, preamble } = format;
  return [
    'FORMAT csv',
    // The engine refuses HEADER true beside a prefix, but writes a header by default.
    ...(format.header ? [] : ['HEADER false']),
    `DELIMITER ${string(format.delimiter)}`,
    `NEW_LINE ${string(rowDelimiter)}`,
    `QUOTE ${string(format.quote)}`,
    `ESCAPE ${string(format.quote === '' ? '' : format.escape)}`,
    `NULLSTR ${string(format.nullValue)}`,
    ...(format.quoteAll ? ['FORCE_QUOTE *'] : []),
    // The suffix takes the place of the last row's end.
    ...(preamble.length > 0 ? framing(preamble.join(rowDelimiter) + rowDelimiter, rowDelimiter) : []),
  ];
}

function framing(prefix: string, suffix: string): string[] {
  return [`PREFIX ${string(prefix)}`, `SUFFIX ${string(suffix)}`];
}

function formatOptions(format: FileFormat): string[] {
  switch (format.format) {
    case 'delimited':
      return delimitedOptions(format);
    case 'json': {
      const { first, each, last } = ARRAY_FRAMING;
      const array = [...framing(first, last), `NEW_LINE ${string(each)}`];
      return ["FORMAT csv, HEADER false, QUOTE '', ESCAPE ''", ...(format.array ? array : [])];
    }
    case 'parquet':
      return ['FORMAT parquet'];
  }
}

export function printWrite(query: string, write: FileWrite, ordered: boolean): string {
  if (write.format === 'keyed') return `CREATE OR REPLACE TABLE ${identifier(write.path)} AS ${query}`;
  const compression = write.compression === 'none' ? 'uncompressed' : write.compression;
  const options = [...formatOptions(write), `COMPRESSION ${compression}`, `PRESERVE_ORDER ${ordered}`];
  return `COPY (${query}) TO ${string(write.path)} (${options.join(', ')})`;
}
