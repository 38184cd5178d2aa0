import { aggregate as aggregateOf, countRows } from '../../../expressions/build.ts';
import type { Column, Expr, GroupExpr, Value } from '../../../expressions/expr.ts';
import { LONG } from '../../../expressions/types.ts';
import { aggregate, compute, limit } from '../../../plan/build.ts';
import { cellsOf } from '../../../plan/cells.ts';
import { unnamed } from '../../../plan/output.ts';
import type { Computed, Relation } from '../../../plan/relation.ts';
import { lookUp } from '../../support/facts.ts';
import type { SourceStep } from '../raw-rows.ts';

const HEAD_ROWS = 2000;
/** The time that the engine takes to plan a query grows with the square of its measures. */
const MEASURES_AT_ONCE = 600;

/** A figure that is known once its survey has run. */
export type Figure = () => number;

/** Gathers questions about a source's values, and has the engine answer them together. */
export class Survey {
  private readonly step: SourceStep;
  private readonly input: Relation;
  private readonly key: string;
  private readonly computed: Computed[] = [];
  private readonly measures: Computed<GroupExpr>[] = [];
  private answers: readonly Value[] = [];

  /** `key` must tell this survey from every other of the flow. */
  constructor(step: SourceStep, rows: Relation, reach: 'head' | 'all', key: string) {
    this.step = step;
    this.input = reach === 'head' ? limit(rows, HEAD_ROWS) : rows;
    this.key = `${reach} ${key}`;
  }

  /** A value of each row that several figures read. */
  column(value: Expr): Column {
    const column = this.step.newColumn('seen', value.type);
    this.computed.push({ column, value });
    return column;
  }

  figure(measure: Expr): Figure {
    const at =
      this.measures.push({
        column: this.step.newColumn('figure', measure.type),
        value: measure as GroupExpr,
      }) - 1;
    return () => Number(this.answers[at] ?? 0);
  }

  /** Hundreds of filtered aggregates would each cost the engine a copy of every input. */
  count(where: Expr): Figure {
    return this.figure(aggregateOf(LONG, 'count(CASE WHEN $0 THEN 1 END)', [where]));
  }

  /**
   * For each column of text, how many of its values pass each test; undefined where rows are not being read. It runs
   * at once, and plans each test only once. For a few rows, planning is most of the work.
   */
  countInEach(
    columns: readonly Column[],
    tests: readonly ((value: Column) => Expr)[],
  ): number[][] | undefined {
    if (columns.length === 0) return [];
    const { step } = this;
    const { plan, place, value } = cellsOf(this.input, columns, step.newColumn);
    const counts = tests.map((test) => ({
      column: step.newColumn('figure', LONG),
      value: countRows(test(value)),
    }));
    const input = aggregate(plan, [place], counts);
    const question = {
      step: step.name,
      input,
      columns: unnamed([place, ...counts.map(({ column }) => column)]),
    };
    const [found] = lookUp(step.flow.facts, [{ kind: 'rows', key: `each ${this.key}`, question } as const]);
    if (found?.answer === undefined) return undefined;
    const byPlace = new Map(found.answer.map(([at, ...figures]) => [Number(at), figures]));
    return columns.map((_, at) => tests.map((_, test) => Number(byPlace.get(at)?.[test] ?? 0)));
  }

  /** False where rows are not being read, as in a check. */
  run(): boolean {
    const { step, measures, key } = this;
    const rows = compute(this.input, this.computed);
    const needs = Array.from({ length: Math.ceil(measures.length / MEASURES_AT_ONCE) }, (_, at) => {
      const input = aggregate(rows, [], measures.slice(at * MEASURES_AT_ONCE, (at + 1) * MEASURES_AT_ONCE));
      const question = { step: step.name, input, columns: unnamed(input.columns) };
      return { kind: 'rows', key: `${at} ${key}`, question } as const;
    });
    this.answers = lookUp(step.flow.facts, needs).flatMap(({ answer }) => answer?.[0] ?? []);
    return this.answers.length === measures.length;
  }
}
