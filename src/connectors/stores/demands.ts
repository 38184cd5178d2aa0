import { asDecimal } from '../../expressions/common-type.ts';
import { type Expr, isConstant } from '../../expressions/expr.ts';
import { conjuncts } from '../../expressions/logic.ts';
import { isIntegral, type Type } from '../../expressions/types.ts';
import { optimize } from '../../plan/optimize.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf } from '../../plan/relation.ts';
import { nodesOf } from '../../plan/traverse.ts';
import type { Comparison, Demand } from './row-store.ts';

type Scan = RelationOf<'scan'>;

const MIRRORED = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** A comparison whose constant the engine has yet to work out. */
export interface Test extends Omit<Comparison, 'value'> {
  readonly constant: Expr;
}

interface TableDemand extends Omit<Demand, 'filters'> {
  readonly tests: readonly Test[];
  /** The plan wants only its first rows, and the table's first rows give some of them. */
  readonly streams: boolean;
}

export function storeIdOf(node: Relation): number | undefined {
  return node.kind === 'scan' && node.table.format === 'store' ? node.table.id : undefined;
}

/** A double tells decimals of so many digits apart, so they compare with its shortest text as they do with it. */
const DOUBLE_DIGITS = 15;

function isExact(type: Type): boolean {
  return isIntegral(type) || type.kind === 'decimal';
}

/** Looks through a cast of a number that changes no comparison. One that might narrow is never a plain `CAST`. */
function uncast(expr: Expr): Expr {
  const inner = expr.kind === 'call' && expr.template === 'CAST($0 AS $T)' ? expr.args[0] : undefined;
  if (inner === undefined || !isExact(inner.type)) return expr;
  const fitsDouble = expr.type.kind === 'double' && asDecimal(inner.type).precision <= DOUBLE_DIGITS;
  return isExact(expr.type) || fitsDouble ? inner : expr;
}

function comparisonOf(condition: Expr, { fields }: Scan): Test[] {
  if (condition.kind !== 'call') return [];
  const operator = /^\$0 (=|<>|[<>]=?) \$1$/.exec(condition.template)?.[1] as Comparison['operator'];
  const [a, b] = condition.args.map(uncast);
  if (operator === undefined || a === undefined || b === undefined) return [];
  const [subject, constant] = isConstant(a) ? [b, a] : [a, b];
  const field = fields.find(({ column }) => column === subject)?.field;
  if (typeof field !== 'number' || !isConstant(constant)) return [];
  return [{ field, operator: subject === a ? operator : MIRRORED[operator], constant }];
}

/** What every row of the scan meets before anything else sees it. */
function narrowing(scan: Scan, above: readonly Relation[]): Pick<TableDemand, 'tests' | 'limit'> {
  const end = above.findIndex(({ kind }) => kind !== 'project' && kind !== 'filter');
  const conditions = (end < 0 ? above : above.slice(0, end)).flatMap((node) =>
    node.kind === 'filter' ? conjuncts(node.condition) : [],
  );
  const next = above[end];
  return {
    tests: conditions.flatMap((condition) => comparisonOf(condition, scan)),
    limit: next?.kind === 'limit' && conditions.length === 0 ? next.offset + next.count : undefined,
  };
}

/** Whether more rows from `input` can only add rows to the node's. */
function onlyGrows(node: Relation, input: Relation): boolean {
  if (node.kind === 'join') return input === node.inputs[0] && node.type !== 'right' && node.type !== 'full';
  return ['project', 'filter', 'unnest', 'position', 'limit'].includes(node.kind);
}

/** What a plan needs of each table of a store, by the table's id. */
export function demandsOf(plan: readonly Output[]): Map<number, TableDemand> {
  const outputs = optimize(plan);
  const nodes = nodesOf(outputs);
  const readers = new Map<Relation, (Relation | undefined)[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) for (const input of node.inputs) readers.get(input)?.push(node);
  for (const { input } of outputs) readers.get(input)?.push(undefined);
  const soleReader = (node: Relation): Relation | undefined =>
    readers.get(node)?.length === 1 ? readers.get(node)?.[0] : undefined;
  const demands = new Map<number, TableDemand>();
  for (const id of new Set(nodes.flatMap((node) => storeIdOf(node) ?? []))) {
    const scans = nodes.filter((node) => storeIdOf(node) === id) as [Scan, ...Scan[]];
    const read = scans.flatMap(({ fields }) =>
      fields.flatMap(({ field }) => (field === 'file' ? [] : field)),
    );
    const above: Relation[] = [];
    for (let node = scans.length === 1 ? soleReader(scans[0]) : undefined; node; node = soleReader(node))
      above.push(node);
    const top = above.at(-1);
    demands.set(id, {
      fields: read.length === 0 ? [0] : [...new Set(read)].sort((a, b) => a - b),
      ...narrowing(scans[0], above),
      streams:
        outputs.length === 1 &&
        top === outputs[0]?.input &&
        above.every((node, at) => onlyGrows(node, above[at - 1] ?? scans[0])),
    });
  }
  return demands;
}
