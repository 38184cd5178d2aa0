import { aggregate as call, countRows, integer, sql } from '../../../expressions/build.ts';
import type { Column } from '../../../expressions/expr.ts';
import { LONG, STRING } from '../../../expressions/types.ts';
import { aggregate, compute } from '../../build.ts';
import { ARRAY_FRAMING, type Output, unnamed } from '../../output.ts';
import type { NewColumn, Relation } from '../../relation.ts';
import type { LineFiles } from '../../tables/line-files.ts';
import { Additions } from './additions.ts';
import type { PlanContext } from './context.ts';
import { LineOrigins, type LineSource, type Piece } from './line-origins.ts';

/** The engine tells which lines it chose with a row of bits for each so many. */
export const LINES_PER_BITMAP = 1 << 18;

/** The text around a file's rows. `last` takes the place of `each` after the last row, and also stands where there is none. */
export interface Framing {
  readonly first: string;
  readonly each: string;
  readonly last?: string;
}

/** Places among the engine's outputs: of the bitmaps of the chosen lines, and of the count of all. */
interface Chosen {
  readonly bitmaps: number;
  readonly count: number;
}

/** A file to be put together from the lines of others. */
export interface LineCopy {
  readonly path: string;
  readonly framing: Framing;
  readonly pieces: readonly { readonly sources: readonly LineSource[]; readonly chosen?: Chosen }[];
}

interface EngineTask {
  /** Among the engine's outputs. */
  readonly place: number;
  /** For an output that ends with a line: the files whose lines those all are. */
  readonly lines?: LineFiles | undefined;
}

export interface CopyingPlan {
  /** What is left for the engine. */
  readonly outputs: readonly Output[];
  /** One for each output of the first plan. */
  readonly tasks: readonly (EngineTask | LineCopy)[];
}

/** Undefined unless the output is a plain file with one ready text for each row. */
function framingOf({ write, columns: [only, other] }: Output): Framing | undefined {
  if (only === undefined || other !== undefined || write === undefined) return undefined;
  if (write.format === 'keyed' || write.format === 'parquet' || write.compression !== 'none')
    return undefined;
  if (write.format === 'json') return write.array ? ARRAY_FRAMING : { first: '', each: '\n' };
  const { header, rowDelimiter, preamble, quote } = write;
  if (quote !== '' || preamble.length > 0) return undefined;
  return { first: header ? only.name + rowDelimiter : '', each: rowDelimiter };
}

/** A row for each bitmap that is not empty: its place, and its bits in Base64. */
function bitmapsOf(chosen: Relation, number: Column, newColumn: NewColumn): Relation {
  const [place, bits] = [newColumn('place', LONG), newColumn('bits', STRING)];
  const [shift, most] = [integer(Math.log2(LINES_PER_BITMAP)), integer(LINES_PER_BITMAP - 1)];
  const placed = compute(chosen, [{ column: place, value: sql(LONG, '$0 >> $1', number, shift) }]);
  const value = call(STRING, 'to_base64(CAST(bitstring_agg($0 & $1, 0, $1)$W AS BLOB))', [number, most]);
  return aggregate({ ...placed, columns: [place, number] }, [place], [{ column: bits, value }]);
}

/**
 * Where a file's rows are whole lines of other files, in their order, those lines need not pass through the engine. It
 * runs the same steps on the lines' numbers instead, and tells which are left.
 */
export function withCopiedLines(plan: readonly Output[], { shapeOf, newColumn }: PlanContext): CopyingPlan {
  const additions = new Additions(newColumn);
  const outputs: Output[] = [];
  const counts = new Map<Relation, number>();
  const ask = (step: string, input: Relation): number =>
    outputs.push({ step, input, columns: unnamed(input.columns) }) - 1;
  const choose = (step: string, { all, above }: NonNullable<Piece['choice']>): Chosen => {
    const number = additions.position(all);
    for (const node of above) additions.pass(node, number);
    const total = [{ column: newColumn('lines', LONG), value: countRows() }];
    const count = counts.getOrInsertComputed(all, () => ask(step, aggregate(all, [], total)));
    return { count, bitmaps: ask(step, bitmapsOf(above[0] as Relation, number, newColumn)) };
  };
  const tasks = plan.map((output): EngineTask | LineCopy => {
    const { step, input, columns, write } = output;
    const framing = framingOf(output);
    const origins = new LineOrigins(write?.format === 'json' ? 'json' : 'delimited', shapeOf);
    const pieces = framing && origins.piecesOf(input, columns);
    if (write === undefined || framing === undefined || pieces === undefined) {
      const [source, other] = (output.endsWithLine && origins.sourcesOf(input, columns.slice(-1))) || [];
      return { place: outputs.push(output) - 1, lines: other ? undefined : source?.lines };
    }
    return {
      path: write.path,
      framing,
      pieces: pieces.map(({ sources, choice }) => ({
        sources,
        ...(choice && { chosen: choose(step, choice) }),
      })),
    };
  });
  return { outputs: additions.applyTo(outputs, (node) => node), tasks };
}
