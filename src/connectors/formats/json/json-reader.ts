import { fileStamp } from '../../../engines/file-stamp.ts';
import type { KnownLines } from '../../../plan/tables/line-files.ts';
import type { SourcePart, SourceRequest } from '../../../steps/source/source-facts.ts';
import type { FormatReader, ReadContext, SourceFile } from '../format-reader.ts';
import { runsOf } from '../runs.ts';
import { utf8File } from '../text-file.ts';
import { type ReadSettings, readDocuments } from './document-file.ts';
import { LinesFile } from './lines-file.ts';
import { sharedLines } from './lining.ts';
import { Misfits } from './misfits.ts';
import { queryLayout, type RowLayout, rowLayout, withFaultField } from './row-layout.ts';
import type { Shape } from './shape.ts';
import { type SeenFile, survey, tableOf } from './survey.ts';

function settingsOf({ options }: SourceRequest, { signal }: ReadContext): ReadSettings {
  return { anyEscape: options.backslashEscape, signal };
}

async function asUtf8(
  file: SourceFile,
  { options }: SourceRequest,
  context: ReadContext,
): Promise<SourceFile> {
  return { ...file, path: await utf8File(file, options, context) };
}

/** A copy of the file that the engine reads exactly. */
async function rewritten(
  seen: SeenFile,
  row: RowLayout,
  settings: ReadSettings,
  scratch: string,
): Promise<SeenFile> {
  const copy = new LinesFile(scratch);
  await readDocuments(seen.file, settings, (document) => copy.add(row.write(document)));
  copy.flush();
  return {
    ...seen,
    file: { ...seen.file, path: copy.path },
    form: 'lines',
    longest: copy.longest,
    tally: { ...seen.tally, lining: undefined },
  };
}

function mixedFields({ fields, items }: Shape, path = ''): string[] {
  const inner = [...(fields ?? [])].map(([key, field]) => [path ? `${path}.${key}` : key, field] as const);
  return [...inner, ...(items ? [[`${path}[]`, items] as const] : [])].flatMap(([name, shape]) =>
    shape.kinds > 1 ? [name] : mixedFields(shape, name),
  );
}

/** Whether some place has held no object but `{}`, or no list but one of nulls. Only these may be read as text. */
function holdsHollow({ fields, items }: Shape): boolean {
  if (fields?.size === 0 || items?.kinds === 0) return true;
  return [...(fields?.values() ?? []), ...(items ? [items] : [])].some(holdsHollow);
}

async function describe(
  originals: readonly SourceFile[],
  request: SourceRequest,
  context: ReadContext,
): Promise<SourcePart[]> {
  const { options, declared } = request;
  const asText = Boolean(options.query);
  const misfits = new Misfits(options.badValues);
  const layOut = (shape: Shape): RowLayout =>
    asText ? queryLayout(shape) : rowLayout(shape, declared, { drift: options.allowSchemaDrift, misfits });
  const settings = settingsOf(request, context);
  const texts: SourceFile[] = [];
  for (const file of originals) texts.push(await asUtf8(file, request, context));
  const stamps = new Map(texts.map(({ path }) => [path, fileStamp([path])]));
  const { shape, files } = await survey(texts, settings, layOut, context.depth);
  if (files.every(({ longest }) => longest === 0)) return [];
  const laidOut = layOut(shape);
  // With a pattern, every value is known to fit.
  const mayReject = options.badValues === 'reject' && !asText && laidOut.pattern === undefined;
  const row = mayReject ? withFaultField(laidOut, misfits) : laidOut;
  const ready: (SeenFile & { readonly original: string })[] = [];
  for (const [at, seen] of files.entries()) {
    const isReadable = seen.isStandard && (asText || row.pattern !== undefined);
    const file =
      isReadable || context.depth === 'header' ? seen : await rewritten(seen, row, settings, context.scratch);
    ready.push({ ...file, original: originals[at]?.path ?? '' });
  }
  const mixed = asText || declared.length > 0 ? [] : mixedFields(shape);
  const notes = [
    ...(mixed.length > 0 ? [`read as text, for holding values of several types: ${mixed.join(', ')}`] : []),
    ...misfits.notes,
  ];
  const hasHollowValues = holdsHollow(shape);
  const areAsWritten = !asText && declared.length === 0 && mixed.length === 0 && !hasHollowValues;
  const linesOf = (run: readonly SeenFile[]): KnownLines | undefined => {
    const paths = run.map(({ file }) => file.path);
    const lines = sharedLines(
      paths,
      run.map(({ tally }) => tally.lining),
    );
    return lines && { ...lines, areAsWritten, stamp: paths.map((path) => stamps.get(path)).join() };
  };
  return runsOf(ready, ({ form }) => form).map((run, at) => {
    const table = tableOf(run);
    return {
      table: { ...table, columns: row.keyed, asText, hasHollowValues, lines: linesOf(run) },
      rows: table.rows,
      originals: run.map(({ original }) => original),
      columns: row.columns,
      faultField: row.faultField,
      bytes: run.reduce((total, { file }) => total + file.bytes, 0),
      notes: at === 0 ? notes : [],
      provisional: false,
    };
  });
}

export const jsonReader: FormatReader = {
  describe,
  async locate(file, rows, request, context) {
    const lines = new Map(rows.map((row) => [row, 0]));
    const last = Math.max(...rows);
    let row = 0;
    await readDocuments(await asUtf8(file, request, context), settingsOf(request, context), (_, line) => {
      if (lines.has(row)) lines.set(row, line);
      return row++ >= last;
    });
    return rows.map((each) => `${file.name}:${lines.get(each)}`);
  },
};
