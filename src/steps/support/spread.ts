import { integer } from '../../expressions/build.ts';
import { check, checkCondition, constantOf } from '../../expressions/check.ts';
import type { Expr } from '../../expressions/expr.ts';
import { when } from '../../expressions/logic.ts';
import type { Type } from '../../expressions/types.ts';
import { spread } from '../../plan/build.ts';
import type { Spread } from '../../plan/relation.ts';
import { FlowError } from '../../script/faults.ts';
import { didYouMean } from '../../script/suggest.ts';
import type { Node, NodeOf } from '../../script/syntax.ts';
import { RowBuilder } from './row-builder.ts';
import type { Step } from './step.ts';
import type { Stream } from './stream.ts';

/** ADF writes `fixed` for fixed ranges, and `external` for a source that it reads in several parts. */
const KINDS = new Map<string, Spread['by']>([
  ['hash', 'hash'],
  ['key', 'hash'],
  ['roundRobin', 'turn'],
  ['external', 'turn'],
  ['dynamicRange', 'range'],
  ['fixed', 'number'],
  ['fixedRange', 'number'],
]);
const MOST_PARTITIONS = 100_000;

function kindOf({ args: [kind], span }: NodeOf<'call'>): Spread['by'] {
  const name = kind?.kind === 'string' ? kind.value : '';
  const found = KINDS.get(name);
  if (found !== undefined) return found;
  throw new FlowError(
    'arguments',
    `partitionBy starts with one of ${[...KINDS.keys()].map((each) => `'${each}'`).join(', ')}`,
    kind?.span ?? span,
    didYouMean(name, KINDS.keys()),
  );
}

/** Undefined leaves the count to the cluster, as ADF's 0 does. */
function countOf(node: Node | undefined, { scope }: RowBuilder): number | undefined {
  if (node === undefined) return undefined;
  const count = Number(constantOf(check(node, scope), node.span, scope, 'a number of partitions') ?? 0);
  if (count >= 0 && count <= MOST_PARTITIONS) return Math.trunc(count) || undefined;
  throw new FlowError(
    'arguments',
    `the number of partitions must be from 0 to ${MOST_PARTITIONS}`,
    node.span,
  );
}

function holdsMap(type: Type): boolean {
  if (type.kind === 'array') return holdsMap(type.element);
  return type.kind === 'struct' ? type.fields.some((field) => holdsMap(field.type)) : type.kind === 'map';
}

function keyOf(node: Node, { scope }: RowBuilder): Expr {
  const key = check(node, scope);
  if (holdsMap(key.type)) throw new FlowError('arguments', 'rows cannot be partitioned by a map', node.span);
  return key;
}

/** A row goes by the first condition that it meets. One that meets none is not lost: it goes with the last. */
function rangeOf(conditions: readonly Node[], { scope }: RowBuilder): Expr {
  return conditions.reduceRight(
    (otherwise, node, at) => when(checkCondition(node, scope), integer(at), otherwise),
    integer(conditions.length - 1),
  );
}

/** A step's result, shared among a cluster's partitions as its `partitionBy` says. A sink's is about its files. */
export function partitioned(step: Step, stream: Stream): Stream {
  const clause = step.clauses('partitionBy').at(-1);
  if (clause === undefined || !step.flow.settings.onCluster || /^sink$/i.test(step.statement.kind.text))
    return stream;
  const rows = new RowBuilder(step, stream);
  const [, stated, ...nodes] = clause.args;
  const kind = kindOf(clause);
  const by = nodes.length === 0 ? 'turn' : kind;
  const count = by === 'number' ? nodes.length : countOf(stated, rows);
  const values =
    by === 'turn' ? [] : by === 'number' ? [rangeOf(nodes, rows)] : nodes.map((node) => keyOf(node, rows));
  const keys = values.map((value) => rows.add('partition', value));
  return { ...stream, plan: spread(rows.plan, { by, count, keys }) };
}
