import type { ColumnOutline } from '../../src/insight/outline.ts';
import { isNamed, replaceArguments } from '../../src/script/edit/arguments.ts';
import { stepOf, streamText } from '../../src/script/edit/statements.ts';
import { isCall, type Node, type Statement } from '../../src/script/syntax.ts';

export const KEY_OPERATORS = ['==', '===', '!=', '<', '<=', '>', '>='];

export interface Side {
  readonly stream: string;
  readonly columns: readonly ColumnOutline[];
}

export type Sides = readonly [Side, Side];

export interface KeyPair {
  readonly left: ColumnOutline;
  readonly operator: string;
  readonly right: ColumnOutline;
  /** Where the two have one name, the result has the column once: `using(…)`. */
  readonly isMerged: boolean;
}

/** Whether an argument of a join, lookup or exists is part of how it matches. */
export function isMatching(node: Node): boolean {
  return node.kind !== 'option' && !['asc', 'desc', 'partitionBy'].some((clause) => isCall(node, clause));
}

function columnNamed({ columns }: Side, name: string): ColumnOutline | undefined {
  return columns.find((column) => isNamed({ text: column.name }, name));
}

function columnOf(node: Node, side: Side, other: Side): ColumnOutline | undefined {
  if (node.kind !== 'name') return undefined;
  const isOthers =
    node.stream !== undefined &&
    isNamed({ text: stepOf(node.stream) }, stepOf(other.stream)) &&
    stepOf(side.stream) !== stepOf(other.stream);
  const alike = side.columns.filter(({ name }) => isNamed({ text: name }, node.name));
  if (isOthers) return undefined;
  return alike.length === 1
    ? alike[0]
    : alike.find(({ reference }) => reference.startsWith(`${node.stream}@`));
}

function pairsIn(node: Node, sides: Sides): (KeyPair | undefined)[] {
  const [ours, theirs] = sides;
  const pair = (a: Node, operator: string, b: Node, isMerged: boolean): KeyPair | undefined => {
    const [left, right] = [columnOf(a, ours, theirs), columnOf(b, theirs, ours)];
    return left && right && KEY_OPERATORS.includes(operator)
      ? { left, operator, right, isMerged }
      : undefined;
  };
  if (isCall(node, 'using')) return node.args.map((key) => pair(key, '==', key, true));
  if (node.kind !== 'binary') return [undefined];
  const { left, operator, right } = node;
  if (operator.text === '&&') return [left, right].flatMap((part) => pairsIn(part, sides));
  return [
    pair(left, operator.text, right, false) ??
      (/[<>]/.test(operator.text) ? undefined : pair(right, operator.text, left, false)),
  ];
}

/** The condition as pairs of columns, or undefined where it says more than that. */
export function keyPairs({ args }: Statement, sides: Sides): KeyPair[] | undefined {
  const pairs = args.filter(isMatching).flatMap((node) => pairsIn(node, sides));
  return pairs.every((pair) => pair !== undefined) ? pairs : undefined;
}

/** How a condition spells a column of one side. */
function keyText({ name, reference }: ColumnOutline, side: Side, other: Side): string {
  const isClear = columnNamed(other, name) === undefined || /^[^{]+@|\}@/.test(reference);
  return isClear ? reference : `${streamText(side.stream)}@${reference}`;
}

export function conditionOf(pairs: readonly KeyPair[], [ours, theirs]: Sides): string {
  return pairs
    .map(
      ({ left, operator, right }) =>
        `${keyText(left, ours, theirs)} ${operator} ${keyText(right, theirs, ours)}`,
    )
    .join(' && ');
}

export function setMatching(script: string, step: string, parts: readonly string[]): string {
  return replaceArguments(script, step, isMatching, parts.filter(Boolean));
}

export function setKeys(script: string, step: string, pairs: readonly KeyPair[], sides: Sides): string {
  const merges = ({ left, operator, right, isMerged }: KeyPair): boolean =>
    isMerged && operator === '==' && isNamed({ text: left.reference }, right.reference);
  const merged = pairs.filter(merges).map(({ left }) => left.reference);
  const condition = conditionOf(
    pairs.filter((pair) => !merges(pair)),
    sides,
  );
  return setMatching(script, step, [merged.length > 0 ? `using(${merged.join(', ')})` : '', condition]);
}

/** The suggested pair, or else two columns of one name whose values do not meet, so that the profile can say so. */
export function likeliestPair(
  suggested: { readonly left: string; readonly right: string } | undefined,
  [ours, theirs]: Sides,
  isMerged: boolean,
): KeyPair | undefined {
  const shared = ours.columns.find(({ name }) => columnNamed(theirs, name))?.name;
  const [left, right] = [
    columnNamed(ours, suggested?.left ?? shared ?? ''),
    columnNamed(theirs, suggested?.right ?? shared ?? ''),
  ];
  return left && right && { left, operator: '==', right, isMerged };
}
