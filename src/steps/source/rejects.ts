import { nullOf, sql } from '../../expressions/build.ts';
import { cast } from '../../expressions/cast.ts';
import type { Expr } from '../../expressions/expr.ts';
import { isNotNull, isNull } from '../../expressions/logic.ts';
import { STRING } from '../../expressions/types.ts';
import { compute, filter, noRows } from '../../plan/build.ts';
import type { Relation } from '../../plan/relation.ts';
import type { Converted } from './convert-columns.ts';
import type { RawRows, SourceStep } from './raw-rows.ts';
import type { SourceRequest } from './source-facts.ts';
import { rejection } from './values/bad-values.ts';
import { Survey } from './values/survey.ts';
import { countOf } from './wording.ts';

export const ERROR_COLUMN = '_error';

interface Sorted {
  readonly sound: Relation;
  readonly rejected: Relation;
  /** The rejected rows' text, for each converted column, and then why each was rejected. */
  readonly texts: readonly Expr[];
  readonly notes: readonly string[];
}

/** Parts the rows that `badValues: 'reject'` sets aside from the rest. In the other modes, there are none. */
export function sortOutRejects(
  step: SourceStep,
  raw: RawRows,
  columns: readonly Converted[],
  request: SourceRequest,
): Sorted {
  const texts = columns.map((each) => cast(each.raw.column, STRING));
  const reasons = columns.flatMap(({ raw: { name, column }, value, settled }) =>
    settled?.misfits ? [rejection(name, column, value.type, settled.isMisfit)] : [],
  );
  if (request.options.badValues !== 'reject' || (reasons.length === 0 && !raw.mayHaveFaults))
    return {
      sound: raw.plan,
      rejected: noRows(raw.plan.columns),
      texts: [...texts, nullOf(STRING)],
      notes: [],
    };
  const error = step.newColumn(ERROR_COLUMN, STRING);
  const judged = compute(raw.plan, [
    { column: error, value: sql(STRING, "nullif(concat_ws('; ', $0..), '')", raw.fault, ...reasons) },
  ]);
  const survey = new Survey(step, judged, 'all', `rejects ${JSON.stringify(request)}`);
  const count = survey.count(isNotNull(error));
  survey.run();
  return {
    sound: filter(judged, isNull(error)),
    rejected: filter(judged, isNotNull(error)),
    texts: [...texts, error],
    notes: count() > 0 ? [`rejected ${countOf(count(), 'row')}`] : [],
  };
}
