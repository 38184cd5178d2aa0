import { statSync } from 'node:fs';
import { isSystemError } from '../../errors.ts';
import type { LineCopy } from '../../plan/rewrites/shaped/copied-lines.ts';
import type { LineSource } from '../../plan/rewrites/shaped/line-origins.ts';
import type { OutputResult } from '../engine.ts';
import { ChosenLines } from './chosen-lines.ts';
import { LineCopier, type Taker, UnfitLines } from './line-copier.ts';
import { RowFile } from './row-file.ts';

/** One reading of some files, for all that take their lines next. */
interface Pass {
  readonly sources: readonly LineSource[];
  readonly takers: Taker[];
  /** How many lines the engine saw, if it read them. */
  lines?: number;
}

export interface Copied {
  /** The rows written, for each copy. */
  readonly rows: ReadonlyMap<LineCopy, number>;
  /** The lines read, by the step of their source. */
  readonly rowsRead: ReadonlyMap<string, number>;
}

/** Every copy's first piece, then every second one, and so on. */
function passesFor(files: ReadonlyMap<LineCopy, RowFile>, results: readonly OutputResult[]): Pass[] {
  const rounds: Map<string, Pass>[] = [];
  for (const [{ pieces }, file] of files)
    for (const [at, { sources, chosen }] of pieces.entries()) {
      const round = rounds[at] ?? new Map<string, Pass>();
      const key = JSON.stringify(sources);
      const pass = round.get(key) ?? { sources, takers: [] };
      rounds[at] = round.set(key, pass);
      if (chosen) pass.lines = Number(results[chosen.count]?.rows[0]?.[0]);
      pass.takers.push({
        file,
        chosen: chosen && new ChosenLines(results[chosen.bitmaps]?.rows ?? [], pass.lines ?? 0),
      });
    }
  return rounds.flatMap((round) => [...round.values()]);
}

/** Writes the files, with the lines that the engine's results choose. `onProgress` may throw, to stop the work. */
export async function writeCopies(
  copies: readonly LineCopy[],
  results: readonly OutputResult[],
  onProgress: (fraction: number) => void,
): Promise<Copied> {
  if (copies.length === 0) return { rows: new Map(), rowsRead: new Map() };
  const files = new Map<LineCopy, RowFile>();
  const read = new Map<string, { readonly step: string | undefined; readonly count: number }>();
  try {
    for (const copy of copies) files.set(copy, await RowFile.open(copy.path, copy.framing));
    for (const file of files.values()) await file.start();
    const copier = new LineCopier();
    const passes = passesFor(files, results);
    const paths = passes.flatMap(({ sources }) => sources.flatMap(({ lines }) => lines.files));
    const total = paths.reduce((sum, path) => sum + statSync(path).size, 1);
    let done = 0;
    const onBlock = (bytes: number): void => {
      done += bytes;
      onProgress(done / total);
    };
    for (const { sources, takers, lines } of passes) {
      let passed = 0;
      for (const source of sources) {
        const count = await copier.copy(source.lines, passed, takers, onBlock);
        read.set(JSON.stringify(source), { step: source.step, count });
        passed += count;
      }
      if (passed !== (lines ?? passed)) throw new UnfitLines();
    }
    for (const file of files.values()) await file.finish();
  } catch (error) {
    // The engine meets the same fault of the disk, and that is told in the user's terms.
    throw isSystemError(error) ? new UnfitLines() : error;
  } finally {
    await Promise.all([...files.values()].map((file) => file.close()));
  }
  const rowsRead = new Map<string, number>();
  for (const { step = '', count } of read.values()) rowsRead.set(step, (rowsRead.get(step) ?? 0) + count);
  return { rows: new Map([...files].map(([copy, { rows }]) => [copy, rows])), rowsRead };
}
