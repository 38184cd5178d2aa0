import { isSystemError, WeirError } from '../errors.ts';
import type { SourceFacts, SourceRequest } from '../steps/source/source-facts.ts';
import { extensionOf, type FileFormatName, formatOfPath } from '../steps/support/location.ts';
import { describeCopy } from './copies/copy-store.ts';
import type { FormatReader, ReadContext, SourceFile } from './formats/format-reader.ts';
import { TYPED_READERS } from './formats/typed-readers.ts';
import { selectFiles } from './select-files.ts';

/** Reading these as text would give nonsense rather than a message. */
const OTHER_FORMATS = ['xls', 'xlsb', 'ods', 'avro', 'orc', 'xml', 'zip', 'bz2'];

export async function readerOf(format: FileFormatName): Promise<FormatReader> {
  if (format === 'delimited')
    return (await import('./formats/delimited/delimited-reader.ts')).delimitedReader;
  const load = TYPED_READERS[format];
  if (load === undefined) throw new WeirError('unsupported', `Weir cannot read the format '${format}'`);
  return load();
}

function formatOfFiles(files: readonly SourceFile[]): FileFormatName {
  const foreign = files.find(({ path }) => OTHER_FORMATS.includes(extensionOf(path)));
  if (foreign !== undefined)
    throw new WeirError('unsupported', `Weir cannot read the format of ${foreign.name}`, {
      hint: 'save it as CSV, JSON, Parquet or xlsx',
    });
  const formats = files.map(({ path }) => formatOfPath(path) ?? 'delimited');
  const other = formats.findIndex((format) => format !== formats[0]);
  if (other < 0) return formats[0] ?? 'delimited';
  throw new WeirError('mixed-formats', `${files[0]?.name} and ${files[other]?.name} differ in format`, {
    hint: "choose the files with a glob, such as 'in/*.csv'",
  });
}

/** Chooses a source's files unless they are given, and has their format's reader say how to scan them. */
export async function describeSource(
  request: SourceRequest,
  context: ReadContext,
  chosen?: readonly SourceFile[],
): Promise<SourceFacts> {
  try {
    const files = chosen ?? (await selectFiles(request, context));
    const format = request.location.format ?? formatOfFiles(files);
    const copied =
      context.copiesIn === undefined ? undefined : describeCopy(context.copiesIn, request, files);
    const facts = { format, depth: context.depth, chosen: files.map(({ path }) => path) };
    if (copied !== undefined) return { ...copied, ...facts };
    const parts = files.length === 0 ? [] : await (await readerOf(format)).describe(files, request, context);
    return { parts, ...facts };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new WeirError('io', `cannot read ${request.location.path}: ${error.message}`, { cause: error });
  }
}
