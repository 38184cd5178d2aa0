import { countRows, long } from '../../expressions/build.ts';
import { columnIdsIn, type Expr, someNode } from '../../expressions/expr.ts';
import { and, greater, isNotNull } from '../../expressions/logic.ts';
import { LONG } from '../../expressions/types.ts';
import { aggregate, ascending, filter, limit, sort } from '../../plan/build.ts';
import { unnamed } from '../../plan/output.ts';
import { FlowError } from '../../script/faults.ts';
import { scriptName } from '../../script/quote.ts';
import type { RowCheck } from '../support/flow-context.ts';
import { RowBuilder } from '../support/row-builder.ts';
import type { Step } from '../support/step.ts';
import type { Stream } from '../support/stream.ts';
import type { Matching } from './matching.ts';
import { type KeyPair, keysOf } from './sides.ts';

function namesIn(keys: readonly Expr[], { fields }: Stream): string {
  const ids = keys.reduce((found, key) => columnIdsIn(key, found), new Set<number>());
  return fields
    .filter(({ column }) => ids.has(column.id))
    .map(({ name }) => scriptName(name))
    .join(', ');
}

function uniqueSide(
  step: Omit<Step, 'options'>,
  stream: Stream,
  side: 'left' | 'right',
  pairs: readonly KeyPair[],
): RowCheck {
  const rows = new RowBuilder(step, stream);
  const keys = pairs.map((pair) => rows.add('key', pair[side]));
  // A null key matches nothing, so it cannot multiply rows.
  const matchable = filter(rows.plan, and(...keys.filter((_, at) => !pairs[at]?.nullsMatch).map(isNotNull)));
  const copies = step.newColumn('copies', LONG);
  const repeated = filter(
    aggregate(matchable, keys, [{ column: copies, value: countRows() }]),
    greater(copies, long(1)),
  );
  const worst = limit(
    sort(repeated, [{ ...ascending(copies), descending: true }, ...keys.map(ascending)]),
    1,
  );
  const input = step.statement.inputs[side === 'left' ? 0 : 1]?.text;
  const names = namesIn(
    pairs.map((pair) => pair[side]),
    stream,
  );
  return {
    offenders: { step: step.name, input: worst, columns: unnamed([copies, ...keys]) },
    explain: ([[count, ...key] = [0]]) => ({
      message: `${step.name} expects each ${names} at most once in ${input}, but ${key.map((part) => JSON.stringify(part)).join(', ')} occurs ${count} times`,
      hint: `put ${input} dedupe(by(${names})) before the join, or change expect`,
    }),
  };
}

/** The checks for `expect: 'n:1'` and its like: a side marked 1 has no key twice. */
export function uniquenessChecks(
  step: Omit<Step, 'options'>,
  { left, right, condition }: Matching,
  expect: string,
): RowCheck[] {
  const { keys } = keysOf(condition, left);
  if (keys.length === 0 && someNode(condition, ({ kind }) => kind === 'unknown')) return [];
  if (keys.length === 0)
    throw new FlowError(
      'option',
      'expect needs keys that are compared for equality',
      step.stated('expect')?.span ?? step.span,
    );
  return [
    ...(expect.startsWith('1') ? [uniqueSide(step, left, 'left', keys)] : []),
    ...(expect.endsWith('1') ? [uniqueSide(step, right, 'right', keys)] : []),
  ];
}
