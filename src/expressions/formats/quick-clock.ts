import { share, sql, text } from '../build.ts';
import type { Expr } from '../expr.ts';
import { STRING, TIMESTAMP } from '../types.ts';
import { centuryStart, type DateReading } from './date-from-fields.ts';
import { type DateToken, engineLiteral, isDigits, isField, lettersOf } from './date-pattern.ts';
import { dateWords, ENGLISH } from './locales.ts';

/** A piece of the engine's pattern, and the most characters that it reads. */
type Specifier = readonly [spelling: string, width: number];

/** A template for what `try_strptime` gave. Under any pattern, it reads `epoch` and `infinity`, and `24` as a year. */
export const IS_TRUSTED_MOMENT =
  "$0 > '1900-01-01' AND $0 <= '9999-12-31 23:59:59.999999' AND $0 <> '1970-01-01'";

const DIGITS: Readonly<Record<string, Specifier>> = {
  y: ['%Y', 4],
  M: ['%m', 2],
  d: ['%d', 2],
  H: ['%H', 2],
  h: ['%I', 2],
  m: ['%M', 2],
  s: ['%S', 2],
  S: ['%g', 3],
};

/** Undefined where the engine would read the token otherwise than Java. */
function specifierOf(
  token: DateToken,
  next: DateToken | undefined,
  isEnglish: boolean,
): Specifier | undefined {
  if (!isField(token)) return [engineLiteral(token), token.length];
  const { letter, count } = token;
  if (!isDigits(token)) {
    if (letter === 'Z' || (letter === 'X' && count > 1)) return ['%z', letter === 'X' && count === 3 ? 6 : 5];
    if (!isEnglish) return undefined;
    if (letter === 'M') return count < 4 ? ['%b', 3] : ['%B', 'September'.length];
    return letter === 'a' ? ['%p', 2] : undefined;
  }
  const specifier = letter === 'y' && count === 2 ? (['%y', 2] as const) : DIGITS[letter];
  return (isDigits(next) || letter === 'y') && count !== specifier?.[1] ? undefined : specifier;
}

/** Whether no field can contradict another, and the engine's own defaults play no part. */
function isPlain(letters: readonly string[]): boolean {
  const clock = letters
    .filter((letter) => 'Hha'.includes(letter))
    .toSorted()
    .join('');
  return new Set(letters).size === letters.length && letters.includes('y') && ['', 'H', 'ah'].includes(clock);
}

/** Brings two common kinds of text within the engine's reach: a `Z` for an offset, and more text after the match. */
function prepared(given: Expr, tokens: readonly DateToken[], width: number, { strict }: DateReading): Expr {
  const last = tokens.at(-1);
  if (isField(last) && last.letter === 'X') {
    const offset = last.count === 3 ? '+00:00' : '+0000';
    return sql(STRING, `CASE WHEN ends_with($0, 'Z') THEN left($0, -1) || '${offset}' ELSE $0 END`, given);
  }
  if (strict || !isDigits(last)) return given;
  const endsThere = `strlen($0) > ${width} AND substr($0, ${width + 1}, 1) NOT BETWEEN '0' AND '9'`;
  return sql(STRING, `CASE WHEN ${endsThere} THEN left($0, ${width}) ELSE $0 END`, given);
}

/**
 * Reads text with the engine's own parser, which is several times quicker than a regular expression, and gives
 * null where that answer cannot be trusted. Undefined for a pattern that the engine has no match for.
 */
export function quickClock(
  given: Expr,
  tokens: readonly DateToken[],
  reading: DateReading,
): Expr | undefined {
  const isEnglish = dateWords(reading.locale) === ENGLISH;
  const specifiers = tokens.map((token, at) => specifierOf(token, tokens[at + 1], isEnglish));
  if (!isPlain(lettersOf(tokens)) || !specifiers.every((specifier) => specifier !== undefined))
    return undefined;
  const spellings = specifiers.map(([spelling]) => spelling);
  const width = specifiers.reduce((sum, [, most]) => sum + most, 0);
  const trusted = [IS_TRUSTED_MOMENT];
  if (spellings.includes('%y')) trusted.push(`year($0) - ${centuryStart(reading)} BETWEEN 1 AND 99`);
  const touches = tokens.some((token, at) => isDigits(token) && isDigits(tokens[at + 1]));
  // It would also take too few digits, and make something else of them.
  if (spellings.includes('%y') || (reading.strict ? touches : spellings.includes('%g')))
    trusted.push(`length($1) = ${width}`);
  const parse = 'try_strptime($0, $1)';
  return share(prepared(given, tokens, width, reading), (input) => {
    const template = spellings.includes('%z') ? `make_timestamp(epoch_us(${parse}))` : parse;
    // Spark's parser has other limits, so there every value takes the exact way.
    const parsed = sql(
      TIMESTAMP,
      { duckdb: template, spark: 'CAST(NULL AS $T)' },
      input,
      text(spellings.join('')),
    );
    return sql(TIMESTAMP, `CASE WHEN ${trusted.join(' AND ')} THEN $0 END`, parsed, input);
  });
}
