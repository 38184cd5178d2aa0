import { rmSync } from 'node:fs';
import type { Delivery, StagedFile } from '../connectors/output/delivery.ts';
import { KeyedTable } from '../connectors/output/keyed-files.ts';
import { realPath } from '../connectors/output/paths.ts';
import { cannotWrite, checkFolder, confinedPath, pathOfName } from '../connectors/output/targets.ts';
import type { Sheet } from '../connectors/output/workbook.ts';
import { inParallel } from '../connectors/stores/remote/in-parallel.ts';
import type { Engine, OutputResult } from '../engines/engine.ts';
import { limit } from '../plan/build.ts';
import { type FileWrite, type Output, unnamed } from '../plan/output.ts';
import { canShareFile } from '../steps/sink/shared-files.ts';
import { partOf } from '../steps/sink/sink-files.ts';
import {
  type RowNaming,
  RUN_ID,
  type SheetFormat,
  type SinkFile,
  type SinkFormat,
  type SinkTarget,
} from '../steps/sink/sink-plan.ts';
import { refuseOwnFile } from './own-files.ts';

/** The engine writes a small file on one core. */
const FILES_AT_ONCE = 4;

/** Rows for the engine to give, and what is left to do once it has. */
export interface SinkJob {
  readonly output: Output;
  /** The file, or the folder where there are several. */
  readonly path: string;
  finish(result: OutputResult): Promise<void> | void;
  /** Frees what the engine holds for it. */
  discard?(): Promise<void>;
}

export interface Workbook {
  readonly file: StagedFile;
  readonly formats: SheetFormat[];
  readonly sheets: Sheet[];
}

export interface JobContext {
  readonly delivery: Delivery;
  readonly engine: Engine;
  readonly signal: AbortSignal | undefined;
  readonly runId: string;
  /** What no sink may overwrite. */
  readonly ownFiles: readonly string[];
  /** By their targets. */
  readonly workbooks: Map<string, Workbook>;
}

type EngineFormat = Exclude<SinkFormat, SheetFormat>;

/** Gives the engine's write for a staged file, and the work that completes it. */
type Writer = (staged: string) => { readonly write: FileWrite; finish(): Promise<void> | void };

async function writerFor(
  step: string,
  format: EngineFormat,
  { delivery, signal }: JobContext,
): Promise<Writer> {
  const { encoding } = format;
  if (encoding === undefined) return (path) => ({ write: { ...format, path }, finish: () => {} });
  const { checkEncoding, encodeFile } = await import('../connectors/output/encode.ts');
  checkEncoding(step, encoding);
  return (to) => {
    const from = delivery.area.beside(to);
    const finish = async (): Promise<void> => {
      await encodeFile(step, encoding, { from, to, gzip: format.compression === 'gzip', signal });
      rmSync(from);
    };
    return { write: { ...format, compression: 'none', path: from }, finish };
  };
}

/** A link in a cleared folder is about to go, so it is not followed. */
function targetOf(
  step: string,
  folder: string,
  name: string,
  isFromRow: boolean,
  context: JobContext,
): string {
  const path = pathOfName(step, folder, name);
  if (context.delivery.isCleared(path)) return path;
  const target = isFromRow ? confinedPath(step, folder, name) : realPath(path);
  refuseOwnFile(step, target, context.ownFiles, isFromRow);
  return target;
}

async function sheetJob(
  output: Output,
  format: SheetFormat,
  path: string,
  context: JobContext,
): Promise<SinkJob> {
  const { step, columns } = output;
  const { rowsToFetch } = await import('../connectors/output/workbook.ts');
  const shared = context.workbooks.get(path);
  const book = shared?.formats.every((other) => canShareFile(other, format))
    ? shared
    : { file: context.delivery.add(step, path), formats: [], sheets: [] };
  if (book === shared) book.file.steps.push(step);
  book.formats.push(format);
  context.workbooks.set(path, book);
  return {
    output: {
      step,
      input: limit(output.input, rowsToFetch(columns.length)),
      columns: unnamed(columns.map(({ column }) => column)),
    },
    path,
    finish: ({ rows }) => void book.sheets.push({ ...format, step, columns, rows }),
  };
}

function keyedJob(
  output: Output,
  naming: RowNaming,
  folder: string,
  writer: Writer,
  context: JobContext,
): SinkJob {
  const { delivery, engine, signal } = context;
  const { step, columns } = output;
  checkFolder(step, folder);
  const table = new KeyedTable(naming.keys.length, engine, signal);
  const finish = async (): Promise<void> => {
    const files = (await table.files(step)).map((file) => {
      const name = naming.pathOf(file.key);
      if (name === undefined)
        throw cannotWrite(
          step,
          folder,
          'some rows have no name for their file',
          'give them one, or filter them out',
        );
      return { file, ...writer(delivery.add(step, targetOf(step, folder, name, true, context)).staged) };
    });
    const names = columns.map(({ name }) => name);
    await inParallel(files, FILES_AT_ONCE, async ({ file, write, finish: complete }) => {
      await file.write(names, write);
      await complete();
    });
  };
  const all = [...naming.keys, ...columns.map(({ column }) => column)];
  return {
    output: { ...output, columns: unnamed(all), write: table.write },
    path: folder,
    finish,
    discard: () => table.drop(),
  };
}

/** Checks that the file can be written, and takes a place to stage it. */
export async function sinkJob(
  { format, folder: stated }: SinkTarget,
  { name, output, mayHaveParts }: SinkFile,
  context: JobContext,
): Promise<SinkJob> {
  const { step } = output;
  const folder = realPath(stated);
  if (typeof name !== 'string') {
    const naming: RowNaming = { ...name, pathOf: (key) => name.pathOf(key)?.replace(RUN_ID, context.runId) };
    return keyedJob(output, naming, folder, await writerFor(step, format as EngineFormat, context), context);
  }
  const path = targetOf(step, folder, name.replace(RUN_ID, context.runId), false, context);
  if (format.format === 'excel') return sheetJob(output, format, path, context);
  const writer = await writerFor(step, format, context);
  const { write, finish } = writer(context.delivery.add(step, path).staged);
  if (format.encoding !== undefined) return { output: { ...output, write }, path, finish };
  let parts = 1;
  const nextPart = (): string => {
    const own = partOf(name, parts++).replace(RUN_ID, context.runId);
    return context.delivery.add(step, targetOf(step, folder, own, false, context)).staged;
  };
  return {
    output: { ...output, write: { ...write, target: path, nextPart: mayHaveParts ? nextPart : undefined } },
    get path() {
      return parts > 1 ? folder : path;
    },
    finish,
  };
}
