import type { Type } from '../../expressions/types.ts';
import { COMMENT_SIGN, type Form, NO_DELIMITER } from '../../plan/tables/line-shape.ts';

/** A state of an automaton that reads one field, a byte at a time. */
export interface State {
  readonly mayEnd: boolean;
  /** Where each of some characters leads. The first entry that has a character counts. */
  readonly edges: [characters: string, next: State | undefined][];
  /** Where any other leads. */
  rest?: State | undefined;
}

type Edge = State['edges'][number];

const DIGITS = '0123456789';
const BREAKS = '\r\n';
const NEVER = `${BREAKS}\0${NO_DELIMITER}`;
const END: State = { mayEnd: true, edges: [] };
/** The most digits that always fit. */
const WHOLE_DIGITS: Partial<Record<Type['kind'], number>> = { byte: 2, short: 4, integer: 9, long: 18 };
const FINITE_DIGITS = 24;

export function step({ edges, rest }: State, character: string): State | undefined {
  const edge = edges.find(([characters]) => characters.includes(character));
  return edge === undefined ? rest : edge[1];
}

export function accepts(start: State, field: string): boolean {
  let state: State | undefined = start;
  for (const character of field) state &&= step(state, character);
  return state?.mayEnd === true;
}

function fork(...edges: Edge[]): State {
  return { mayEnd: false, edges };
}

function orEnd(...edges: Edge[]): State {
  return { mayEnd: true, edges };
}

function inTurn(places: readonly string[], then: State): State {
  return places.reduceRight((next, characters) => fork([characters, next]), then);
}

/** Up to so many digits, with `then` open after each. */
function digits(most: number, then: State): State {
  return most <= 0 ? then : { ...then, edges: [[DIGITS, digits(most - 1, then)], ...then.edges] };
}

/** Without leading zeros. A negative number below one is left to `negativeZero`, as `-0.00` is written `0.00`. */
function signed(most: number, fraction: State, negativeZero?: State): State {
  const first: Edge = [DIGITS.slice(1), most > 0 ? digits(most - 1, fraction) : undefined];
  return orEnd(first, ['0', fraction], ['-', fork(first, ['0', negativeZero])]);
}

function verbatimDecimal(whole: number, scale: number): State {
  const places = (count: number): State => inTurn(Array<string>(count).fill(DIGITS), END);
  const notAllZeros = (count: number): State | undefined =>
    count === 0 ? undefined : fork(['0', notAllZeros(count - 1)], [DIGITS, places(count - 1)]);
  return scale === 0
    ? signed(whole, END)
    : signed(whole, fork(['.', places(scale)]), fork(['.', notAllZeros(scale)]));
}

function fittingFraction(whole: number, scale: number): State {
  const fraction = scale === 0 ? END : orEnd(['.', fork([DIGITS, digits(scale - 1, END)])]);
  return signed(whole, fraction, fraction);
}

/** The years 1000 to 9999. A leap day at the turn of a century is left out. */
function date(then: State): State {
  const lastDigit = (characters: string): State => fork([characters, then]);
  const days = (twenties: string, thirties = ''): State =>
    fork([
      '-',
      fork(
        ['0', lastDigit(DIGITS.slice(1))],
        ['1', lastDigit(DIGITS)],
        ['2', lastDigit(twenties)],
        ['3', lastDigit(thirties)],
      ),
    ]);
  const [short, long] = [days(DIGITS, '0'), days(DIGITS, '01')];
  const months = (february: State): State =>
    fork([
      '-',
      fork(
        ['0', fork(['2', february], ['469', short], ['13578', long])],
        ['1', fork(['1', short], ['02', long])],
      ),
    ]);
  const [leap, common] = [months(days(DIGITS)), months(days(DIGITS.slice(0, 9)))];
  const year = (leaps: string): State => fork([leaps, leap], [DIGITS, common]);
  const start = inTurn(
    [DIGITS.slice(1), DIGITS],
    fork(['0', year('48')], ['2468', year('048')], ['13579', year('26')]),
  );
  return { ...start, mayEnd: true };
}

function timeOfDay(): State {
  const minutes = inTurn([':', '012345', DIGITS, ':', '012345', DIGITS], END);
  return fork([' ', fork(['01', fork([DIGITS, minutes])], ['2', fork(['0123', minutes])])]);
}

function verbatim(type: Type): State | undefined {
  if (type.kind === 'decimal')
    return type.precision > type.scale ? verbatimDecimal(type.precision - type.scale, type.scale) : undefined;
  if (type.kind === 'date' || type.kind === 'timestamp')
    return date(type.kind === 'date' ? END : timeOfDay());
  if (type.kind === 'boolean') return orEnd(['t', inTurn([...'rue'], END)], ['f', inTurn([...'alse'], END)]);
  const most = WHOLE_DIGITS[type.kind];
  return most === undefined ? undefined : signed(most, END);
}

function fitting(type: Type): State | undefined {
  if (type.kind === 'decimal') return fittingFraction(type.precision - type.scale, type.scale);
  return type.kind === 'double' ? fittingFraction(FINITE_DIGITS, FINITE_DIGITS) : undefined;
}

function looping(mayEnd: boolean, ...edges: Edge[]): State {
  const state: State = { mayEnd, edges };
  state.rest = state;
  return state;
}

function text(form: Form, delimiter: string, hasBreaks: boolean): State {
  const takesAnything = form === 'minimal' || form === 'quoted';
  const refused: Edge = [takesAnything ? NEVER : `${NEVER}\\`, undefined];
  const bare = looping(true, refused, [`"${delimiter}${form === 'quoted' ? '' : COMMENT_SIGN}`, undefined]);
  const closed = orEnd();
  const needed = looping(false, refused, ['"', closed]);
  if (takesAnything) closed.edges.push(['"', needed]);
  const needless = looping(
    false,
    refused,
    [delimiter + COMMENT_SIGN, needed],
    ['"', takesAnything ? fork(['"', needed]) : undefined],
  );
  if (hasBreaks) for (const state of [needed, needless]) state.edges.unshift([BREAKS, needed]);
  const opened = form === 'bare' ? undefined : form === 'quoted' ? needed : needless;
  return { ...bare, edges: [['"', opened], ...bare.edges] };
}

/** The automaton for a field's values; undefined where the type has no such form. */
export function formAutomaton(
  form: Form,
  type: Type | undefined,
  delimiter: string,
  hasBreaks = false,
): State | undefined {
  if (form === 'verbatim') return type && verbatim(type);
  return form === 'fitting' ? type && fitting(type) : text(form, delimiter, hasBreaks);
}

/** The same, for values that start with something visible. */
export function filled(start: State): State {
  const blank: Edge = [` \t\f${BREAKS}`, undefined];
  const opened = step(start, '"');
  const afterQuote = opened && step(opened, '"');
  const quoted = opened && {
    ...opened,
    edges: [blank, ['"', afterQuote && { ...afterQuote, mayEnd: false }], ...opened.edges] satisfies Edge[],
  };
  return { ...start, mayEnd: false, edges: [blank, ['"', quoted], ...start.edges] };
}
