import { countRows, text } from '../../expressions/build.ts';
import { cast } from '../../expressions/cast.ts';
import { comparisonType } from '../../expressions/comparable.ts';
import type { Value } from '../../expressions/expr.ts';
import { equals, not } from '../../expressions/logic.ts';
import { type Field, referenceTo } from '../../expressions/row.ts';
import { isFloating, isNested, isUntyped, sameType } from '../../expressions/types.ts';
import { filter, join, limit } from '../../plan/build.ts';
import { type Cells, cellsOf } from '../../plan/cells.ts';
import type { Relation } from '../../plan/relation.ts';
import type { JoinPlan } from '../../steps/support/flow-context.ts';
import type { Probe } from '../at-step.ts';
import { countOf, Questions, total } from '../questions.ts';
import { nameLikeness } from '../similar-names.ts';
import { type JoinCounts, joinCounts } from './counts.ts';

const SUGGESTIONS = 3;
/** Ranking looks for this many of the left side's cells among all of the right side's. */
const SAMPLED_CELLS = 400_000;
const SAMPLED_ROWS = 50_000;

export interface KeySuggestion {
  readonly left: string;
  readonly right: string;
  readonly condition: string;
  /** The left rows that it matches, and the rows of the inner join: both exact. */
  readonly matched: number;
  readonly rows: number;
  readonly cardinality: JoinCounts['cardinality'];
}

interface Candidate {
  readonly left: Field;
  readonly right: Field;
  readonly score: number;
}

function canBeKey({ column: { type } }: Field): boolean {
  return !isNested(type) && !isFloating(type) && !isUntyped(type) && type.kind !== 'boolean';
}

function filledCells(plan: Relation, fields: readonly Field[], { newColumn }: Questions): Cells {
  const cells = cellsOf(
    plan,
    fields.map(({ column }) => column),
    newColumn,
  );
  return { ...cells, plan: filter(cells.plan, not(equals(cells.value, text('')))) };
}

/** A good key finds a partner for many rows, and few partners for each; a like name and type count as well. */
function scoreOf(
  left: Field,
  right: Field,
  sampled: number,
  [values, leftRows, rightRows]: readonly Value[],
): number {
  const overlap = countOf(leftRows) / sampled;
  const uniqueness = countOf(values) / Math.min(countOf(leftRows), countOf(rightRows));
  const likeness = nameLikeness(left.name, right.name);
  return (
    Math.sqrt(overlap) *
    (0.1 + uniqueness ** 2) *
    (1 + likeness * likeness) *
    (sameType(left.column.type, right.column.type) ? 1 : 0.9)
  );
}

async function candidatesOf({ flow, ask }: Probe, { step, left, right }: JoinPlan): Promise<Candidate[]> {
  const [leftFields, rightFields] = [left.fields.filter(canBeKey), right.fields.filter(canBeKey)];
  if (leftFields.length === 0 || rightFields.length === 0) return [];
  const questions = new Questions(step, flow.newColumn);
  const sample = limit(left.plan, Math.min(SAMPLED_ROWS, Math.ceil(SAMPLED_CELLS / leftFields.length)));
  const [ours, theirs] = [
    filledCells(sample, leftFields, questions),
    filledCells(right.plan, rightFields, questions),
  ];
  const sought = questions.count(ours.plan, [ours.place, ours.value]);
  const isShared = equals(ours.value, theirs.value);
  const found = questions.count(join('semi', theirs.plan, sought.plan, isShared), [
    theirs.place,
    theirs.value,
  ]);
  const pairs = questions.group(
    join('inner', sought.plan, found.plan, isShared),
    [ours.place, theirs.place],
    [countRows(), total(sought.rows), total(found.rows)],
  );
  const [[[sampled] = []] = [], overlaps = []] = await ask([
    questions.summary(sample, [countRows()]),
    questions.output(pairs.plan, [ours.place, theirs.place, ...pairs.columns]),
  ]);
  return overlaps
    .toSorted(([a, b], [c, d]) => countOf(a) - countOf(c) || countOf(b) - countOf(d))
    .map(([ourPlace, theirPlace, ...counts]) => {
      const [a, b] = [leftFields[countOf(ourPlace)], rightFields[countOf(theirPlace)]] as [Field, Field];
      return { left: a, right: b, score: scoreOf(a, b, countOf(sampled), counts) };
    });
}

/** The likeliest pairs of key columns, best first. */
export async function suggestKeys(found: Probe, joined: JoinPlan): Promise<KeySuggestion[]> {
  const fields = [...joined.left.fields, ...joined.right.fields];
  const ranked = (await candidatesOf(found, joined)).sort((a, b) => b.score - a.score);
  const suggestions: KeySuggestion[] = [];
  for (const { left, right } of ranked
    .filter(({ score }) => score * 3 >= (ranked[0]?.score ?? 0))
    .slice(0, SUGGESTIONS)) {
    const type = comparisonType(left.column.type, right.column.type);
    if (type === undefined) continue;
    const counts = await joinCounts(found, {
      ...joined,
      condition: equals(cast(left.column, type), cast(right.column, type)),
    });
    const condition = `${referenceTo(left, fields)} == ${referenceTo(right, fields)}`;
    suggestions.push({
      left: left.name,
      right: right.name,
      condition,
      matched: counts.left.matched,
      rows: counts.rows.inner,
      cardinality: counts.cardinality,
    });
  }
  return suggestions;
}
