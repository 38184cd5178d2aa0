import { fieldsNamed, referenceTo } from '../../expressions/row.ts';
import { textAt } from '../../script/edit/changes.ts';
import { keyFor, namesInKey } from '../../script/edit/shared-key.ts';
import { isCall, type Node, type Statement } from '../../script/syntax.ts';
import type { JoinPlan } from '../../steps/support/flow-context.ts';

/** One of the parts that a condition joins with `&&`, as script text. */
type ConditionPart =
  | { readonly text: string }
  | {
      readonly a: string;
      readonly operator: string;
      readonly b: string;
      /** The key, where it stands in `using(…)`. */
      readonly shared?: string;
    };

type Clean = (key: string, part: number) => string;

const EQUALITIES = ['==', '===', '<=>'];
const OTHER_CLAUSES = ['using', 'asc', 'desc', 'partitionBy'];

function partsOf(node: Node, textOf: (node: Node) => string): ConditionPart[] {
  const operator =
    node.kind === 'binary'
      ? node.operator.text
      : isCall(node, 'equals')
        ? '=='
        : isCall(node, 'and')
          ? '&&'
          : '';
  const operands = node.kind === 'binary' ? [node.left, node.right] : node.kind === 'call' ? node.args : [];
  const [a, b] = operands.map((operand) =>
    operand.kind === 'binary' || operand.kind === 'typed' ? `(${textOf(operand)})` : textOf(operand),
  );
  if (operator === '&&') return operands.flatMap((operand) => partsOf(operand, textOf));
  if (EQUALITIES.includes(operator) && a !== undefined && b !== undefined) return [{ a, operator, b }];
  return [{ text: node.kind === 'binary' ? `(${textOf(node)})` : textOf(node) }];
}

/** A matching step's condition, with any `using(…)` written out. */
export function conditionParts(
  { args }: Statement,
  script: string,
  { left, right }: JoinPlan,
): ConditionPart[] {
  const fields = [...left.fields, ...right.fields];
  const shared = args
    .flatMap((node) => (isCall(node, 'using') ? node.args : []))
    .flatMap((node) => {
      const [name] = namesInKey(node);
      const [a, b] = [left, right]
        .flatMap((side) => (name ? fieldsNamed(side.fields, name.name).slice(0, 1) : []))
        .map((field) => keyFor(script, node, referenceTo(field, fields)));
      return a && b ? [{ a, operator: '==', b, shared: textAt(script, node.span) }] : [];
    });
  const stated = args.filter(
    (node) => node.kind !== 'option' && !OTHER_CLAUSES.some((clause) => isCall(node, clause)),
  );
  return [
    ...shared,
    ...stated.flatMap((node) => partsOf(node, ({ span }) => script.slice(span.start, span.end))),
  ];
}

/** The condition as text, with both sides of the chosen equalities wrapped by `clean`. */
export function conditionText(parts: readonly ConditionPart[], clean: Clean = (key) => key): string {
  return parts
    .map((part, at) =>
      'text' in part ? part.text : `${clean(part.a, at)} ${part.operator} ${clean(part.b, at)}`,
    )
    .join(' && ');
}

/** As `conditionText`, but the keys of `using(…)` stay there, so that the step keeps its columns. */
export function matchingText(parts: readonly ConditionPart[], clean: Clean): string {
  const keys = parts.flatMap((part, at) =>
    'text' in part || part.shared === undefined ? [] : clean(part.shared, at),
  );
  const stated = conditionText(parts.slice(keys.length), (key, at) => clean(key, keys.length + at));
  return [keys.length > 0 ? `using(${keys.join(', ')})` : '', stated].filter(Boolean).join(', ');
}
