import { statSync } from 'node:fs';
import { countRows } from '../../expressions/build.ts';
import { LONG, STRING } from '../../expressions/types.ts';
import { aggregate, scan } from '../../plan/build.ts';
import { type Output, unnamed } from '../../plan/output.ts';
import { columnSource, type RelationOf } from '../../plan/relation.ts';
import type { JsonTable, ParquetTable } from '../../plan/tables/typed.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { printDescription } from '../../sql/spark/statements.ts';
import { hasColumns, hasPlainPaths, isReadable, type View, viewOf } from '../../sql/spark/tables.ts';
import { type Engine, EngineError } from '../engine.ts';
import type { SharedStorage } from '../shared-storage.ts';
import type { Cluster } from './cluster.ts';
import { rowsFrom } from './rows.ts';
import type { StagingFolders } from './staging-folders.ts';

/** One task holds all the rows of an array in its memory. */
const LARGEST_ARRAY_BYTES = 64 << 20;

interface Reach {
  readonly cluster: Cluster;
  readonly folders: StagingFolders;
  readonly signal: AbortSignal | undefined;
  /** The cluster reads whatever it can fail on, where it would not read it exactly. Otherwise, only what is proven. */
  readonly isTrusting: boolean;
}

/** A rewritten copy has its numbers in quotes, which Spark does not take. */
function suitsSpark({ form, files }: JsonTable, { cluster, folders }: Reach): boolean {
  return files.every(
    (file) =>
      (folders.boundAt(file) || !file.startsWith(cluster.scratch)) &&
      (form !== 'array' || statSync(file).size <= LARGEST_ARRAY_BYTES),
  );
}

async function isTypedAlike(table: ParquetTable, view: View, { cluster, signal }: Reach): Promise<boolean> {
  try {
    const { batches } = await cluster.client.query(printDescription(view), { signal, views: [view] });
    return hasColumns(table, rowsFrom(batches, [STRING, STRING]));
  } catch (error) {
    if (error instanceof EngineError) return false;
    throw error;
  }
}

/** Undefined where the cluster cannot read the scan's files itself. */
export async function viewOfScan({ table }: RelationOf<'scan'>, reach: Reach): Promise<View | undefined> {
  const { cluster, folders, isTrusting } = reach;
  const urls = table.files.flatMap((file) => folders.urlOf(file) ?? []);
  if (!isReadable(table) || !hasPlainPaths(table) || urls.length < table.files.length) return undefined;
  const name = cluster.newName();
  if (table.format === 'parquet' && !(isTrusting && table.isPlain)) {
    const view = viewOf(name, table, urls, false);
    return (await isTypedAlike(table, view, reach)) ? view : undefined;
  }
  return isTrusting && (table.format !== 'json' || suitsSpark(table, reach))
    ? viewOf(name, table, urls)
    : undefined;
}

/** Whether the local engine could not read some file of the plan as it is. */
export function lacksScanned(
  plan: readonly Output[],
  shared: readonly SharedStorage[],
  onlyFirstRows: boolean,
): boolean {
  return nodesOf(plan).some(
    (node) =>
      node.kind === 'scan' &&
      node.table.files.some((file) => shared.some((storage) => storage.lacks(file, onlyFirstRows))),
  );
}

/** Text that may have escapes is read here only once all of it has been looked at, which this failure brings about. */
export async function fetchScanned(plan: readonly Output[], shared: readonly SharedStorage[]): Promise<void> {
  for (const node of nodesOf(plan)) {
    if (node.kind !== 'scan') continue;
    const { table, step } = node;
    for (const storage of shared.filter((each) => table.files.some((file) => each.lacks(file, false)))) {
      if (table.format === 'delimited' && table.escape !== '') {
        const message = 'only the start of a file has been looked at';
        throw new EngineError({ kind: 'data', message, hint: undefined, step, sql: '', detail: message });
      }
      await storage.fetch(table.files);
    }
  }
}

/** Parquet files state their counts in their footers, and JSON was counted with its types, which spares the cluster a job. */
export async function statedRows(
  { table, step = '' }: RelationOf<'scan'>,
  local: Engine,
  signal: AbortSignal | undefined,
): Promise<number> {
  if (table.format === 'json' && table.rows !== undefined) return table.rows;
  const column = columnSource()('rows', LONG);
  const input = aggregate(scan(table, [], 0), [], [{ column, value: countRows() }]);
  const { results } = await local.execute([{ step, input, columns: unnamed([column]) }], { signal });
  return Number(results[0]?.rows[0]?.[0]);
}
