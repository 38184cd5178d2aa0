import { share, sql, text } from '../../../expressions/build.ts';
import { cast } from '../../../expressions/cast.ts';
import type { Expr } from '../../../expressions/expr.ts';
import { withCaptures } from '../../../expressions/formats/captures.ts';
import { dateTokens, likelySlip } from '../../../expressions/formats/date-pattern.ts';
import { parseDate } from '../../../expressions/formats/parse-date.ts';
import { IS_TRUSTED_MOMENT } from '../../../expressions/formats/quick-clock.ts';
import { lessMinutes, OFFSET_TEXT, offsetMinutes } from '../../../expressions/formats/zones.ts';
import { coalesce } from '../../../expressions/logic.ts';
import { LONG, STRING, TIMESTAMP, type Type } from '../../../expressions/types.ts';
import { type Convention, onlyWay, type Spelling, type Surroundings } from './spelling.ts';

/** The engine's specifiers for the day and month of a date in digits. */
type Order = '%d %m' | '%m %d';

const ISO = String.raw`\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?`;
const TIME = String.raw`(\d\d?:\d\d)(?::([0-5]\d(?:[.,]\d{1,6})?)\d*)?[\s\p{Zs}]*([ap]\.?m\.?)?\s*(${OFFSET_TEXT})?`;
/** A weekday, the day itself, then hours and minutes, seconds, the half of the day, and an offset. */
const MOMENT = String.raw`(?i)^[\s\p{Zs}]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?(.+?)(?:(?:T|,?\s+)${TIME})?[\s\p{Zs}]*$`;
const UNMISTAKABLE = ['%Y %m %d', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y', '%Y %b %d'];

function patternList(patterns: readonly string[]): string {
  return `[${patterns.map((pattern) => `'${pattern}'`).join(', ')}]`;
}

/** The engine's own cast would cut the time from a date, and pass over an offset. */
function isoMoment(value: Expr, type: Type): Expr {
  const then = 'THEN TRY_CAST($0 AS $T)';
  return type.kind === 'date'
    ? sql(type, `CASE WHEN $0 LIKE '____-__-__' AND $0 >= '0' ${then} END`, value)
    : sql(
        type,
        `CASE WHEN $0 LIKE '____-__-_____:__:__' AND $0 >= '0' ${then} WHEN regexp_full_match($0, $1) ${then} END`,
        value,
        text(ISO),
      );
}

/** A year has four digits: two would leave both the century and the order to a guess. */
function dayOf(written: Expr, order: Order | undefined): Expr {
  const words = sql(
    STRING,
    `trim(regexp_replace(regexp_replace(regexp_replace(lower($0), $1, $2), $3, 'sep'), '[-/., ]+', ' ', 'g'))`,
    written,
    text(String.raw`(\d)(?:st|nd|rd|th)\b`),
    text(String.raw`\1`),
    text(String.raw`sept\b`),
  );
  const patterns = patternList(order === undefined ? UNMISTAKABLE : [...UNMISTAKABLE, `${order} %Y`]);
  return sql(
    TIMESTAMP,
    `CASE WHEN regexp_full_match($0, $1) THEN try_strptime($0, ${patterns}) WHEN regexp_full_match($0, $2) THEN try_strptime($0, '%Y%m%d') END`,
    words,
    text(String.raw`\d{4} \w+ \d\d?|\w+ \w+ \d{4}`),
    text(String.raw`(?:19|20|99)\d{6}`),
  );
}

function anyMoment(value: Expr, type: Type, order: Order | undefined): Expr {
  return withCaptures(value, MOMENT, 5, (group) => {
    const clock = sql(
      TIMESTAMP,
      `try_strptime($0 || replace($1, '.', ''), ['%H:%M', '%I:%M%p'])`,
      group(1),
      group(3),
    );
    const microseconds = sql(
      LONG,
      `CASE WHEN $0 = '' THEN 0 ELSE CAST((hour($1) * 3600 + minute($1) * 60 + CAST('0' || replace($2, ',', '.') AS DECIMAL(18,6))) * 1000000 AS $T) END`,
      group(1),
      clock,
      group(2),
    );
    const moment = sql(TIMESTAMP, '$0 + to_microseconds($1)', dayOf(group(0), order), microseconds);
    return type.kind === 'date' ? moment : lessMinutes(moment, offsetMinutes(group(4)));
  });
}

/** Several times quicker than `anyMoment`, for the commonest forms. */
function commonMoment(value: Expr, order: Order): Expr {
  const days = ['/', '.', '-'].map((mark) => `${order} %Y`.replaceAll(' ', mark));
  const patterns = patternList(['', ' %H:%M:%S', ' %H:%M'].flatMap((time) => days.map((day) => day + time)));
  return sql(
    TIMESTAMP,
    `CASE WHEN ${IS_TRUSTED_MOMENT} THEN $0 END`,
    sql(TIMESTAMP, `try_strptime($0, ${patterns})`, value),
  );
}

function convention(type: Type, order: Order | undefined): Convention {
  const byOrder = (value: Expr, given: Order): Expr[] => [
    commonMoment(value, given),
    // What the other order reads at once needs no closer look.
    sql(
      TIMESTAMP,
      'CASE WHEN $0 IS NULL THEN $1 END',
      commonMoment(value, given === '%d %m' ? '%m %d' : '%d %m'),
      anyMoment(value, type, given),
    ),
  ];
  const meaning = (value: Expr): Expr =>
    coalesce(
      isoMoment(value, TIMESTAMP),
      ...(order === undefined ? [anyMoment(value, type, order)] : byOrder(value, order)),
    );
  const read = (value: Expr, moment = meaning(value)): Expr =>
    type.kind === 'date'
      ? sql(type, 'CASE WHEN $0 = CAST($0 AS $T) THEN CAST($0 AS $T) END', moment)
      : moment;
  return { meaning, read };
}

function statedPatterns(
  type: Type,
  format: string | undefined,
  { options }: Surroundings,
): readonly string[] {
  if (format !== undefined) return [format];
  return (type.kind === 'date' ? options.dateFormats : options.timestampFormats) ?? [];
}

/** The order of day and month, where all of the source's own patterns that have one agree on it. */
function statedOrder({
  options: { dateFormats = [], timestampFormats = [] },
}: Surroundings): Order | undefined {
  const starts = [...dateFormats, ...timestampFormats].map(
    (pattern) => pattern.match(/^(?:d+\W+MM?|MM?\W+d+)\W/)?.[0][0],
  );
  if (starts.includes('d') === starts.includes('M')) return undefined;
  return starts.includes('d') ? '%d %m' : '%m %d';
}

export function dateSpelling(type: Type, format: string | undefined, surroundings: Surroundings): Spelling {
  const { startedAt } = surroundings;
  const patterns = statedPatterns(type, format, surroundings);
  // A pattern with a slip in it, such as `hh` without `a`, has no exact reading, so it gets ADF's.
  const byPatterns = (value: Expr, strict: boolean): Expr[] =>
    patterns.map((pattern) =>
      parseDate(value, type, pattern, {
        startedAt,
        strict: strict && likelySlip(dateTokens(pattern)) === undefined,
      }),
    );
  const firstOf = (values: readonly Expr[]): Expr => coalesce(...(values as [Expr]));
  const coerced = (value: Expr): Expr =>
    firstOf([...byPatterns(value, false), ...(format === undefined ? [cast(value, type)] : [])]);
  const plain = (value: Expr): Expr => firstOf([...byPatterns(value, true), isoMoment(value, type)]);
  const option = `${type.kind}Formats`;
  const time = type.kind === 'date' ? '' : ' HH:mm:ss';
  const fix = `state a pattern, such as ${option}: ['dd/MM/yy${time}']`;
  const order = format === undefined ? statedOrder(surroundings) : undefined;
  if (patterns.length > 0) {
    const read = (value: Expr): Expr =>
      share(sql(STRING, 'trim($0)', value), (trimmed) =>
        firstOf([...byPatterns(trimmed, true), convention(type, order).read(trimmed)]),
      );
    const isCast = patterns[0] === `yyyy-MM-dd${time}`;
    return { plain, usual: /^\S(.*\S)?$/, isCast, ways: onlyWay(read), coerced, fix };
  }
  const conventions = [
    { ...convention(type, '%d %m'), note: 'with the day first' },
    { ...convention(type, '%m %d'), note: 'with the month first' },
  ] as const;
  return {
    plain,
    usual: type.kind === 'date' ? /^\d{4}-\d\d-\d\d$/ : new RegExp(`^${ISO}$`),
    isCast: true,
    ways: {
      conventions,
      choose: ({ only: [dayFirst, monthFirst] }) =>
        dayFirst + monthFirst === 0
          ? order && conventions[order === '%d %m' ? 0 : 1]
          : conventions[dayFirst >= monthFirst ? 0 : 1],
      doubt: 'may have the day or the month first',
      fix: `state ${option}: ['dd/MM/yyyy${time}'] or ${option}: ['MM/dd/yyyy${time}']`,
    },
    coerced,
    fix,
  };
}
