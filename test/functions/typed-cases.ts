import { expect, test } from 'vitest';
import { diagnosticsOf } from '../../src/compile/diagnostics.ts';
import { findStream } from '../../src/compile/streams.ts';
import { nullOf, sql } from '../../src/expressions/build.ts';
import { jsonText } from '../../src/expressions/json-value.ts';
import { STRING, typeText } from '../../src/expressions/types.ts';
import { compute } from '../../src/plan/build.ts';
import { unnamed } from '../../src/plan/output.ts';
import { openFlow } from '../../src/project/open-flow.ts';
import { withCompiled } from '../../src/run/with-compiled.ts';
import { runsOn, TYPE_OF } from '../spark/gaps.ts';
import { useFlows } from '../support/flows.ts';
import { workspace } from '../support/workspace.ts';

/** An expression, its value, and perhaps its type. A decimal's value is its exact text, as is a long's past 2^53. */
type Case = readonly [expression: string, value: unknown, type?: string];

interface Setting {
  /** A flow whose last step is `Result`, around a list of `name = expression`. */
  script(columns: string): string;
  readonly csv: string;
  /** Set where each value is the list of all rows' values. */
  readonly allRows?: boolean;
}

const ONE_ROW: Setting = {
  script: (columns) => `source(path: 'in.csv') ~> In\nIn derive(${columns}) ~> Result`,
  csv: 'unused\n1\n',
};

function plain(value, type) {
  const json = jsonText(value, type);
  const isExact = type.kind === 'decimal' || (type.kind === 'long' && !Number.isSafeInteger(Number(json)));
  return isExact && value !== null ? json : JSON.parse(json);
}

/** Tables of expressions, each run as one query. Every case also checks that the engine gives the declared type. */
export function useTypedCases() {
  const flows = useFlows();

  async function run(expressions: readonly string[], { script, csv }: Setting = ONE_ROW) {
    const text = script(expressions.map((expression, at) => `case${at} = ${expression}`).join(',\n'));
    const definition = await openFlow({ script: text, folder: workspace({ 'in.csv': csv }).folder });
    return withCompiled(definition, { session: flows.session() }, 'rows', async (flow, { engine }) => {
      const errors = diagnosticsOf(flow, 'check').filter(({ severity }) => severity === 'error');
      expect(errors.map(({ line, message }) => `${text.split('\n')[line - 1]} ${message}`)).toEqual([]);
      const { plan, fields } = findStream(flow.steps, 'Result');
      const all = expressions.map((_, at) => fields.find(({ name }) => name === `case${at}`).column);
      const columns = all.filter((column) =>
        runsOn(engine, { step: 'Result', input: plan, columns: unnamed([column]) }),
      );
      const types = columns
        .flatMap((column) => [column, column.type.kind === 'null' ? column : nullOf(column.type)])
        .map((value, at) => ({
          column: { ...columns[0], id: 1e6 + at, type: STRING },
          value: sql(STRING, TYPE_OF, value),
        }));
      const shown = unnamed([...columns, ...types.map(({ column }) => column)]);
      const { results } = await engine.execute([
        { step: 'Result', input: compute(plan, types), columns: shown },
      ]);
      const { rows } = results[0];
      return all.map((column) => {
        const [{ type }, at] = [column, columns.indexOf(column)];
        if (at < 0) return undefined;
        const [real, declared] = rows[0].slice(columns.length + 2 * at);
        expect.soft(real, `the engine's type of ${expressions[at]}`).toBe(declared);
        return { type: typeText(type), values: rows.map((row) => plain(row[at], type)) };
      });
    });
  }

  return {
    ...flows,
    valuesOf: async (expressions: readonly string[], setting?: Setting) =>
      (await run(expressions, setting)).map((found) => found?.values),
    cases(title: string, table: readonly Case[], setting?: Setting) {
      test(title, async () => {
        const found = await run(
          table.map(([expression]) => expression),
          setting,
        );
        for (const [at, [expression, value, type]] of table.entries()) {
          if (found[at] === undefined) continue;
          expect.soft(setting?.allRows ? found[at].values : found[at].values[0], expression).toEqual(value);
          if (type !== undefined) expect.soft(found[at].type, expression).toBe(type);
        }
      });
    },
    refusals(table: readonly (readonly [expression: string, message: string])[], setting = ONE_ROW) {
      test.each(table)('refuses %s', async (expression, message) => {
        const errors = await flows.errors(setting.script(`result = ${expression}`), {
          'in.csv': setting.csv,
        });
        expect(errors.map((error) => error.message)).toEqual([expect.stringContaining(message)]);
      });
    },
  };
}

export function near(value: number) {
  return expect.closeTo(value, 10);
}
