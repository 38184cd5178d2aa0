import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EngineError, type Rows } from '../../../engines/engine.ts';
import { WeirError } from '../../../errors.ts';
import { MAX_PRECISION, named, STRING } from '../../../expressions/types.ts';
import type { ParquetTable } from '../../../plan/tables/typed.ts';
import { printParquetCounts, printParquetSchemas } from '../../../sql/duckdb/tables/typed.ts';
import type { SourceRequest } from '../../../steps/source/source-facts.ts';
import type { FormatReader, ReadContext, SourceFile } from '../format-reader.ts';
import { runsOf } from '../runs.ts';
import { typeFromEngine } from './engine-type.ts';

/** About how much larger the same rows are as text, which is what the plan compares sizes in. */
const EXPANSION = 3;

const PLAIN_TYPE = /^(BOOLEAN|INTEGER|BIGINT|FLOAT|DOUBLE|DATE|VARCHAR|DECIMAL\(.*\))$/;

interface FileSchema {
  readonly columns: ParquetTable['columns'];
  readonly notes: readonly string[];
}

/** A Delta table's folder also holds rows that were deleted or replaced. Only its log tells which. */
export function refuseDelta(files: readonly Pick<SourceFile, 'path' | 'name'>[]): void {
  const seen = new Set<string>();
  for (const { path, name } of files) {
    for (let folder = dirname(path); !seen.has(folder); folder = dirname(folder)) {
      seen.add(folder);
      if (existsSync(join(folder, '_delta_log')))
        throw new WeirError(
          'unsupported',
          `${name} is part of a Delta Lake table, which Weir does not read`,
          {
            hint: 'its files also hold deleted rows: export the table to plain Parquet, in another folder',
          },
        );
    }
  }
}

async function schemaRows(files: readonly SourceFile[], { engine, signal }: ReadContext): Promise<Rows> {
  try {
    return await engine.query(printParquetSchemas(files.map(({ path }) => path)), signal);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    const file = files.length === 1 ? files[0] : files.find(({ path }) => error.detail.includes(path));
    if (file === undefined || error.kind === 'memory' || /permission/i.test(error.message)) throw error;
    throw new WeirError('bad-parquet', `${file.name} is not a whole Parquet file`, {
      hint: 'it may be cut off, encrypted or of another format, which format: can name',
      cause: error,
    });
  }
}

/** For the report of a run, which alone has checkpoints: a scan that skips rows by a filter does not count them. */
async function rowCounts(
  files: readonly SourceFile[],
  { engine, signal, checkpoints }: ReadContext,
): Promise<Map<string, number> | undefined> {
  if (checkpoints === undefined) return undefined;
  const counted = await engine.query(printParquetCounts(files.map(({ path }) => path)), signal);
  return new Map(counted.map(([path, rows]) => [String(path), Number(rows)]));
}

/** `nodes` are a schema's, depth first, from its root. */
function schemaOf(nodes: Rows, declared: SourceRequest['declared']): FileSchema {
  const columns: ParquetTable['columns'][number][] = [];
  const notes = new Set<string>();
  let inside = 0;
  for (const [given, spelled, children, digits] of nodes.slice(1)) {
    if (inside === 0) {
      const name = String(given) || `Column_${columns.length + 1}`;
      const asText = spelled === 'TIMESTAMP_NS' && named(declared, name)[0]?.type.kind === 'string';
      const type = asText ? STRING : typeFromEngine(String(spelled));
      columns.push({ name, type, isVariant: spelled === 'VARIANT' });
    } else inside--;
    inside += Number(children);
    const column = columns.at(-1);
    if (/^TIMESTAMP\w*_NS/.test(String(spelled)) && column?.type !== STRING)
      notes.add(`${column?.name} is stored in nanoseconds, and read to the microsecond`);
    if (Number(digits) > MAX_PRECISION)
      notes.add(`${column?.name} is a decimal of more than ${MAX_PRECISION} digits, and read as a double`);
  }
  return { columns, notes: [...notes] };
}

export const parquetReader: FormatReader = {
  async describe(files, { declared }, context) {
    refuseDelta(files);
    const schemas = new Map(
      (await schemaRows(files, context)).flatMap(([paths, nodes]) =>
        (paths as string[]).map((path) => [path, nodes as Rows]),
      ),
    );
    const counts = await rowCounts(files, context);
    const nodesOf = ({ path }: SourceFile): Rows => schemas.get(path) ?? [];
    // The engine would cast every file to the first one's types, so files that differ at all are read apart.
    return runsOf(files, nodesOf).map((run) => {
      const { columns, notes } = schemaOf(nodesOf(run[0]), declared);
      const paths = run.map(({ path }) => path);
      const isPlain = nodesOf(run[0])
        .slice(1)
        .every(([name, spelled]) => name !== '' && PLAIN_TYPE.test(String(spelled)));
      return {
        table: { format: 'parquet', files: paths, columns, isPlain: isPlain && notes.length === 0 },
        originals: paths,
        columns: columns.map(({ name, type }) => ({ name, type })),
        bytes: EXPANSION * run.reduce((total, { bytes }) => total + bytes, 0),
        notes,
        provisional: false,
        rows: counts && paths.reduce((total, path) => total + (counts.get(path) ?? 0), 0),
      };
    });
  },
  locate: async ({ name }, rows) => rows.map((row) => `${name}, row ${row + 1}`),
};
