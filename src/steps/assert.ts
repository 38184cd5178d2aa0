import { countRows, long, sql, TRUE, text } from '../expressions/build.ts';
import { cast } from '../expressions/cast.ts';
import { check, checkCondition, constantOf } from '../expressions/check.ts';
import type { Column, Expr } from '../expressions/expr.ts';
import {
  and,
  coalesce,
  equals,
  greater,
  holds,
  isNotNull,
  isNull,
  not,
  or,
  same,
  when,
} from '../expressions/logic.ts';
import { BOOLEAN, LONG, STRING } from '../expressions/types.ts';
import { aggregate, compute, filter, join, limit, narrow, window } from '../plan/build.ts';
import { unnamed } from '../plan/output.ts';
import type { Relation } from '../plan/relation.ts';
import { FlowError } from '../script/faults.ts';
import { isCall, type Node, type NodeOf } from '../script/syntax.ts';
import { SideRows } from './join/side-rows.ts';
import { keysOf, sidesOf } from './join/sides.ts';
import { type Failure, withErrors } from './support/error-marks.ts';
import type { RowCheck } from './support/flow-context.ts';
import { flag } from './support/options.ts';
import { RowBuilder } from './support/row-builder.ts';
import { declareStep, type Step, type StepDeclaration } from './support/step.ts';
import type { Stream } from './support/stream.ts';

const CLAUSES = {
  expectTrue:
    '`expectTrue(condition, ignoreNulls, id, filter, message)`: a row fails unless the condition is true. All but the first argument may be left out or null. Only rows that meet `filter` are tested.',
  expectUnique: '`expectUnique(value, …)`: every row whose value occurs more than once fails.',
  expectExists: '`expectExists(condition, …)`: a row fails if it matches no row of the second input.',
};

interface Test {
  /** Never null. */
  readonly fails: Expr;
  /** What `ignoreNulls` looks at. */
  readonly subjects: readonly Expr[];
}

function truth(node: Node, rows: RowBuilder): Test {
  const condition = rows.addNow('condition', checkCondition(node, rows.scope));
  return { fails: not(holds(condition)), subjects: [condition] };
}

function uniqueness(step: Step, node: Node, rows: RowBuilder, applies: Expr): Test {
  const key = rows.addNow('key', check(node, rows.scope));
  const column = step.newColumn('copies', LONG);
  const call = { column, value: countRows(applies), order: [], frame: undefined };
  rows.extendInOrder((plan) => window(plan, [key], [call]));
  return { fails: greater(column, long(1)), subjects: [key] };
}

function existence(step: Step, node: Node, rows: RowBuilder): Test {
  const [, second] = step.inputs;
  if (second === undefined)
    throw new FlowError(
      'inputs',
      'expectExists needs a second input to look in',
      node.span,
      'write First, Second assert(…)',
    );
  const inputs: Stream[] = [{ ...step.input, plan: rows.plan }, second];
  const sides = new SideRows(step, sidesOf({ ...step, inputs }));
  const condition = checkCondition(node, sides.scope);
  const { left, right } = sides.sides;
  const { keys, rest } = keysOf(condition, left);
  rows.extend(() => left.plan);
  const found = step.newColumn('found', BOOLEAN);
  const markFrom = (matches: Relation, columns: readonly Column[], on: Expr): void => {
    const marked = narrow(compute(matches, [{ column: found, value: TRUE }]), [...columns, found]);
    rows.extendInOrder((plan) => join('left', plan, marked, on));
  };
  if (rest.length === 0) {
    const others = new RowBuilder(step, right);
    const columns = keys.map((key) => others.add('key', key.right));
    const on = keys.map((key, at) => (key.nullsMatch ? same : equals)(key.left, columns[at] as Column));
    markFrom(aggregate(others.plan, columns, []), columns, and(...on));
  } else {
    const [position, column] = [rows.position(), step.newColumn('position', LONG)];
    const matches = compute(join('semi', rows.plan, right.plan, condition), [{ column, value: position }]);
    markFrom(matches, [column], equals(position, column));
  }
  return { fails: isNull(found), subjects: keys.map((key) => key.left) };
}

function failureOf(step: Step, clause: NodeOf<'call'>, number: number, rows: RowBuilder): Failure {
  const { scope } = rows;
  const [subject, ignoreNulls, idNode, filterNode, messageNode, extra] = clause.args;
  if (subject === undefined || extra !== undefined)
    throw new FlowError(
      'arguments',
      `write ${clause.name.text}(test, ignoreNulls, id, filter, message)`,
      clause.span,
    );
  const id = String(
    (idNode && constantOf(check(idNode, scope), idNode.span, scope, 'an id')) ?? `${step.name}_${number}`,
  );
  const only = filterNode && checkCondition(filterNode, scope);
  const isForAll = only === undefined || (only.kind === 'literal' && only.value === null);
  const applies = isForAll ? TRUE : rows.addNow('applies', holds(only));
  const test = isCall(clause, 'expectTrue')
    ? truth(subject, rows)
    : isCall(clause, 'expectUnique')
      ? uniqueness(step, subject, rows, applies)
      : existence(step, subject, rows);
  const skipsNulls =
    ignoreNulls && constantOf(checkCondition(ignoreNulls, scope), ignoreNulls.span, scope, 'ignoreNulls');
  const fails = and(applies, test.fails, ...(skipsNulls === true ? test.subjects.map(isNotNull) : []));
  const plain = text(`${id} failed`);
  const message = messageNode ? coalesce(cast(check(messageNode, scope), STRING), plain) : plain;
  return { id, fails: rows.addNow('fails', fails), message };
}

function firstFailure(step: Step, rows: RowBuilder, failures: readonly Failure[]): RowCheck {
  const said = failures.reduceRight(
    (later, { id, fails, message }) => when(fails, sql(STRING, '$0 || $1', text(`${id}: `), message), later),
    text(''),
  );
  const column = step.newColumn('failure', STRING);
  const failing = filter(rows.plan, or(...failures.map(({ fails }) => fails)));
  return {
    offenders: {
      step: step.name,
      input: compute(limit(failing, 1), [{ column, value: said }]),
      columns: unnamed([column]),
    },
    explain: ([first]) => ({
      message: `${step.name} stopped the run at a row that fails ${first?.[0]}`,
      hint: 'without abort: true, such rows are only marked, and isError() finds them',
    }),
  };
}

export const assertStep: StepDeclaration = declareStep({
  kind: 'assert',
  summary:
    'Tests each row, and marks those that fail; `isError()`, `hasError(id)` and `assertErrorMessages()` read the marks. No row is dropped, and rows keep their order.',
  example:
    "Orders, Customers assert(expectTrue(quantity > 0, false, 'positive'), expectUnique(order_id), expectExists(Orders@customer_id == Customers@customer_id)) ~> Tested",
  inputs: [1, 2],
  clauses: CLAUSES,
  options: { abort: flag('Fails the run if any row fails, before anything is written.', false) },
  lower(step) {
    const rows = new RowBuilder(step, step.input);
    const failures = step
      .clauses(...Object.keys(CLAUSES))
      .map((clause, at) => failureOf(step, clause, at + 1, rows));
    if (failures.length === 0)
      throw new FlowError(
        'unfinished',
        'assert needs a test',
        step.span,
        'write assert(expectTrue(condition))',
      );
    const marks = withErrors(step.input.marks, rows, failures);
    if (step.options.abort) step.flow.checks.push(firstFailure(step, rows, failures));
    return [{ ...step.input, plan: rows.plan, marks }];
  },
});
