import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluateJson } from '../../src/factory-expressions/evaluate.ts';
import { ExpressionError } from '../../src/factory-expressions/values.ts';

const context = {
  now: new Date('2024-02-29T15:04:05.678Z'),
  random: () => 0.5,
  scope: {
    pipeline: () => ({ parameters: { count: 42, Name: 'Ada', none: null, list: [{ id: 1 }, { id: 2 }] } }),
    variables: (name) => `value of ${name}`,
    activity: (name) => ({ output: { firstRow: { 'odd name': name } } }),
  },
};
const value = (json) => evaluateJson(json, context);

describe('text and expressions', () => {
  test.each([
    ['plain', 'plain'],
    ['me@example.com', 'me@example.com'],
    ['@', '@'],
    ['@@', '@'],
    ['@@concat(1)', '@concat(1)'],
    [' @concat(1)', ' @concat(1)'],
    ['@pipeline().parameters.count', 42],
    ['@{pipeline().parameters.count}', '42'],
    ['n=@{pipeline().parameters.count}, @{true}@{null}!', 'n=42, True!'],
    ['is @@{pipeline().x}', 'is @{pipeline().x}'],
    ["@{concat('}', '@{', 'it''s')}", "}@{it's"],
    ['@PIPELINE().Parameters.name', 'Ada'],
    ['@pipeline().parameters.list[1].id', 2],
    ['@pipeline()?.missing?.deeper', null],
    ["@pipeline().parameters.none?['x']", null],
    ["@activity('Look').output.firstRow['odd name']", 'Look'],
    ["@concat(\n  variables( 'v' ) ,\n -1.5 )", 'value of v-1.5'],
  ])('%s', (text, expected) => expect(value(text)).toEqual(expected));

  test('expressions count anywhere in a piece of JSON', () => {
    expect(value({ a: [{ value: '@add(1, 2)', type: 'Expression' }], b: 1 })).toEqual({ a: [3], b: 1 });
  });

  test('any text survives as a quoted string', () => {
    fc.assert(
      fc.property(fc.string(), (text) => value(`@'${text.replaceAll("'", "''")}'`) === text),
      { seed: 1 },
    );
  });

  test('nonsense gives a value or a message, never a crash', () => {
    const piece = fc.constantFrom(
      ..."concat( add( substring( first( range( addDays( json( ) , ' 'a' 1 -2 [ ] . ? null @{ }".split(' '),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        try {
          value(`@${pieces.join('')}`);
        } catch (error) {
          expect(error).toBeInstanceOf(ExpressionError);
        }
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('functions', () => {
  test.each([
    ["substring('hello world', 6, 5)", 'world'],
    ["substring('hello', 2)", 'llo'],
    ["indexOf('İhello World', 'WORLD')", 7],
    ["lastIndexOf('a/b/c', '/')", 3],
    ["and(startsWith('Hello', 'he'), endsWith('Hello', 'LO'))", true],
    ["replace('a.b.A', 'a', '$&')", '$&.b.A'],
    ["split('a_b', '_')", ['a', 'b']],
    ["toUpper(trim(' a '))", 'A'],
    ["toLower('AB')", 'ab'],
    ["guid('N')", '8888888888884888a888888888888888'],
    [
      "createArray(contains('Hello', 'hel'), contains(range(1, 3), 3), contains(json('{\"a\":null}'), 'a'))",
      [false, true, true],
    ],
    ["createArray(empty(''), empty(null), empty(json('{}')), empty(array(1)))", [true, true, true, false]],
    ["createArray(first('ab'), last(range(0, 3)), first(createArray()), length('abc'))", ['a', 2, null, 3]],
    ["createArray(take('abcd', 2), skip(range(0, 3), 1))", ['ab', [1, 2]]],
    ["join(createArray('a', 1), '.')", 'a.1'],
    ['union(createArray(1, 2, 2), createArray(2, 3))', [1, 2, 3]],
    ['intersection(createArray(1, 2, 3), createArray(3, 2, 9))', [2, 3]],
    ['union(json(\'{"a":1,"b":1}\'), json(\'{"b":2}\'))', { a: 1, b: 2 }],
    ["if(equals(1, 2), div(1, 0), 'lazy')", 'lazy'],
    ['or(not(false), equals(div(1, 0), 1))', true],
    ["createArray(equals(true, 1), equals('a', 'A'), equals('1', 1))", [true, false, false]],
    [
      "createArray(greater(10, 9), less('10', '9'), greaterOrEquals(1, 1), lessOrEquals(2, 1))",
      [true, true, true, false],
    ],
    ["coalesce(null, '', 'x')", ''],
    [
      "createArray(int(' 07'), float('1.5'), bool(0), bool('TRUE'), string(range(1, 2)))",
      [7, 1.5, false, true, '[1,2]'],
    ],
    ["base64('hé')", 'aMOp'],
    ["base64ToString('aMOp')", 'hé'],
    ["dataUriToString(dataUri('hé'))", 'hé'],
    ["uriComponent('a b/c')", 'a%20b%2Fc'],
    ["decodeUriComponent('a%20b')", 'a b'],
    [
      'createArray(div(7, 2), div(-7, 2), div(7, 2.5), mod(-7, 2), mul(3, 1.5), sub(1, 3))',
      [3, -3, 2.8, -1, 4.5, -2],
    ],
    ['createArray(min(3, 1, 2), max(range(1, 4)), rand(1, 5))', [1, 4, 3]],
    ['utcNow()', '2024-02-29T15:04:05.6780000Z'],
    ["utcnow('yyyyMMdd_hhmmss tt')", '20240229_030405 PM'],
    ["utcNow('D')", 'Thursday, February 29, 2024'],
    ["utcNow('%d')", '29'],
    ["utcNow('yy ''day'' d MMM \\d H:m:s.FFFFF')", '24 day 29 Feb d 15:4:5.678'],
    ["formatDateTime('03/15/2018 1:00 PM', 'yyyy-MM-ddTHH:mm:ss.FF')", '2018-03-15T13:00:00'],
    ["formatDateTime('2018-03-15', 'dddd', 'fr-FR')", 'jeudi'],
    ["formatDateTime('2018-03-15T00:30:00.1234567+01:00')", '2018-03-14T23:30:00.1234567Z'],
    ["addDays('2024-03-01', -1)", '2024-02-29T00:00:00.0000000'],
    ["addSeconds(addMinutes(addHours(utcNow(), 9), -4), -5, 's')", '2024-03-01T00:00:00'],
    ["addToTime('2024-01-31', 1, 'Month', 'yyyy-MM-dd')", '2024-02-29'],
    ["subtractFromTime(utcNow(), 1, 'year', 'yyyy-MM-dd')", '2023-02-28'],
    ["concat(getPastTime(1, 'Week', 'dd'), getFutureTime(1, 'Day', 'dd'))", '2201'],
    ['startOfMonth(utcNow())', '2024-02-01T00:00:00.0000000Z'],
    ["concat(startOfDay(utcNow(), 'HHmm'), startOfHour(utcNow(), 'HHmm'))", '00001500'],
    ['createArray(dayOfWeek(utcNow()), dayOfMonth(utcNow()), dayOfYear(utcNow()))', [4, 29, 60]],
    ["string(ticks('1970-01-01T00:00:00.0000001Z'))", '621355968000000001'],
    ["div(sub(ticks('2024-03-01'), ticks('2024-02-01')), 864000000000)", 29],
    ["convertFromUtc('2018-01-01T08:00:00Z', 'Pacific Standard Time')", '2018-01-01T00:00:00.0000000'],
    ["convertFromUtc('2018-07-01T08:00:00Z', 'india standard time', 'HH:mm')", '13:30'],
    ["convertToUtc('2024-11-03T01:30', 'Pacific Standard Time')", '2024-11-03T09:30:00.0000000Z'],
    ["convertTimeZone('2024-07-01T12:00', 'GMT Standard Time', 'Tokyo Standard Time', 'HH')", '20'],
  ])('%s', (text, expected) => expect(value(`@${text}`)).toEqual(expected));
});

describe('faults', () => {
  test.each([
    ["concta('a')", 'did you mean concat?'],
    ["concat('a'", 'expected , or ) at the end'],
    ['concat("a")', 'single quotes'],
    ["concat('a') + 'b'", 'expected the end'],
    ['item().name', 'item() has no value here'],
    ['pipeline().parameters.cuont', 'did you mean count?'],
    ['pipeline().constructor', 'has no property constructor'],
    ['range(0, 2)[2]', 'no item 2'],
    ["toUpper('a', 'b')", 'takes (text)'],
    ["add('1', 2)", 'argument 1 of add must be a number'],
    ["greater(1, '2')", 'cannot be compared'],
    ["substring('abc', 2, 5)", 'cannot take 5 characters'],
    ["int('1.5')", 'not a whole number'],
    ['div(1, 0)', 'divide by zero'],
    ['range(0, 1000000000)', 'from 0 to 100000'],
    ["addDays('2023-02-29', 1)", 'is not a time'],
    ["addDays('31/12/2023', 1)", 'is not a time'],
    ['addDays(utcNow(), 99999999)', 'outside the years'],
    ["convertFromUtc(utcNow(), 'Pacific Standart Time')", "did you mean 'Pacific Standard Time'"],
    ["convertToUtc('2024-03-10T02:30', 'Pacific Standard Time')", 'skip this time'],
    ['not('.repeat(10_000), 'nests at most'],
  ])('fault %#', (text, message) => expect(() => value(`@${text}`)).toThrow(message));
});
