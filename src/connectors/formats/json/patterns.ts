import type { Type } from '../../../expressions/types.ts';
import { DOUBLE_DIGITS, LONG_DIGITS } from './number-shape.ts';

/*
 * Regular expressions for JSON values, as bytes. No text may match one in two ways: a document that does not match
 * would be tried in every combination of them.
 */

/** How objects and arrays may be written. The less a style allows, the faster it is matched. */
export interface Style {
  /** What may stand beside punctuation. */
  readonly space: string;
  /** Every key in its order, some of them in that order, or any in any order. */
  readonly keys: 'all' | 'ordered' | 'any';
  /** No NaN, and nothing between a key and its colon. */
  readonly isStrict?: boolean;
}

export type Pattern = string | ((style: Style) => string);

/** An undefined key stands for every key. */
type Member<Value> = readonly [key: string | undefined, value: Value];

const LARGEST_LONG = '9223372036854775807';
const PLAIN_TEXT = '[^"\\\\\\0-\\x1f]*';
const HEX = '[\\da-fA-F]';
/** Half of a surrogate pair is no character. */
const ESCAPE = `\\\\(?:["\\\\/bfnrt]|u(?![dD][89a-fA-F])${HEX}{4}|u[dD][89abAB]${HEX}{2}\\\\u[dD][c-fC-F]${HEX}{2})`;

export const NOTHING = '[]';
export const STRING_PATTERN = `"${PLAIN_TEXT}(?:${ESCAPE}${PLAIN_TEXT})*"`;
export const BOOLEAN_PATTERN = 'true|false';
export const ANY_DOUBLE = '-?(?:0|[1-9]\\d{0,37})(?:\\.\\d+)?(?:[eE][+-]?\\d\\d?)?|NaN';
/** Marks an expression whose long fractions count only if they survive the way through a double. */
export const UNROUNDED = '(?:)';

export function printPattern(pattern: Pattern, style: Style): string {
  return typeof pattern === 'string' ? pattern : pattern(style);
}

export function wholePattern(digits: number): string {
  return `0|-?[1-9]\\d{0,${digits - 1}}`;
}

const LONG_PATTERN = [
  wholePattern(LONG_DIGITS),
  ...[...LARGEST_LONG].flatMap((digit, at) =>
    digit === '0'
      ? []
      : `-?${LARGEST_LONG.slice(0, at)}[${at === 0 ? 1 : 0}-${Number(digit) - 1}]\\d{${LONG_DIGITS - at}}`,
  ),
].join('|');

/** Until a number with more whole digits than a double keeps has been seen, none may pass. */
function doublePattern(whole: number): Pattern {
  const exponent = whole > DOUBLE_DIGITS ? '[+-]?\\d\\d?' : '(?:-\\d\\d?|\\+?(?:0?\\d|1[0-4]))';
  const plain = `(?:0|[1-9]\\d{0,${DOUBLE_DIGITS - 1}})(?:\\.\\d+)?`;
  const finite = `${UNROUNDED}-?(?:${plain}|\\d(?:\\.\\d+)?[eE]${exponent})`;
  return ({ isStrict }) => (isStrict ? finite : `${finite}|NaN`);
}

/** The numbers that the engine reads exactly as this type; undefined where it would bend those with `whole` digits. */
export function numberPattern(type: Type, whole: number): Pattern | undefined {
  if (type.kind === 'long') return whole > LONG_DIGITS ? LONG_PATTERN : wholePattern(LONG_DIGITS);
  if (type.kind === 'double') return doublePattern(whole);
  if (type.kind !== 'decimal') return undefined;
  const room = Math.min(type.precision, DOUBLE_DIGITS) - type.scale;
  if (room < Math.max(whole, 1)) return undefined;
  return `-?(?:0|[1-9]\\d{0,${room - 1}})${type.scale > 0 ? `(?:\\.\\d{1,${type.scale}})?` : ''}`;
}

/** Undefined if any is. */
export function anyOf(patterns: readonly (Pattern | undefined)[]): Pattern | undefined {
  if (!patterns.every((pattern) => pattern !== undefined)) return undefined;
  return (style) => patterns.map((pattern) => printPattern(pattern, style)).join('|') || NOTHING;
}

/** What follows an item: a comma that is not the last, or the end of its list. */
function itemEnd({ space }: Style, close: string): string {
  return `${space}(?:,${space}(?=[^\\s\\${close}])|(?=\\${close}))`;
}

export function arrayPattern(item: Pattern | undefined): Pattern | undefined {
  return (
    item && ((style) => `\\[${style.space}(?:(?:${printPattern(item, style)})${itemEnd(style, ']')})*\\]`)
  );
}

/** For each character of a key: the character as it is, or the escapes that programs write for it. */
function keyCharacters(key: string): string[] {
  return [...key].map((character) => {
    if (/[\w ]/.test(character)) return character;
    const units = character
      .split('')
      .map((unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const escaped = units.join('').replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
    const bytes = Buffer.from(JSON.stringify(character).slice(1, -1)).toString('hex').replace(/../g, '\\x$&');
    return `(?:${character === '/' ? '\\\\?' : ''}${bytes}|${escaped})`;
  });
}

/** Alternatives that share their beginnings, so that a key is not compared with each of hundreds. */
function branches(choices: readonly (readonly string[])[], depth = 0): string {
  const [first = []] = choices;
  if (choices.length === 1) return first.slice(depth).join('');
  let shared = depth;
  while (choices.every((choice) => choice[shared] === first[shared])) shared++;
  const groups = Map.groupBy(choices, (choice) => choice[shared]);
  const rests = [...groups.values()].map((group) => branches(group, shared));
  return `${first.slice(depth, shared).join('')}(?:${rests.join('|')})`;
}

function printMembers(fields: readonly Member<Pattern>[], style: Style): string {
  const { space, keys, isStrict } = style;
  const members = fields.map(([key, value]) => [
    ...(key === undefined ? [STRING_PATTERN] : ['"', ...keyCharacters(key), '"']),
    `${isStrict ? '' : space}:${space}(?:${printPattern(value, style)})`,
  ]);
  if (members.length === 0) return '';
  const end = itemEnd(style, '}');
  if (keys === 'any' || fields[0]?.[0] === undefined) return `(?:${branches(members)}${end})*`;
  const texts = members.map((member) => member.join(''));
  return keys === 'all'
    ? texts.join(`,${space}`) + space
    : texts.map((text) => `(?:${text}${end})?`).join('');
}

/** An object with no other keys than these. */
export function objectPattern(fields: readonly Member<Pattern | undefined>[]): Pattern | undefined {
  if (!fields.every((field): field is Member<Pattern> => field[1] !== undefined)) return undefined;
  return (style) => `\\{${style.space}${printMembers(fields, style)}\\}`;
}
