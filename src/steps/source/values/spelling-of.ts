import { share, sql, text } from '../../../expressions/build.ts';
import { cast } from '../../../expressions/cast.ts';
import { commonType } from '../../../expressions/common-type.ts';
import type { Expr } from '../../../expressions/expr.ts';
import { coalesce } from '../../../expressions/logic.ts';
import {
  BOOLEAN,
  DOUBLE,
  isDatetime,
  isFloating,
  isNested,
  isNumeric,
  isUntyped,
  STRING,
  sameType,
  type Type,
} from '../../../expressions/types.ts';
import { dateSpelling } from './dates.ts';
import { numberSpelling } from './numbers.ts';
import { isRivalry, onlyWay, type Spelling, type Surroundings } from './spelling.ts';

const TRUE_WORDS = ['true', 't', 'yes', 'y', '1', 'on', 'wahr', 'vrai', 'verdadero'];
const FALSE_WORDS = ['false', 'f', 'no', 'n', '0', 'off', 'falsch', 'faux', 'falso'];

function byWords(value: Expr, yes: readonly string[], no: readonly string[]): Expr {
  const isIn = (word: Expr, words: readonly string[]): Expr =>
    sql(BOOLEAN, '$0 IN ($1..)', word, ...words.map((each) => text(each.toLowerCase())));
  return share(sql(STRING, 'lower(trim($0))', value), (word) =>
    sql(BOOLEAN, 'CASE WHEN $0 THEN true WHEN $1 THEN false END', isIn(word, yes), isIn(word, no)),
  );
}

/** Reads only `true` and `false`, or the stated words. */
export function statedBoolean(value: Expr, { options }: Surroundings): Expr {
  const [yes = 'true', no = 'false'] = options.booleanFormat ?? [];
  return byWords(value, [yes, 'true'], [no, 'false']);
}

function booleanSpelling(surroundings: Surroundings): Spelling {
  const fix = "state its two words, such as booleanFormat: ['ja', 'nein']";
  if (surroundings.options.booleanFormat !== undefined) {
    const read = (value: Expr): Expr => statedBoolean(value, surroundings);
    return { plain: read, usual: /\S/, ways: onlyWay(read), coerced: read, fix };
  }
  return {
    plain: (value) => sql(BOOLEAN, "CASE $0 WHEN 'true' THEN true WHEN 'false' THEN false END", value),
    usual: /^(true|false)$/,
    isCast: true,
    ways: onlyWay((value) => byWords(value, TRUE_WORDS, FALSE_WORDS)),
    coerced: (value) => cast(value, BOOLEAN),
    fix,
  };
}

function textSpelling(
  type: Type,
  format: string | undefined,
  surroundings: Surroundings,
): Spelling | undefined {
  if (isNumeric(type)) return numberSpelling(type, format, surroundings);
  if (isDatetime(type)) return dateSpelling(type, format, surroundings);
  return type.kind === 'boolean' ? booleanSpelling(surroundings) : undefined;
}

/** The number in the other type, where it is still the same number. A double's last digit is noise. */
function sameNumber(value: Expr, type: Type): Expr {
  return share(cast(value, type), (converted) =>
    isFloating(value.type) && type.kind === 'decimal'
      ? sql(
          type,
          'CASE WHEN abs($1 - $2) <= abs($2) * $3 THEN $0 END',
          converted,
          cast(converted, DOUBLE),
          value,
          sql(DOUBLE, value.type.kind === 'float' ? '1e-7' : '1e-15'),
        )
      : sql(
          type,
          'CASE WHEN TRY_CAST($0 AS DOUBLE) = TRY_CAST($2 AS DOUBLE) AND $1 = $2 THEN $0 END',
          converted,
          cast(converted, value.type),
          value,
        ),
  );
}

function losesNothing(from: Type, to: Type): boolean {
  if (isUntyped(from) || isUntyped(to) || to.kind === 'string' || (isNested(from) && from.kind === to.kind))
    return true;
  if (from.kind === 'string') return to.kind === 'binary';
  return (isNumeric(from) && isFloating(to)) || sameType(commonType(from, to) ?? from, to);
}

/** How values of one type are read as another. Undefined where a cast loses nothing. */
export function spellingOf(
  from: Type,
  to: Type,
  format: string | undefined,
  surroundings: Surroundings,
): Spelling | undefined {
  if (losesNothing(from, to)) return undefined;
  const isText = from.kind === 'string';
  const asText = textSpelling(to, isText || isDatetime(to) ? format : undefined, surroundings);
  if (isText && asText !== undefined) return asText;
  const read = (value: Expr): Expr => {
    if (isNumeric(from) && isNumeric(to)) return sameNumber(value, to);
    if (asText === undefined) return cast(value, to);
    const way = isRivalry(asText.ways) ? asText.ways.conventions[0] : asText.ways;
    return share(sql(STRING, 'CAST($0 AS $T)', value), (written) =>
      coalesce(asText.plain(written), way.read(written)),
    );
  };
  return { plain: read, usual: /^/, ways: onlyWay(read), coerced: (value) => cast(value, to) };
}
