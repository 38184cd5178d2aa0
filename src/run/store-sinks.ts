import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CompiledFlow } from '../compile/compile-flow.ts';
import { GrowingFile } from '../connectors/stores/growing-file.ts';
import type { Landed, PendingCommit, RowStore, StagedWrite } from '../connectors/stores/row-store.ts';
import { openRowStore } from '../connectors/stores/schemes.ts';
import type { OutputResult } from '../engines/engine.ts';
import { WeirError } from '../errors.ts';
import type { Output } from '../plan/output.ts';
import type { StoreTarget } from '../steps/sink/sink-plan.ts';
import { stagedOutput } from '../steps/sink/staged-rows.ts';
import { countOf } from '../steps/source/wording.ts';
import { RefusedRows } from './refused-rows.ts';
import type { SinkReport } from './staging.ts';

interface StoreSink {
  readonly step: string;
  readonly target: StoreTarget;
  readonly session: RowStore;
  readonly file: GrowingFile;
  readonly refused: RefusedRows;
  readonly notes: string[];
  rows: number;
}

const COUNTS = ['inserted', 'updated', 'upserted', 'deleted'] as const;

/** The sinks of one attempt at a run that write to stores of rows. No store is contacted before it has rows to take. */
export class StoreSinks {
  private readonly flow: CompiledFlow;
  private readonly signal: AbortSignal | undefined;
  /** By URL, so that two connections to one database share its transaction. */
  private readonly sessions = new Map<string, RowStore>();
  private readonly sinks: StoreSink[] = [];
  private early: Promise<PendingCommit[]> | undefined;
  private folder: string | undefined;

  constructor(flow: CompiledFlow, signal: AbortSignal | undefined) {
    this.flow = flow;
    this.signal = signal;
  }

  /** The outputs for the engine to run. */
  async outputs(scratch: string, confinedTo?: string): Promise<Output[]> {
    const outputs: Output[] = [];
    for (const { output, store: target } of this.flow.sinks.toSorted((a, b) => a.saveOrder - b.saveOrder)) {
      if (target === undefined) continue;
      const { step } = output;
      const { store } = target.location;
      const session =
        this.sessions.get(store.url()) ??
        (await openRowStore(store, { access: 'write', signal: this.signal, confinedTo }));
      this.sessions.set(store.url(), session);
      this.folder ??= mkdtempSync(join(scratch, 'sinks-'));
      const path = join(this.folder, String(this.sinks.length));
      const refused = new RefusedRows(step, target, this.flow.definition.catalog.root);
      this.sinks.push({ step, target, session, file: new GrowingFile(path), refused, notes: [], rows: 0 });
      outputs.push(stagedOutput(step, target, session.formFor(target), path, this.flow.newColumn));
      if (target.skipped) outputs.push(target.skipped);
    }
    this.loadEarly();
    return outputs;
  }

  /** Hands each store its rows, from a result for each output. */
  async prepare(results: readonly OutputResult[]): Promise<PendingCommit[]> {
    const waiting = [...results];
    for (const sink of this.sinks) {
      sink.rows = waiting.shift()?.count ?? 0;
      sink.file.complete(sink.rows);
      for (const [mark, count] of (sink.target.skipped && waiting.shift()?.rows) ?? [])
        sink.notes.push(`skipped ${countOf(Number(count), 'row')} marked to ${mark}, which the sink forbids`);
    }
    return this.early ?? this.load();
  }

  /** Once all has landed. As in ADF, refused rows fail the run even so, unless the sink says otherwise. */
  reports(landed: readonly Landed[]): SinkReport[] {
    const reports = this.sinks.map(({ step, target, rows, refused, notes }) => {
      const counts = landed.find((each) => each.step === step);
      const done = COUNTS.flatMap((name) =>
        counts?.[name] ? [`${counts[name].toLocaleString('en-US')} ${name}`] : [],
      );
      const all = [
        ...(target.action ? [done.join(', ') || 'no row changed'] : []),
        ...notes,
        ...refused.keep(),
      ];
      return {
        ...counts,
        step,
        path: target.location.name,
        rows: rows - refused.count,
        ...(refused.count > 0 && { refused: refused.count }),
        notes: all,
      };
    });
    const failed = this.sinks.filter(
      ({ refused, target }) => refused.count > 0 && !target.options.reportSuccessOnError,
    );
    if (failed.length === 0) return reports;
    const lines = failed.map(({ step, refused }) => `${step}: ${refused.summary}`);
    throw new WeirError('refused-rows', [...lines, 'all other rows of every sink have landed'].join('\n'), {
      hint: 'set reportSuccessOnError: true to count such a run as a success',
    });
  }

  /** Rolls back whatever has not been committed. */
  async discard(): Promise<void> {
    for (const { file } of this.sinks) file.abandon();
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
    for (const { refused } of this.sinks) refused.discard();
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true });
  }

  /**
   * Lets a lone sink's store take rows as the engine writes them, which is after the flow's checks. A source's open
   * snapshot could keep the load waiting for a lock.
   */
  private loadEarly(): void {
    const [sink, other] = this.sinks;
    if (other || !sink?.session.loadsEarly?.(sink.target)) return;
    if (this.flow.sources.some(({ request }) => request.rows)) return;
    this.early = sink.file.started().then(() => this.load());
    // A failure of the engine comes first. Otherwise `prepare` tells of this one.
    this.early.catch(() => {});
  }

  private async load(): Promise<PendingCommit[]> {
    const pending: PendingCommit[] = [];
    for (const session of this.sessions.values()) {
      const writes = this.sinks
        .filter((sink) => sink.session === session)
        .map(
          ({ step, target, file, refused }): StagedWrite => ({
            step,
            target,
            file,
            reject: (values, reason) => refused.add(values, reason),
          }),
        );
      pending.push(...(await session.prepare(writes)));
    }
    return pending;
  }
}
