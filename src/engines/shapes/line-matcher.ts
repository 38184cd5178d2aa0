import { type State, step } from './field-forms.ts';
import { RowEnds } from './row-ends.ts';

const [DEAD, START] = [0, 1];
/** Keeps the table of pairs within 16 MB. */
const MOST_ENTRIES = 1 << 22;
/** Less is not worth filling that table for. */
const FEWEST_BYTES = 2048;

/** Each state's successor, for each character that some state names, and first of all for any other. */
function successors(fields: readonly State[], delimiter: string, lineEnd: string): Map<string, number[]> {
  const places: { readonly field: number; readonly state: State }[] = [];
  const numbers = fields.map(() => new Map<State, number>());
  const numberOf = (field: number, state: State | undefined): number => {
    const known = numbers[field] as Map<State, number>;
    if (state !== undefined && !known.has(state)) known.set(state, places.push({ field, state }));
    return (state && known.get(state)) ?? DEAD;
  };
  const starts = fields.map((state, field) => numberOf(field, state));
  const named = new Set(['', delimiter, ...lineEnd]);
  for (const { field, state } of places) {
    numberOf(field, state.rest);
    for (const [characters, next] of state.edges) {
      numberOf(field, next);
      for (const character of characters) named.add(character);
    }
  }
  const afterReturn = places.length + 1;
  const successor = (character: string, { field, state }: (typeof places)[number]): number => {
    const isLast = field === fields.length - 1;
    if (!state.mayEnd || character !== (isLast ? lineEnd[0] : delimiter))
      return numberOf(field, character === '' ? state.rest : step(state, character));
    return starts[field + 1] ?? (lineEnd.length > 1 ? afterReturn : START);
  };
  return new Map(
    [...named].map((character) => [
      character,
      [DEAD, ...places.map((place) => successor(character, place)), character === '\n' ? START : DEAD],
    ]),
  );
}

/**
 * The tables of the matcher at work, and the loop over them. As constants of one closure they let the compiler leave out
 * most checks, which doubles the speed. A state is held here as the offset of its row.
 */
const { PAIR_OF, BY_PAIR, walk } = (() => {
  const PAIR_OF = new Uint16Array(1 << 16);
  const BY_PAIR = new Int32Array(MOST_ENTRIES);
  const afterFour = (state: number, bytes: number): number => {
    const between = BY_PAIR[(state + (PAIR_OF[bytes & 0xffff] as number)) | 0] as number;
    return BY_PAIR[(between + (PAIR_OF[bytes >>> 16] as number)) | 0] as number;
  };
  /** The states after so many bytes from four places. Each step waits for the one before, so four go side by side. */
  const walk = (view: DataView, start: number, cuts: readonly number[], length: number): number[] => {
    const [, second = 0, third = 0, fourth = 0] = cuts;
    let [a, b, c, d] = [start, start, start, start];
    for (let at = 0; at < length; at += 4) {
      a = afterFour(a, view.getInt32(at, true));
      b = afterFour(b, view.getInt32((second + at) | 0, true));
      c = afterFour(c, view.getInt32((third + at) | 0, true));
      d = afterFour(d, view.getInt32((fourth + at) | 0, true));
    }
    return [a, b, c, d];
  };
  return { PAIR_OF, BY_PAIR, walk };
})();
let atWork: LineMatcher | undefined;

/** Tells whether lines are made of given fields, at several GB a second. */
export class LineMatcher {
  /** Bytes that no state tells apart are of one class. */
  private readonly classOf = new Uint8Array(1 << 8);
  private readonly byClass: readonly (readonly number[])[];
  private readonly states: number;
  private readonly pairs: number;

  constructor(fields: readonly State[], delimiter: string, lineEnd: string) {
    const classes = new Map<string, { readonly index: number; readonly next: number[] }>();
    for (const [character, next] of successors(fields, delimiter, lineEnd)) {
      const key = next.join();
      const found = classes.getOrInsertComputed(key, () => ({ index: classes.size, next }));
      if (character !== '') this.classOf[character.charCodeAt(0)] = found.index;
    }
    this.byClass = [...classes.values()].map(({ next }) => next);
    this.states = this.byClass[0]?.length ?? 0;
    this.pairs = classes.size ** 2;
  }

  /** `lines` ends with a line end. */
  matches(lines: Buffer, hasBreaks = false): boolean {
    const { pairs } = this;
    const end = lines.length;
    if (end < FEWEST_BYTES || this.states * pairs > MOST_ENTRIES) return this.finishes(lines, START, 0, end);
    if (atWork !== this) this.fillTables();
    const ends = new RowEnds(lines, hasBreaks);
    const cut = (quarters: number): number => ends.next((end >> 2) * quarters) || end;
    const [second, third, fourth] = [cut(1), cut(2), cut(3)];
    const shortest = Math.min(second, third - second, fourth - third, end - fourth) & ~3;
    const view = new DataView(lines.buffer, lines.byteOffset, end);
    const cuts = [0, second, third, fourth, end];
    return walk(view, START * pairs, cuts, shortest).every((state, at) =>
      this.finishes(lines, state / pairs, (cuts[at] as number) + shortest, cuts[at + 1] as number),
    );
  }

  private finishes(lines: Buffer, first: number, from: number, to: number): boolean {
    const { byClass, classOf } = this;
    let state = first;
    for (let at = from; at < to && state !== DEAD; at++)
      state = (byClass[classOf[lines[at] as number] as number] as number[])[state] as number;
    return state === START;
  }

  private fillTables(): void {
    const { byClass, classOf, states, pairs } = this;
    const classes = byClass.length;
    const rows = byClass.map((_, second) => Uint16Array.from(classOf, (first) => first * classes + second));
    for (const [second, index] of classOf.entries()) PAIR_OF.set(rows[index] as Uint16Array, second << 8);
    BY_PAIR.fill(DEAD, 0, states * pairs);
    for (const [row, first] of byClass.entries())
      first.forEach((between, state) => {
        for (let column = 0; column < classes && between !== DEAD; column++)
          BY_PAIR[state * pairs + row * classes + column] = (byClass[column]?.[between] as number) * pairs;
      });
    atWork = this;
  }
}
