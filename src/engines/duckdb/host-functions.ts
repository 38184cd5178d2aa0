import { createContext, Script } from 'node:vm';
import type { DuckDBDataChunk, DuckDBScalarFunction, DuckDBType, DuckDBValue } from '@duckdb/node-api';
import type { HostFunction } from '../../expressions/expr.ts';
import type { Type } from '../../expressions/types.ts';
import { hostFunctionName } from '../../sql/print-expr.ts';
import { driver } from './driver.ts';
import { readStrings } from './string-vector.ts';

const { BIGINT, BLOB, BOOLEAN, blobValue, DOUBLE, INTEGER, LIST, listValue, VARCHAR } = driver;

const TYPES: Partial<Record<Type['kind'], DuckDBType>> = {
  string: VARCHAR,
  boolean: BOOLEAN,
  integer: INTEGER,
  long: BIGINT,
  double: DOUBLE,
  binary: BLOB,
};

function engineType(type: Type): DuckDBType {
  const found = type.kind === 'array' ? LIST(engineType(type.element)) : TYPES[type.kind];
  if (found === undefined) throw new Error(`a host function cannot take or give ${type.kind}`);
  return found;
}

function valuesOf(input: DuckDBDataChunk, at: number, { kind }: Type): unknown[] {
  if (kind === 'string') return readStrings(input, at, (bytes, from, to) => bytes.toString('utf8', from, to));
  if (kind === 'binary') return readStrings(input, at, (bytes, from, to) => bytes.subarray(from, to));
  return input.getColumnValues(at);
}

function toEngine(value: unknown): DuckDBValue {
  // A small array lives on the heap, and the driver would have each moved off it. Buffers share a pool.
  if (value instanceof Uint8Array) return blobValue(Buffer.from(value));
  return Array.isArray(value) ? listValue(value.map(toEngine)) : ((value ?? null) as DuckDBValue);
}

/** Only a script's timeout can stop a regular expression that is backtracking. */
function limiter({ timeLimit }: HostFunction): (work: () => void) => void {
  if (timeLimit === undefined) return (work) => work();
  const [script, context] = [new Script('work()'), createContext()];
  return (work) => {
    try {
      script.runInContext(Object.assign(context, { work }), { timeout: timeLimit.milliseconds });
    } catch (error) {
      const isLate = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      throw isLate ? new Error(timeLimit.message) : error;
    }
  };
}

export async function scalarFunction(fn: HostFunction): Promise<DuckDBScalarFunction> {
  const run = 'run' in fn ? fn.run : await fn.load();
  const inTime = limiter(fn);
  return driver.DuckDBScalarFunction.create({
    name: hostFunctionName(fn),
    parameterTypes: fn.takes.map(engineType),
    returnType: engineType(fn.gives),
    specialHandling: true,
    mainFunction: (_, input, output) => {
      const columns = fn.takes.map((type, at) => valuesOf(input, at, type));
      inTime(() => {
        for (let row = 0, count = input.rowCount; row < count; row++) {
          const args = columns.map((values) => values[row]);
          output.setItem(row, args.includes(null) ? null : toEngine(run(...(args as never[]))));
        }
      });
      output.flush();
    },
  });
}
