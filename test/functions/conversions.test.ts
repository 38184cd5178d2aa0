import { describe, expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { value, rows, errors } = useFlows();

/** Each case is an input text and its result. They go through in one query, as a column's values would. */
function overTexts(expression: string, cases: [string | null, unknown][]) {
  test(expression, async () => {
    const inputs = cases.map(([input]) => (input === null ? 'toString(null)' : `\`${input}\``));
    const results = await value(`map([${inputs}], ${expression.replaceAll('$x', '#item')})`);
    expect(cases.map(([input], at) => [input, results[at]])).toEqual(cases);
  });
}

const NO_NUMBERS = [null, '', ' ', '-', '.', 'abc', '1_000', '0x1F', '1,000', '1 2', '+-1'].map((text) => [
  text,
  null,
]);

describe('text without a pattern', () => {
  overTexts('toInteger($x)', [
    ['42', 42],
    ['-42', -42],
    [' +007 ', 7],
    ['2.7', 2],
    ['-2.7 ', -2],
    ['.9', 0],
    ['-.9', 0],
    ['5.', 5],
    ['1e2', null],
    ['2147483647.9', 2147483647],
    ['2147483648', null],
    ...NO_NUMBERS,
  ]);
  overTexts('toByte($x)', [['-128', -128], ['128', null], ...NO_NUMBERS]);
  overTexts('toShort($x)', [['-32768', -32768], ['32768', null], ...NO_NUMBERS]);
  overTexts('toString(toLong($x))', [
    ['9223372036854775807.9', '9223372036854775807'],
    ['-9223372036854775808', '-9223372036854775808'],
    ['9223372036854775808', null],
    ...NO_NUMBERS,
  ]);
  overTexts('toString(toDouble($x))', [
    ['210', '210.0'],
    [' -1.5 ', '-1.5'],
    ['-0', '-0.0'],
    ['9999999.5', '9999999.5'],
    ['1e7', '1.0E7'],
    ['-12345678.9', '-1.23456789E7'],
    ['0.001', '0.001'],
    ['0.00025', '2.5E-4'],
    ['1.5e-9', '1.5E-9'],
    ['1.25e300', '1.25E300'],
    ['2d', '2.0'],
    ['NaN', 'NaN'],
    ['-Infinity', '-Infinity'],
    ...NO_NUMBERS,
  ]);
  overTexts('toString(toFloat($x))', [['0.1', '0.1'], ['-1e10', '-1.0E10'], ...NO_NUMBERS]);
  overTexts('toString(-toFloat($x))', [['3e10', '-3.0E10']]);
  overTexts('toString(toDecimal($x, 5, 2))', [
    ['1.005', '1.01'],
    ['-1.005', '-1.01'],
    ['.5', '0.50'],
    ['1e2', '100.00'],
    ['999.995', null],
    ['1.2345e3', null],
    ...NO_NUMBERS,
  ]);
  overTexts('toBoolean($x)', [
    [' Yes ', true],
    ['T', true],
    ['y', true],
    ['1', true],
    ['FALSE', false],
    ['n', false],
    ['no', false],
    ['0', false],
    ['on', null],
    ['2', null],
    ['-1', null],
    ['', null],
    [null, null],
  ]);
  overTexts('toDate($x)', [
    ['2024-02-29', '2024-02-29'],
    [' 2024-2-9 ', '2024-02-09'],
    ['2024', '2024-01-01'],
    ['2024-7', '2024-07-01'],
    ['2024-02-29T23:00-08:00', '2024-02-29'],
    ['2024-2-9 noon', '2024-02-09'],
    ['0001-01-01', '0001-01-01'],
    ['2023-02-29', null],
    ['0000-01-01', null],
    ['2024/02/29', null],
    ['20240229', null],
    ['24-02-29', null],
    ['1600 Main St', null],
    ['infinity', null],
    ['epoch', null],
    ['-2024-01-01', null],
    ['', null],
    [null, null],
  ]);
  overTexts('toString(toTimestamp($x))', [
    ['2024-02-29 13:05:09', '2024-02-29 13:05:09'],
    ['2024-02-29T13:05:09.123987Z', '2024-02-29 13:05:09.123'],
    ['1960-02-29 13:05:09.9999', '1960-02-29 13:05:09.999'],
    ['2024-2-9 3:5:9.5', '2024-02-09 03:05:09.5'],
    ['2024-02-29 13:05', '2024-02-29 13:05:00'],
    ['2024-02', '2024-02-01 00:00:00'],
    ['2024-03-01T01:00:00+05:30', '2024-02-29 19:30:00'],
    ['2024-03-01 01:00:00.25-0800', '2024-03-01 09:00:00.25'],
    ['2024-03-01 01:00+05', '2024-02-29 20:00:00'],
    ['2024-03-01 01:00:00 GMT-3', '2024-03-01 04:00:00'],
    ['2024-03-01 01:00:00 UTC', '2024-03-01 01:00:00'],
    ['2024-03-01 01:00:00 Asia/Tokyo', null],
    ['2024-02-29 24:00:00', null],
    ['2024-02-29 10:61:00', null],
    ['2024-02-29 noon', null],
    ['infinity', null],
    ['', null],
    [null, null],
  ]);
});

describe('the tests', () => {
  for (const name of ['Byte', 'Short', 'Integer', 'Long', 'Float', 'Double', 'Decimal']) {
    overTexts(`is${name}($x)`, [
      ['-12', true],
      ['twelve', false],
      ['', false],
      [null, false],
    ]);
    overTexts(`is${name}($x, '$0')`, [
      ['-$12', true],
      ['12', false],
      ['', false],
      [null, false],
    ]);
  }
  overTexts('isBoolean($x)', [
    ['no', true],
    ['-1', false],
    ['', false],
    [null, false],
  ]);
  overTexts("isDate($x, 'd.M.yyyy')", [
    ['29.2.2024', true],
    ['29.2.2023', false],
    ['', false],
    [null, false],
  ]);
  overTexts('isTimestamp($x)', [
    ['2024-02-29 10:00:00', true],
    ['-1', false],
    ['', false],
    [null, false],
  ]);
  overTexts('isNan(toDouble($x))', [
    ['NaN', true],
    ['-1', false],
    ['', false],
    [null, false],
  ]);
});

test.each([
  ['toInteger(-2.7)', -2],
  ['toInteger(toDecimal(-2.7))', -2],
  ['toInteger(4294967297L)', 1],
  ['toShort(-32769)', 32767],
  ['toByte(200.9)', -56],
  ["toInteger(toDecimal('4294967298.5', 20, 1))", 2],
  ["toInteger(toDouble('1e30'))", 2147483647],
  ["toString(toLong(toDouble('-Infinity')))", '-9223372036854775808'],
  ["toInteger(toDouble('NaN'))", 0],
  ['toInteger(toDouble(null))', null],
  ["toString(toFloat(toDouble('-1e300')))", '-Infinity'],
  ['toDecimal(1.005)', 1.01],
  ['toDecimal(-2.5, 3, 0)', -3],
  ["toDecimal(toDouble('NaN'))", null],
  ["toDecimal(toDouble('5.00236143995e28'), 30, 2)", null],
  ['toDecimal(1000, 4, 2)', null],
  ['toDecimal(true, 1, 1)', null],
  ['toString(toDecimal(-0.5, 2))', '-0.50'],
  ['toDouble(true)', 1],
  ['[toBoolean(-3), toBoolean(0.0)]', [true, false]],
  ["toInteger(toDate('2024-01-01'))", null],
  ['toString(toTimestamp(1700000000123L))', '2023-11-14 22:13:20.123'],
  ['toString(toTimestamp(-1))', '1969-12-31 23:59:59.999'],
  ['toTimestamp(9223372036854775807L)', null],
  ["toTimestamp(toDouble('NaN'))", null],
  ["toLong(toTimestamp('1969-12-31 23:59:59.5'))", -1],
  ["toString(toTimestamp(20240229130509L, 'yyyyMMddHHmmss'))", '2024-02-29 13:05:09'],
  ["toString(toTimestamp(86400000, 'yyyy-MM-dd'))", '1970-01-02 00:00:00'],
  ["toDate(20240229, 'yyyyMMdd')", '2024-02-29'],
  ["toDate(toTimestamp('2024-02-29 23:00:00'), 'dd/MM/yyyy')", '2024-02-29'],
  ["toDate('20240229', 'yyyyMMdd', 'America/Santiago')", '2024-02-29'],
  ["toString(toTimestamp('1 July 2024', 'd MMMM yyyy', 'PST'))", '2024-07-01 07:00:00'],
  ["toString(toTimestamp('2024-07-01 +02', 'yyyy-MM-dd X', 'PST'))", '2024-06-30 22:00:00'],
  [
    "toString(@(id = 1, tags = ['a', null], rates = ['x' -> 1.5]))",
    '{"id":1,"tags":["a",null],"rates":{"x":1.5}}',
  ],
  ['toString(iif(false, [1]))', null],
  ['toString(null)', null],
  ["toString(null, '0')", null],
  ['toString(1, toString(null))', null],
])('%s', async (expression, expected) => {
  expect(await value(expression)).toEqual(expected);
});

test.each([
  ['toDecimal(1, 39, 2)', 'precision must be from 1 to 38'],
  ['toDecimal(1, 5, -1)', 'scale must be from 0'],
  ['toInteger([1])', 'needs a single value'],
  ["toString('2024-01-31', 'yyyyMMdd')", 'convert it first'],
  ["toDate('x', 'yyyy-MM-ddTHH')", 'has the letter T'],
  ["toDate('x', 'yyyy \\'at')", 'not closed'],
  ["toString(1, rpad('0.', 256, '0'))", 'at most 255'],
  ["toDate('x', '')", 'has no field'],
  ["toString(1, '#.##0,00', 'de')", 'not a number pattern'],
  ["toString(1, '0', 'klingon!')", 'there is no locale'],
])('refuses %s', async (expression, message) => {
  await expect(value(expression)).rejects.toThrow(message);
});

describe('a pattern that depends on the row', () => {
  const files = { 'in.csv': 'day,style\n01/02/2024,us\n01/02/2024,uk\n' };
  const flow = (pattern: string) =>
    `source(path: 'in.csv') ~> In\nIn derive(day = toDate(day, ${pattern})) ~> Out`;

  test('may be a choice among fixed ones', async () => {
    expect(await rows(flow("iif(style == 'us', 'MM/dd/yyyy', 'dd/MM/yyyy')"), files)).toEqual([
      ['2024-01-02', 'us'],
      ['2024-02-01', 'uk'],
    ]);
  });

  test('is otherwise refused', async () => {
    expect(await errors(flow('style'), files)).toContainEqual(
      expect.objectContaining({ code: 'not-constant', line: 2 }),
    );
  });
});
