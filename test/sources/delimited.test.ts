import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { table, rows, run } = useFlows();
const source = (options = '') => `source(path: 'in.csv'${options && `, ${options}`}) ~> In`;
const read = (text: string | Uint8Array, options = '') => table(source(options), { 'in.csv': text });
const report = async (text: string, options = '') =>
  (await run(`${source(options)}\nIn sink(path: 'o.csv') ~> Out`, { 'in.csv': text })).report.sources[0];
/** More rows than the start of a file that detection sees. */
const MANY = '0,x\n'.repeat(20_000);
const PEOPLE = {
  names: ['id', 'name'],
  rows: [
    ['1', 'Ada'],
    ['2', 'Bo'],
  ],
};

describe('the same table, saved another way', () => {
  test.each([
    ['semicolons', 'id;name\n1;Ada\n2;Bo\n'],
    ['tabs', 'id\tname\n1\tAda\n2\tBo'],
    ['pipes', 'id|name\n1|Ada\n2|Bo\n'],
    ['a sep= line', 'sep=;\r\nid;name\r\n1;Ada\r\n2;Bo\r\n'],
    ['a sep= line that ends otherwise', 'sep=~\nid~name\r\n1~Ada\r\n2~Bo\r\n'],
    ['CR', 'id,name\r1,Ada\r2,Bo\r'],
    ['LF, then CRLF', 'id,name\n1,Ada\r\n2,Bo\r\n'],
    ['CRLF, then LF', 'id,name\r\n1,Ada\n2,Bo\n'],
    ['doubled CR', 'id,name\r\r\n1,Ada\r\r\n2,Bo\r\r\n'],
    ['titles', 'Staff\nAs of May, 2024\n\nid;name\n1;Ada\n2;Bo\n'],
    ['a padded title', 'Staff,\nid,name\n1,Ada\n2,Bo\n'],
    ['a title with a quote', 'The 5" list\n\nid,name\n1,Ada\n2,Bo\n'],
    ['empty rows', '\n\nid,name\n\n1,Ada\n,\n  \n"",""\n2,Bo\n , \n\n'],
    ['a closing delimiter', 'id,name,\n1,Ada,\n2,Bo,\n'],
    ['padded and quoted names', ' id , "name"\n1,Ada\n2, "Bo"\n'],
    ['a space after each delimiter', 'id, name\n1, Ada\n2, Bo\n'],
    ['a byte order mark', '\uFEFF"id",name\n1,Ada\n2,Bo\n'],
    ['UTF-16LE', Buffer.from('\uFEFFid,name\n1,Ada\n2,Bo\n', 'utf16le')],
    ['UTF-16BE', Buffer.from('\uFEFFid,name\n1,Ada\n2,Bo\n', 'utf16le').swap16()],
    ['gzip', gzipSync('id,name\n1,Ada\n2,Bo\n')],
  ])('%s', async (_, text) => expect(await read(text)).toMatchObject(PEOPLE));

  test.each([
    ['skipLines: 2', 'a,b\nc,d\nid,name\n1,Ada\n2,Bo\n'],
    ['skipFooterRows: 2', 'id,name\n1,Ada\n2,Bo\n\nTotal,2,rows\nEnd\n\n'],
    ["columnDelimiter: '<sep>'", 'id<sep>name\n1<sep>Ada\n2<sep>Bo\n'],
    ["rowDelimiter: '♠', columnDelimiter: '♥'", 'id♥name♠1♥Ada♠2♥Bo♠'],
    ["quoteChar: '~'", 'id,name\n1,~Ada~\n2,Bo\n'],
  ])('%s', async (options, text) => expect(await read(text, options)).toMatchObject(PEOPLE));
});

describe('headers', () => {
  test('blank and repeated names get names of their own', async () => {
    expect((await read(',a,A,a_2,\n1,2,3,4,5\n')).names).toEqual(['Column_1', 'a', 'A_3', 'a_2', 'Column_5']);
  });

  test('a column without a name is kept when its first value comes late', async () => {
    const found = await read(`a,b,\n${MANY}1,y,late\n`);
    expect([found.names, found.rows.at(-1)]).toEqual([
      ['a', 'b', 'Column_3'],
      ['1', 'y', 'late'],
    ]);
  });

  test.each(['id,name', 'id,name\r\n'])('%j has columns and no rows', async (text) => {
    expect(await read(text)).toMatchObject({ names: ['id', 'name'], rows: [] });
  });

  test('an empty file has no rows if its columns are declared', async () => {
    expect(await read('', 'output(id as integer)')).toMatchObject({ names: ['id'], rows: [] });
    await expect(read('\n')).rejects.toThrow('in.csv is empty');
  });

  test('a line that may be a title or the header is not guessed at', async () => {
    const text = 'name\nSmith,John\nDoe,Jane\n';
    await expect(read(text)).rejects.toThrow('in.csv:1: this line may be the header');
    expect((await read(text, "skipLines: 0, columnDelimiter: ''")).rows).toEqual([
      ['Smith,John'],
      ['Doe,Jane'],
    ]);
  });

  test('a row of data is never taken for the header', async () => {
    await expect(read('v\n1,5\n2,5\n')).rejects.toThrow('in.csv:2: this row has 2 fields');
  });

  test('a stated delimiter wins', async () => {
    expect((await read('a;b\n1;2\n', "columnDelimiter: ','")).names).toEqual(['a;b']);
  });

  test('too many columns are refused', async () => {
    await expect(read(`${'c,'.repeat(10_001)}c\n`)).rejects.toThrow('at most 10000');
  });
});

describe('rows', () => {
  test('spaces around some values are part of them', async () => {
    expect((await read('a,b\n 1, x \n')).rows).toEqual([[' 1', ' x ']]);
  });

  test('no row is a comment', async () => {
    expect((await read('a,b\n#1,5" disk\n')).rows).toEqual([['#1', '5" disk']]);
  });

  test('a late quoted line break is part of its value', async () => {
    expect((await read(`a,b\n${MANY}1,"x\r\n2,y"\n`)).rows.slice(-2)).toEqual([
      ['0', 'x'],
      ['1', 'x\r\n2,y'],
    ]);
  });

  test.each([
    ['never closed', '1,"x\n2,y\n'],
    ['closed by the next field', '1,"x\n2,"y"\n3,z\n'],
  ])('a quote that is %s fails with its line', async (_, text) => {
    await expect(read(`a,b\n0,"two\nlines"\n${text}`)).rejects.toThrow('in.csv:4: a quote');
    await expect(read(`a,b\n${MANY}${text}`)).rejects.toThrow('in.csv:20002: a quote');
  });

  test('short rows are padded and counted, empty ones skipped and counted', async () => {
    expect((await read('a,b\n1\n2,y\n')).rows).toEqual([
      ['1', null],
      ['2', 'y'],
    ]);
    expect(await report(`a,b\n${MANY}1\n,\n2\n`)).toMatchObject({
      rows: 20_002,
      notes: ['skipped 1 empty row of in.csv', 'padded 2 short rows with nulls, the first at in.csv:20002'],
    });
  });

  test('late rows of only separators are skipped, and a late empty first field is not', async () => {
    expect(await report(`a,b\n${MANY},y\n,\n,\n`)).toMatchObject({
      rows: 20_001,
      notes: ['skipped 2 empty rows of in.csv'],
    });
  });

  test('a long row fails with its physical line, is set aside, or is cut', async () => {
    const text = 'a,b\r\n1,"x\r\ny"\r\n2,z,extra\r\n';
    await expect(read(text)).rejects.toThrow(
      "in.csv:4: this row has 3 fields where 2 are expected; the first extra one is 'extra'",
    );
    expect((await read(text, "badValues: 'coerce'")).rows.at(-1)).toEqual(['2', 'z']);
    expect(
      await rows(`${source("badValues: 'reject'")}@(good, bad)`, { 'in.csv': text }, { stream: 'In@bad' }),
    ).toEqual([['2', 'z', expect.stringContaining('in.csv:4')]]);
  });

  test('in one column, "" is a null and an empty line is no row', async () => {
    expect((await read('a\n1\n\n""\n2\n\n')).rows).toEqual([['1'], [null], ['2']]);
    expect((await read('a\r\n1\n\n""\n2\n\n')).rows).toEqual([['1'], [null], ['2']]);
  });

  test('a row of null words is still a row', async () => {
    expect((await read('a,b\nNULL,NULL\n1,\n', "nullValue: 'NULL'")).rows).toEqual([
      [null, null],
      ['1', null],
    ]);
  });

  test('a value of several megabytes is read, and an endless line is refused', async () => {
    expect((await read(`a,b\n1,${'x'.repeat(2_100_000)}\n`)).rows[0][1].length).toBe(2_100_000);
    await expect(read('x'.repeat(17 << 20))).rejects.toThrow('in.csv:1: this row is longer than the limit');
  });

  test.each([
    ['id,body', '1,', ' ""q"", '],
    ['body', '', ''],
  ])('a large file of %s, whose long values have lines like rows, is read', async (header, start, end) => {
    const value = `"${`0123456789abcdef0123456789abcdef${end}\n`.repeat(251)}"`;
    const text = `${header}\n${`${start}${value}\n`.repeat(2500)}`;
    expect(await report(text)).toMatchObject({ rows: 2500 });
  });

  test('a ragged file keeps values that hold control characters and quotes', async () => {
    expect((await read('a,b\n\uFEFF1,x\u001Fy\n2\n3,5" disk\n')).rows).toEqual([
      ['\uFEFF1', 'x\u001Fy'],
      ['2', null],
      ['3', '5" disk'],
    ]);
  });

  test('the summary says what was detected', async () => {
    expect(await report('Staff list\n\nid;name\n1;Ada\n')).toMatchObject({
      rows: 1,
      notes: ['fields are separated by semicolons', 'skipped 2 lines above the header of in.csv'],
    });
  });
});

describe("ADF's backslash escape", () => {
  const values = async (text: string) =>
    (await read(`a,b\n${text}`, String.raw`escapeChar: '\\'`)).rows.flat();

  test.each([
    [String.raw`"say \"hi\", ok","a\\b"`, ['say "hi", ok', 'a\\b']],
    [String.raw`"5\", wide",`, ['5", wide', null]],
    [`"say ""hi""",C:\\temp\\`, ['say "hi"', 'C:\\temp\\']],
    [`"C:\\temp\\x","C:\\temp\\"`, ['C:\\temp\\x', 'C:\\temp\\']],
    [String.raw`"\"a\" ""b"" C:\t",\\host\share`, ['"a" "b" C:\\t', '\\\\host\\share']],
  ])('%s', async (text, expected) => {
    expect(await values(text)).toEqual(expected);
    expect((await values(MANY + text)).slice(-2)).toEqual(expected);
  });

  test('cannot shift a row from a column that the flow never reads', async () => {
    const files = { 'in.csv': `id,note,size\n${'1,plain,2\n'.repeat(1000)}${String.raw`2,"7\",wide",`}\n` };
    const script = String.raw`source(path: 'in.csv', escapeChar: '\\') ~> In In select(mapColumn(id, size)) ~> S`;
    expect((await table(script, files)).rows.at(-1)).toEqual(['2', null]);
  });

  test('without quotes, it escapes the delimiter', async () => {
    expect((await read('a,b\nx\\,y,"z\n', String.raw`escapeChar: '\\', quoteChar: ''`)).rows).toEqual([
      ['x,y', '"z'],
    ]);
  });
});

describe('encodings', () => {
  const western = (text: string) => Buffer.from(text, 'latin1');

  test('encodingName is honoured, and a byte order mark wins over it', async () => {
    expect((await read(western('a\n\x80\xE9\n'), "encodingName: 'WINDOWS-1252'")).rows).toEqual([['€é']]);
    expect((await read('\uFEFFa\né😀\n', "encodingName: 'windows-1252'")).rows).toEqual([['é😀']]);
  });

  test('invalid bytes fail with their line', async () => {
    await expect(read(western('a,b\n1,x\n2,\xE9\n'))).rejects.toMatchObject({
      diagnostics: expect.arrayContaining([
        expect.objectContaining({
          message: expect.stringContaining('in.csv:3'),
          hint: expect.stringContaining("encodingName: 'windows-1252'"),
        }),
      ]),
    });
    await expect(read(western(`a,b\n${MANY}2,\xE9\n`))).rejects.toThrow(
      'in.csv:20002: these bytes are not UTF-8',
    );
  });

  test('an unknown encoding and a cut-off gzip file are named', async () => {
    await expect(read('a\n', "encodingName: 'klingon'")).rejects.toThrow("encodingName 'klingon'");
    await expect(read(gzipSync(`a,b\n${MANY}`).subarray(0, -12))).rejects.toThrow('cut-off gzip');
  });
});

describe('lookalikes', () => {
  test.each([
    ['a title with a comma', 'Sales, March\n\nid,name\n1,Ada\n2,Bo\n', 2],
    ['a title over one column', 'Sales\n\nid\n1\n2\n', 2],
    ['a row that groups the columns', 'Who,,Score\nid,name,points\n1,Ada,5\n2,Bo,6\n', 1],
  ])('%s, as wide as the table, is not taken for the header', async (_, text, lines) => {
    await expect(read(text)).rejects.toThrow(`a title above the header on line ${lines + 1}`);
    expect((await read(text, `skipLines: ${lines}`)).names[0]).toBe('id');
  });

  test('words after an empty row are data where figures came before', async () => {
    expect((await read('id,name\n1,Ada\n\nnone,Bo\n2,Cy\n3,Di\n')).rows).toHaveLength(4);
  });

  test('decimal commas are no delimiters, though every row has as many', async () => {
    expect((await read('1,5;2,5\n3,5;4,5\n', 'columnNamesAsHeader: false')).rows[0]).toEqual(['1,5', '2,5']);
    expect((await read('Price, net;Mass, kg\n1,5;2,5\n')).names).toEqual(['Price, net', 'Mass, kg']);
    expect((await read('1,Ada,x;y\n2,Bo,p;q\n', 'columnNamesAsHeader: false')).rows[0]).toEqual([
      '1',
      'Ada',
      'x;y',
    ]);
  });

  test('characters of no width leave a name, and stay in a value', async () => {
    expect(await read('a,\u200Bb\n1,\uFEFFx\n')).toMatchObject({
      names: ['a', 'b'],
      rows: [['1', '\uFEFFx']],
    });
  });

  test('the rows of a file with brackets in its name are counted', async () => {
    const script = "source(path: 'in[1].csv') ~> In\nIn sink(path: 'o.csv') ~> Out";
    expect((await run(script, { 'in[1].csv': 'a,b\n1,2\n' })).report.sources[0].rows).toBe(1);
  });
});
