import { FlowError } from '../script/faults.ts';
import { nearest } from '../script/suggest.ts';
import type { Name, Node, NodeOf } from '../script/syntax.ts';
import { aggregate, sql } from './build.ts';
import { cast, unknownAfter } from './cast.ts';
import { check, constantOf } from './check.ts';
import type { Operand } from './coerce.ts';
import type { Call, Form, FunctionDeclaration } from './declare.ts';
import type { Expr } from './expr.ts';
import { findFunction, functionNames } from './function-table.ts';
import type { Scope } from './scope.ts';
import { convertArguments, firstMisfit, misfitError, takesCount, wrongCount } from './signature.ts';
import { ANY, type Type } from './types.ts';
import { callUserFunction } from './user-functions.ts';

function declarationOf({ text, span }: Name): FunctionDeclaration {
  const declaration = findFunction(text);
  if (declaration !== undefined) return declaration;
  if (text === 'ERROR_FUNCTION')
    throw new FlowError('unfinished', 'this expression was left blank in the editor', span);
  const likely = nearest(text, functionNames());
  throw new FlowError(
    'unknown-function',
    `there is no function ${text}`,
    span,
    likely && `did you mean ${likely}?`,
  );
}

/** The scope of the arguments: an aggregate's are single rows again. */
function argumentScope({ name, role }: FunctionDeclaration, { span }: Node, scope: Scope): Scope {
  if (role === undefined) return scope;
  if (scope.allows === 'window' || scope.allows === role) return { ...scope, allows: 'scalar' };
  const steps =
    role === 'window' ? 'a window step' : 'an aggregate or window step, outside any other aggregate';
  throw new FlowError(
    'misplaced',
    `${name} reads many rows, so it cannot stand here`,
    span,
    `use it in ${steps}`,
  );
}

const CONVERSION = /^to(String|Boolean|Byte|Short|Integer|Long|Float|Double|Decimal|Date|Timestamp|Binary)$/i;

/** The values of a call such as `columns()`, or of a conversion around one, which converts each. */
function spreadValues(node: Node, scope: Scope): readonly Expr[] | undefined {
  if (node.kind !== 'call' || scope.environment.userFunction(node.name.text) !== undefined) return undefined;
  const declaration = findFunction(node.name.text);
  if (declaration !== undefined && 'spread' in declaration) {
    refuseWrongCount(declaration, node);
    return declaration.spread(node.args, scope, node.span);
  }
  const [first, ...rest] = node.args;
  if (first === undefined || !CONVERSION.test(node.name.text)) return undefined;
  return spreadValues(first, scope)?.map((value) =>
    applyFunction(node.name, [{ node: first, value }, ...checkOperands(rest, scope)], scope),
  );
}

/** Checks a call's arguments, spreading out those such as `columns()`. */
export function checkOperands(nodes: readonly Node[], scope: Scope): Operand[] {
  return nodes.flatMap((node) =>
    (spreadValues(node, scope) ?? [check(node, scope)]).map((value) => ({ node, value })),
  );
}

function refuseWrongCount(
  declaration: FunctionDeclaration & { takes: string },
  { args, span }: NodeOf<'call'>,
): void {
  if (!takesCount(declaration.takes, args.length))
    throw wrongCount(declaration.name, [declaration], args.length, span);
}

export function checkCall(node: NodeOf<'call'>, scope: Scope): Expr {
  const own = scope.environment.userFunction(node.name.text);
  if (own !== undefined) return callUserFunction(own, node, scope);
  const declaration = declarationOf(node.name);
  const inner = argumentScope(declaration, node, scope);
  const spread = spreadValues(node, inner)?.map((value) => ({ node, value }));
  if (spread !== undefined)
    return applyFunction({ text: 'array', span: node.span }, spread, inner, declaration.name);
  if (!('special' in declaration))
    return applyFunction({ text: declaration.name, span: node.span }, checkOperands(node.args, inner), inner);
  refuseWrongCount(declaration, node);
  return declaration.special(node.args, inner, node.span);
}

function chooseForm(declaration: FunctionDeclaration, call: Call): Form {
  const forms = 'forms' in declaration ? declaration.forms : [declaration as Form];
  const { operands, name, span } = call;
  const possible = forms.filter(({ takes }) => takesCount(takes, operands.length));
  const fitting = possible.find(({ takes }) => firstMisfit(takes, operands) < 0);
  if (fitting !== undefined) return fitting;
  const [closest] = possible.toSorted(
    (a, b) => firstMisfit(b.takes, operands) - firstMisfit(a.takes, operands),
  );
  throw closest === undefined
    ? wrongCount(name, forms, operands.length, span)
    : misfitError(name, closest.takes, operands);
}

function holdsAny(type: Type): boolean {
  return type.kind === 'any' || (type.kind === 'array' && holdsAny(type.element));
}

/** The result where an argument's type is unknown: of the function's type if it has just one, else unknown too. */
function unknownResult(declaration: FunctionDeclaration, { operands }: Call): Expr {
  const forms = 'forms' in declaration ? declaration.forms : [declaration as Form];
  const [gives, ...others] = new Set(forms.map((form) => form.gives));
  const value = unknownAfter(...operands.map((operand) => operand.value));
  const result = declaration.role === undefined ? value : aggregate(ANY, 'min($0)', [value]);
  return typeof gives === 'object' && others.length === 0 ? cast(result, gives) : result;
}

/** Calls a function of the table on checked arguments. `spelling` is the operator that stood for it, if one did. */
export function applyFunction(
  name: Name,
  operands: readonly Operand[],
  scope: Scope,
  spelling = name.text,
): Expr {
  const declaration = declarationOf(name);
  const call: Call = {
    name: spelling,
    span: name.span,
    scope,
    operands,
    constant: (index) => {
      const operand = operands[index];
      return operand && constantOf(operand.value, operand.node.span, scope, `this argument of ${spelling}`);
    },
    fail: (index, message, hint) => {
      throw new FlowError('arguments', message, operands[index]?.node.span ?? name.span, hint);
    },
  };
  const form = chooseForm(declaration, call);
  const args = convertArguments(spelling, form.takes, operands);
  const mayBeAnotherForm = 'forms' in declaration && operands.some(({ value }) => holdsAny(value.type));
  if (mayBeAnotherForm || args.some(({ type }) => holdsAny(type))) return unknownResult(declaration, call);
  const result =
    'lower' in form
      ? form.lower(call, ...args)
      : sql(
          typeof form.gives === 'function' ? form.gives(args.map(({ type }) => type)) : form.gives,
          form.sql,
          ...args,
        );
  return 'args' in result && !args.includes(result) ? { ...result, madeBy: name } : result;
}
