import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type CompiledFlow, compileFlow } from '../compile/compile-flow.ts';
import { StoreReads } from '../connectors/stores/store-reads.ts';
import { EngineError } from '../engines/engine.ts';
import { NOT_SENT } from '../steps/stores/call-facts.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import type { Checkpoints } from './checkpoints.ts';
import { FactFinder } from './fact-finder.ts';
import { type FlowOptions, settingsFor } from './flow-options.ts';
import { inSession, type Session } from './session.ts';
import { explainSourceFault } from './source-faults.ts';

function mayBeInTheData(error: unknown): boolean {
  return error instanceof EngineError && error.kind !== 'memory' && error.kind !== 'unsupported';
}

export function holdsCalls({ faults }: CompiledFlow): boolean {
  return faults.some(({ code }) => code === NOT_SENT);
}

/**
 * Compiles a flow against its data, and hands it to `work`. Check, preview and run all come this way.
 * `work` must be safe to start again: where a file proves less tidy than its start, it gets a second, slower plan.
 * No `call` is sent unless `maySend` approves, and then only for the slower plan, which is never tried again.
 */
export function withCompiled<T>(
  definition: FlowDefinition,
  options: FlowOptions & { readonly checkpoints?: Checkpoints },
  reach: 'headers' | 'rows',
  work: (flow: CompiledFlow, session: Session) => Promise<T>,
  maySend?: (flow: CompiledFlow, session: Session) => Promise<boolean>,
): Promise<T> {
  const { checkpoints } = options;
  const { engineChoice } = definition.catalog;
  const given = settingsFor(definition, options);
  // Only the first try uses the cache, so a copy that is damaged, or deleted meanwhile, does no harm.
  const copiesIn = options.cache === false ? undefined : definition.catalog.root;
  // A run, which alone has checkpoints, reads each file once.
  const downloads = options.cache === false || checkpoints ? undefined : options.session?.downloads;
  return inSession(options, async (outer) => {
    const engine = await outer.engines.chosen(options, engineChoice, reach === 'headers');
    const settings = { ...given, onCluster: outer.engines.named(options, engineChoice) === 'spark' };
    const compile = (finder: FactFinder): Promise<CompiledFlow> =>
      finder.complete(compileFlow(definition, settings, finder.facts));
    const scratch = mkdtempSync(join(outer.scratch, 'sources-'));
    const stores = new StoreReads(scratch, options.signal, outer.fence && outer.scratch, downloads);
    const session = { ...outer, stores, engine: stores.serving(engine) };
    try {
      try {
        const flow = await compile(
          new FactFinder(session, reach, options.signal, { scratch, copiesIn, checkpoints }),
        );
        if (!(maySend && holdsCalls(flow))) return await work(flow, session);
      } catch (error) {
        if (reach === 'headers' || !mayBeInTheData(error)) throw error;
      }
      const finder = new FactFinder(session, reach, options.signal, {
        scratch,
        checkpoints,
        depth: 'thorough',
      });
      if (maySend) finder.expectCalls();
      const held = await compile(finder);
      const explained =
        (flow: CompiledFlow) =>
        async (error: unknown): Promise<never> => {
          throw error instanceof EngineError ? await explainSourceFault(error, flow, finder.context) : error;
        };
      const sends =
        holdsCalls(held) &&
        finder.fault === undefined &&
        (await maySend?.(held, session).catch(explained(held)));
      const flow = sends ? await compile(finder.sendingCalls()) : held;
      if (finder.fault) throw await explainSourceFault(finder.fault, flow, finder.context);
      return await work(flow, session).catch(explained(flow));
    } finally {
      await stores.close();
      await stores.mirrors.discard();
      rmSync(scratch, { recursive: true, force: true });
    }
  });
}
