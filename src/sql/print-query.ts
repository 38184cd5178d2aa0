import { nullOf } from '../expressions/build.ts';
import type { Column, Expr } from '../expressions/expr.ts';
import type { NamedColumn } from '../plan/output.ts';
import type { Frame, JoinType, Relation, RelationOf, SortKey, WindowCall } from '../plan/relation.ts';
import { inputsFirst } from '../plan/traverse.ts';
import type { Dialect } from './dialect.ts';
import { columnName, ExprPrinter, plainName } from './print-expr.ts';

const JOINS: Readonly<Record<JoinType, string>> = {
  inner: 'JOIN',
  left: 'LEFT JOIN',
  right: 'RIGHT JOIN',
  full: 'FULL JOIN',
  semi: 'SEMI JOIN',
  anti: 'ANTI JOIN',
};

export function columnList(columns: readonly Column[]): string {
  return columns.map(columnName).join(', ');
}

export function orderList(keys: readonly SortKey[]): string {
  return keys
    .map(
      ({ column, descending, nullsFirst }) =>
        `${columnName(column)} ${descending ? 'DESC' : 'ASC'} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`,
    )
    .join(', ');
}

function frameClause({ unit, start, end }: Frame): string {
  const bound = (offset: number | undefined, side: string): string =>
    offset === undefined
      ? `UNBOUNDED ${side}`
      : offset === 0
        ? 'CURRENT ROW'
        : `${Math.abs(offset)} ${offset < 0 ? 'PRECEDING' : 'FOLLOWING'}`;
  return `${unit.toUpperCase()} BETWEEN ${bound(start, 'PRECEDING')} AND ${bound(end, 'FOLLOWING')}`;
}

function overClause(partition: readonly Column[], { order, frame }: WindowCall): string {
  const parts = [
    partition.length > 0 && `PARTITION BY ${columnList(partition)}`,
    order.length > 0 && `ORDER BY ${orderList(order)}`,
    frame && frameClause(frame),
  ];
  return `OVER (${parts.filter(Boolean).join(' ')})`;
}

/** A node's columns as a select list. `values` has the SQL of those that the node makes. */
export function selectList(
  { columns }: Pick<Relation, 'columns'>,
  values: readonly (readonly [Column, string])[] = [],
): string {
  const made = new Map(values.map(([column, value]) => [column.id, value]));
  const items = columns.map((column) =>
    made.has(column.id) ? `${made.get(column.id)} AS ${columnName(column)}` : columnName(column),
  );
  return `SELECT ${items.join(', ') || '1 AS nothing'}`;
}

/** A piece of a statement, and the step that it comes from. */
export interface SqlPart {
  readonly step: string | undefined;
  readonly sql: string;
}

/** Prints one query, as a common table expression for each node. */
export class QueryPrinter {
  readonly expressions: ExprPrinter;
  /** The nodes that the query computes. */
  readonly nodes: Relation[] = [];
  /** The nodes that it finds ready. */
  readonly reused: Relation[] = [];
  readonly parts: SqlPart[] = [];
  private readonly dialect: Dialect;
  protected readonly ready: ReadonlyMap<Relation, string>;
  private readonly names = new Map<Relation, string>();

  /** `ready` has a SELECT for each node that an earlier statement has prepared. */
  constructor(
    dialect: Dialect,
    ready: ReadonlyMap<Relation, string>,
    expressions = new ExprPrinter(dialect),
  ) {
    this.dialect = dialect;
    this.ready = ready;
    this.expressions = expressions;
  }

  /** Without `columns`, the result has the plan's own column names. */
  print(root: Relation, columns?: readonly NamedColumn[]): string {
    const tables = inputsFirst([root], (node) => this.ready.has(node)).map((node, at) => {
      const name = plainName(node.step ?? node.kind, at + 1);
      this.names.set(node, name);
      (this.ready.has(node) ? this.reused : this.nodes).push(node);
      const sql = `${name} AS (${this.ready.get(node) ?? this.select(node)})`;
      if (!this.ready.has(node) || node.kind === 'pick') this.parts.push({ step: node.step, sql });
      return sql;
    });
    const items = columns
      ?.map(({ name, column }) => `${columnName(column)} AS ${this.dialect.identifier(name)}`)
      .join(', ');
    return `WITH\n${tables.join(',\n')}\nSELECT ${items || '*'} FROM ${this.names.get(root)}`;
  }

  protected nameOf(node: Relation): string | undefined {
    return this.names.get(node);
  }

  protected joinSide(side: Relation): string {
    return this.nameOf(side) as string;
  }

  protected select(node: Relation): string {
    const print = (expr: Expr): string => this.expressions.print(expr);
    const [input] = node.inputs.map((each) => this.names.get(each));
    const from = (values: readonly (readonly [Column, string])[] = []): string =>
      `${selectList(node, values)} FROM ${input}`;
    switch (node.kind) {
      case 'scan':
        return this.scan(node);
      case 'blank':
        return `${selectList(
          node,
          node.columns.map((column) => [column, print(nullOf(column.type))]),
        )}${node.hasRow ? '' : ' WHERE false'}`;
      case 'project':
        return from(node.computed.map(({ column, value }) => [column, print(value)]));
      case 'filter':
        return `${from()} WHERE ${print(node.condition)}`;
      case 'join': {
        const [left, right] = node.inputs.map((side) => this.joinSide(side));
        return `${selectList(node)} FROM ${left} ${JOINS[node.type]} ${right}${right === left ? ' AS again' : ''} ON ${print(node.condition)}`;
      }
      case 'union':
        return node.inputs
          .map(
            (each, at) =>
              `${selectList(
                node,
                node.merged.map(({ column, values }) => [column, print(values[at] as Expr)]),
              )} FROM ${this.names.get(each)}`,
          )
          .join('\n  UNION ALL ');
      case 'aggregate': {
        const measures = node.measures.map(
          ({ column, value }) => [column, this.expressions.printGroupCall(value, node.position)] as const,
        );
        if (node.keys.length > 0) return `${from(measures)} GROUP BY ${columnList(node.keys)}`;
        return measures.length > 0 ? from(measures) : `SELECT count(*) AS nothing FROM ${input}`;
      }
      case 'window':
        return from(
          node.calls.map((call) => [
            call.column,
            this.expressions.printGroupCall(call.value, undefined, ` ${overClause(node.partition, call)}`),
          ]),
        );
      case 'sort':
        return `${from()} ORDER BY ${orderList(node.keys)}`;
      case 'position':
        return from([[node.column, this.dialect.position]]);
      case 'unnest': {
        // The element makes the rows, so it stays even where nobody reads it.
        const columns = [...new Set([...node.columns, node.column])];
        return `${selectList({ columns }, [[node.column, this.dialect.unnest(print(node.items))]])} FROM ${input}`;
      }
      case 'spread':
        return from();
      case 'limit':
        return `${from()} LIMIT ${node.count}${node.offset > 0 ? ` OFFSET ${node.offset}` : ''}`;
      case 'pick':
        throw new Error('a pick needs statements of its own');
    }
  }

  private scan(node: RelationOf<'scan'>): string {
    const fields = node.fields.map(
      ({ column, field }) => [column, field === 'file' ? field : `f${field}`] as const,
    );
    return `${selectList(node, fields)} FROM ${this.dialect.table(
      node.table,
      node.fields.some(({ field }) => field === 'file'),
    )}`;
  }
}
