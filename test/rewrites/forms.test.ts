import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { accepts, filled, formAutomaton } from '../../src/engines/shapes/field-forms.ts';
import { LineMatcher } from '../../src/engines/shapes/line-matcher.ts';
import { BOOLEAN, BYTE, DATE, DOUBLE, decimal, TIMESTAMP } from '../../src/expressions/types.ts';
import { FORMS } from '../../src/plan/tables/line-shape.ts';
import { string, typeName } from '../../src/sql/duckdb/quote.ts';
import { useSession } from '../support/session.ts';

const session = useSession();

/** Every text of up to so many of these characters. */
function texts(characters: string, most: number): string[] {
  return most === 0
    ? ['']
    : ['', ...texts(characters, most - 1).flatMap((rest) => [...characters].map((first) => first + rest))];
}

const two = (count: number) => Array.from({ length: count }, (_, at) => `${at}`.padStart(2, '0'));
const days = ['0999', '1900', '2000', '2001', '2004', '2010', '2012', '2020', '2096'].flatMap((year) =>
  two(14).flatMap((month) => two(33).map((day) => `${year}-${month}-${day}`)),
);
const moments = two(26).flatMap((hour) =>
  ['00:59', '60:00', '00:60'].map((rest) => `2024-02-29 ${hour}:${rest}`),
);

test.each([
  [BYTE, texts('-019.', 4), 17],
  [decimal(3, 2), texts('-019.', 6), 53],
  [decimal(2, 0), texts('-019.', 4), 17],
  [DATE, days, 2924],
  [TIMESTAMP, moments, 24],
  [BOOLEAN, ['true', 'false', 'True', 'tru', 't', 'falsee'], 2],
])(
  'a verbatim %j is one that the engine reads and writes back unchanged',
  async (type, candidates, count) => {
    const start = formAutomaton('verbatim', type, ',');
    const taken = candidates.filter((text) => text !== '' && accepts(start, text));
    const same = `CAST(TRY_CAST(x AS ${typeName(type)}) AS VARCHAR) IS DISTINCT FROM x`;
    expect(await session().engine.query(`FROM unnest([${taken.map(string)}]) t(x) WHERE ${same}`)).toEqual(
      [],
    );
    expect(taken).toHaveLength(count);
  },
);

test('each form takes in those before it', () => {
  const candidates = [...texts('-01.', 5), ...texts('a," \\', 5)];
  for (const type of [BYTE, decimal(3, 2), DOUBLE])
    for (const wrap of [(start) => start, filled]) {
      const starts = FORMS.flatMap((form) => formAutomaton(form, type, ',') ?? []).map(wrap);
      const verdicts = candidates.map((text) => starts.map((start) => Number(accepts(start, text))).join(''));
      expect(candidates.filter((_, at) => verdicts[at].includes('10'))).toEqual([]);
    }
});

test('one wrong byte anywhere in a block is found', () => {
  const fields = [formAutomaton('verbatim', BYTE, ','), formAutomaton('minimal', undefined, ',')];
  const matcher = new LineMatcher(fields, ',', '\r\n');
  const line = fc.constantFrom('1,a\r\n', '-12,"é,""b"\r\n', ',\r\n', `7,${'x'.repeat(90)}\r\n`);
  fc.assert(
    fc.property(fc.array(line, { minLength: 200, maxLength: 400 }), fc.nat(), (lines, place) => {
      const block = Buffer.from(lines.join(''));
      expect(matcher.matches(block)).toBe(true);
      block[place % (block.length - 1)] = 0;
      expect(matcher.matches(block)).toBe(false);
    }),
    { seed: 3, numRuns: 300 },
  );
});
