import { stepKey } from '../../compile/step-order.ts';
import { type Column, type Expr, replaceNodes } from '../../expressions/expr.ts';
import { asEquality, holds, not, or } from '../../expressions/logic.ts';
import { filter, join } from '../../plan/build.ts';
import type { FlowOptions } from '../../run/flow-options.ts';
import type { JoinPlan } from '../../steps/support/flow-context.ts';
import { type Probe, probe, type StepProbe, streamReference, withStatements } from '../at-step.ts';
import { countOf, Questions, textOf, total } from '../questions.ts';
import { CAUSES, type Cause, type CauseKind } from './causes.ts';
import { conditionParts, conditionText, matchingText } from './condition-text.ts';
import { countUsedColumns } from './key-groups.ts';
import type { Key } from './telling-keys.ts';

export interface JoinFix {
  readonly kind: CauseKind;
  readonly summary: string;
  /** The left rows that match under `condition`, and did not before. No row that matched is lost. */
  readonly recovers: number;
  /** To put in place of the step's condition and its `using(…)`. The step keeps its columns. */
  readonly condition: string;
  /** One pair that it brings together, and if there is one, that no simpler fix does. */
  readonly example: { readonly left: Key; readonly right: Key };
}

/**
 * Compiles conditions as joins of the step's own inputs, so that what is counted is the very text that is offered.
 * `work` gets them all over the first one's columns, and undefined for one that does not compile.
 */
function withConditions<T>(
  { flow, step }: StepProbe,
  conditions: readonly string[],
  options: FlowOptions,
  work: (found: Probe, first: JoinPlan | undefined, compiled: (Expr | undefined)[]) => Promise<T>,
): Promise<T> {
  const inputs = step.statement.inputs.map(({ text }) => streamReference(text)).join(', ');
  const names = conditions.map((_, at) => `trial condition ${at}`);
  const statements = conditions.map((condition, at) => `${inputs} join(${condition}\n) ~> {${names[at]}}`);
  return probe(withStatements(flow.definition, 'fix', statements.join('\n')), names, options, (found) => {
    const joins = names.map((name) =>
      found.flow.steps.get(stepKey(name))?.runnable
        ? found.flow.joins.find((each) => each.step === name)
        : undefined,
    );
    const [first] = joins;
    // Where a stream joins itself, each join has its own copy of the right side's columns.
    const overFirst = ({ condition, right }: JoinPlan): Expr =>
      replaceNodes(
        condition,
        (node) => first?.right.fields[right.fields.findIndex(({ column }) => column === node)]?.column,
      );
    return work(
      found,
      first,
      joins.map((each) => each && overFirst(each)),
    );
  });
}

interface Trial {
  readonly condition: Expr;
  /** The conditions of the causes that it covers. */
  readonly simpler: readonly Expr[];
}

interface Recovery extends Pick<JoinFix, 'recovers' | 'example'> {
  /** Whether it brings together a pair that no simpler condition does. */
  readonly hasOwnPair: boolean;
}

async function recoveries(
  { flow, ask }: Probe,
  joined: JoinPlan,
  trials: readonly Trial[],
): Promise<Recovery[]> {
  const questions = new Questions(joined.step, flow.newColumn);
  const left = countUsedColumns(joined.left, [joined.condition], questions);
  const right = countUsedColumns(joined.right, [joined.condition], questions);
  const unmatched = join('anti', left.plan, right.plan, joined.condition);
  const answers = await ask(
    trials.flatMap(({ condition, simpler }) => {
      const pairs = join('inner', unmatched, right.plan, condition);
      const recovered = questions.group(pairs, [...left.keys, left.rows], []).plan;
      const own = simpler.length === 0 ? pairs : filter(pairs, not(holds(or(...simpler))));
      return [
        questions.summary(recovered, [total(left.rows)]),
        ...[own, pairs].map((rows) => questions.top(rows, left.rows, [...left.keys, ...right.keys], 1)),
      ];
    }),
  );
  return trials.map((_, at) => {
    const [count, ownPair, anyPair] = answers.slice(3 * at, 3 * at + 3).map((rows) => rows[0]);
    const [, ...values] = ownPair ?? anyPair ?? [];
    const key = (keys: readonly Column[], from: number): Key =>
      keys.map((column, part) => textOf(values[from + part], column));
    return {
      recovers: countOf(count?.[0]),
      hasOwnPair: ownPair !== undefined,
      example: { left: key(left.keys, 0), right: key(right.keys, left.keys.length) },
    };
  });
}

/** Why keys miss: each cause that recovers rows, with the condition that takes it away. */
export async function findFixes(
  found: StepProbe,
  joined: JoinPlan,
  options: FlowOptions,
): Promise<JoinFix[]> {
  const parts = conditionParts(found.step.statement, found.flow.definition.script.text, joined);
  const isText = await withConditions(
    found,
    parts.map((part) => conditionText([part])),
    options,
    async (_found, _first, compiled) =>
      compiled.map((condition) => condition && asEquality(condition)?.a.type.kind === 'string'),
  );
  if (!isText.includes(true)) return [];
  const edited = ({ clean }: Cause): string =>
    matchingText(parts, (key, at) => (isText[at] ? clean(key) : key));
  const fixes = await withConditions(
    found,
    [conditionText(parts), ...CAUSES.map(edited)],
    options,
    async (trial, original, [, ...conditions]) => {
      if (original === undefined || !conditions.every((condition) => condition !== undefined)) return [];
      const trials = conditions.map((condition, at) => ({
        condition,
        simpler: conditions.filter((_, other) => CAUSES[at]?.covers.includes((CAUSES[other] as Cause).kind)),
      }));
      const tried = async (from: number, to?: number): Promise<(Recovery & { cause: Cause })[]> =>
        (await recoveries(trial, original, trials.slice(from, to))).map((recovery, at) => ({
          cause: CAUSES.at(from + at) as Cause,
          ...recovery,
        }));
      // The last cause takes in all the others, so where it finds nothing they need not be tried.
      const [atMost] = await tried(-1);
      return atMost?.recovers ? [...(await tried(0, -1)), atMost] : [];
    },
  );
  return (
    fixes
      // Only the combined cause is named for what simpler ones recover between them.
      .filter(({ cause, hasOwnPair }) => hasOwnPair || cause.kind === 'combined')
      .filter(
        ({ cause, recovers }) =>
          recovers >
          Math.max(
            0,
            ...fixes
              .filter((other) => cause.covers.includes(other.cause.kind))
              .map((other) => other.recovers),
          ),
      )
      .map(({ cause, recovers, example }) => ({
        kind: cause.kind,
        summary: cause.summary,
        recovers,
        condition: edited(cause),
        example,
      }))
      .sort((a, b) => b.recovers - a.recovers)
  );
}
