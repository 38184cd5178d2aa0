import { resolve } from 'node:path';
import type { CompiledFlow } from '../compile/compile-flow.ts';
import { diagnosticsOf } from '../compile/diagnostics.ts';
import type { Fence } from '../connectors/fence.ts';
import { realPath } from '../connectors/output/paths.ts';
import { planRetirements } from '../connectors/output/retire-sources.ts';
import { recover } from '../connectors/output/staging-area.ts';
import type { StoreReads } from '../connectors/stores/store-reads.ts';
import { type Diagnostic, FlowFailure } from '../errors.ts';
import { type FlowReference, openFlow } from '../project/open-flow.ts';
import { RUN_ID } from '../steps/sink/sink-plan.ts';
import { NOT_SENT } from '../steps/stores/call-facts.ts';
import { enforce, rehearse } from './before-calls.ts';
import { type CachedRows, cacheOutputs } from './cached-rows.ts';
import { Checkpoints } from './checkpoints.ts';
import { commitInOrder } from './commit-order.ts';
import { emptyJoins } from './empty-joins.ts';
import type { FlowOptions } from './flow-options.ts';
import { RemoteFiles } from './remote-files.ts';
import type { Session } from './session.ts';
import { type SourceReport, sourceReports } from './source-reports.ts';
import { type SinkReport, Staging } from './staging.ts';
import { StoreSinks } from './store-sinks.ts';
import { holdsCalls, withCompiled } from './with-compiled.ts';

export interface RunOptions extends FlowOptions {
  /** Called with a fraction from 0 to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
  /** Called once all rows are worked out, before any target changes. Throwing stops the run. */
  readonly beforeCommit?: (() => void) | undefined;
  /** How many rows to fetch of each cache sink that has `output: true`. */
  readonly cachedRows?: number | undefined;
  /** Keeps the checkpoints of incremental sources apart from those of the flow's other uses. */
  readonly checkpointKey?: string | undefined;
}

export interface RunReport {
  readonly flow: string;
  readonly seconds: number;
  readonly sources: readonly SourceReport[];
  readonly sinks: readonly SinkReport[];
  /** The inner joins that matched nothing, though both of their inputs had rows. */
  readonly emptyJoins: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** Only where `cachedRows` asks for them. */
  readonly cached?: readonly CachedRows[];
}

/** Where a run that died may have left work that this one would meet. */
function placesOf({ sinks, sources }: CompiledFlow, fence: Fence | undefined): string[] {
  const written = sinks.flatMap(({ target }) => {
    if (target === undefined || target.store) return [];
    const files = target.files.flatMap(({ name }) =>
      typeof name === 'string' ? [name.replace(RUN_ID, '')] : [],
    );
    return [target.folder, target.clear ?? '', ...files].map((path) => resolve(target.folder, path));
  });
  const read = sources.flatMap(({ request: { location } }) =>
    location.store ? [] : resolve(location.base, location.path),
  );
  for (const path of [...written, ...read]) fence?.(path);
  return [...written, ...read].map((path) => realPath(path));
}

async function isSureToStart(flow: CompiledFlow, session: Session, { signal }: RunOptions): Promise<boolean> {
  if (recover(placesOf(flow, session.fence))) return false;
  if (diagnosticsOf(flow, 'run').some(({ severity }) => severity === 'error')) return false;
  await rehearse(flow, session, signal);
  return true;
}

/** Undefined where it first had to put back files, which may be the flow's sources. */
async function runCompiled(
  flow: CompiledFlow,
  { engine, scratch, stores, fence }: Session,
  { signal, onProgress, beforeCommit, cachedRows, sinks: redirected = {} }: RunOptions,
  checkpoints: Checkpoints,
): Promise<Omit<RunReport, 'seconds'> | undefined> {
  if (recover(placesOf(flow, fence))) return undefined;
  const warnings = diagnosticsOf(flow, 'run');
  if (warnings.some(({ severity }) => severity === 'error'))
    throw new FlowFailure(warnings.filter(({ code }) => code !== NOT_SENT));
  if (holdsCalls(flow)) return undefined;
  const { checks } = flow;
  const remote = new RemoteFiles(flow, (stores as StoreReads).mirrors);
  const retirements = remote.planRetirements();
  for (const { to } of planRetirements(flow.sources.filter(({ request }) => !request.location.store)))
    if (to !== undefined) fence?.(to);
  const staging = new Staging(flow, engine, signal, fence);
  const storeSinks = new StoreSinks(flow, signal);
  try {
    const local = [...checks.map(({ offenders }) => offenders), ...(await staging.prepare())];
    const first = [...local, ...(await remote.outputs(engine, signal))];
    const caches = cacheOutputs(flow, cachedRows);
    const marked = flow.sources.filter(({ nextMark }) => nextMark !== undefined);
    const writes = [...first, ...(await storeSinks.outputs(scratch, fence && scratch))];
    const outputs = [...writes, ...marked.flatMap(({ nextMark }) => nextMark ?? []), ...caches.outputs];
    const execution = await engine
      .execute(outputs, {
        signal,
        onProgress,
        measure: true,
        onResult: (result, at) => enforce(checks[at], result),
      })
      .catch((error: unknown) => Promise.reject(staging.explain(error)));
    const report = {
      flow: flow.definition.name,
      sources: sourceReports(flow.sources, execution.rowsRead),
      sinks: [
        ...(await staging.finish(execution.results.slice(checks.length))),
        ...(await remote.finish(execution.results.slice(local.length))),
      ],
      emptyJoins: execution.sawEmptyJoin ? await emptyJoins(flow, engine, signal) : [],
      warnings,
      ...(cachedRows !== undefined && { cached: caches.rowsIn(execution.results) }),
    };
    // The engine's failures start the run again, so it has no part in anything from here on.
    await stores?.close();
    const pending = [
      ...staging.pending(retirements.some(({ to }) => to === undefined)),
      ...(await remote.prepare()),
      ...(await storeSinks.prepare(execution.results.slice(first.length))),
    ];
    const order = flow.sinks.toSorted((a, b) => a.saveOrder - b.saveOrder).map(({ output }) => output.step);
    for (const [at, { request, facts }] of marked.entries())
      checkpoints.reach(request, {
        mark: execution.results[writes.length + at]?.rows[0]?.[0] ?? facts.checkpoint?.mark ?? null,
      });
    // Rows that went to another file have yet to reach the sink's own place.
    const advances = Object.keys(redirected).length === 0;
    if (advances) checkpoints.verify();
    if (flow.sinks.length > 0) beforeCommit?.();
    const sinks = [...report.sinks, ...storeSinks.reports(await commitInOrder(pending, order))];
    if (advances) checkpoints.save();
    await remote.retire(retirements);
    return { ...report, sinks: sinks.sort((a, b) => order.indexOf(a.step) - order.indexOf(b.step)) };
  } finally {
    await storeSinks.discard();
    await staging.discard();
    await remote.discard();
  }
}

/** Runs a flow, and writes all of its sinks or none. Throws a `WeirError` for a fault in the flow or its data. */
export async function runFlow(reference: FlowReference, options: RunOptions = {}): Promise<RunReport> {
  const started = performance.now();
  const definition = await openFlow(reference, options);
  for (;;) {
    const checkpoints = new Checkpoints(definition, options.checkpointKey);
    const report = await withCompiled(
      definition,
      { ...options, checkpoints },
      'rows',
      (flow, session) => runCompiled(flow, session, options, checkpoints),
      (flow, session) => isSureToStart(flow, session, options),
    );
    if (report !== undefined) return { ...report, seconds: Math.round(performance.now() - started) / 1000 };
  }
}
