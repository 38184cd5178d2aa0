import type { Rows } from '../engines/engine.ts';
import { aggregate, countRows, FALSE, nullOf, text } from '../expressions/build.ts';
import type { Column, Expr, Value } from '../expressions/expr.ts';
import { equals, isNotNull } from '../expressions/logic.ts';
import type { Field } from '../expressions/row.ts';
import { DOUBLE, isNested, isNumeric, LONG, typeText } from '../expressions/types.ts';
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
function measuresOf(column: Column): Expr[] {
  const point = magnitude(column) ?? nullOf(DOUBLE);
  const sortable = isNested(column.type) ? nullOf(DOUBLE) : column;
  return [
    aggregate(LONG, 'count($0)', [column]),
    ...[sortable, point].flatMap((value) =>
      ['min($0)', 'max($0)'].map((template) => aggregate(value.type, template, [value])),
    ),
    aggregate(DOUBLE, 'avg($0)', [isNumeric(column.type) ? point : nullOf(DOUBLE)]),
  ];
}

interface Summary {
  readonly column: Column;
  readonly figures: Pick<ColumnStatistics, 'name' | 'type' | 'rows' | 'nulls' | 'min' | 'max' | 'mean'>;
  readonly bins: Binning | undefined;
}

function summaryOf(
  { name, column }: Field,
  rows: number,
  [filled, min, max, low, high, mean]: readonly Value[],
): Summary {
  const point = magnitude(column);
  return {
    column,
    figures: {
      name,
      type: typeText(column.type),
      rows,
      nulls: rows - countOf(filled),
      min: textOf(min, column),
      max: textOf(max, column),
      mean: typeof mean === 'number' ? mean : null,
    },
    bins: point && binning(point, column.type, low, high),
  };
}

/** The commonest values, and each bin's rows and distinct values, from one count of the values. Text is binned by being empty. */
function detailQuestions({ column, bins }: Summary, plan: Relation, questions: Questions): Output[] {
  const values = questions.count(filter(plan, isNotNull(column)), [column]);
  const bin = bins?.bin ?? (column.type.kind === 'string' ? equals(column, text('')) : FALSE);
  const binned = questions.compute(values.plan, [bin]);
  const perBin = questions.group(binned.plan, binned.columns, [total(values.rows), countRows()]);
  return [
    questions.top(values.plan, values.rows, [column], TOP_VALUES),
    questions.output(perBin.plan, [...binned.columns, ...perBin.columns]),
  ];
}

function completed({ column, figures, bins }: Summary, top: Rows, perBin: Rows): ColumnStatistics {
  const rowsIn = (bin: Value): number => countOf(perBin.find(([found]) => found === bin)?.[1]);
  const repeated = countOf(top[0]?.[0]) > 1 ? top : [];
  const { min, max, mean, ...head } = figures;
  return {
    ...head,
    empties: rowsIn(true),
    distinct: perBin.reduce((sum, [, , values]) => sum + countOf(values), 0),
    min,
    max,
    mean,
    top: repeated.map(([rows, value]) => ({ value: textOf(value, column) ?? '', rows: countOf(rows) })),
    histogram: (bins?.starts ?? []).map((from, bin) => ({ from, rows: rowsIn(String(bin)) })),
  };
}

/** Exact figures over all rows, in two passes: the ranges that the first finds set the second's bins. */
export async function columnStatistics(
  { flow, stream, ask }: StepProbe,
  fields: readonly Field[],
): Promise<ColumnStatistics[]> {
  if (fields.length === 0) return [];
  const questions = new Questions(stream.name, flow.newColumn);
  const measures = fields.flatMap(({ column }) => measuresOf(column));
  const [[[rows, ...row] = []] = []] = await ask([
    questions.summary(stream.plan, [countRows(), ...measures]),
  ]);
  const each = measures.length / fields.length;
  const summaries = fields.map((field, at) =>
    summaryOf(field, countOf(rows), row.slice(at * each, (at + 1) * each)),
  );
  const answers = await ask(summaries.flatMap((summary) => detailQuestions(summary, stream.plan, questions)));
  return summaries.map((summary, at) => completed(summary, answers[2 * at] ?? [], answers[2 * at + 1] ?? []));
}
