import { isTrue } from '../expressions/build.ts';
import {
  type Column,
  type Expr,
  type ExprOf,
  type GroupExpr,
  type HostFunction,
  isVolatile,
  type Template,
  type Variable,
} from '../expressions/expr.ts';
import { isUntyped, type Type } from '../expressions/types.ts';
import type { Dialect, TemplatedExpr } from './dialect.ts';

const HOLE = /\$(?:T|(\d+)(\.\.)?)/g;
const LABEL_LENGTH = 24;

/** A name that needs no quotes. */
export function plainName(label: string, id: number): string {
  const letters = label.replace(/\W+/g, '_').slice(0, LABEL_LENGTH);
  return `${/^[a-z]/i.test(letters) ? letters : `c${letters}`}_${id < 0 ? `n${-id}` : id}`;
}

export function columnName({ label, id }: Column): string {
  return plainName(label, id);
}

export function hostFunctionName({ name }: HostFunction): string {
  return `weir_${name}`;
}

function isAtom({ kind }: Expr): boolean {
  return (
    kind === 'column' || kind === 'variable' || kind === 'literal' || kind === 'unknown' || kind === 'lambda'
  );
}

function repeatedHoles(template: Template): Set<number> {
  const seen = [...template.matchAll(HOLE)].flatMap(([, index]) =>
    index === undefined ? [] : [Number(index)],
  );
  return new Set(seen.filter((index, at) => seen.indexOf(index) !== at));
}

/** Whether the text around a hole already keeps its content together, as between commas. */
function isFenced(template: Template, start: number, end: number): boolean {
  return (
    /(^|[([,]|\b(WHEN|THEN|ELSE)) ?$/.test(template.slice(Math.max(0, start - 6), start)) &&
    /^($|[)\],]| (AS|WHEN|THEN|ELSE|END)\b)/.test(template.slice(end, end + 6))
  );
}

/** Prints the expressions of one statement. */
export class ExprPrinter {
  readonly hostFunctions = new Set<HostFunction>();
  private readonly dialect: Dialect;
  private readonly variables = new Map<Variable, string>();
  private variableCount = 0;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  print(expr: Expr): string {
    const { dialect } = this;
    switch (expr.kind) {
      case 'column':
        return columnName(expr);
      case 'variable':
        return this.nameOf(expr);
      case 'literal':
        return this.literal(expr.value, expr.type);
      case 'unknown':
        return this.literal(null, expr.type);
      case 'call':
        return this.fill(this.templateOf(expr), expr.args, expr.type);
      case 'host':
        if (dialect.template) return `(${this.fill(dialect.template(expr), expr.args, expr.type)})`;
        this.hostFunctions.add(expr.fn);
        return `${hostFunctionName(expr.fn)}(${expr.args.map((arg) => this.print(arg)).join(', ')})`;
      case 'let':
        return this.let(expr);
      case 'lambda':
        return dialect.lambda(
          expr.variables.map((variable) => this.nameOf(variable)),
          this.print(expr.args[0]),
        );
      case 'struct':
        return this.struct(expr);
      case 'field':
        return dialect.field(this.print(expr.args[0]), expr.name);
      default:
        throw new Error(`an ${expr.kind} call was left inside an expression`);
    }
  }

  /** A call over many rows, with its OVER clause if it has one. */
  printGroupCall(expr: GroupExpr, position?: Column, over = ''): string {
    if (expr.kind === 'window') return this.fill(this.templateOf(expr), expr.args, expr.type, false) + over;
    const [condition, ...values] = expr.args;
    const where = isTrue(condition) ? undefined : this.print(condition);
    if (expr.kind === 'ordered')
      return this.dialect.ordered(
        expr.pick,
        this.print(expr.args[1]),
        where,
        position && columnName(position),
        over,
      );
    // `$W` marks where the call ends, in a template that goes on to work on its result.
    const [call, after] = this.templateOf(expr).split('$W');
    const filter = where === undefined ? '' : ` FILTER (WHERE ${where})`;
    return `${this.fill(call as string, values, expr.type, false)}${filter}${over}${after ?? ''}`;
  }

  private templateOf(expr: Exclude<TemplatedExpr, { kind: 'host' }>): Template {
    return this.dialect.template?.(expr) ?? expr.template;
  }

  private repeats(value: Expr, sql: string): boolean {
    return this.dialect.repeats?.(sql) === true && !isVolatile(value);
  }

  private let({ variable, args: [value, body] }: ExprOf<'let'>): string {
    const name = this.nameOf(variable);
    const sql = this.print(value);
    if (!this.repeats(value, sql)) return this.dialect.let([name], [sql], this.print(body));
    this.variables.set(variable, `(${sql})`);
    const printed = `(${this.print(body)})`;
    this.variables.set(variable, name);
    return printed;
  }

  private nameOf(variable: Variable): string {
    return this.variables.getOrInsertComputed(variable, () => `v${++this.variableCount}`);
  }

  private literal(value: ExprOf<'literal'>['value'], type: Type): string {
    if (value === null) return isUntyped(type) ? 'NULL' : `CAST(NULL AS ${this.dialect.type(type)})`;
    if (type.kind === 'boolean' || (type.kind === 'integer' && Number(value) >= 0)) return String(value);
    const text = Object.is(value, -0) ? '-0.0' : String(value);
    return type.kind === 'string' ? this.dialect.string(text) : this.dialect.literal(text, type);
  }

  private struct({ type, args }: ExprOf<'struct'>): string {
    const fields = type.kind === 'struct' ? type.fields : [];
    return this.dialect.struct(
      args.map((arg, at) => ({ name: fields[at]?.name ?? '', value: this.print(arg) })),
    );
  }

  private fill(template: Template, args: readonly Expr[], type: Type, mayShare = true): string {
    const repeated = mayShare
      ? [...repeatedHoles(template)].filter((index) => !isAtom(args[index] as Expr))
      : [];
    const names = new Map(repeated.map((index) => [index, `v${++this.variableCount}`]));
    const values = new Map<number, string>();
    for (const index of repeated) {
      const sql = this.print(args[index] as Expr);
      if (this.repeats(args[index] as Expr, sql)) names.set(index, `(${sql})`);
      else values.set(index, sql);
    }
    const body = template.replace(
      HOLE,
      (hole: string, digits: string | undefined, rest: string | undefined, at: number) => {
        if (digits === undefined) return this.dialect.type(type);
        const index = Number(digits);
        if (rest !== undefined)
          return args
            .slice(index)
            .map((arg) => this.print(arg))
            .join(', ');
        const arg = args[index];
        if (arg === undefined) throw new Error(`no argument for ${hole} in ${template}`);
        return (
          names.get(index) ??
          (arg.kind !== 'call' || isFenced(template, at, at + hole.length)
            ? this.print(arg)
            : `(${this.print(arg)})`)
        );
      },
    );
    return values.size === 0
      ? body
      : this.dialect.let(
          [...values.keys()].map((index) => names.get(index) as string),
          [...values.values()],
          body,
        );
  }
}
