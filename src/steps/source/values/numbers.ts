import { share, sql, text } from '../../../expressions/build.ts';
import { cast } from '../../../expressions/cast.ts';
import type { Expr } from '../../../expressions/expr.ts';
import { parseNumber } from '../../../expressions/formats/parse-number.ts';
import { coalesce } from '../../../expressions/logic.ts';
import { isFloating, isIntegral, STRING, type Type } from '../../../expressions/types.ts';
import { type Convention, type Evidence, onlyWay, type Spelling, type Surroundings } from './spelling.ts';

export type DecimalMark = '.' | ',';

const SPACE = String.raw`[\s\p{Zs}]*`;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\.?|zł|Kč)`;
const SIGN = '[-+−]';
const TRY_CAST = 'TRY_CAST($0 AS $T)';

/** Digits, perhaps in groups of three or in the Indian way, then a fraction and an exponent. */
function digitsPattern(mark: DecimalMark): string {
  const group = String.raw`[${mark === '.' ? ',' : '.'}'’\p{Zs}]`;
  const indian = mark === '.' ? String.raw`[1-9]\d?(?:,\d\d)+,\d{3}|` : '';
  return String.raw`(?:(?:${indian}[1-9]\d{0,2}(?:${group}\d{3})+|\d+)(?:[${mark}]\d*)?|[${mark}]\d+)(?:[eE][-+]?\d+)?`;
}

/** The number as `-1234.5`, from text with padding, a currency, groups, and a minus before, behind or as brackets. */
function bareNumber(value: Expr, mark: DecimalMark): Expr {
  const digits = digitsPattern(mark);
  const amount = `(?:${CURRENCY}${SPACE}${digits}|${digits}(?:${SPACE}${CURRENCY})?)`;
  const forms = [
    `${SIGN}?${SPACE}${amount}`,
    `${amount}${SPACE}-`,
    String.raw`\(${SPACE}${amount}${SPACE}\)`,
    String.raw`${CURRENCY}${SPACE}(?:${SIGN}${SPACE}${digits}|\(${digits}\))`,
    String.raw`\(${digits}\)${SPACE}${CURRENCY}`,
  ];
  // Nearly every value is a simple number in this convention or the other, which is quickly seen.
  const usual = `WHEN regexp_full_match($0, $5) THEN replace($0, ',', '.') WHEN regexp_full_match($0, $6) THEN NULL`;
  const bare = `replace(regexp_replace(regexp_extract($0, $2), $3, '', 'g'), ',', '.')`;
  return sql(
    STRING,
    `CASE ${usual} WHEN regexp_full_match($0, $1) THEN CASE WHEN regexp_matches($0, $4) THEN '-' ELSE '' END || ${bare} WHEN regexp_full_match($0, $7) THEN '0' END`,
    value,
    text(`${SPACE}(?:${forms.join('|')})${SPACE}`),
    text(digits),
    text(String.raw`[^-+\deE${mark}]`),
    text('(?:^|[^eE])[-−(]'),
    text(String.raw`-?\d+(?:[${mark}]\d+)?`),
    text(String.raw`-?\d+[${mark === '.' ? ',' : '.'}](?:\d\d?|\d{4,})`),
    // A spreadsheet's accounting format shows zero as a dash.
    text(`${SPACE}(?:${CURRENCY}${SPACE}-|-${SPACE}${CURRENCY})${SPACE}`),
  );
}

/** The engine's own cast would round, and take `0x1F` and `1_000`. */
function plainNumber(value: Expr, type: Type): Expr {
  return share(sql(type, TRY_CAST, value), (number) => {
    const where = (test: string, ...args: readonly Expr[]): Expr =>
      sql(type, `CASE WHEN ${test} THEN $0 END`, number, value, ...args);
    if (isFloating(type)) return where("isfinite($0) AND $1 >= '-' AND NOT contains($1, '_')");
    if (type.kind !== 'decimal') return where('CAST($0 AS VARCHAR) = $1');
    return where(
      'starts_with(CAST($0 AS VARCHAR), $1) THEN $0 WHEN regexp_full_match($1, $2)',
      text(String.raw`-?\d*\.\d{0,${type.scale}}0*`),
    );
  });
}

function exactly(bare: Expr, type: Type): Expr {
  if (isFloating(type)) return sql(type, `CASE WHEN isfinite(${TRY_CAST}) THEN ${TRY_CAST} END`, bare);
  // `1.000` may mean a thousand, and `1.23457E+11` is what a spreadsheet leaves of a longer number.
  if (type.kind !== 'decimal')
    return sql(
      type,
      "CASE WHEN regexp_full_match($0, $1) THEN TRY_CAST(split_part($0, '.', 1) AS $T) END",
      bare,
      text(String.raw`-?\d+(?:\.(?:0{0,2}|0{4,}))?`),
    );
  const survives = `contains(lower($0), 'e') AND CAST(${TRY_CAST} AS DOUBLE) = TRY_CAST($0 AS DOUBLE)`;
  return sql(
    type,
    `CASE WHEN regexp_full_match($0, $1) OR (${survives}) THEN ${TRY_CAST} END`,
    bare,
    text(String.raw`-?\d*(?:\.\d{0,${type.scale}}0*)?`),
  );
}

function plainWithMark(value: Expr, type: Type, mark: DecimalMark): Expr {
  if (mark === '.' || isIntegral(type)) return plainNumber(value, type);
  return share(
    sql(STRING, "CASE WHEN NOT contains($0, '.') THEN replace($0, ',', '.') END", value),
    (pointed) => plainNumber(pointed, type),
  );
}

function convention(type: Type, mark: DecimalMark): Convention {
  const special = (value: Expr): Expr[] =>
    isFloating(type)
      ? [
          sql(
            type,
            `CASE WHEN lower(trim($0)) IN ('nan', 'inf', '-inf', 'infinity', '-infinity') THEN ${TRY_CAST} END`,
            value,
          ),
        ]
      : [];
  return {
    meaning: (value) => bareNumber(value, mark),
    read: (value, meaning) =>
      coalesce(
        plainWithMark(value, type, mark),
        exactly(meaning ?? bareNumber(value, mark), type),
        ...special(value),
      ),
    pin: { decimalSeparator: mark },
    ...(mark === ',' && { note: 'with a decimal comma' }),
  };
}

function chooseMark(
  { only: [points, commas], torn, tornWithComma }: Evidence,
  type: Type,
  hintsAtCommas: boolean,
): DecimalMark | undefined {
  // Unless semicolons hint otherwise, `1.234` is what any program writes for a fraction.
  const forPoint = points + (hintsAtCommas ? 0 : torn - tornWithComma);
  // Beside `2,5` alone it may be a thousand, unless the commas are so few that they may be slips.
  if (points === 0 && commas > 0) return commas >= forPoint ? ',' : undefined;
  if (forPoint > 0) return commas > forPoint ? ',' : '.';
  if (torn === 0 || !isIntegral(type)) return undefined;
  // In a whole number, the mark that is foreign to the file can only group thousands.
  return hintsAtCommas ? (tornWithComma === 0 ? ',' : undefined) : '.';
}

export function numberSpelling(
  type: Type,
  format: string | undefined,
  { options, hintsAtCommas }: Surroundings,
): Spelling {
  const coerced = (value: Expr): Expr =>
    format !== undefined
      ? parseNumber(value, type, format)
      : cast(options.decimalSeparator === ',' ? bareNumber(value, ',') : value, type);
  const usual = isIntegral(type) ? /^-?(0|[1-9]\d*)$/ : /^-?\d+(\.\d*)?$/;
  // A pattern with more than digits in it, such as `0.0%`, changes what the digits mean.
  if (format !== undefined && /[^#0,.]/.test(format)) {
    const plain = (value: Expr): Expr => parseNumber(value, type, format, { strict: true });
    return { plain, usual: /^\S/, ways: onlyWay((value) => plain(sql(STRING, 'trim($0)', value))), coerced };
  }
  const stated = options.decimalSeparator ?? (format === undefined ? undefined : '.');
  if (stated !== undefined) {
    const { meaning, read } = convention(type, stated);
    return {
      plain: (value) => plainWithMark(value, type, stated),
      usual: stated === '.' ? usual : /^-?[1-9]\d*(,\d*)?$/,
      isCast: stated === '.' && format === undefined,
      ways: { meaning, read },
      coerced,
    };
  }
  const conventions = [convention(type, '.'), convention(type, ',')] as const;
  const isWary = hintsAtCommas && !isIntegral(type);
  return {
    plain: (value) =>
      isWary
        ? sql(type, "CASE WHEN NOT rtrim($0) LIKE '%.___' THEN $1 END", value, plainNumber(value, type))
        : plainNumber(value, type),
    usual: isWary ? /^-?\d+$/ : usual,
    isCast: !isWary,
    ways: {
      conventions,
      choose: (evidence) =>
        conventions.find(({ pin }) => pin?.decimalSeparator === chooseMark(evidence, type, hintsAtCommas)),
      doubt: 'may have a decimal mark or a thousands separator',
      fix: "state decimalSeparator: '.' or decimalSeparator: ','",
    },
    coerced,
  };
}
