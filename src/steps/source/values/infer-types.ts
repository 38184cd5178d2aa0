import { aggregate, sql, text, unknown } from '../../../expressions/build.ts';
import type { Column, Expr } from '../../../expressions/expr.ts';
import { and, isNotNull, isNull, not } from '../../../expressions/logic.ts';
import {
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  FLOAT,
  INTEGER,
  LONG,
  MAX_PRECISION,
  SHORT,
  STRING,
  TIMESTAMP,
  type Type,
} from '../../../expressions/types.ts';
import { dateSpelling } from './dates.ts';
import type { DecimalMark } from './numbers.ts';
import type { Surroundings } from './spelling.ts';
import { statedBoolean } from './spelling-of.ts';
import type { Figure, Survey } from './survey.ts';

/** The digits that a float and a double keep. */
const [FLOAT_DIGITS, DOUBLE_DIGITS] = [6, 15];

/** A kind of value that a column may hold. */
interface Candidate {
  rulesOut(column: Column): Expr;
  /** Asks what decides the exact type. Once the survey has run, gives the typed column, if a type holds it. */
  typed(column: Column, survey: Survey): () => Expr | undefined;
}

function readBy(read: (value: Expr) => Expr): Candidate {
  return {
    rulesOut: (column) => and(isNotNull(column), isNull(read(column))),
    typed: (column) => () => read(column),
  };
}

function matches(column: Column, pattern: string): Expr {
  return sql(BOOLEAN, 'regexp_full_match($0, $1)', column, text(pattern));
}

function integralType(largest: number, preferred: string | undefined): Type | undefined {
  if (largest > 2 ** 63) return undefined;
  if (preferred === 'short' && largest < 2 ** 15) return SHORT;
  return preferred !== 'long' && largest < 2 ** 31 ? INTEGER : LONG;
}

function fractionalType(whole: number, scale: number, preferred: string | undefined): Type | undefined {
  const digits = whole + scale;
  if (preferred === 'float' && digits <= FLOAT_DIGITS) return FLOAT;
  if (preferred !== 'decimal' && digits <= DOUBLE_DIGITS) return DOUBLE;
  return digits <= MAX_PRECISION ? decimal(digits, scale) : undefined;
}

/** Numbers as programs write them. A leading zero or plus belongs to a code, which stays text. */
function numbers(mark: DecimalMark, { options, hintsAtCommas }: Surroundings): Candidate {
  const pattern = String.raw`-?(?:0|[1-9]\d*)(?:[${mark}]\d+)?|-?\d(?:[${mark}]\d+[eE][-+]?|[eE][-+])\d\d?`;
  const mayBeGrouped = hintsAtCommas && options.decimalSeparator === undefined;
  const typed: Candidate['typed'] = (column, survey) => {
    const most = (template: string): Figure =>
      survey.figure(aggregate(DOUBLE, `max(${template})`, [column, text(mark)]));
    const hasMark = sql(BOOLEAN, 'contains($0, $1)', column, text(mark));
    const exponents = survey.count(sql(BOOLEAN, "contains($0, 'e') OR contains($0, 'E')", column));
    const clearFractions = mayBeGrouped
      ? survey.count(and(hasMark, not(matches(column, String.raw`-?[1-9]\d{0,2}.\d{3}`))))
      : undefined;
    const largest = most(
      'CASE WHEN $0 IS NOT NULL THEN coalesce(abs(CAST(TRY_CAST($0 AS BIGINT) AS DOUBLE)), 1e99) END',
    );
    const whole = most(
      "coalesce(nullif(strpos($0, $1), 0) - 1, strlen($0)) - CAST(starts_with($0, '-') AS INTEGER)",
    );
    const scale = most('strlen($0) - nullif(strpos($0, $1), 0)');
    const typeOf = (): Type | undefined => {
      if (exponents() > 0) return whole() <= DOUBLE_DIGITS ? DOUBLE : undefined;
      if (scale() === 0) return integralType(largest(), options.preferredIntegralType);
      return clearFractions?.() === 0
        ? undefined
        : fractionalType(whole(), scale(), options.preferredFractionalType);
    };
    return () => {
      const type = typeOf();
      const pointed = mark === '.' ? column : sql(STRING, "replace($0, ',', '.')", column);
      return type && sql(type, 'TRY_CAST($0 AS $T)', pointed);
    };
  };
  return { rulesOut: (column) => not(matches(column, pattern)), typed };
}

function candidates(surroundings: Surroundings): Candidate[] {
  const { options, hintsAtCommas } = surroundings;
  const marks: DecimalMark[] = options.decimalSeparator
    ? [options.decimalSeparator]
    : hintsAtCommas
      ? ['.', ',']
      : ['.'];
  const byPattern = [DATE, TIMESTAMP].map((type) =>
    readBy(dateSpelling(type, undefined, surroundings).plain),
  );
  return [
    readBy((value) => statedBoolean(value, surroundings)),
    ...byPattern,
    ...marks.map((mark) => numbers(mark, surroundings)),
  ];
}

/**
 * Each text column in the type that holds all of its values. The head only rules kinds out, so that the full pass
 * is cheap. Without rows to look at, the types are unknown.
 */
export function inferTypes(
  columns: readonly Column[],
  surroundings: Surroundings,
  surveyOf: (reach: 'head' | 'all') => Survey,
): Expr[] {
  const kinds = candidates(surroundings);
  const early = surveyOf('head').countInEach(
    columns,
    kinds.map(({ rulesOut }) => rulesOut),
  );
  if (early === undefined) return columns.map(() => unknown());
  const all = surveyOf('all');
  const found = columns.map((column, at) => {
    const left = kinds
      .filter((_, kind) => early[at]?.[kind] === 0)
      .map((kind) => ({ misfits: all.count(kind.rulesOut(column)), value: kind.typed(column, all) }));
    return { column, left, filled: left.length > 0 ? all.count(isNotNull(column)) : undefined };
  });
  all.run();
  return found.map(({ column, left, filled }) => {
    const values = filled?.()
      ? left.filter(({ misfits }) => misfits() === 0).map(({ value }) => value())
      : [];
    return values.find((value) => value !== undefined) ?? column;
  });
}
