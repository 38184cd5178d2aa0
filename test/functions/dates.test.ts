import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { value, rows } = useFlows();

/** `d'…'` is a date and `t'…'` a timestamp. */
function spelledOut(expression: string) {
  return expression.replace(
    /\b([dt])('[\d :.-]*')/g,
    (_, kind, text) => `${kind === 'd' ? 'toDate' : 'toTimestamp'}(${text})`,
  );
}

test.each([
  ["[year(d'2023-12-31'), month(d'2023-12-31'), dayOfMonth(t'2023-12-31 23:59:59')]", [2023, 12, 31]],
  ["[dayOfWeek(d'2024-03-02'), dayOfWeek(d'2024-03-03'), dayOfYear(d'2024-12-31')]", [7, 1, 366]],
  ["[weekOfYear(d'2021-01-03'), weekOfYear(d'2024-12-30')]", [53, 1]],
  [
    "map([t'1965-04-05 16:07:08.009'], [hour(#item), minute(#item), second(#item), millisecond(#item)])",
    [[16, 7, 8, 9]],
  ],
  ["[hour(d'2024-01-01', 'IST'), minute(d'2024-01-01', 'IST')]", [5, 30]],
  ["lastDayOfMonth(t'2024-02-03 10:00:00')", '2024-02-29'],
  ["[addDays(d'2024-03-01', -1), subDays(d'2024-02-28', -2L)]", ['2024-02-29', '2024-03-01']],
  ["addDays(t'2024-02-28 10:00:00', 1 + 1)", '2024-03-01T10:00:00'],
  ["[addDays(d'2024-01-01', 2147483647), subDays(d'2024-01-01', toInteger('-2147483648'))]", [null, null]],
  [
    "[addMonths(d'2024-01-30', 1), addMonths(d'2024-02-28', 1), addMonths(d'2024-02-29', -12)]",
    ['2024-02-29', '2024-03-28', '2023-02-28'],
  ],
  ["[subMonths(d'2023-04-30', 1), subMonths(d'2023-04-15', -9)]", ['2023-03-31', '2024-01-15']],
  ["addMonths(t'2023-02-28 08:30:00', 1)", '2023-03-31T08:30:00'],
  ["addMonths(t'2024-02-15 12:00:00', 2, 'Europe/Paris')", '2024-04-15T11:00:00'],
  ["addMonths(d'2024-01-01', 9223372036854775807L)", null],
  [
    "[monthsBetween(d'2024-03-31', d'2024-02-29'), monthsBetween(t'2024-01-15 10:00:00', d'2024-03-15')]",
    [1, -2],
  ],
  ["monthsBetween(t'2024-03-10 12:00:00', d'2024-01-20')", 1.69354839],
  ["monthsBetween(d'2024-01-02', d'2024-01-01', false)", 1 / 31],
  ["monthsBetween(t'2024-02-01 23:00:00', t'2024-01-02 01:00:00', true, '+02:00')", 1],
  [
    '[weeks(-1), days(25), hours(0), minutes(2), seconds(-3), milliseconds(4)]',
    [-604800000, 2160000000, 0, 120000, -3000, 4],
  ],
  ['days(9223372036854775807L)', null],
  [
    "[fromUTC(t'2024-01-01', 'PST'), fromUTC(t'2024-07-01', 'PST')]",
    ['2023-12-31T16:00:00', '2024-06-30T17:00:00'],
  ],
  [
    "[fromUTC(t'2024-07-01', 'EST'), fromUTC(t'2024-07-01', 'GMT+5:45')]",
    ['2024-06-30T19:00:00', '2024-07-01T05:45:00'],
  ],
  [
    "[toUTC(t'2024-07-01', '-0330'), toUTC(t'2024-07-01'), fromUTC(t'2024-07-01')]",
    ['2024-07-01T03:30:00', '2024-07-01T00:00:00', '2024-07-01T00:00:00'],
  ],
  // The hour that a night has twice, and the one that it skips.
  ["toUTC(t'2024-11-03 01:30:00', 'America/New_York')", '2024-11-03T05:30:00'],
  ["toUTC(t'2024-03-10 02:30:00', 'America/New_York')", '2024-03-10T07:30:00'],
  ["fromUTC(t'2024-07-01', toString(null))", null],
  ['currentUTC() == currentTimestamp() && currentDate() == toDate(currentUTC())', true],
  ["currentTimestamp() - currentUTC('+02:00')", 7200000],
  ["currentDate('+14:00') > currentDate('-12:00')", true],
])('%s', async (expression, expected) => {
  expect(await value(spelledOut(expression))).toEqual(expected);
});

test.each([
  ...['year', 'month', 'dayOfMonth', 'dayOfWeek', 'dayOfYear', 'weekOfYear', 'lastDayOfMonth'].map(
    (name) => `${name}($)`,
  ),
  ...['hour', 'minute', 'second', 'millisecond', 'fromUTC', 'toUTC'].map((name) => `${name}($, 'CET')`),
  ...['addDays', 'subDays', 'addMonths', 'subMonths'].flatMap((name) => [
    `${name}($, -1)`,
    `${name}(currentDate(), year($))`,
  ]),
  ...['weeks', 'days', 'hours', 'minutes', 'seconds', 'milliseconds'].map((name) => `${name}(year($))`),
  'monthsBetween($, currentDate())',
])('%s is null for null and for empty text', async (call) => {
  expect(await value(`[${call.replace('$', 'null')}, ${call.replace('$', "toDate('')")}]`)).toEqual([
    null,
    null,
  ]);
});

test('the current time is the clock of the run', async () => {
  const now = Date.parse(`${await value('currentUTC()')}Z`);
  expect(Math.abs(Date.now() - now)).toBeLessThan(60_000);
});

test.each(['Mars/Olympus', '', '+19:00', '+25:00', '\u221205:00'])('refuses the zone "%s"', async (zone) => {
  await expect(value(`currentDate('${zone}')`)).rejects.toThrow('there is no time zone');
});

test('a zone may differ by row, and an unknown one gives null', async () => {
  const script = `source(path: 'in.csv') ~> In
    In derive(zone = hour(fromUTC(toTimestamp('2024-07-01 12:00:00'), zone)), id = hour(toUTC(toTimestamp('2024-07-01 12:00:00'), zone))) ~> Out`;
  expect(await rows(script, { 'in.csv': 'zone,id\nasia/tokyo,1\nPST,2\n-03:00,3\nnowhere,4\n,5\n' })).toEqual(
    [
      [21, 3],
      [5, 19],
      [9, 15],
      [null, null],
      [null, null],
    ],
  );
});
