import { aggregate, integer, isTrue, nullOf, sql } from '../../expressions/build.ts';
import type { Column, Expr, GroupExpr } from '../../expressions/expr.ts';
import { equals, when } from '../../expressions/logic.ts';
import { INTEGER, isIntegral, LONG, type Type } from '../../expressions/types.ts';
import { ascending, compute, sort, window } from '../../plan/build.ts';
import type { Output } from '../../plan/output.ts';
import type { Relation, RelationOf, SortKey } from '../../plan/relation.ts';
import { rewrite } from '../../plan/traverse.ts';
import { hoisted } from './hoist.ts';
import { typeName } from './quote.ts';

/** A row's file, its block of that file, and its place in the block. */
const SCAN_ORDER = ['file', 'block', 'row'];

/** Far from the plan's own ids, and from those that rewrites make of them. */
const FIRST_ID = -1e9;

function reversed({ column, descending, nullsFirst }: SortKey): SortKey {
  return { column, descending: !descending, nullsFirst: !nullsFirst };
}

/** Spark takes no DISTINCT before OVER, so the values are collected first. */
function withoutDistinct(call: GroupExpr): GroupExpr {
  if (call.kind !== 'aggregate') return call;
  if (call.template === 'count(DISTINCT $0)') return { ...call, spark: 'bigint(size(collect_set($0)$W))' };
  if (call.template !== 'sum(DISTINCT $0)') return call;
  const type = typeName(call.type);
  return {
    ...call,
    spark: `aggregate(collect_set($0)$W, CAST(NULL AS ${type}), (total, one) -> CAST(coalesce(total + one, one) AS ${type}))`,
  };
}

/** Spark takes no FILTER before OVER, so the rows that do not count become nulls. */
function unfiltered(call: GroupExpr): GroupExpr {
  if (call.kind !== 'aggregate' || isTrue(call.args[0])) return call;
  const [where, ...values] = call.args;
  const only = (value: Expr): Expr => when(where, value, nullOf(value.type));
  const { template, spark } = call;
  if (values.length === 0) return aggregate(call.type, 'count($0)', [only(integer(1))]);
  return aggregate(call.type, spark ? { duckdb: template, spark } : template, values.map(only));
}

/**
 * Spark's rows have no order, so each node whose order is seen hands on columns that hold it. Rows are sorted only
 * under a limit or a numbering, and at an output.
 */
export class OrderColumns {
  private readonly orders = new Map<Relation, readonly SortKey[]>();
  private count = 0;

  apply(outputs: readonly Output[]): Output[] {
    const plain = rewrite(outputs, (node) => hoisted(node, (label, type) => this.column(label, type)));
    return rewrite(plain, (node) => this.change(node)).map((output) =>
      this.placesOf(output.input).length > 0 ? output : { ...output, input: this.sorted(output.input) },
    );
  }

  /** The columns that hold the order of a scan, or the place of an unnested element. */
  of(node: Relation): readonly SortKey[] {
    return this.orders.get(node) ?? [];
  }

  /**
   * Where rows only keep the places that they were read from: those whole numbers, nulls last. Whoever gathers the
   * rows sorts by them, which spares the cluster a shuffle of every row.
   */
  placesOf(node: Relation): Column[] {
    const keys = this.of(node);
    const isPlace = ({ column, descending, nullsFirst }: SortKey): boolean =>
      column.id < FIRST_ID && isIntegral(column.type) && !descending && !nullsFirst;
    return keys.every(isPlace) ? keys.map(({ column }) => column) : [];
  }

  private column(label: string, type: Type): Column {
    return { kind: 'column', id: FIRST_ID - ++this.count, label, type };
  }

  private sorted(node: Relation): Relation {
    const keys = this.of(node);
    return keys.length === 0 ? node : { ...sort(node, keys), step: node.step };
  }

  private carrying(node: Relation, keys: readonly SortKey[]): Relation {
    if (!node.ordered) return node;
    const carrier = {
      ...node,
      columns: [...new Set([...node.columns, ...keys.map(({ column }) => column)])],
    };
    this.orders.set(carrier, keys);
    return carrier;
  }

  private change(node: Relation): Relation {
    const keys = node.inputs[0] ? this.of(node.inputs[0]) : [];
    switch (node.kind) {
      case 'scan':
        return this.carrying(
          node,
          SCAN_ORDER.map((label) => ascending(this.column(label, LONG))),
        );
      case 'sort':
        return this.carrying({ ...node, kind: 'project', computed: [] }, node.keys);
      case 'limit':
        return this.carrying({ ...node, inputs: [this.sorted(node.inputs[0])] }, keys);
      case 'position':
        return this.carrying({ ...node, inputs: [this.sorted(node.inputs[0])] }, [ascending(node.column)]);
      case 'unnest':
        return this.carrying(node, [...keys, ascending(this.column('element', INTEGER))]);
      case 'pick':
        return this.carrying(this.pick(node, keys), keys);
      case 'union':
        return node.ordered ? this.union(node) : node;
      case 'window':
        return {
          ...node,
          calls: node.calls.map((call) => ({ ...call, value: unfiltered(withoutDistinct(call.value)) })),
        };
      default:
        return this.carrying(node, keys);
    }
  }

  private pick(node: RelationOf<'pick'>, incoming: readonly SortKey[]): Relation {
    const { columns, ordered, step } = node;
    const [tie, place] = [this.column('tie', INTEGER), this.column('place', INTEGER)];
    // Spark numbers no window that lacks an order.
    const order = [...node.order, ...incoming, ascending(tie)].map((key) =>
      node.keep === 'first' ? key : reversed(key),
    );
    const value = { kind: 'window', type: INTEGER, template: 'row_number()', args: [] } as const;
    const input = { ...compute(node.inputs[0], [{ column: tie, value: sql(INTEGER, '0') }]), step };
    const numbered = {
      ...window(input, node.keys, [{ column: place, value, order, frame: undefined }]),
      step,
    };
    return {
      ...compute(numbered, [{ column: node.column, value: equals(place, integer(1)) }]),
      columns,
      ordered,
      step,
    };
  }

  private union(node: RelationOf<'union'>): Relation {
    const side = { column: this.column('input', INTEGER), values: node.inputs.map((_, at) => integer(at)) };
    const own = node.inputs.flatMap((input, at) =>
      this.of(input).map((key) => ({
        ...key,
        column: this.column(key.column.label, key.column.type),
        values: node.inputs.map((_, each) => (each === at ? key.column : nullOf(key.column.type))),
      })),
    );
    return this.carrying({ ...node, merged: [...node.merged, side, ...own] }, [
      ascending(side.column),
      ...own,
    ]);
  }
}
