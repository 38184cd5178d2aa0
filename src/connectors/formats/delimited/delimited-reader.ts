import { WeirError } from '../../../errors.ts';
import type { SourcePart, SourceRequest } from '../../../steps/source/source-facts.ts';
import type { FormatReader, ReadContext, SourceFile } from '../format-reader.ts';
import { describeFile } from './describe-file.ts';
import { readLayout } from './layout.ts';
import { locate } from './locate.ts';

function shapeOf({ table, columns, faultField }: SourcePart): string {
  return JSON.stringify([{ ...table, files: [] }, columns, faultField]);
}

/** Neighbours of one shape become one scan. */
function joined(run: readonly [SourcePart, ...SourcePart[]]): SourcePart {
  const [first] = run;
  const provisional = run.some((part) => part.provisional);
  return {
    ...first,
    table: { ...first.table, files: run.flatMap(({ table }) => table.files) },
    originals: run.flatMap(({ originals }) => originals),
    bytes: run.reduce((total, { bytes }) => total + bytes, 0),
    rows: provisional ? undefined : run.reduce((total, { rows = 0 }) => total + rows, 0),
    notes: run.flatMap(({ notes }) => notes),
    provisional,
  };
}

async function describe(
  files: readonly SourceFile[],
  request: SourceRequest,
  context: ReadContext,
): Promise<SourcePart[]> {
  const { options, declared } = request;
  const codec = options.compressionType ?? options.compressionCodec ?? 'none';
  if (!/^(none|gzip|)$/i.test(codec))
    throw new WeirError('unsupported', `Weir cannot read text with the compressionType '${codec}'`, {
      hint: 'unpack the file, or use gzip',
    });
  const runs: [SourcePart, ...SourcePart[]][] = [];
  let lastShape: string | undefined;
  for (const file of files) {
    context.signal?.throwIfAborted();
    const layout = await readLayout(file, request);
    if (layout.width === 0) continue;
    const part = await describeFile(file, layout, options, context);
    const shape = shapeOf(part);
    // The first rows of thousands of files would be much to hold.
    if (shape === lastShape) runs.at(-1)?.push({ ...part, sample: [] });
    else runs.push([part]);
    lastShape = shape;
  }
  if (runs.length === 0 && declared.length === 0)
    throw new WeirError('empty-file', `${files[0]?.name} is empty, so its columns are unknown`, {
      hint: 'declare them with output(…) to read it as no rows',
    });
  return runs.map(joined);
}

export const delimitedReader: FormatReader = { describe, locate };
