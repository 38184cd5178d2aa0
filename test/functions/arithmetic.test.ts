import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useTypedCases } from './typed-cases.ts';

const { cases, refusals, valuesOf, value } = useTypedCases();

const NO_INTEGER = 'toInteger(null)';
const LEAST_LONG = '(-9223372036854775807L - 1)';
const money = (digits: string) => `toDecimal('${digits}', 10, 2)`;
const wide = (digits: string) => `toDecimal('${digits}', 38, 18)`;

cases('whole numbers wrap around', [
  ['add(-4, 9)', 5, 'integer'],
  ['2147483647 + 1', -2147483648, 'integer'],
  ['2147483647 + 2147483647 + 2147483647 - 1', 2147483644],
  ['(2147483647 + 1) + 1L', -2147483647, 'long'],
  ['minus(-2147483647, 2)', 2147483647],
  ['multiply(65536, -65537)', -65536],
  ['toByte(100) + toByte(100)', -56, 'byte'],
  ['toShort(300) * toShort(300)', 24464, 'short'],
  ['(toByte(100) + toByte(100)) + 1', -55, 'integer'],
  ['9223372036854775807L + 1', '-9223372036854775808', 'long'],
  ['9223372036854775807L * 9223372036854775807L', 1],
  [`${LEAST_LONG} - 1`, '9223372036854775807'],
  [`negate(${LEAST_LONG})`, '-9223372036854775808'],
  ['-(2 - 7)', 5, 'integer'],
  ['abs(-2147483647 - 1)', -2147483648],
  ['abs(toByte(-3))', 3, 'byte'],
  ['toLong(random(1) * 0) + toLong(length(uuid()))', 36],
  ...['+', '-', '*', '/', '%', '&', '|', '^'].map((sign) => [`${NO_INTEGER} ${sign} 2L`, null] as const),
  ...['abs', 'negate'].map((name) => [`${name}(null)`, null] as const),
]);

cases('fractions', [
  ['7 / 2', 3.5, 'double'],
  ['divide(-1, 4L)', -0.25],
  ['1 / 0', null],
  ['0.0 / (1 - 1)', null],
  ['1.5f * 2', 3, 'float'],
  ['1.5f + 1.0', 2.5, 'double'],
  ['1.5f / 2', 0.75, 'double'],
  ['1e308 * 10', 'Infinity'],
  ['abs(-1.5f)', 1.5, 'float'],
  ['negate(-0.5)', 0.5],
  [`${money('0.10')} * 3.0`, 0.30000000000000004, 'double'],
]);

cases('remainders', [
  ['-7 % 3', -1, 'integer'],
  ['mod(7, -3)', 1],
  ['7 % 0', null],
  ['7.5 % 0', null],
  ['-7.5 % 2', -1.5],
  ['toByte(7) % toByte(-4)', 3, 'byte'],
  ['(-2147483647 - 1) % -1', 0],
  [`${LEAST_LONG} % -1`, 0, 'long'],
  ['pMod(-7, 3)', 2],
  ['pMod(-7, -3)', -1],
  ['pMod(2147483646, 2147483647)', 2147483646],
  ['pMod(-0.5, 2)', 1.5],
  ['pMod(1, 0)', null],
  ['pMod(null, 2)', null],
  [`pMod(${money('-0.25')}, 100)`, '99.75'],
]);

cases("decimals have Spark's precision and scale", [
  [`${money('0.10')} + ${money('0.20')}`, '0.30', 'decimal(11,2)'],
  [`${money('1.50')} - 2L`, '-0.50', 'decimal(11,2)'],
  [`${money('1.50')} + toInteger('2')`, '3.50', 'decimal(13,2)'],
  [`${money('99999999.99')} * ${money('-99999999.99')}`, '-9999999998000000.0001', 'decimal(21,4)'],
  [`${money('1.50')} * 12`, '18.00', 'decimal(13,2)'],
  [`${money('2')} / ${money('3')}`, '0.6666666666667', 'decimal(23,13)'],
  [`${money('-1')} / 128`, '-0.007813', 'decimal(14,6)'],
  [`${money('1')} / ${money('0')}`, null],
  [`${money('0.01')} / -20000`, '-0.00000050'],
  [`${wide('0.000001')} * ${wide('-0.5')}`, '-0.000001'],
  [`${wide('0.000001')} / ${wide('2')}`, '0.000001'],
  [`${money('5.75')} % -2`, '1.75', 'decimal(3,2)'],
  [`${money('5.75')} % 0`, null],
  [`abs(${money('-1.5')})`, '1.50', 'decimal(10,2)'],
  [`-${money('1.5')}`, '-1.50', 'decimal(10,2)'],
  [`${wide('1234.5')} * ${wide('1000')}`, '1234500.000000', 'decimal(38,6)'],
  [`${wide('0.333333333333333333')} * ${wide('3000000000000000')}`, '999999999999999.999000'],
  [`${wide('10000000000000000000')} * ${wide('10000000000000000000')}`, null],
  [`${wide('10000000000000000000')} / ${wide('-3')}`, '-3333333333333333333.333333'],
  [`${wide('99999999999999999999')} + ${wide('1')}`, '100000000000000000000.00000000000000000'],
  [`${'9'.repeat(38)} + 1`, null],
  [`${'9'.repeat(38)} % ${wide('0.7')}`, '0.300000000000000000'],
  ...['+', '*', '/', '%'].map((sign) => [`toDecimal(null, 38, 18) ${sign} ${wide('1')}`, null] as const),
]);

const TYPES = [
  [5, 2],
  [18, 2],
  [18, 0],
  [20, 10],
  [38, 0],
  [38, 18],
  [38, 37],
];

function decimalText(units: bigint, scale: number) {
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, digits.length - scale)}${scale ? `.${digits.slice(-scale)}` : ''}`;
}

const SIZES_AND_SIGNS = TYPES.flatMap(([p, s]) => ['* / +', '%'].map((signs) => [p, s, signs] as const));

test.each(SIZES_AND_SIGNS)('decimal(%i,%i) is exact beside every other size in %s', async (p, s, signs) => {
  const units = (precision: number) =>
    fc
      .tuple(
        fc.bigInt(-(10n ** 38n), 10n ** 38n),
        fc.integer({ min: 1, max: precision }),
        fc.nat(precision - 1),
      )
      .map(
        ([n, digits, zeros]) =>
          ((n % 10n ** BigInt(digits)) * 10n ** BigInt(zeros)) % 10n ** BigInt(precision),
      );
  const rows = await fc.sample(fc.tuple(units(p), ...TYPES.map(([q]) => units(q))), {
    seed: p + s,
    numRuns: 40,
  });
  const scales = [s, ...TYPES.map(([, t]) => t)];
  const declared = [[p, s], ...TYPES].map(([q, t], at) => `c${at} as decimal(${q},${t})`);
  const lines = rows.map((row) => row.map((n, at) => decimalText(n, scales[at])).join());
  const sums = TYPES.flatMap((_, at) => signs.split(' ').map((sign) => ({ sign, other: at + 1 })));
  const script = (columns: string) =>
    `source(output(${declared.join()}), path: 'in.csv') ~> In\nIn derive(${columns}) ~> Result`;
  const csv = [scales.map((_, at) => `c${at}`).join(), ...lines].join('\n');
  const expressions = sums.map(({ sign, other }) => `c0 ${sign} c${other}`);
  const found = await valuesOf(expressions, { script, csv });
  for (const [at, { sign, other }] of sums.entries()) {
    const scale = found[at].find((text) => text !== null)?.split('.')[1]?.length ?? 0;
    const expected = rows.map((row) => {
      const [a, b, x, y] = [row[0], row[other], 10n ** BigInt(s), 10n ** BigInt(scales[other])];
      if ('/%'.includes(sign) && b === 0n) return null;
      const [top, bottom] = {
        '*': [a * b, x * y],
        '/': [a * y, b * x],
        '%': [(a * y) % (b * x || 1n), x * y],
        '+': [a * y + b * x, x * y],
      }[sign];
      const tenths = (top * 10n ** BigInt(scale + 1)) / bottom;
      const rounded = (tenths + (tenths < 0n ? -5n : 5n)) / 10n;
      return rounded >= 10n ** 38n || rounded <= -(10n ** 38n) ? null : decimalText(rounded, scale);
    });
    expect(found[at], `${expressions[at]} of ${declared[other]}`).toEqual(expected);
  }
});

cases('text, arrays, dates and timestamps', [
  ["'' + 'a'", 'a'],
  ["'a' + null", null],
  ['[1] + [2.5]', [1, 2.5], 'double[]'],
  ["[] + ['a']", ['a']],
  ['[1] + null', null],
  ["toDate('2024-02-28') + 2", '2024-03-01', 'date'],
  ["toDate('2024-03-01') - -1L", '2024-03-02', 'date'],
  ["toDate('2024-03-01') + 9999999999", null],
  ["toDate('2024-03-01') + null", null],
  ["toDate('2024-03-01') - toDate('2024-03-05')", -4, 'integer'],
  ["toTimestamp('2024-03-01 00:00:00') - 1", '2024-02-29T23:59:59.999', 'timestamp'],
  ["toTimestamp('2024-03-01 00:00:00') + 9223372036854775807L", null],
  ["toTimestamp('2024-03-01 00:00:01') - toDate('2024-03-01')", 1000, 'long'],
]);

cases(
  'overflow stays quiet where columns repeat a calculation',
  [
    ['big + 1', '-9223372036854775808'],
    ['(big + 1) * 2', 0],
    ['iif(big > 0, big + 1, 0) + (big + 1)', 0],
    ['day + big', null],
    ['day - big', null],
    ['toTimestamp(day) + big', null],
    ['toTimestamp(day) - big', null],
  ],
  {
    script: (columns) =>
      `source(output(big as long, day as date), path: 'in.csv') ~> In\nIn derive(${columns}) ~> Result`,
    csv: 'big,day\n9223372036854775807,2024-03-01\n',
  },
);

cases('bits', [
  ['bitwiseAnd(-1, 12L)', 12, 'long'],
  ['bitwiseOr(toByte(-128), toByte(1))', -127, 'byte'],
  ['bitwiseXor(-1, 5)', -6, 'integer'],
  ['true ^ null', null],
  ['false ^ true', true],
  ['toBitSet([0, 65, -1, null])', [1, 2], 'long[]'],
  ['toBitSet(slice([1], 2))', []],
  ['toBitSet(null)', null],
  ['setBitSet([1L, 0L, 8L], [1])', [3, 0, 8]],
  ['setBitSet(null, [1])', null],
  ['isBitSet(toBitSet([63]), 63)', true],
  ['isBitSet([-1L], 64)', false],
  ['isBitSet([-1L], -1)', false],
  ['isBitSet([1L], null)', null],
]);

test.each(['1', '1L', '0.5'])('a sum of 300 terms such as %s', async (term) => {
  expect(await value(Array(300).fill(term).join(' + '))).toBe(300 * Number.parseFloat(term));
});

refusals([
  ["'a' + 1", 'needs string here'],
  ["'2' * 2", 'needs number here'],
  ["[1] + ['a']", 'must have one type'],
  ['1.5 & 1', 'needs integral here'],
]);
