import { createReadStream, createWriteStream } from 'node:fs';
import { type Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Value } from '../../../expressions/expr.ts';
import { isFloating, isIntegral, type StructField, type Type } from '../../../expressions/types.ts';
import { csvLine } from '../csv-line.ts';
import type { Fetched, ScriptResult } from '../row-store.ts';
import type { TextRow } from './driver.ts';

/** Well under the smallest packet that a server is usually set to take. */
const BATCH_CHARACTERS = 1 << 19;
/** Few enough that the pieces are gone before the garbage collector has to move them. */
const STAGED_CHARACTERS = 1 << 15;

/** The rows of a file of the form `texts`, a batch at a time. */
export async function* batchesIn(path: string): AsyncGenerator<TextRow[]> {
  let rest = '';
  for await (const chunk of createReadStream(path, { encoding: 'utf8', highWaterMark: BATCH_CHARACTERS })) {
    const lines = `${rest}${chunk}`.split('\n');
    rest = lines.pop() ?? '';
    if (lines.length > 0) yield JSON.parse(`[${lines.join(',')}]`);
  }
}

/** Stages rows for the engine, no faster than the disk takes them. */
export async function stageRows<Row>(
  source: Readable,
  textsOf: (row: Row) => TextRow,
  path: string,
): Promise<Pick<Fetched, 'form' | 'rows' | 'longest'>> {
  let [rows, longest] = [0, 0];
  let chunk = '';
  // A promise for each row would cost more than its text does.
  const chunks = new Transform({
    writableObjectMode: true,
    transform(row: Row, _, done) {
      const line = csvLine(textsOf(row));
      rows++;
      longest = Math.max(longest, 3 * line.length);
      chunk += line;
      if (chunk.length < STAGED_CHARACTERS) return done();
      const full = chunk;
      chunk = '';
      done(null, full);
    },
    flush: (done) => done(null, chunk),
  });
  await pipeline(source, chunks, createWriteStream(path, { highWaterMark: BATCH_CHARACTERS }));
  return { form: 'csv', rows, longest };
}

function typed(text: string | null, type: Type): Value {
  if (text === null) return null;
  if (type.kind === 'boolean') return /^(t|true|[1-9]\d*)$/.test(text);
  if (type.kind === 'timestamp') return text.replace(/\+00$/, '');
  if (type.kind === 'binary') return text.slice(2).toUpperCase().replace(/../g, '\\x$&');
  const isNumber = (isIntegral(type) && type.kind !== 'long') || isFloating(type);
  return isNumber && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function resultSet(
  columns: readonly StructField[],
  rows: readonly TextRow[],
): ScriptResult['resultSets'][number] {
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    rows: rows.map((row) => columns.map(({ type }, at) => typed(row[at] ?? null, type))),
  };
}
