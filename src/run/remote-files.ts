import { join } from 'node:path';
import type { CompiledFlow } from '../compile/compile-flow.ts';
import { isWithin } from '../connectors/output/paths.ts';
import { planRetirements, type Retirement, retire } from '../connectors/output/retire-sources.ts';
import type { Mirror } from '../connectors/stores/files/mirror.ts';
import type { Mirrors } from '../connectors/stores/files/mirrors.ts';
import type { PendingCommit } from '../connectors/stores/row-store.ts';
import type { Engine, OutputResult } from '../engines/engine.ts';
import { WeirError } from '../errors.ts';
import type { Output } from '../plan/output.ts';
import type { SinkPlan, SinkTarget } from '../steps/sink/sink-plan.ts';
import { type SinkReport, Staging } from './staging.ts';

interface MirroredSink extends SinkPlan {
  readonly target: SinkTarget;
  readonly mirror: Mirror;
}

/**
 * What one attempt at a run does to files on other machines. Their sinks are staged in the stores' mirrors, under all
 * the rules of a local folder, and uploaded from there.
 */
export class RemoteFiles {
  private readonly flow: CompiledFlow;
  private readonly mirrors: Mirrors;
  private readonly sinks: MirroredSink[] = [];
  private staging: Staging | undefined;

  constructor(flow: CompiledFlow, mirrors: Mirrors) {
    this.flow = flow;
    this.mirrors = mirrors;
  }

  /** The outputs for the engine to run. */
  async outputs(engine: Engine, signal: AbortSignal | undefined): Promise<Output[]> {
    for (const sink of this.flow.sinks.toSorted((a, b) => a.saveOrder - b.saveOrder)) {
      if (sink.target?.store === undefined) continue;
      const { store, ...target } = sink.target;
      const mirror = await this.mirrors.of(store);
      const [folder, clear] = [target.folder, target.clear].map((path) =>
        path === undefined ? path : join(mirror.root, path, '.'),
      );
      const refuse = (reason: string, hint: string): never => {
        throw new WeirError('write', `${sink.output.step} cannot write to ${store.connection}: ${reason}`, {
          hint,
        });
      };
      if (store.holds.includes('rest'))
        refuse('a web server takes no files', "to send it rows, write format: 'rest'");
      if (clear === mirror.root) refuse('truncate would clear every container', "add container: 'name'");
      this.sinks.push({ ...sink, mirror, target: { ...target, folder: folder as string, clear } });
    }
    if (this.sinks.length === 0) return [];
    this.staging = new Staging({ ...this.flow, sinks: this.sinks }, engine, signal);
    return this.staging.prepare().catch((error: unknown) => Promise.reject(this.inStoreTerms(error)));
  }

  /** Completes the staged files, from a result for each output. */
  async finish(results: readonly OutputResult[]): Promise<SinkReport[]> {
    const reports = await this.staging
      ?.finish(results)
      .catch((error: unknown) => Promise.reject(this.inStoreTerms(error)));
    return (reports ?? []).map((report) => ({ ...report, path: this.shown(report.path) }));
  }

  async prepare(): Promise<PendingCommit[]> {
    const pending: PendingCommit[] = [];
    for (const mirror of new Set(this.sinks.map((sink) => sink.mirror))) {
      const { prepareUpload } = await import('../connectors/stores/files/upload.ts');
      const own = this.sinks.filter((sink) => sink.mirror === mirror);
      pending.push(
        await prepareUpload(mirror, {
          steps: own.map(({ output }) => output.step),
          files: this.staging?.files.filter(({ target }) => isWithin(mirror.root, target)) ?? [],
          cleared: own.flatMap(({ target }) => target.clear ?? []),
        }),
      );
    }
    return pending;
  }

  /** For the sources' files, here and in the stores. */
  planRetirements(): Retirement[] {
    try {
      return planRetirements(this.flow.sources);
    } catch (error) {
      throw this.inStoreTerms(error);
    }
  }

  /** Deletes or moves the sources' files, here and in the stores. */
  async retire(retirements: readonly Retirement[]): Promise<void> {
    const failures: string[] = [];
    let local = retirements;
    for (const mirror of this.mirrors.all) {
      const { retireRemote } = await import('../connectors/stores/files/retire-remote.ts');
      const own = local.filter(({ file }) => isWithin(mirror.root, file));
      local = local.filter(({ file }) => !isWithin(mirror.root, file));
      failures.push(...(await retireRemote(mirror, own)));
    }
    retire(local, failures);
  }

  /** The error without the mirrors' paths. */
  private inStoreTerms(error: unknown): unknown {
    if (!(error instanceof WeirError) || this.shown(error.message) === error.message) return error;
    return Object.assign(error, { message: this.shown(error.message) });
  }

  async discard(): Promise<void> {
    await this.staging?.discard();
  }

  private shown(text: string): string {
    return this.mirrors.all.reduce((shown, mirror) => mirror.inStoreTerms(shown), text);
  }
}
