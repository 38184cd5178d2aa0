import type { RowStore, ScriptParameter, ScriptResult } from '../../connectors/stores/row-store.ts';
import { withRowStore } from '../../connectors/stores/schemes.ts';
import { WeirError } from '../../errors.ts';
import { type FactoryObject, type FactoryValue, isList, textOf } from '../../factory-expressions/values.ts';
import { storeOf } from '../../project/connections.ts';
import type { Problem, UrlStore } from '../../steps/support/catalog.ts';
import { wrongStore } from '../../steps/support/location-rows.ts';
import { type ActivityContext, type CheckContext, declareActivity } from '../activity.ts';
import { cachedObjects } from '../data/cached-rows.ts';
import { type Field, type Reference, recordOf } from '../fields.ts';
import { withTimeout } from '../run/timeout.ts';

const CONNECTION = {
  kind: 'connection',
  at: ['linkedServiceName'],
  required: true,
  summary: 'The database.',
} as const satisfies Field;

function databaseProblems(connection: Reference | undefined, { project, activity }: CheckContext): Problem[] {
  if (connection === undefined) return [];
  const { store, problems } = storeOf(project, connection.name);
  return [
    ...problems,
    ...wrongStore(store, 'tables', activity.name).map((problem) => ({ ...problem, hint: undefined })),
  ];
}

function parameterOf(
  name: string,
  { value = null, type = 'String', direction = 'Input' }: FactoryObject,
): ScriptParameter {
  if (direction !== 'Input')
    throw new WeirError('unsupported', `Weir has no output parameters, such as ${name}`);
  const text = textOf(value);
  if (value === null) return { name, value };
  if (type === 'Boolean') return { name, value: /^(true|1)$/i.test(text) };
  // As a number, a long one would lose digits.
  const isNumber = /^(Int\d*|Double|Single)$/.test(textOf(type)) && String(Number(text)) === text;
  return { name, value: isNumber ? Number(text) : text };
}

function blocksOf(scripts: readonly FactoryValue[]): { text: string; parameters: ScriptParameter[] }[] {
  return scripts.map(recordOf).map(({ text = '', parameters }) => ({
    text: textOf(text),
    parameters: (isList(parameters) ? parameters : [])
      .map(recordOf)
      .map((each) => parameterOf(textOf(each.name ?? ''), each)),
  }));
}

function inDatabase<T>(
  { name }: Reference,
  { project, signal, committing }: Pick<ActivityContext, 'project' | 'signal' | 'committing'>,
  work: (session: Required<RowStore>) => Promise<T>,
): Promise<T> {
  return withRowStore(
    storeOf(project, name).store as UrlStore,
    { access: 'write', signal },
    async (session) => {
      await session.test();
      committing();
      return work(session as Required<RowStore>);
    },
  );
}

export const script = declareActivity({
  type: 'Script',
  summary: 'Runs SQL as written in a database. Its output has `resultSets` and `recordsAffected`.',
  hasPolicy: true,
  fields: {
    connection: CONNECTION,
    scripts: { kind: 'list', required: true, summary: 'Each has a `text`, and perhaps `parameters`.' },
    scriptBlockExecutionTimeout: {
      kind: 'duration',
      fallback: '02:00:00',
      summary: 'How long they may take.',
    },
  },
  effect: (settings) => settings,
  check({ connection, scripts = [] }, context) {
    blocksOf(scripts);
    return databaseProblems(connection, context);
  },
  async run({ connection, scripts, scriptBlockExecutionTimeout }, context) {
    const blocks = blocksOf(scripts);
    const results: ScriptResult[] = [];
    await withTimeout(scriptBlockExecutionTimeout, context.signal, (signal) =>
      inDatabase(connection, { ...context, signal }, async (session) => {
        for (const { text, parameters } of blocks) results.push(await session.runScript(text, parameters));
      }),
    );
    const resultSets = results
      .flatMap((result) => result.resultSets)
      .map((set) => ({ rowCount: set.rows.length, rows: cachedObjects({ ...set, step: 'a result' }) }));
    const recordsAffected = results.reduce((total, { rowsAffected }) => total + rowsAffected, 0);
    return { resultSetCount: resultSets.length, recordsAffected, resultSets };
  },
});

export const storedProcedure = declareActivity({
  type: 'SqlServerStoredProcedure',
  summary: 'Calls a stored procedure.',
  hasPolicy: true,
  keepsOutput: true,
  fields: {
    connection: CONNECTION,
    storedProcedureName: { kind: 'text', required: true, summary: 'The procedure.' },
    storedProcedureParameters: {
      kind: 'object',
      fallback: {},
      summary: 'A `value` and a `type` for each name.',
    },
  },
  effect: (settings) => settings,
  check: ({ connection }, context) => databaseProblems(connection, context),
  async run({ connection, storedProcedureName, storedProcedureParameters }, context) {
    const parameters = Object.entries(storedProcedureParameters).map(([name, each]) =>
      parameterOf(name, recordOf(each)),
    );
    await inDatabase(connection, context, (session) =>
      session.callProcedure(storedProcedureName, parameters),
    );
    return {};
  },
});
