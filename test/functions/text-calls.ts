import { expect, test } from 'vitest';
import { compileExpression } from '../../src/compile/compile-expression.ts';
import { valuesOf } from '../../src/engines/values-of.ts';
import { nullOf } from '../../src/expressions/build.ts';
import { textSql } from '../../src/expressions/functions/text/characters.ts';
import { jsonText } from '../../src/expressions/json-value.ts';
import type { Session } from '../../src/index.ts';
import { compute, oneRow } from '../../src/plan/build.ts';
import { unnamed } from '../../src/plan/output.ts';
import { columnSource } from '../../src/plan/relation.ts';
import { FactFinder } from '../../src/run/fact-finder.ts';
import { runsOn, TYPE_OF } from '../spark/gaps.ts';

/** A piece of script, where an argument is not a plain value. */
export const code = (source: string) => ({ source });

type Argument = string | number | boolean | null | { source: string };

function written(argument: Argument) {
  if (typeof argument === 'string') return `'${argument.replace(/['\\]/g, '\\$&')}'`;
  return argument !== null && typeof argument === 'object' ? argument.source : String(argument);
}

async function compiled(session: Session, expression: string) {
  const finder = new FactFinder(session, 'headers', undefined);
  const { value, faults } = await finder.complete(
    compileExpression(expression, '2020-01-01 00:00:00', finder.facts),
  );
  if (value === undefined) throw new Error(`${expression}: ${faults[0].message}`);
  return value;
}

/**
 * A test for each function, from rows of its arguments and then its result. Each call is tried with its arguments
 * written out and with them computed, as those give different SQL, and must have the type that it declares.
 */
export function testCalls(
  session: () => Session,
  table: Record<string, readonly (readonly unknown[])[]>,
  around = (call: string) => call,
) {
  test.for(Object.entries(table))('%s', async ([name, rows], { skip }) => {
    const calls = rows.flatMap((row) => {
      const args = (row.slice(0, -1) as Argument[]).map(written);
      return [args, args.map((arg) => `coalesce(${arg}, null)`)].map((each) => ({
        call: around(`${name}(${each.join(', ')})`),
        result: row.at(-1),
      }));
    });
    const engine = await session().engines.chosen({});
    const all = await Promise.all(
      calls.map(async (each) => ({ each, value: await compiled(session(), each.call) })),
    );
    const running = all.filter(({ value }) => {
      const column = columnSource()('value', value.type);
      return runsOn(engine, {
        step: name,
        input: compute(oneRow(), [{ column, value }]),
        columns: unnamed([column]),
      });
    });
    if (running.length === 0) return skip();
    const [cases, exprs] = [running.map(({ each }) => each), running.map(({ value }) => value)];
    const values = await valuesOf(engine, [
      ...exprs,
      ...[...exprs, ...exprs.map(({ type }) => nullOf(type))].map((expr) => textSql(TYPE_OF, expr)),
    ]);
    expect(
      cases.map(({ call }, at) => ({ call, result: JSON.parse(jsonText(values[at], exprs[at].type)) })),
    ).toEqual(cases);
    expect(values.slice(exprs.length, -exprs.length)).toEqual(values.slice(-exprs.length));
  });
}
