import { describe, expect, test } from 'vitest';
import { valuesOf } from '../../src/engines/values-of.ts';
import { literal, text } from '../../src/expressions/build.ts';
import { formatDate } from '../../src/expressions/formats/format-date.ts';
import { formatNumber } from '../../src/expressions/formats/format-number.ts';
import { parseDate } from '../../src/expressions/formats/parse-date.ts';
import { parseNumber } from '../../src/expressions/formats/parse-number.ts';
import { DATE, DOUBLE, decimal, INTEGER, LONG, TIMESTAMP } from '../../src/expressions/types.ts';
import { checkFlow } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { workspace } from '../support/workspace.ts';

const session = useSession();
const startedAt = '2030-06-15 00:00:00';

async function resultOf(expr) {
  return (await valuesOf(session().engine, [expr]))[0];
}

test.each([
  ["yyyy-MM-dd'T'HH:mm:ss.SSSXXX", '2019-12-30T00:05:09.007Z'],
  ["d/M/yy h:m:s a 'o''clock' 100%", "30/12/19 12:5:9 AM o'clock 100%"],
  ['EEE EEEE MMM MMMM G z Z', 'Mon Monday Dec December AD UTC +0000'],
  ['YYYY YY ww W F D u', '2020 20 01 5 5 364 1'],
  ['k K S SSSSSS y', '24 0 7 000007 2019'],
  ['EEEE d MMMM', 'Montag 30 Dezember', 'de'],
  ['d MMMM', '30 декабря', 'ru'],
  ['', ''],
])('writes a timestamp as %s', async (pattern, expected, locale = undefined) => {
  expect(await resultOf(formatDate(literal(TIMESTAMP, '2019-12-30 00:05:09.007'), pattern, locale))).toBe(
    expected,
  );
  expect(await resultOf(formatDate(literal(TIMESTAMP, null), pattern, locale))).toBeNull();
});

test("weeks follow the locale's rule", async () => {
  const newYear = literal(DATE, '2021-01-01');
  expect(await resultOf(formatDate(newYear, 'YYYY-ww HH'))).toBe('2021-01 00');
  expect(await resultOf(formatDate(newYear, 'YYYY-ww', 'de-DE'))).toBe('2020-53');
});

describe('reading dates', () => {
  const SAME = Symbol('as the lenient result');
  test.each([
    // Pattern, text, result, strict result.
    ['dd/MM/yyyy', '9/2/2024', '2024-02-09 00:00:00', SAME],
    ['dd/MM/yyyy', '30/02/2024', null, null],
    ['dd/MM/yyyy', '01/01/1900', '1900-01-01 00:00:00', SAME],
    ['dd/MM/yyyy', '01/01/24', '0024-01-01 00:00:00', null],
    ['dd/MM/yyyy', '09/02/2024 10:30', '2024-02-09 00:00:00', null],
    ['dd/MM/yyyy', '09/02/20245', null, null],
    ['dd/MM/yyyy', 'epoch', null, null],
    ['dd/MM/yyyy', 'infinity', null, null],
    ['dd/MM/yyyy', '01/01/1970', '1970-01-01 00:00:00', '1970-01-01 00:00:00'],
    ['dd/MM/yyyy', '', null, null],
    ['yyyyMMdd', '00000000', null, null],
    ['yyyyMMdd', '2024021', '2024-02-01 00:00:00', null],
    ['dd-MMM-yy', '14-JUN-50', '2050-06-14 00:00:00', SAME],
    ['dd-MMM-yy', '16-june-50', '1950-06-16 00:00:00', SAME],
    ['dd-MMM-yy', '01-Jan-1999', '1999-01-01 00:00:00', SAME],
    ['M/d/yyyy h:mm a', '2/9/2024 12:05 am', '2024-02-09 00:05:00', SAME],
    ['yyyy-MM-dd hh:mm', '2024-02-09 12:30', '2024-02-09 00:30:00', '2024-02-09 12:30:00'],
    ['yyyy-MM-dd hh:mm', '2024-02-09 13:30', null, '2024-02-09 13:30:00'],
    ['yyyy-MM-dd HH:mm:ss.SSS', '2024-02-09 10:00:00.5', '2024-02-09 10:00:00.005', '2024-02-09 10:00:00.5'],
    ['yyyy-MM-dd HH:mm:ss.SSSSSS', '2024-02-09 10:00:00.123456', null, '2024-02-09 10:00:00.123'],
    ["yyyy-MM-dd'T'HH:mmXXX", '2024-02-09T01:00+05:30', '2024-02-08 19:30:00', SAME],
    ["yyyy-MM-dd'T'HH:mmXXX", '2024-02-09T01:00Z', '2024-02-09 01:00:00', SAME],
    ['EEE, d MMM yyyy HH:mm z', 'Fri, 9 Feb 2024 01:00 EDT', '2024-02-09 05:00:00', SAME],
    ['EEE, d MMM yyyy', 'Sat, 9 Feb 2024', null, null],
    ['yyyy-DDD', '2024-366', '2024-12-31 00:00:00', SAME],
    ['yyyy-DDD', '2023-366', null, null],
    ['YYYY-ww-u', '2020-01-1', '2019-12-30 00:00:00', SAME],
    ['HH:mm', '23:59', '1970-01-01 23:59:00', SAME],
    ['HH:mm', '24:00', null, null],
    ['HH:mm', '99999999999:00', null, null],
  ])('%s reads "%s"', async (pattern, given, lenient, strictly) => {
    const read = (strict) => resultOf(parseDate(text(given), TIMESTAMP, pattern, { startedAt, strict }));
    expect([await read(false), await read(true)]).toEqual([lenient, strictly === SAME ? lenient : strictly]);
  });

  test('in another language and zone', async () => {
    const reading = { startedAt, locale: 'fr', zone: 'Europe/Paris' };
    expect(await resultOf(parseDate(text('1 AOÛT 2024'), TIMESTAMP, 'd MMMM yyyy', reading))).toBe(
      '2024-07-31 22:00:00',
    );
  });

  test('strict reading cuts no time from a date', async () => {
    const read = (given) =>
      resultOf(parseDate(text(given), DATE, 'yyyy-MM-dd HH:mm', { startedAt, strict: true }));
    expect([await read('2024-02-09 00:00'), await read('2024-02-09 00:01')]).toEqual(['2024-02-09', null]);
  });

  test.each(['YYYY-MM-dd', 'yyyy-MM-DD', 'dd/mm/yyyy'])(
    'the slip in %s stops strict reading, and else warns',
    async (pattern) => {
      expect(() => parseDate(text(''), DATE, pattern, { startedAt, strict: true })).toThrow(
        'would give wrong dates',
      );
      const script = `source(path: 'in.csv') ~> In\nIn derive(a = toDate(a, '${pattern}')) ~> D\nD sink(path: 'out.csv') ~> Out`;
      const { diagnostics } = await checkFlow(
        { script, folder: workspace({ 'in.csv': 'a\n1\n' }).folder },
        { session: session() },
      );
      expect(diagnostics).toMatchObject([{ severity: 'warning', code: 'format', line: 2, column: 25 }]);
    },
  );
});

test.each([
  ['0', DOUBLE, 2.5, '2'],
  ['0', DOUBLE, -0.1, '-0'],
  ['0.00', DOUBLE, 2.675, '2.67'],
  ['0.00', decimal(6, 3), '2.675', '2.68'],
  ['0.00', decimal(6, 3), '-2.665', '-2.66'],
  ['0', decimal(2, 2), '0.5', '0'],
  ['#.##', DOUBLE, 0.5, '0.5'],
  ['#.00', decimal(2, 2), '0.5', '.50'],
  ['#.##', INTEGER, 100, '100'],
  ['000.0##', DOUBLE, 7.25, '007.25'],
  ['$#,##0.00', decimal(12, 3), '-1234567.895', '-$1,234,567.90'],
  ['#,##0.00;(#)', DOUBLE, -999.999, '(1,000.00)'],
  ['#,###', LONG, '-9223372036854775808', '-9,223,372,036,854,775,808'],
  ['#,###', DOUBLE, 1e23, '100,000,000,000,000,000,000,000'],
  ['#,####', INTEGER, 123456789, '1,2345,6789'],
  ['0.00000000000000000000', DOUBLE, 0.1, '0.10000000000000000000'],
  ['0%', decimal(4, 3), '0.575', '58%'],
  ["'#'0 'o''clock'", INTEGER, 5, "#5 o'clock"],
  ['0.00E00', DOUBLE, -0.000123456, '-1.23E-04'],
  ['##0.##E0', INTEGER, 120000, '120E3'],
  ['0.0E0', DOUBLE, 0, '0.0E0'],
  ['0.0', DOUBLE, 'NaN', 'NaN'],
  ['0.0', DOUBLE, '-Infinity', '-∞'],
  ['$0.0', DOUBLE, null, null],
  ['#,##0.00', DOUBLE, 1234.5, '1.234,50', 'de'],
])('%s writes %j %s', async (pattern, type, given, expected, locale = undefined) => {
  expect(await resultOf(formatNumber(literal(type, given), pattern, locale))).toBe(expected);
});

test.each([
  // Pattern, type, text, result, strict result, locale.
  ['$#,##0.00', DOUBLE, '-$1,234.5', -1234.5, -1234.5],
  ['$#,##0.00', DOUBLE, '1234.5', null, null],
  ['#,##0.00', DOUBLE, '1,5', 15, null],
  ['#,##0.00', DOUBLE, '12 apples', 12, null],
  ['#,##0.00', DOUBLE, '', null, null],
  ['0.00', DOUBLE, '1,234.5', 1, null],
  ['0.00', DOUBLE, '1.5E3', 1500, 1500],
  ['0.00;(0.00)', DOUBLE, '(.5)', -0.5, -0.5],
  ['0.0%', DOUBLE, '12.5%', 0.125, 0.125],
  ['#,##0', INTEGER, '-1,234.9', -1234, null],
  ['#,##0', INTEGER, '1,234.00', 1234, 1234],
  ['#,##0', INTEGER, '3,000,000,000', null, null],
  ['0.0', decimal(4, 2), '1.005', '1.01', null],
  ['0.0', decimal(4, 2), '1.500', '1.50', '1.50'],
  ['#,##0.00 €', DOUBLE, '1.234,5 €', 1234.5, 1234.5, 'de'],
  ['#,##0.00', DOUBLE, '1.5', 15, null, 'de'],
  ['#,##0.00', DOUBLE, '1 234,5', 1234.5, 1234.5, 'fr'],
])('%s reads as %j "%s"', async (pattern, type, given, lenient, strictly, locale = undefined) => {
  const read = (strict) => resultOf(parseNumber(text(given), type, pattern, { locale, strict }));
  expect([await read(false), await read(true)]).toEqual([lenient, strictly]);
});
