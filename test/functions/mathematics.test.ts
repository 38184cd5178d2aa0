import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { near, useTypedCases } from './typed-cases.ts';

const { cases, refusals, valuesOf } = useTypedCases();

const ROUNDED = {
  '2.5': [3, 2, 3, 2, 3, 2, 2, null],
  '-2.5': [-3, -2, -2, -3, -3, -2, -2, null],
  '5.5': [6, 5, 6, 5, 6, 5, 6, null],
  '-1.1': [-2, -1, -1, -2, -1, -1, -1, null],
  '-1.0': [-1, -1, -1, -1, -1, -1, -1, -1],
};

cases(
  'the eight rounding modes',
  Object.entries(ROUNDED).flatMap(([x, results]) =>
    results.map((result, at) => [`round(${x}, 0, ${at + 1})`, result, 'double'] as const),
  ),
);

cases('round goes by the digits that are written', [
  ['round(1.005, 2)', 1.01],
  ['round(1.005, 1 + 1)', 1.01],
  ['round(1.1, 2, 1)', 1.1],
  ['round(0.49999999999999994)', 0],
  ['round(-1250, -2)', -1300],
  ['round(1250, 0 - 2, 7)', 1200],
  ['round(7L)', 7, 'double'],
  ['round(1e308, 5)', 1e308],
  ['round(1.5, 400)', 1.5],
  ['round(1.5, -400)', 0],
  ['round(sqrt(-1))', 'NaN'],
  ['toString(round(-0.2))', '0.0'],
  ["round(toDecimal('1.005', 38, 18), 2)", 1.01, 'double'],
  ["round(toDecimal('-2.675', 38, 18), 2, 7)", -2.68],
  [`round(toDecimal('0.${'9'.repeat(38)}', 38, 38), 37)`, 1],
  ['round(null)', null],
  ['round(1.5, null)', null],
]);

test('round agrees with decimal arithmetic', async () => {
  const thousandths = await fc.sample(fc.integer({ min: -1e9, max: 1e9 }), { seed: 1, numRuns: 500 });
  const found = await valuesOf(['round(x, 2)', 'round(x, 2, 2)', 'round(x, 3, 1)'], {
    script: (columns) => `source(output(x as double), path: 'in.csv') ~> In\nIn derive(${columns}) ~> Result`,
    csv: ['x', ...thousandths.map((n) => n / 1000)].join('\n'),
  });
  expect(found).toEqual([
    thousandths.map((n) => Math.trunc((n + 5 * Math.sign(n)) / 10) / 100 + 0),
    thousandths.map((n) => Math.trunc(n / 10) / 100 + 0),
    thousandths.map((n) => n / 1000),
  ]);
});

cases('whole numbers', [
  ['ceil(-1.5)', -1, 'long'],
  ['floor(-1.5f)', -2, 'long'],
  ['floor(3)', 3, 'long'],
  ['ceil(1e300)', '9223372036854775807'],
  ["ceil(toDecimal('9.9', 2, 1))", '10', 'decimal(2,0)'],
  ["floor(toDecimal('-0.01', 10, 2))", '-1', 'decimal(9,0)'],
  ['factorial(0)', 1, 'long'],
  ['factorial(20)', '2432902008176640000'],
  ['factorial(3.9)', 6],
  ['factorial(21)', null],
  ['factorial(-1)', null],
]);

cases('powers, logarithms and angles', [
  ['power(-2, 3)', -8, 'double'],
  ['power(-8, 0.5)', 'NaN'],
  ['power(0, -1)', 'Infinity'],
  ['sqrt(-1)', 'NaN'],
  ['sqrt(2.25)', 1.5],
  ['cbrt(-8)', -2],
  ['log(1)', 0],
  ['log(8, 2)', 3],
  ['log(0)', null],
  ['log(8, -2)', null],
  ['log10(0.001)', -3],
  ['log10(-1)', null],
  ['acos(2)', 'NaN'],
  ['asin(-2)', 'NaN'],
  ['sin(1e308 * 10)', 'NaN'],
  ['atan2(-1, 0)', near(-Math.PI / 2)],
  ['degrees(-1)', near(-180 / Math.PI)],
  ['radians(-90)', near(-Math.PI / 2)],
  ['isNan(sqrt(-1))', true],
  ['isNan(-1)', false],
  ['isNan(null)', false],
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh'].flatMap((name) => [
    [`${name}(-0.5)`, near(Math[name](-0.5)), 'double'] as const,
    [`${name}(null)`, null] as const,
  ]),
  ...['ceil', 'floor', 'factorial', 'sqrt', 'cbrt', 'log', 'log10', 'degrees', 'radians', 'random'].map(
    (name) => [`${name}(null)`, null] as const,
  ),
  ...['power', 'log', 'atan2'].map((name) => [`${name}(2, null)`, null] as const),
]);

test('values that differ from row to row', async () => {
  const setting = {
    script: (columns: string) => `source(path: 'in.csv') ~> In\nIn derive(${columns}) ~> Result`,
    csv: `a\n${'x\n'.repeat(2000)}`,
  };
  const [zero, negative, ids, places, partitions, inLambda] = await valuesOf(
    ['random(0)', 'random(-5)', 'uuid()', 'nextSequence()', 'partitionId()', 'mapLoop(2, random(1))'],
    setting,
  );
  expect(await valuesOf(['random(0)'], setting)).toEqual([zero]);
  expect(negative).not.toEqual(zero);
  expect(zero.every((n) => n > 0 && n < 1)).toBe(true);
  expect(zero.filter((n) => n < 0.25).length / 2000).toBeCloseTo(0.25, 1);
  expect(new Set(ids).size).toBe(2000);
  expect(places).toEqual(ids.map((_, at) => at + 1));
  expect(new Set(partitions)).toEqual(new Set([0]));
  expect(new Set(inLambda.flat()).size).toBe(4000);
});

refusals([
  ['round(1.5, 0, 9)', 'no rounding mode 9'],
  ["sqrt('4')", 'needs double here'],
  ['mapLoop(2, nextSequence())', 'cannot stand here'],
]);
