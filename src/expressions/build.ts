import type { Expr, GroupExpr, HostFunction, Template, Templates, Value, Variable } from './expr.ts';
import { ANY, arrayOf, BOOLEAN, INTEGER, LONG, mapOf, STRING, structOf, type Type } from './types.ts';

function forms(templates: Templates): { template: Template; spark?: Template } {
  return typeof templates === 'string'
    ? { template: templates }
    : { template: templates.duckdb, spark: templates.spark };
}

export function sql(type: Type, templates: Templates, ...args: readonly Expr[]): Expr {
  return { kind: 'call', type, ...forms(templates), args };
}

export function host(fn: HostFunction, ...args: readonly Expr[]): Expr {
  return { kind: 'host', type: fn.gives, fn, args };
}

export function nullOf(type: Type): Expr {
  return { kind: 'literal', type, value: null };
}

export function unknown(type: Type = ANY): Expr {
  return { kind: 'unknown', type };
}

export function text(value: string): Expr {
  return { kind: 'literal', type: STRING, value };
}

export function integer(value: number): Expr {
  return { kind: 'literal', type: INTEGER, value };
}

export function long(value: number | bigint): Expr {
  return { kind: 'literal', type: LONG, value: String(value) };
}

export const TRUE: Expr = { kind: 'literal', type: BOOLEAN, value: true };
export const FALSE: Expr = { kind: 'literal', type: BOOLEAN, value: false };

export function isTrue(expr: Expr): boolean {
  return expr.kind === 'literal' && expr.value === true;
}

/** The items must all have the element's type. */
export function array(element: Type, items: readonly Expr[]): Expr {
  return sql(arrayOf(element), items.length === 0 ? 'CAST([] AS $T)' : '[$0..]', ...items);
}

/** From two arrays of one length, whose keys are distinct and not null. */
export function map(keys: Expr, values: Expr): Expr {
  return sql(mapOf(elementType(keys), elementType(values)), 'map($0, $1)', keys, values);
}

export function elementType({ type }: Expr): Type {
  return type.kind === 'array' ? type.element : ANY;
}

export function struct(entries: readonly { readonly name: string; readonly value: Expr }[]): Expr {
  const type = structOf(entries.map(({ name, value }) => ({ name, type: value.type })));
  return { kind: 'struct', type, args: entries.map(({ value }) => value) };
}

export function field(of: Expr, name: string, type: Type): Expr {
  return { kind: 'field', type, name, args: [of] };
}

/** The expression for a value that came out of the engine. */
export function literal(type: Type, value: Value): Expr {
  if (value === null || typeof value !== 'object') return { kind: 'literal', type, value };
  const list = (element: Type, items: readonly Value[]): Expr =>
    array(
      element,
      items.map((item) => literal(element, item)),
    );
  const part = (of: Value, name: string): Value => (of as Readonly<Record<string, Value>>)[name] ?? null;
  const items = Array.isArray(value) ? value : [];
  if (type.kind === 'array') return list(type.element, items);
  if (type.kind === 'map') {
    return map(
      list(
        type.key,
        items.map((entry) => part(entry, 'key')),
      ),
      list(
        type.value,
        items.map((entry) => part(entry, 'value')),
      ),
    );
  }
  const fields = type.kind === 'struct' ? type.fields : [];
  return struct(
    fields.map(({ name, type: fieldType }) => ({ name, value: literal(fieldType, part(value, name)) })),
  );
}

/** Lets `body` use `value` many times, computed and printed once. An aggregate inside `body` cannot read it. */
export function share(value: Expr, body: (shared: Expr) => Expr): Expr {
  if (value.kind === 'column' || value.kind === 'variable' || value.kind === 'literal') return body(value);
  const variable: Variable = { kind: 'variable', type: value.type };
  const result = body(variable);
  return { kind: 'let', type: result.type, variable, args: [value, result] };
}

/** `built`, which Spark has built in as a template over `values`. Those must be constants, or come from `share`. */
export function builtIntoSpark(spark: Template, values: readonly Expr[], built: Expr): Expr {
  return sql(built.type, { duckdb: `$${values.length}`, spark }, ...values, built);
}

export function lambda(types: readonly Type[], body: (...variables: Expr[]) => Expr): Expr {
  const variables = types.map((type): Variable => ({ kind: 'variable', type }));
  const result = body(...variables);
  return { kind: 'lambda', type: result.type, variables, args: [result] };
}

export function transform(items: Expr, each: (item: Expr) => Expr): Expr {
  const mapper = lambda([elementType(items)], each);
  return sql(arrayOf(mapper.type), 'list_transform($0, $1)', items, mapper);
}

export function aggregate(
  type: Type,
  templates: Templates,
  args: readonly Expr[] = [],
  where: Expr = TRUE,
): GroupExpr {
  return { kind: 'aggregate', type, ...forms(templates), args: [where, ...args] };
}

export function ordered(pick: 'first' | 'last' | 'all', value: Expr, where: Expr = TRUE): Expr {
  return {
    kind: 'ordered',
    type: pick === 'all' ? arrayOf(value.type) : value.type,
    pick,
    args: [where, value],
  };
}

export function countRows(where: Expr = TRUE): GroupExpr {
  return aggregate(LONG, 'count(*)', [], where);
}
