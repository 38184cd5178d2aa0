import { createContext, Script } from 'node:vm';
import {
  BIGINT,
  BLOB,
  BOOLEAN,
  blobValue,
  DOUBLE,
  DuckDBBlobValue,
  DuckDBScalarFunction,
  type DuckDBType,
  type DuckDBValue,
  INTEGER,
  LIST,
  listValue,
  VARCHAR,
} from '@duckdb/node-api';
import type { HostFunction } from '../../expressions/expr.ts';
import type { Type } from '../../expressions/types.ts';
import { hostFunctionName } from '../../sql/print-expr.ts';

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

function fromEngine(value: DuckDBValue): unknown {
  return value instanceof DuckDBBlobValue ? value.bytes : value;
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
  return DuckDBScalarFunction.create({
    name: hostFunctionName(fn),
    parameterTypes: fn.takes.map(engineType),
    returnType: engineType(fn.gives),
    specialHandling: true,
    mainFunction: (_, input, output) => {
      const columns = input.getColumns();
      inTime(() => {
        for (let row = 0, count = input.rowCount; row < count; row++) {
          const args = columns.map((values) => fromEngine(values[row] as DuckDBValue));
          output.setItem(row, args.includes(null) ? null : toEngine(run(...(args as never[]))));
        }
      });
      output.flush();
    },
  });
}
