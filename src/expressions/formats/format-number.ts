import { builtIntoSpark, integer, share, sql, text } from '../build.ts';
import { cast } from '../cast.ts';
import { asDecimal } from '../common-type.ts';
import type { Expr } from '../expr.ts';
import { when } from '../logic.ts';
import { BOOLEAN, DOUBLE, decimal, INTEGER, isFloating, MAX_PRECISION, STRING } from '../types.ts';
import { fixedPoint, SURE_DIGITS } from './fixed-point.ts';
import { numberSymbols } from './locales.ts';
import { type Affixes, type NumberPattern, numberPattern } from './number-pattern.ts';
import { digitsOf, joined, zeroPadded } from './pieces.ts';

/** The number times a power of ten. It stays exact where a decimal can hold it, and is else a double. */
function scaled(value: Expr, { shift, exponentDigits }: NumberPattern): Expr {
  const { precision, scale } = asDecimal(value.type);
  const isExact = !isFloating(value.type) && exponentDigits === 0 && precision + shift <= MAX_PRECISION;
  if (isExact && shift === 0) return value;
  const wide = cast(value, isExact ? decimal(precision + shift, scale) : DOUBLE);
  return shift === 0 ? wide : sql(wide.type, `CAST($0 * ${10 ** shift} AS $T)`, wide);
}

function scientific(number: Expr, pattern: NumberPattern): Expr {
  const { leastWhole, mostWhole, leastFraction, mostFraction, exponentDigits } = pattern;
  const decimals = Math.min(mostWhole + mostFraction, SURE_DIGITS + 1) - 1;
  return share(sql(STRING, `format('{:.${decimals}e}', abs($0))`, number), (written) => {
    const power = sql(INTEGER, "TRY_CAST(split_part($0, 'e', 2) AS $T)", written);
    // With spare whole digits, as in ##0.0E0, the exponent is a multiple of their count.
    const inSteps = mostWhole > 1 && mostWhole > leastWhole;
    const wholeCount = inSteps
      ? sql(INTEGER, `($0 % ${mostWhole} + ${mostWhole}) % ${mostWhole} + 1`, power)
      : integer(leastWhole);
    const significant = sql(STRING, "rtrim(replace(split_part($0, 'e', 1), '.', ''), '0')", written);
    const digits = sql(
      STRING,
      `rpad($0, CAST(greatest(length($0), $1, ${leastWhole + leastFraction}) AS INTEGER), '0')`,
      significant,
      wholeCount,
    );
    const mantissa = sql(STRING, "left($0, $1) || rtrim('.' || substr($0, $1 + 1), '.')", digits, wholeCount);
    const exponent = sql(INTEGER, 'CASE WHEN $0 = 0 THEN 0 ELSE $1 + 1 - $2 END', number, power, wholeCount);
    return share(exponent, (shown) =>
      joined(
        mantissa,
        sql(STRING, "CASE WHEN $0 < 0 THEN 'E-' ELSE 'E' END", shown),
        zeroPadded(digitsOf(sql(INTEGER, 'abs($0)', shown)), exponentDigits),
      ),
    );
  });
}

/** Writes a number by a pattern of Java's DecimalFormat. Throws `FormatError`. */
export function formatNumber(value: Expr, written: string, locale?: string): Expr {
  const [pattern, { point, group }] = [numberPattern(written), numberSymbols(locale)];
  const write = (number: Expr): Expr => {
    const english = pattern.exponentDigits > 0 ? scientific(number, pattern) : fixedPoint(number, pattern);
    const local =
      point + group === '.,' ? english : sql(STRING, "translate($0, '.,', $1)", english, text(point + group));
    const isDouble = isFloating(number.type);
    const isNegative = sql(BOOLEAN, isDouble ? 'signbit($0)' : '$0 < 0', number);
    const affix = (side: keyof Affixes): Expr | string =>
      pattern.negative[side] === pattern.positive[side]
        ? pattern.positive[side]
        : when(isNegative, text(pattern.negative[side]), text(pattern.positive[side]));
    if (!isDouble) return joined(affix('prefix'), local, affix('suffix'));
    const size = when(sql(BOOLEAN, 'isinf($0)', number), text('∞'), local);
    return when(
      sql(BOOLEAN, 'isnan($0)', number),
      text('NaN'),
      joined(affix('prefix'), size, affix('suffix')),
    );
  };
  const inScale = (number: Expr): Expr => share(scaled(number, pattern), write);
  // Spark's own function is Java's, in English. Its separators can be swapped where the affixes hold none.
  const affixes = [pattern.positive, pattern.negative].flatMap(({ prefix, suffix }) => [prefix, suffix]);
  if (written === '' || (point + group !== '.,' && /[.,]/.test(affixes.join('')))) return inScale(value);
  const english = 'format_number($0, $1)';
  return share(value, (number) =>
    builtIntoSpark(
      point + group === '.,' ? english : `translate(${english}, '.,', $2)`,
      [number, text(written), text(point + group)],
      inScale(number),
    ),
  );
}
