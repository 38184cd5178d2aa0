import { describe, expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { table, rows, run, errors } = useFlows();
const file = (values: readonly string[], delimiter = ',') => ({
  'in.csv': `id${delimiter}v\n${values.map((value, at) => `${at}${delimiter}"${value}"\n`).join('')}`,
});
const source = (type: string, options = '') =>
  `source(output(id as integer, v as ${type}), path: 'in.csv'${options && `, ${options}`}) ~> In`;
const read = async (type: string, values: readonly string[], options = '', delimiter = ',') =>
  (await rows(source(type, options), file(values, delimiter))).map(([, value]) => value);
/** More rows than are looked at before a run. */
const many = (value: string) => Array(2500).fill(value);
const SINK = "\nIn sink(path: 'o.csv') ~> Out";

describe('spellings', () => {
  test.each([
    [
      'integer',
      [' 7 ', '+8', '007', '1,234', '12.0', '', '  ', '(5)', '5-'],
      [7, 8, 7, 1234, 12, null, null, -5, -5],
    ],
    [
      'decimal(10,2)',
      ['$1,234.50', '(1,234.50)', '-$3', '$ (4.5)', '1.500', '.5', '1e-2', '12,34,567.00'],
      [1234.5, -1234.5, -3, -4.5, 1.5, 0.5, 0.01, 1234567],
    ],
    [
      'decimal(10,2)',
      ['1.234,50 €', '1,5', '1.234', '1\u00A0000,25', '−2 EUR'],
      [1234.5, 1.5, 1234, 1000.25, -2],
    ],
    ['double', ["1'234.5", '1.5E-3', '1,234'], [1234.5, 0.0015, 1234]],
    ["double '0.0%'", ['12.5%'], [0.125]],
    ['boolean', ['TRUE', 'no', ' Y', '0'], [true, false, true, false]],
    [
      'date',
      [
        '2024/4/3',
        '3 April 2024',
        'Apr 3rd, 2024',
        '03-APR-2024',
        '20240403',
        '2024-04-03 00:00:00',
        'Wednesday, April 3, 2024',
      ],
      Array(7).fill('2024-04-03'),
    ],
    ['date', ['03.04.2024', '25.12.2024'], ['2024-04-03', '2024-12-25']],
    ['date', ['3/4/2024', '12/25/2024 12:00:00 AM'], ['2024-03-04', '2024-12-25']],
    ['date', ['01/01/2024'], ['2024-01-01']],
    ["date 'MM-dd-yyyy'", ['03-04-2024'], ['2024-03-04']],
  ])('%s %j', async (type, values, expected) => expect(await read(type, values)).toEqual(expected));

  test('timestamps take a half of the day, fractions and offsets', async () => {
    const found = await read('timestamp', [
      '12/25/2024 1:05 PM',
      '2024-12-25T15:05:00+02:00',
      '2024-12-25T13:05:00.000Z',
      '25 Dec 2024 13:05',
    ]);
    expect(new Set(found).size).toBe(1);
    expect(found[0]).toMatch(/^2024-12-25.13:05:00/);
  });

  test.each([
    ['integer', ['1.5', '0x1F', '1_000', '1e2', '3000000000', '1.234', '1.000', 'N/A', '1,23', '--1']],
    ['decimal(4,2)', ['1.239', '123.4', '12%', '1.2.3']],
    ['double', ['1_0', '1e999', '1.5x']],
    [
      'date',
      ['2024-02-30', '2024-01-05 10:30:00', '3/4/24', '45000', '2024-11', 'epoch', 'infinity', '-infinity'],
    ],
    ['timestamp', ['2024-01-05 25:00:00', '2024-01-05 10:30:00 Mars']],
    ["date 'dd/MM/yyyy'", ['03/04/24', '03/04/2024 junk']],
    ['boolean', ['2', 'maybe']],
  ])('a %s is never bent from %j', async (type, values) => {
    for (const value of values)
      await expect(read(type, [value]), value).rejects.toThrow(`'${value}' at in.csv:2`);
  });
});

describe('conventions are settled from all values', () => {
  test('a late value chooses for the early ones', async () => {
    expect((await read('date', [...many('03/04/2024'), '04/25/2024']))[0]).toBe('2024-03-04');
    expect((await read('double', [...many('1.234'), '1.234,5'], '', ';'))[0]).toBe(1234);
  });

  test.each([
    ['date', ['03/04/2024'], ',', "dateFormats: ['dd/MM/yyyy']", '2024-04-03'],
    ['date', [...many('Jan 5 2024'), '03/04/2024'], ',', "dateFormats: ['dd/MM/yyyy']", '2024-04-03'],
    ['double', [...many(' 1'), '1,234'], ',', "decimalSeparator: ','", 1.234],
    ['decimal(8,2)', ['1,234'], ',', "decimalSeparator: '.'", 1234],
    ['double', [...many('1'), '1.234'], ';', "decimalSeparator: ','", 1234],
  ])('an ambiguous %s fails, and names the option', async (type, values, delimiter, option, expected) => {
    await expect(read(type, values, '', delimiter)).rejects.toMatchObject({
      message: expect.stringContaining(`'${values.at(-1)}' at in.csv:${values.length + 1}`),
      hint: expect.stringContaining(option),
    });
    expect((await read(type, values, option, delimiter)).at(-1)).toBe(expected);
  });

  test('one stray value does not turn fractions into thousands', async () => {
    const values = ['1.234', '2.345', '1,5'];
    await expect(read('double', values, "badValues: 'reject'")).rejects.toThrow('a thousands separator');
    expect(await read('double', values, "badValues: 'reject', decimalSeparator: '.'")).toEqual([
      1.234, 2.345,
    ]);
  });
});

describe('badValues', () => {
  const FILES = { 'in.csv': 'a,b,c,note\n1,1,x,"two\nlines"\n\n2,1.5,y,\nabc,oops,z,\n' };
  const declared = (options = '') =>
    `source(output(a as integer, b as integer, c as date), path: 'in.csv'${options}) ~> In`;
  const USES_TWO = "\nIn select(mapColumn(a, b)) ~> Two\nTwo sink(path: 'o.csv') ~> Out";

  test('fail names every used column, with its count, first value and line', async () => {
    await expect(run(declared() + USES_TWO, FILES)).rejects.toMatchObject({
      message:
        "In: a has 1 value that is not an integer; the first is 'abc' at in.csv:6\nIn: b has 2 values that are not an integer; the first is '1.5' at in.csv:5",
      hint: expect.stringContaining("badValues: 'reject'"),
    });
  });

  test('junk in an unused column does not fail a run', async () => {
    const script = `${source('date')}\nIn select(mapColumn(id)) ~> Ids`;
    expect(await rows(script, file(['junk', '03/04/2024']))).toEqual([[0], [1]]);
  });

  test.each([
    'filter(v > 5)',
    'filter(isNull(v))',
    'filter(!isNull(v))',
    'aggregate(n = count(v))',
    'pivot(groupBy(id), pivotBy(v), n = count())',
  ])('a bad value does not slip through %s', async (step) => {
    await expect(rows(`${source('integer')}\nIn ${step} ~> Next`, file([...many('1'), 'x']))).rejects.toThrow(
      "'x' at in.csv:2502",
    );
  });

  test.each([
    ['', 25_002],
    ['\n', 25_003],
    ['"a\nb",1\n', 25_004],
  ])('the line of a value far down allows for %j above it', async (above, line) => {
    const files = { 'in.csv': `w,v\n${above}${'x,1\n'.repeat(25_000)}x,bad\n\n` };
    await expect(rows("source(output(v as integer), path: 'in.csv') ~> In", files)).rejects.toThrow(
      `in.csv:${line}`,
    );
  });

  test('the line is found in the right file of a glob', async () => {
    const files = { 'in/a.csv': 'v,w\n1,1\n', 'in/b.csv': 'w,v\n1,1\n', 'in/c.csv': 'w,v\nx,1\n1,x\n' };
    await expect(rows("source(output(v as integer), path: 'in') ~> In", files)).rejects.toThrow(
      "'x' at in/c.csv:3",
    );
  });

  test('reject sets rows aside as text, with the reasons', async () => {
    const script = `${source('integer', "badValues: 'reject'")}@(good, bad)`;
    const files = { 'in.csv': 'id,v\n1,7\nx,1.5\n3,\n' };
    expect(await rows(script, files, { stream: 'In@good' })).toEqual([
      [1, 7],
      [3, null],
    ]);
    expect(await table(script, files, { stream: 'In@bad' })).toMatchObject({
      names: ['id', 'v', '_error'],
      rows: [['x', '1.5', "id: 'x' is not an integer; v: '1.5' is not an integer"]],
    });
    expect((await run(script + SINK, files)).report.sources[0]).toMatchObject({
      rows: 3,
      notes: ['rejected 1 row'],
    });
  });

  test('coerce reads as ADF does, and counts', async () => {
    const { report, read } = await run(
      source('integer') + SINK,
      file([...many('1'), '1.5', 'abc', '1,234']),
      { badValues: 'coerce' },
    );
    expect(read('o.csv')).toMatch(/2500,1\n2501,\n2502,\n$/);
    expect(report.sources[0].notes).toEqual([
      'v: coerced 2 values to null',
      'v: coerced 1 value by cutting or rounding',
    ]);
  });

  test('a stated mode wins over the default', async () => {
    await expect(
      rows(source('integer', "badValues: 'fail'"), file(['x']), { badValues: 'coerce' }),
    ).rejects.toThrow("'x'");
  });

  test('a broken pattern is an error without any data', async () => {
    expect(await errors(source("date 'yyyy-QQ'") + SINK)).toMatchObject([
      { message: expect.stringContaining('yyyy-QQ') },
    ]);
  });
});

describe('inferDriftedColumnTypes', () => {
  const infer = async (values: readonly string[], options = '', delimiter = ',') =>
    (
      await table(
        `source(path: 'in.csv', inferDriftedColumnTypes: true${options && `, ${options}`}) ~> In`,
        file(values, delimiter),
      )
    ).types[1];

  test.each([
    ['integer', ['1', '-20', '']],
    ['long', ['1', '3000000000']],
    ['double', [...many('1'), '1.5']],
    ['decimal(19,2)', ['12345678901234567.25']],
    ['boolean', ['true', 'FALSE']],
    ['date', ['2024-01-05']],
    ['timestamp', ['2024-01-05', '2024-01-05 10:00:00']],
    ['string', [...many('1'), '007']],
    ['string', ['+4712345678']],
    ['string', ['12345678901234567890123']],
    ['string', ['12E3']],
    ['string', ['yes', 'no']],
    ['string', ['03/04/2024']],
    ['string', ['']],
  ])('%s (%#)', async (type, values) => expect(await infer(values)).toBe(type));

  test('preferences and formats count where they lose nothing', async () => {
    expect(await infer(['1'], "preferredIntegralType: 'long'")).toBe('long');
    expect(await infer(['40000'], "preferredIntegralType: 'short'")).toBe('integer');
    expect(await infer(['10.25'], "preferredFractionalType: 'decimal'")).toBe('decimal(4,2)');
    expect(await infer(['03/04/2024'], "dateFormats: ['dd/MM/yyyy']")).toBe('date');
    expect(await infer(['ja'], "booleanFormat: ['ja', 'nein']")).toBe('boolean');
    expect([await infer(['1,5'], '', ';'), await infer(['1.234'], '', ';')]).toEqual(['double', 'string']);
  });
});

test('the dash of an accounting format is zero, and a bare one is not', async () => {
  expect(await read('double', [' $ -   ', '- €', '$1.50', '2.50 kr.'])).toEqual([0, 0, 1.5, 2.5]);
  await expect(read('double', ['-'])).rejects.toThrow();
});

test('the option that a doubt names settles it, whatever the marks and times', async () => {
  const [days, moments] = ["dateFormats: ['dd/MM/yyyy']", "timestampFormats: ['MM/dd/yyyy HH:mm:ss']"];
  expect(await read('date', ['03.04.2024', '03/04/2024 00:00'], days)).toEqual(['2024-04-03', '2024-04-03']);
  expect(await read('timestamp', ['03/04/2024 10:00'], moments)).toEqual(['2024-03-04T10:00:00']);
  expect(await read('timestamp', ['03/04/2024 10:00'], days)).toEqual(['2024-04-03T10:00:00']);
  await expect(read('date', ['12.25.2024'], days)).rejects.toThrow();
});

test('decimal commas make 1.234 a thousand', async () => {
  expect(await read('double', ['2.000', '1.234,50'])).toEqual([2000, 1234.5]);
});

test("a spreadsheet's day number is named as such, with a way to read it", async () => {
  await expect(run(source('date') + SINK, file(['45000']))).rejects.toMatchObject({
    hint: expect.stringContaining("addDays(toDate('1899-12-30'), n)"),
  });
});
