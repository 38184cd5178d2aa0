import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useFlows } from '../support/flows.ts';

const { table } = useFlows();

const cell = fc.string({ unit: fc.constantFrom(...'ab1 ,;\t|"\'\\#é😀\n\r'), maxLength: 6 });
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
const row = fc.record({
  cells: fc.tuple(cell, cell),
  end: lineEnd,
  isShort: fc.boolean(),
  emptyAfter: fc.boolean(),
});
const saving = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  end: lineEnd,
  mixesEnds: fc.boolean(),
  isUntidy: fc.boolean(),
  quotesAll: fc.boolean(),
  escapes: fc.boolean(),
  above: fc.constantFrom('nothing', 'title', 'sep'),
  encoding: fc.constantFrom('utf8', 'bom', 'utf16'),
  // Enough rows before the odd ones to hide them from detection.
  plainRows: fc.constantFrom(0, 0, 17_000),
});

function save(rows, how) {
  const field = (text: string) => {
    if (!how.quotesAll && !/["\r\n\\]/.test(text) && !text.includes(how.delimiter)) return text;
    return `"${how.escapes ? text.replace(/["\\]/g, '\\$&') : text.replaceAll('"', '""')}"`;
  };
  const line = (cells: string[], end = how.end) => cells.map(field).join(how.delimiter) + end;
  const body = rows.map(({ cells, end, isShort, emptyAfter }, at) => {
    const kept = how.isUntidy && isShort && cells[1] === '' ? [cells[0]] : cells;
    return (
      line([String(at), ...kept], how.mixesEnds ? end : how.end) +
      (how.isUntidy && emptyAfter ? line(['', '', '']) : '')
    );
  });
  const above = {
    nothing: '',
    title: `Monthly report${how.end}${how.end}`,
    sep: `sep=${how.delimiter}${how.end}`,
  }[how.above];
  const text = above + line(['id', 'a', 'b']) + line(['0', '', '']).repeat(how.plainRows) + body.join('');
  return how.encoding === 'utf8'
    ? text
    : Buffer.from(`\uFEFF${text}`, how.encoding === 'bom' ? 'utf8' : 'utf16le');
}

test('a table reads the same however it is saved', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 6 }), saving, async (rows, how) => {
      const script = `source(path: 'in.csv'${how.escapes ? String.raw`, escapeChar: '\\'` : ''}) ~> In`;
      const found = await table(script, { 'in.csv': save(rows, how) });
      expect(found.names).toEqual(['id', 'a', 'b']);
      expect(found.rows.slice(how.plainRows)).toEqual(
        rows.map(({ cells }, at) => [String(at), ...cells.map((text) => text || null)]),
      );
    }),
    { seed: 6, numRuns: 60 },
  );
}, 120_000);
