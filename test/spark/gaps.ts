import { inject } from 'vitest';
import type { Engine } from '../../src/engines/engine.ts';
import type { Output } from '../../src/plan/output.ts';

export const TYPE_OF = { duckdb: 'typeof($0)', spark: 'typeof($0)' };

/** The functions that do not run on Spark, as docs/spark.md lists them. */
const MISSING = ['blake2b', 'blake2bBinary'];

/** False where Spark is the engine, and refuses the output for a gap that is documented. */
export function runsOn(engine: Engine, output: Output) {
  if (inject('sparkUrl') === undefined) return true;
  try {
    engine.explain([output]);
    return true;
  } catch (error) {
    if (MISSING.some((name) => error.message.includes(`${name}(…)`))) return false;
    throw error;
  }
}
