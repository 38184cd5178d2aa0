import * as fc from 'fast-check';

export const SEEDED = { seed: 20270102, numRuns: 30 };

type Cell = string | number | null;

const maybe = <T>(values: fc.Arbitrary<T>) => fc.option(values, { freq: 4 });
const small = maybe(fc.integer({ min: -2, max: 2 }));

/** Rows of a key and a value, each ending in its own position. */
export const numberedRows = fc
  .array(fc.tuple(small, small), { maxLength: 10 })
  .map((pairs) => pairs.map(([k, v], n) => [k, v, n] as [number | null, number | null, number]));

/** Source statements and their files, from each stream's declared columns and rows. */
export function inputs(streams: Record<string, [columns: string, rows: readonly (readonly Cell[])[]]>) {
  const entries = Object.entries(streams);
  const cell = (value: Cell) =>
    typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : (value ?? '');
  const script = entries
    .map(([name, [columns]]) => `source(output(${columns}), path: '${name}.csv') ~> ${name}\n`)
    .join('');
  const files = Object.fromEntries(
    entries.map(([name, [columns, rows]]) => {
      const header = [...columns.matchAll(/(\w+) as/g)].map(([, column]) => column);
      return [
        `${name}.csv`,
        [header.join(','), ...rows.map((row) => row.map(cell).join(',')), ''].join('\n'),
      ];
    }),
  );
  return (steps: string) => [script + steps, files] as const;
}

export const KVN = 'k as integer, v as integer, n as integer';
