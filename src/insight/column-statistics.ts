import type { Rows } from '../engines/engine.ts';
import { aggregate, countRows, FALSE, nullOf, text } from '../expressions/build.ts';
import type { Column, Expr, Value } from '../expressions/expr.ts';
import { equals, isNotNull } from '../expressions/logic.ts';
import type { Field } from '../expressions/row.ts';
import { DOUBLE, isNested, isNumeric, typeText } from '../expressions/types.ts';
import { filter } from '../plan/build.ts';
import type { Output } from '../plan/output.ts';
import type { Relation } from '../plan/relation.ts';
import type { StepProbe } from './at-step.ts';
import { type Bin, type Binning, binning, magnitude } from './histogram.ts';
import { countOf, Questions, textOf, total } from './questions.ts';

const TOP_VALUES = 5;

export interface ColumnStatistics {
  readonly name: string;
  readonly type: string;
  readonly rows: number;
  readonly nulls: number;
  /** Texts of no characters. */
  readonly empties: number;
  /** Null is not counted as a value. */
  readonly distinct: number;
  readonly min: string | null;
  readonly max: string | null;
  readonly mean: number | null;
  /** The commonest values, where any repeats. */
  readonly top: readonly { readonly value: string; readonly rows: number }[];
  /** For numbers and moments. */
  readonly histogram: readonly Bin[];
}

/** None has a condition: the engine copies every measure's input for each one that does. */
function extremes(value: Expr): Expr[] {
  return ['min($0)', 'max($0)'].map((template) => aggregate(value.type, template, [value]));
}

/** A column of numbers or moments, as a pass over the rows finds it. */
interface Spread {
  readonly min: Value | undefined;
  readonly max: Value | undefined;
  readonly mean: number | null;
  readonly bins: Binning | undefined;
}

async function spreadsOf(
  { stream, ask }: StepProbe,
  columns: readonly Column[],
  questions: Questions,
): Promise<Map<Column, Spread>> {
  const measured = columns.flatMap((column) => {
    const point = magnitude(column);
    if (point === undefined) return [];
    const mean = aggregate(DOUBLE, 'avg($0)', [isNumeric(column.type) ? point : nullOf(DOUBLE)]);
    return [{ column, point, measures: [...extremes(column), ...extremes(point), mean] }];
  });
  const all = measured.flatMap(({ measures }) => measures);
  const [[row = []] = []] = all.length === 0 ? [] : await ask([questions.summary(stream.plan, all)]);
  return new Map(
    measured.map(({ column, point, measures: { length } }, at) => {
      const [min, max, low, high, mean] = row.slice(at * length, (at + 1) * length);
      const bins = binning(point, column.type, low, high);
      return [column, { min, max, mean: typeof mean === 'number' ? mean : null, bins }];
    }),
  );
}

/** From one count of the values: the commonest, and the rows and distinct values of each bin. Without bins, also the extremes and the empty texts. */
function detailQuestions(
  column: Column,
  spread: Spread | undefined,
  plan: Relation,
  questions: Questions,
): Output[] {
  const values = questions.count(filter(plan, isNotNull(column)), [column]);
  const top = questions.top(values.plan, values.rows, [column], TOP_VALUES);
  const counts = [total(values.rows), countRows()];
  if (spread === undefined) {
    const isEmpty = column.type.kind === 'string' ? equals(column, text('')) : FALSE;
    const more = [total(values.rows, isEmpty), ...(isNested(column.type) ? [] : extremes(column))];
    return [top, questions.summary(values.plan, [...counts, ...more])];
  }
  const binned = questions.compute(values.plan, [spread.bins?.bin ?? FALSE]);
  const perBin = questions.group(binned.plan, binned.columns, counts);
  return [top, questions.output(perBin.plan, [...perBin.columns, ...binned.columns])];
}

function completed(
  { name, column }: Field,
  rows: number,
  spread: Spread | undefined,
  [top = [], groups = []]: readonly Rows[],
): ColumnStatistics {
  const sum = (at: number): number => groups.reduce((all, group) => all + countOf(group[at]), 0);
  const [, , empties, min, max] = spread ? [0, 0, 0, spread.min, spread.max] : (groups[0] ?? []);
  const repeated = countOf(top[0]?.[0]) > 1 ? top : [];
  return {
    name,
    type: typeText(column.type),
    rows,
    nulls: rows - sum(0),
    empties: countOf(empties),
    distinct: sum(1),
    min: textOf(min, column),
    max: textOf(max, column),
    mean: spread?.mean ?? null,
    top: repeated.map(([count, value]) => ({ value: textOf(value, column) ?? '', rows: countOf(count) })),
    histogram: (spread?.bins?.starts ?? []).map((from, at) => ({
      from,
      rows: countOf(groups.find(([, , bin]) => bin === String(at))?.[0]),
    })),
  };
}

/** Exact figures over all rows. Numbers and moments take two passes: the ranges that the first finds set the second's bins. */
export async function columnStatistics(
  found: StepProbe,
  fields: readonly Field[],
): Promise<ColumnStatistics[]> {
  if (fields.length === 0) return [];
  const { flow, stream, ask } = found;
  const questions = new Questions(stream.name, flow.newColumn);
  const columns = fields.map(({ column }) => column);
  const spreads = await spreadsOf(found, columns, questions);
  const [[[rows] = []] = [], ...answers] = await ask([
    questions.summary(stream.plan, [countRows()]),
    ...columns.flatMap((column) => detailQuestions(column, spreads.get(column), stream.plan, questions)),
  ]);
  return fields.map((field, at) =>
    completed(field, countOf(rows), spreads.get(field.column), answers.slice(2 * at, 2 * at + 2)),
  );
}
