import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Execution } from '../../engines/engine.ts';
import type { Expr } from '../../expressions/expr.ts';
import type { FileWrite, Output } from '../../plan/output.ts';
import type { RelationOf } from '../../plan/relation.ts';
import { definitionsIn, inputsFirst } from '../../plan/traverse.ts';
import { PLAIN_CSV } from '../../steps/sink/failed-rows.ts';
import type { Fetched } from './row-store.ts';

const BLOCK_BYTES = 1 << 20;

/** The lines above the rows, where the file is to be plain CSV. */
function headingOf(write: FileWrite, { columns }: Output): string | undefined {
  if (write.format !== 'delimited') return undefined;
  const { path, target, nextPart, header, ...format } = write;
  const isPlain = Object.entries(format).every(
    ([key, value]) => JSON.stringify(value) === JSON.stringify(PLAIN_CSV[key as keyof typeof format]),
  );
  const names = columns.map(({ name }) => name);
  if (!isPlain || names.some((name) => /^$|[,"#\r\n]/.test(name))) return undefined;
  return header ? `${names.join(',')}\n` : '';
}

/** The scan of which the output takes every row, and these fields in this order, untouched. */
function scanBehind({ input, columns }: Output, fields: readonly number[]): RelationOf<'scan'> | undefined {
  const [scan, ...others] = inputsFirst([input]);
  if (scan?.kind !== 'scan' || others.some(({ kind }) => kind !== 'project')) return undefined;
  const made = new Map(others.flatMap(definitionsIn).map(([{ id }, [value]]) => [id, value]));
  const fieldOf = (value: Expr | undefined): number | 'file' | undefined => {
    let from = value;
    while (from?.kind === 'column' && made.has(from.id)) from = made.get(from.id);
    return scan.fields.find(({ column }) => column === from)?.field;
  };
  return columns.map(({ column }) => fieldOf(column)).join() === fields.join() ? scan : undefined;
}

/** Where the engine would only read a store's text and write it back, copies the bytes. Otherwise undefined. */
export async function writeVerbatim(
  output: Output,
  fetched: Fetched,
  signal: AbortSignal | undefined,
): Promise<Execution | undefined> {
  const { write } = output;
  if (write === undefined || !fetched.isVerbatim) return undefined;
  const heading = headingOf(write, output);
  const step = scanBehind(output, fetched.fields)?.step;
  if (heading === undefined || step === undefined) return undefined;
  const file = createWriteStream(write.path, { highWaterMark: 4 * BLOCK_BYTES });
  file.write(heading);
  try {
    await pipeline(createReadStream(fetched.path, { highWaterMark: BLOCK_BYTES }), file, { signal });
  } catch {
    // The engine meets the same trouble, and a run knows how to tell of the engine's.
    await rm(write.path, { force: true });
    return undefined;
  }
  const count = fetched.rows;
  return { results: [{ rows: [], count }], rowsRead: new Map([[step, count]]), sawEmptyJoin: false };
}
