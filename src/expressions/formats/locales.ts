import { FormatError } from './format-error.ts';
import { findZone } from './zones.ts';

export interface NumberSymbols {
  readonly point: string;
  readonly group: string;
}

export interface Names {
  readonly short: readonly string[];
  readonly long: readonly string[];
}

export interface DateWords {
  readonly months: Names;
  /** From Monday. */
  readonly weekdays: Names;
  readonly halves: readonly string[];
}

export interface WeekRule {
  /** Monday is 1 and Sunday 7. */
  readonly firstDay: number;
  /** How many days of a year or month its first week must have. */
  readonly leastDays: number;
}

function abbreviated(names: string): Names {
  const long = names.split(' ');
  return { long, short: long.map((name) => name.slice(0, 3)) };
}

/** What the engine's own date patterns write. */
export const ENGLISH: DateWords = {
  months: abbreviated(
    'January February March April May June July August September October November December',
  ),
  weekdays: abbreviated('Monday Tuesday Wednesday Thursday Friday Saturday Sunday'),
  halves: ['AM', 'PM'],
};

const FOUR_DAY_REGIONS =
  'AD AT AX BE BG CH CZ DE DK EE ES FI FJ FO FR GB GF GG GI GP GR HU IE IM IS IT JE LI LT LU MC MQ NL NO PL PT RE RU SE SJ SK SM VA';

/** Undefined for the default, American English, which needs no `Intl`: loading that takes a while. */
function localeOf(name: string | undefined): Intl.Locale | undefined {
  // Flows pass a time zone where toDate takes a locale, and ADF then reads English.
  if (
    name === undefined ||
    /^(en([-_]us)?)?$/i.test(name) ||
    (/^[A-Z]{3}$|\//.test(name) && findZone(name) !== undefined)
  )
    return undefined;
  const tag = name.replaceAll('_', '-');
  try {
    if (Intl.DateTimeFormat.supportedLocalesOf(tag).length > 0) return new Intl.Locale(tag);
  } catch {
    // A malformed tag is as unknown as any other.
  }
  throw new FormatError(
    'locale',
    `there is no locale '${name}'`,
    "write a language tag such as 'de' or 'fr-CA'",
  );
}

function oncePerLocale<T>(usual: T, read: (locale: Intl.Locale) => T): (name: string | undefined) => T {
  const known = new Map<string | undefined, T>();
  return (name) => {
    if (!known.has(name)) {
      const locale = localeOf(name);
      known.set(name, locale === undefined ? usual : read(locale));
    }
    return known.get(name) as T;
  };
}

function partOf(parts: readonly { type: string; value: string }[], type: string): string {
  return parts.find((part) => part.type === type)?.value ?? '';
}

export const numberSymbols = oncePerLocale<NumberSymbols>({ point: '.', group: ',' }, (locale) => {
  const parts = new Intl.NumberFormat(locale.baseName, { numberingSystem: 'latn' }).formatToParts(1234567.5);
  return { point: partOf(parts, 'decimal'), group: partOf(parts, 'group') };
});

export const dateWords = oncePerLocale(ENGLISH, (locale): DateWords => {
  if (locale.language === 'en') return ENGLISH;
  const words = (part: string, options: Intl.DateTimeFormatOptions, moments: readonly number[]): string[] => {
    const format = new Intl.DateTimeFormat(locale.baseName, {
      ...options,
      timeZone: 'UTC',
      calendar: 'gregory',
    });
    return moments.map((moment) => partOf(format.formatToParts(moment), part));
  };
  const firsts = ENGLISH.months.long.map((_, month) => Date.UTC(2024, month, 1));
  const week = ENGLISH.weekdays.long.map((_, day) => Date.UTC(2024, 0, day + 1));
  const months = (month: 'short' | 'long'): string[] =>
    // Beside a day, some languages inflect the month, and others leave only its number.
    words('month', { month, day: 'numeric' }, firsts).map((name, at) =>
      /^\d+$/.test(name)
        ? new Date(firsts[at] as number).toLocaleString(locale.baseName, { month, timeZone: 'UTC' })
        : name,
    );
  const weekdays = (weekday: 'short' | 'long'): string[] =>
    words('weekday', { weekday, month: 'long', day: 'numeric' }, week);
  return {
    months: { short: months('short'), long: months('long') },
    weekdays: { short: weekdays('short'), long: weekdays('long') },
    halves: words('dayPeriod', { hour: 'numeric', hour12: true }, [
      Date.UTC(2024, 0, 1, 9),
      Date.UTC(2024, 0, 1, 15),
    ]),
  };
});

export const weekRule = oncePerLocale<WeekRule>({ firstDay: 7, leastDays: 1 }, (locale) => {
  const full = locale.maximize();
  return {
    firstDay: full.getWeekInfo().firstDay,
    leastDays: FOUR_DAY_REGIONS.split(' ').includes(full.region ?? '') ? 4 : 1,
  };
});
