import type { Holding } from '../../src/server/listing.ts';
import { textOption } from '../editing/summary.ts';
import { useFlow } from '../flow/flow-context.ts';
import { useStep } from '../forms/step-context.ts';
import { useStudio } from '../state/studio.ts';

/** The options that say where in a connection the rows are. */
export const PLACES: Readonly<Record<Holding, readonly string[]>> = {
  files: ['container', 'folderPath', 'fileName'],
  tables: ['schemaName', 'tableName'],
  documents: ['container'],
  rest: ['entity'],
};

const MARKS = ['insertable', 'updateable', 'upsertable', 'deletable'];

/** The options that matter first. */
export const STORE_OPTIONS: Readonly<
  Record<Exclude<Holding, 'files'>, Readonly<Record<'source' | 'sink', readonly string[]>>>
> = {
  tables: {
    source: ['enableCdc', 'waterMarkColumn'],
    sink: ['keys', ...MARKS, 'truncate', 'recreate', 'preSQLs', 'postSQLs', 'errorHandlingOption'],
  },
  documents: {
    source: ['systemColumns', 'enableChangeFeed'],
    sink: ['partitionKey', ...MARKS, 'recreate', 'errorHandlingOption'],
  },
  rest: {
    source: ['httpMethod', 'queryParameters', 'paginationRules'],
    sink: ['insertHttpMethod', 'rowRelativeUrl', 'batchSize', 'errorHandlingOption'],
  },
};

export function holdingOf(connection: string | undefined): Holding {
  const { connections = [] } = useStudio.getState().project ?? {};
  return connections.find(({ name }) => name.toLowerCase() === connection?.toLowerCase())?.holds ?? 'files';
}

/** The connection that the step names itself, and what the step finds there. */
export function useConnection(): { readonly connection: string; readonly holds: Holding } {
  const [{ script, linkOf }, step] = [useFlow(), useStep()];
  const connection = textOption(script, step, 'connection') ?? linkOf(step.name)?.connection ?? '';
  const holds = useStudio(() => holdingOf(connection));
  // A web server has files too.
  const isWebFile = holds === 'rest' && textOption(script, step, 'format') !== 'rest';
  return { connection, holds: isWebFile ? 'files' : holds };
}
