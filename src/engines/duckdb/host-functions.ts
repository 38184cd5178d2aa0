import { createContext, Script } from 'node:vm';
import {
  BIGINT,
  BLOB,
  BOOLEAN,
  blobValue,
  DOUBLE,
  DuckDBBlobValue,
  type DuckDBDataChunk,
  DuckDBScalarFunction,
  type DuckDBType,
  type DuckDBValue,
  INTEGER,
  LIST,
  listValue,
  VARCHAR,
} from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import type { HostFunction } from '../../expressions/expr.ts';
import type { Type } from '../../expressions/types.ts';
import { hostFunctionName } from '../../sql/print-expr.ts';

const SLOT_BYTES = 16;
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

/** Whether no row is null, and each has the same text or the address of the same. */
function isOneText({ rowCount, chunk }: DuckDBDataChunk, at: number): boolean {
  const vector = bindings.data_chunk_get_vector(chunk, at);
  if (bindings.vector_get_validity(vector, Math.ceil(rowCount / 64) * 8)) return false;
  const slots = bindings.vector_get_data(vector, rowCount * SLOT_BYTES);
  return Buffer.compare(slots.subarray(SLOT_BYTES), slots.subarray(0, -SLOT_BYTES)) === 0;
}

/** The driver copies each text out of the engine, which costs more than most functions do. A constant is read once. */
function valuesOf(input: DuckDBDataChunk, at: number, { kind }: Type): readonly unknown[] {
  const vector = input.getColumnVector(at);
  if (kind === 'string' && isOneText(input, at)) return Array(input.rowCount).fill(vector.getItem(0));
  return vector.toArray().map((value) => (value instanceof DuckDBBlobValue ? value.bytes : value));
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
