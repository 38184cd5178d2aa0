/** Finds the header among the first rows of a table that people made, as text or as a sheet. */

type Cells = readonly string[];

const MOST_TITLE_ROWS = 30;
/** A number, date or time, which no header is made of. */
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** The number of cells up to the last that holds something. */
export function extentOf(cells: Cells): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

/** The most frequent number; the largest among equals. */
export function commonest(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || b - a)[0]?.[0] ?? 0;
}

/** The first row that holds the most declared names, if that is over half of them. */
export function declaredHeader(rows: readonly Cells[], declared: readonly string[]): number | undefined {
  if (declared.length === 0) return undefined;
  const names = new Set(declared.map((name) => name.trim().toLowerCase()));
  const matches = rows
    .slice(0, MOST_TITLE_ROWS)
    .map(
      (cells) =>
        new Set(cells.map((cell) => cell.trim().toLowerCase()).filter((cell) => names.has(cell))).size,
    );
  const most = Math.max(0, ...matches);
  return most > names.size / 2 ? matches.indexOf(most) : undefined;
}

interface HeaderGuess {
  /** The header's index among the rows, empty ones included. */
  readonly at: number;
  /** A later row that may as well be the header, with nothing to tell which is. */
  readonly rival?: number | undefined;
}

/**
 * A second header below one as wide, as under `Sales, March` and an empty row, or under a row that groups the
 * columns: it is all names, and one of them stands on nothing but figures.
 */
function secondHeader(rows: readonly Cells[], first: number): number | undefined {
  const top = rows[first] ?? [];
  const isGrouping = top.slice(0, extentOf(top)).some((cell) => cell.trim() === '');
  const gap = isGrouping ? first : rows.findIndex((cells, at) => at > first && extentOf(cells) === 0);
  const at = rows.findIndex((cells, row) => row > gap && extentOf(cells) > 0);
  const header = rows[at] ?? [];
  const names = header.slice(0, extentOf(header));
  if (gap < 0 || at < 0 || at >= MOST_TITLE_ROWS || names.length < extentOf(top)) return undefined;
  if (names.some((cell) => cell.trim() === '' || FIGURE.test(cell))) return undefined;
  const below = rows.slice(at + 1).filter((cells) => extentOf(cells) > 0);
  const between = rows.slice(first + 1, at);
  const startsFigures = (column: number): boolean => {
    const hasFigure = (cells: Cells): boolean => FIGURE.test(cells[column] ?? '');
    return below.every(hasFigure) && !between.some(hasFigure);
  };
  return below.length > 1 && [...names.keys()].some(startsFigures) ? at : undefined;
}

/** Rows above the header count as titles only where they are narrower than the table, and it reads like a header. */
export function findHeader(rows: readonly Cells[], declared: readonly string[]): HeaderGuess {
  const named = declaredHeader(rows, declared);
  if (named !== undefined) return { at: named };
  const filled = rows.filter((cells) => extentOf(cells) > 0);
  const first = rows.indexOf(filled[0] as Cells);
  const several = filled.filter((cells) => extentOf(cells) > 1);
  const length = commonest(several.map((cells) => cells.length));
  const width = Math.max(
    commonest(several.map(extentOf)),
    extentOf(several.find((cells) => cells.length === length) ?? []),
  );
  const at = rows.findIndex((cells) => extentOf(cells) >= width);
  if (width < 2 || at <= first || at >= MOST_TITLE_ROWS)
    return { at: Math.max(0, first), rival: secondHeader(rows, first) };
  const header = rows[at] as Cells;
  const above = rows.slice(first, at);
  const below = rows.slice(at + 1).filter((cells) => extentOf(cells) > 0);
  const isTable = below.filter((cells) => cells.length > 1).length >= below.length / 2;
  const figures = header.filter((cell) => FIGURE.test(cell));
  const isSetApart = extentOf(above.at(-1) ?? []) === 0;
  const areSingle = above.every((cells) => extentOf(cells) <= 1);
  const isYears =
    areSingle &&
    width > 2 &&
    figures.every((cell) => /^\s*(19|20)\d\d\b/.test(cell)) &&
    !FIGURE.test(header[0] ?? '');
  if (!isTable || (figures.length > 0 && !isYears)) return { at: first };
  const overFigures = header.some(
    (cell, column) =>
      cell.trim() !== '' &&
      below.length > 0 &&
      below.filter((cells) => FIGURE.test(cells[column] ?? '')).length > below.length / 2,
  );
  if (isSetApart || overFigures) return { at };
  if (below.length === 0 || !areSingle) return { at: first };
  const isProse = /\S\s+\S/.test(above[0]?.[0] ?? '') && header.every((cell) => !cell.startsWith(' '));
  return width > 2 || isProse ? { at } : { at: first, rival: at };
}
