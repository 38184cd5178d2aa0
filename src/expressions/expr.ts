import type { Name } from '../script/syntax.ts';
import type { Type } from './types.ts';

/**
 * A value outside the engine, always read beside its type. Longs and decimals are exact text, dates and
 * timestamps ISO text, binary is `\xAB` escapes, NaN and the infinities their names, and a map is a list of
 * `{key, value}`.
 */
export type Value = null | boolean | number | string | readonly Value[] | { readonly [name: string]: Value };

/**
 * SQL with holes: `$0` is the first argument, `$1..` the second and all after it, `$T` the result's type.
 * A template is whole in itself: the printer brackets each hole, and computes a repeated one once.
 */
export type Template = string;

/**
 * Templates are written in DuckDB's words, and the Spark dialect puts each word that it knows into its own. Where
 * that will not do, or Spark has the whole function built in, a template for each engine takes the same arguments.
 */
export type Templates = Template | { readonly duckdb: Template; readonly spark: Template };

interface Templated {
  template: Template;
  spark?: Template;
}

/** Not called where an argument is null. Binary values are `Uint8Array`s, longs `bigint`s. */
type HostCall = (...args: never[]) => unknown;

/** A function that SQL cannot express, which the engine calls back for each row. */
export type HostFunction = {
  /** One name, one signature. */
  readonly name: string;
  readonly takes: readonly Type[];
  readonly gives: Type;
  /** A cluster cannot call back, so the function needs this, or a form in `src/sql/spark/hosts`. */
  readonly spark?: Template | undefined;
  /** For one that may never end: how long a batch of rows may take, and what to say when it takes longer. */
  readonly timeLimit?: { readonly milliseconds: number; readonly message: string };
} & (
  | { readonly run: HostCall }
  /** For one that needs a library, which is then loaded only by a flow that uses it. */
  | { load(): Promise<HostCall> }
);

export interface Column {
  readonly kind: 'column';
  readonly type: Type;
  readonly id: number;
  /** Only makes the SQL readable. */
  readonly label: string;
  /** On a hash of several values: a hidden column of those values, which tells apart what the hash runs together. */
  readonly hashOf?: Column;
}

/** Identified by the object itself. */
export interface Variable {
  readonly kind: 'variable';
  readonly type: Type;
}

interface Shapes {
  literal: { value: null | boolean | number | string };
  /** A value that only a run can know. It prints as null. */
  unknown: object;
  /** A `volatile` call gives a new value each time, so a shared step that holds one is computed once. */
  call: Templated & { args: readonly Expr[]; volatile?: boolean };
  host: { fn: HostFunction; args: readonly Expr[] };
  /** `body`, with `value` computed once. */
  let: { variable: Variable; args: readonly [value: Expr, body: Expr] };
  /** An argument of a call. Its type is the body's. */
  lambda: { variables: readonly Variable[]; args: readonly [body: Expr] };
  /** One argument for each field of its type. */
  struct: { args: readonly Expr[] };
  field: { name: string; args: readonly [struct: Expr] };
  /** One SQL aggregate call, over the rows where the first argument holds; the template's `$0` is the second. */
  aggregate: Templated & { args: readonly [where: Expr, ...values: Expr[]] };
  /** An aggregate that depends on the order of the rows. */
  ordered: { pick: 'first' | 'last' | 'all'; args: readonly [where: Expr, value: Expr] };
  /** One SQL window call, such as `rank()`, which takes no frame. */
  window: Templated & { args: readonly Expr[] };
}

export type ExprOf<Kind extends keyof Shapes> = {
  readonly kind: Kind;
  readonly type: Type;
  /** The function, and the place of its call, that this is the result of, for messages. */
  readonly madeBy?: Name;
  /** On the checked reading of a field: the field, which a plain cast reads just so wherever it is plainly written. */
  readonly castOf?: Column;
  /** On the text of a JSON object with every member: the members. */
  readonly documentOf?: readonly { readonly name: string; readonly column: Column }[];
} & Readonly<Shapes[Kind]>;

/** A checked expression: every node has its type, and every cast is written out. */
export type Expr = Column | Variable | { [Kind in keyof Shapes]: ExprOf<Kind> }[keyof Shapes];

export type GroupExpr = ExprOf<'aggregate'> | ExprOf<'ordered'> | ExprOf<'window'>;

/** Whether the node itself reads more than one row. */
export function isGroupExpr(expr: Expr): expr is GroupExpr {
  return expr.kind === 'aggregate' || expr.kind === 'ordered' || expr.kind === 'window';
}

function argsOf(expr: Expr): readonly Expr[] {
  return 'args' in expr ? expr.args : [];
}

export function someNode(expr: Expr, test: (node: Expr) => boolean): boolean {
  return test(expr) || argsOf(expr).some((arg) => someNode(arg, test));
}

/** Replaces each outermost node for which `replace` gives something. */
export function replaceNodes(expr: Expr, replace: (node: Expr) => Expr | undefined): Expr {
  const replaced = replace(expr);
  if (replaced !== undefined) return replaced;
  return 'args' in expr
    ? ({ ...expr, args: expr.args.map((arg) => replaceNodes(arg, replace)) } as Expr)
    : expr;
}

export function columnIdsIn(expr: Expr, into: Set<number> = new Set()): Set<number> {
  if (expr.kind === 'column') into.add(expr.id);
  for (const arg of argsOf(expr)) columnIdsIn(arg, into);
  return into;
}

export function isVolatile(expr: Expr): boolean {
  return someNode(expr, (node) => node.kind === 'call' && node.volatile === true);
}

/** Whether the expression has one value for the whole run. */
export function isConstant(expr: Expr, bound: readonly Variable[] = []): boolean {
  if (expr.kind === 'variable') return bound.includes(expr);
  if (expr.kind === 'column' || isGroupExpr(expr) || (expr.kind === 'call' && expr.volatile)) return false;
  const inner = expr.kind === 'let' ? [expr.variable] : expr.kind === 'lambda' ? expr.variables : [];
  return argsOf(expr).every((arg) => isConstant(arg, [...bound, ...inner]));
}

/** Text that two expressions share only if they are the same. */
export function exprKey(expr: Expr): string {
  const variables = new Map<Variable, number>();
  return JSON.stringify(expr, (key, node) => {
    if (key === 'madeBy') return undefined;
    if (node?.kind !== 'variable') return node;
    if (!variables.has(node)) variables.set(node, variables.size);
    return { variable: variables.get(node) };
  });
}
