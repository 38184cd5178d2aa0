import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { hideEscapes } from '../../src/connectors/formats/delimited/escapes.ts';
import { parseRecords } from '../../src/connectors/formats/delimited/parse-records.ts';
import { recordsOf } from '../../src/connectors/formats/delimited/records.ts';

async function outcome(batches) {
  const seen: unknown[] = [];
  try {
    for await (const batch of batches) seen.push(...batch.map(({ cells, line }) => ({ cells, line })));
  } catch (error) {
    seen.push((error as Error).message);
  }
  return seen;
}

it('splits any text, in any chunks, as the parser alone does', async () => {
  const pieces = [
    'a',
    'é',
    ',',
    ',',
    ' ',
    '\n',
    '\n',
    '\r\n',
    '\r',
    '\\',
    ',"',
    '"\n',
    ',"x""y",',
    ',"1\n2",',
    ', "z",',
  ];
  const dialects = fc.record({
    delimiter: fc.constantFrom(',', ',', ' ', '\\', ',,'),
    quote: fc.constantFrom('"', '"', ''),
    escape: fc.constantFrom('', '\\'),
    rowDelimiter: fc.constant(undefined),
  });
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((each) => each.join(''));
  await fc.assert(
    fc.asyncProperty(texts, fc.nat(20), dialects, async (text, cut, dialect) => {
      const chunks = [text.slice(0, cut), text.slice(cut)];
      const start = { name: 'a.csv', line: 1 };
      const hidden = dialect.escape ? hideEscapes(chunks, dialect) : chunks;
      expect(await outcome(recordsOf(chunks, dialect, start))).toEqual(
        await outcome(parseRecords(hidden, dialect, start)),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
