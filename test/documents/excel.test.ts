import { describe, expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';
import { dated, raw, workbook } from './workbooks.ts';

const { table, run } = useFlows();

const open = (bytes, options = '') => table(`source(${options}path: 'in.xlsx') ~> In`, { 'in.xlsx': bytes });
const read = (rows, options = '', book = {}) => open(workbook({ Data: rows }, book), options);
const copy = (rows, options = '') =>
  run(`source(${options}path: 'in.xlsx') ~> In\nIn sink(path: 'o.csv') ~> Out`, {
    'in.xlsx': workbook({ Data: rows }),
  });
const column = (...cells) => [['v'], ...cells.map((cell) => [cell])];

describe('cells', () => {
  test.each([
    ['long', [1, -2], [1, -2]],
    ['decimal(18,2)', [raw('', '<v>0.10000000000000001</v>'), 2.25], [0.1, 2.25]],
    ['double', [1 / 3, 2], [1 / 3, 2]],
    ['boolean', [true, false], [true, false]],
    ['string', [' 007 ', '2024-01-02', 'a &amp; é'], [' 007 ', '2024-01-02', 'a & é']],
    ['string', [1.5, 'x', true, dated(45000)], ['1.5', 'x', 'true', '2023-03-15']],
    [
      'date',
      [dated(45000), dated(1), dated(59), dated(61)],
      ['2023-03-15', '1900-01-01', '1900-02-28', '1900-03-01'],
    ],
    [
      'timestamp',
      [dated(45000), dated(45000.5208333333), dated(45000 + 86399.999 / 86400)],
      ['2023-03-15T00:00:00', '2023-03-15T12:30:00', '2023-03-15T23:59:59.999'],
    ],
    ['string', [dated(0.5208333333333333)], ['12:30:00']],
    ['long', [raw('', '<f>1+2</f><v>3</v>')], [3]],
  ])('a column of %s: %j', async (type, cells, values) => {
    expect(await read(column(...cells))).toEqual({
      names: ['v'],
      types: [type],
      rows: values.map((value) => [value]),
    });
  });

  test('dates count from 1904 where the workbook says so', async () => {
    const { rows } = await read(column(dated(43538), dated(43538.5208333333)), '', { date1904: true });
    expect(rows.flat()).toEqual(['2023-03-15T00:00:00', '2023-03-15T12:30:00']);
  });

  const errors = column(1, raw('t="e"', '<f>1/0</f><v>#DIV/0!</v>'), raw('', '<f>A2</f><v></v>'));

  test('errors and formulas with no result are null, and reported', async () => {
    expect(await read(errors)).toMatchObject({ types: ['long'], rows: [[1], [null], [null]] });
    expect((await copy(errors)).report.sources[0].notes.join()).toMatch(
      /2 error cells as null, first '#DIV\/0!' at .*row 3/,
    );
  });

  test('in a declared column an error does not fit, and the message has its sheet and row', () =>
    expect(
      copy([['Title'], [], ['v', 'w'], [1, 1], [], [errors[2][0], 1]], 'output(v as integer), '),
    ).rejects.toThrow(/#DIV\/0!.*in\.xlsx, sheet 'Data', row 6|in\.xlsx, sheet 'Data', row 6.*#DIV\/0!/s));

  test.each([
    ['1.234,5', 1234.5],
    ['1,234.5', 1234.5],
    ['7', 7],
  ])('a number beside the text %s keeps its value', async (text, value) => {
    const { rows } = await read(column(1.234, text), 'output(v as decimal(10,3)), ');
    expect(rows.flat()).toEqual([1.234, value]);
  });

  test('the cell that makes a column text is reported', async () => {
    const { report } = await copy(column(1, 2, 'Total'));
    expect(report.sources[0].notes.join()).toMatch(/v: read as text.*'Total' at .*row 4/);
  });

  test('a declared string gets a number as it shows, and nullValue applies', async () => {
    const { rows } = await read(column(1.5, 2.25, 'n/a'), "output(v as string), nullValue: 'n/a', ");
    expect(rows.flat()).toEqual(['1.5', '2.25', null]);
  });
});

describe('the table on a sheet', () => {
  const rows = [
    ['id', 'name'],
    [1, 'a'],
    [2, null],
  ];
  const expected = { names: ['id', 'name'], types: ['long', 'string'], rows: rows.slice(1) };
  const shifted = [[], ...rows.map((row) => [null, ...row])];

  test.each([
    ['away from A1', shifted, ''],
    ['below a title', [['Staff of 2024'], [], ...rows], ''],
    ['with empty rows', [rows[0], [], rows[1], [' '], rows[2], []], ''],
    ['with padded names', [[' id ', 'name '], ...rows.slice(1)], ''],
    ['above a total', [...rows, [], ['Total', 3]], 'skipFooterRows: 1, '],
    ['in an open range', [['a', 'b', 'c'], ...rows.map((row) => ['x', ...row])], "range: 'B2', "],
    ['in a closed range', [...rows.map((row) => [...row, 'x']), [9, 9, 9]], "range: 'A1:B3', "],
    ['after skipped lines', [['a', 'b'], ...rows], 'skipLines: 1, '],
  ])('%s', async (_, cells, options) => expect(await read(cells, options)).toEqual(expected));

  test('keepEmptyRows keeps the empty rows above the last filled one', async () => {
    const found = await read([rows[0], rows[1], [], rows[2], []], 'keepEmptyRows: true, ');
    expect(found.rows).toEqual([rows[1], [null, null], rows[2]]);
  });

  test('a merged range has its value in its first cell', async () => {
    const { rows: found } = await read(
      [
        ['a', 'b'],
        ['x', 1],
        [null, 2],
      ],
      '',
      { merged: 'A2:A3' },
    );
    expect(found).toEqual([
      ['x', 1],
      [null, 2],
    ]);
  });

  test('blank and repeated names, and no names', async () => {
    expect(
      (
        await read([
          ['a', null, 'a'],
          [1, 2, 3],
        ])
      ).names,
    ).toEqual(['a', 'Column_2', 'a_2']);
    expect(await read([[1, null, 3]], 'firstRowAsHeader: false, ')).toMatchObject({
      names: ['Column_1', 'Column_2', 'Column_3'],
      rows: [[1, null, 3]],
    });
  });

  test('a header alone has no rows', async () =>
    expect(await read([rows[0]])).toMatchObject({ names: ['id', 'name'], rows: [] }));

  test('the sheet is the stated one, or the only one that fits', async () => {
    const two = workbook({ Notes: [['see', 'the next sheet']], 'R&amp;D': rows });
    expect(await open(two, "sheetName: 'r&d', ")).toEqual(expected);
    expect(await open(two, 'sheetIndex: 1, ')).toEqual(expected);
    expect(await open(workbook({ Lists: [['x']], Empty: [], Data: rows }, { hidden: 'Lists' }))).toEqual(
      expected,
    );
    expect(await open(workbook({ Cover: [['Staff'], ['2024']], Data: rows }))).toEqual(expected);
    expect(await open(workbook({ Chart: [['a', 'b']], Data: rows }, { chart: 'Chart' }))).toEqual(expected);
    expect(await open(two, 'output(id as long, name as string), ')).toEqual(expected);
    await expect(open(two)).rejects.toThrow(/several sheets: 'Notes', 'R&D'/);
    await expect(open(two, "sheetName: 'Note', ")).rejects.toThrow(/has no sheet 'Note'/);
    await expect(open(two, 'sheetIndex: 2, ')).rejects.toThrow(/has no sheet 2/);
  });
});

test.each([
  [/old \.xls workbook/, Buffer.from('d0cf11e0a1b11ae1', 'hex'), ''],
  [/not a whole xlsx workbook/, 'a,b\n1,2\n', ''],
  [/not a whole xlsx workbook/, workbook({ Data: [[1]] }).subarray(0, 300), ''],
  [/'3A' is not a range/, workbook({ Data: [[1]] }), "range: '3A', "],
])('%s', (message, bytes, options) => expect(open(bytes, options)).rejects.toThrow(message));
