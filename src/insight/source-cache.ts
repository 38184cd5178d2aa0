import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { stepKey } from '../compile/step-order.ts';
import { findStream } from '../compile/streams.ts';
import { type CopyKey, copyKey, hasCopyKey } from '../connectors/copies/copy-key.ts';
import {
  type CopyDescription,
  clearCopies,
  copyBudget,
  findCopy,
  isBeingCopiedTo,
  keepCopy,
  startCopy,
} from '../connectors/copies/copy-store.ts';
import { ifPossible } from '../connectors/owned-folder.ts';
import { WeirError } from '../errors.ts';
import { compute } from '../plan/build.ts';
import { cellText, isWrittenAsIs, joinedCells, USUAL_STYLE } from '../plan/cell-text.ts';
import { unnamed } from '../plan/output.ts';
import { LineOrigins } from '../plan/rewrites/shaped/line-origins.ts';
import type { LineFiles } from '../plan/tables/line-files.ts';
import { columnsAfter } from '../plan/traverse.ts';
import { type FlowReference, openFlow } from '../project/open-flow.ts';
import type { FlowOptions } from '../run/flow-options.ts';
import { inSession, type Session } from '../run/session.ts';
import { sourceNotes } from '../run/source-reports.ts';
import { withCompiled } from '../run/with-compiled.ts';
import type { SourceCopy, SourcePlan } from '../steps/source/source-facts.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';

/** Smaller files are read about as fast as their copies would be. A workbook is slow at any size. */
const LEAST_BYTES = {
  delimited: 2_000_000,
  json: 1_000_000,
  excel: 20_000,
};

function keyOf({ request, facts }: SourcePlan): CopyKey {
  return copyKey(request, facts.chosen ?? []);
}

/** The steps of the sources that have no copy, and would gain from one; none while a copy is being made. */
export function sourcesToCopy({ catalog }: FlowDefinition, sources: readonly SourcePlan[]): string[] {
  const gains = (source: SourcePlan): boolean => {
    const { facts, request } = source;
    if (
      facts.format === 'parquet' ||
      !hasCopyKey(request) ||
      facts.copy !== undefined ||
      request.options.badValues === 'reject' ||
      source.step.includes('@')
    )
      return false;
    const key = keyOf(source);
    return key.bytes >= LEAST_BYTES[facts.format] && findCopy(catalog.root, key) === undefined;
  };
  return copyBudget() > 0 && !isBeingCopiedTo(catalog.root)
    ? sources.filter((source) => ifPossible(() => gains(source))).map(({ step }) => step)
    : [];
}

/** Undefined unless these are the lines of the source's own files, and of all of them. */
function layoutOf(lines: LineFiles | undefined, { facts }: SourcePlan): SourceCopy['lines'] {
  if (lines === undefined || !isDeepStrictEqual(lines.files, facts.chosen)) return undefined;
  const { skipRows, lineEnd, hasBreaks, itemIndent } = lines;
  return { skipRows, lineEnd, hasBreaks, itemIndent };
}

/** Reads a source to its end, into a file. Null where its rows cannot all be read. */
async function writeRows(
  definition: FlowDefinition,
  step: string,
  path: string,
  options: FlowOptions,
): Promise<CopyDescription> {
  try {
    return await withCompiled({ ...definition, upTo: [step] }, options, 'rows', async (flow, { engine }) => {
      const [source, stream] = [
        flow.sources.find((each) => each.step === step),
        findStream(flow.steps, step),
      ];
      if (
        source === undefined ||
        stream === undefined ||
        stream.fields.length === 0 ||
        !flow.steps.get(stepKey(step))?.runnable
      )
        return null;
      const cells = stream.fields.map(({ column }) => column);
      // With its rows as ready lines, a run to CSV is faster from the copy than from the file.
      const endsWithLine =
        source.facts.format === 'delimited' && cells.length > 1 && cells.every(isWrittenAsIs);
      const value = joinedCells(
        cells.map((cell) => cellText(cell, USUAL_STYLE)),
        USUAL_STYLE,
      );
      const lines = endsWithLine ? [{ column: columnsAfter([stream.plan])('line', value.type), value }] : [];
      const columns = unnamed([...cells, ...lines.map(({ column }) => column)]);
      const { results } = await engine.execute(
        [
          {
            step,
            input: compute(stream.plan, lines),
            columns,
            endsWithLine,
            write: { format: 'parquet', compression: 'lz4', path },
          },
        ],
        { signal: options.signal },
      );
      const [documents] =
        new LineOrigins('json', () => undefined).sourcesOf(stream.plan, stream.fields) ?? [];
      return {
        columns: stream.fields.map(({ name, column, drifted }) => ({ name, type: column.type, drifted })),
        notes: sourceNotes(source),
        conventions: source.conventions,
        endsWithLine,
        lines: layoutOf(results[0]?.lines ?? documents?.lines, source),
        rows: results[0]?.count ?? 0,
        fileBytes: stream.plan.bytes,
      };
    });
  } catch (error) {
    if (error instanceof WeirError) return null;
    throw error;
  }
}

async function copySource(
  definition: FlowDefinition,
  source: SourcePlan,
  options: FlowOptions,
): Promise<boolean> {
  const { root } = definition.catalog;
  const key = keyOf(source);
  await setTimeout(Math.min(2000, Math.max(0, key.reliableFrom - Date.now())), undefined, {
    signal: options.signal,
  });
  const draft = startCopy(root);
  try {
    const description = await writeRows(definition, source.step, draft.rowsFile, options);
    const [after] = await sourcesOf(definition, [source.step], options);
    const isUnchanged = after !== undefined && keyOf(after).name === key.name;
    if (isUnchanged) keepCopy(root, key, draft, description);
    return isUnchanged && description !== null;
  } finally {
    draft.remove();
  }
}

function sourcesOf(
  definition: FlowDefinition,
  upTo: readonly string[] | undefined,
  options: FlowOptions,
): Promise<readonly SourcePlan[]> {
  return withCompiled({ ...definition, upTo }, options, 'headers', async ({ sources }) => sources);
}

function copySources(
  definition: FlowDefinition,
  steps: readonly string[] | undefined,
  options: FlowOptions,
): Promise<string[]> {
  return inSession(options, async (session) => {
    const sources = await sourcesOf(definition, steps, { ...options, session });
    const copied: string[] = [];
    for (const source of sources) {
      if (
        sourcesToCopy(definition, [source]).length > 0 &&
        (await copySource(definition, source, { ...options, session }))
      )
        copied.push(source.step);
    }
    return copied;
  });
}

/** Copies a flow's large sources, or those that lead to `steps`, into the cache. Gives the steps that it copied. */
export async function cacheSources(
  reference: FlowReference,
  options: FlowOptions & { readonly steps?: readonly string[] | undefined } = {},
): Promise<string[]> {
  return copySources(await openFlow(reference, options), options.steps, options);
}

/** Deletes the cache of a flow's project. */
export async function clearCache(reference: FlowReference, options: FlowOptions = {}): Promise<void> {
  clearCopies((await openFlow(reference, options)).catalog.root);
}

const busy = new WeakSet<Session>();

/** Copies on an engine of its own, so that the session's stays free, and stops when the session closes. */
export function copyInBackground(
  definition: FlowDefinition,
  steps: readonly string[],
  options: FlowOptions,
  session: Session,
): void {
  if (steps.length === 0 || busy.has(session)) return;
  busy.add(session);
  copySources(definition, steps, { ...options, session: undefined, signal: session.closed })
    // The cache only saves time, and a preview of the same rows reports any fault in them.
    .catch(() => undefined)
    .finally(() => busy.delete(session));
}
