import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { CompiledFlow } from '../compile/compile-flow.ts';
import type { Fence } from '../connectors/fence.ts';
import { Delivery, type StagedFile } from '../connectors/output/delivery.ts';
import { realPath, reasonOf } from '../connectors/output/paths.ts';
import { STAGING_NAME } from '../connectors/output/staging-area.ts';
import { cannotWrite } from '../connectors/output/targets.ts';
import type { Landed, PendingCommit } from '../connectors/stores/row-store.ts';
import { type Engine, EngineError, type OutputResult } from '../engines/engine.ts';
import { isSystemError } from '../errors.ts';
import type { Output } from '../plan/output.ts';
import type { SinkTarget } from '../steps/sink/sink-plan.ts';
import { fileTurns } from './commit-order.ts';
import { ownFiles, refuseClearing, refuseLosingSheets } from './own-files.ts';
import { type JobContext, type SinkJob, sinkJob } from './sink-jobs.ts';

export interface SinkReport extends Landed {
  /** The file, the folder where there are several, or the connection and its table. */
  readonly path: string;
  readonly rows: number;
  /** The rows that a store would not take, where there were any. */
  readonly refused?: number;
  readonly notes?: readonly string[];
}

interface StagedSink {
  readonly step: string;
  readonly target: SinkTarget;
  readonly jobs: SinkJob[];
  readonly delivery: Delivery;
}

const UNTOUCHED = 'nothing was written, and earlier output is as it was';

/** Runs work for a sink, and tells of a failure of the disk in terms of its target, not of the staged file. */
async function writing<T>(step: string, path: string, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw writeFailure(step, path, error);
  }
}

function writeFailure(step: string, path: string, error: unknown): unknown {
  if (isSystemError(error)) return cannotWrite(step, path, reasonOf(error), UNTOUCHED);
  if (!(error instanceof EngineError && error.kind === 'io' && error.message.includes(STAGING_NAME)))
    return error;
  // The engine puts the system's reason after the file's name, at times inside JSON.
  const reason = /.*": ([^"]+)/.exec(error.message)?.[1]?.toLowerCase() ?? 'the disk refuses it';
  return cannotWrite(step, path, reason, UNTOUCHED);
}

/** The sinks of one attempt at a run. Nothing shows outside its hidden folders before `commit`. */
export class Staging {
  /** Files land together, but for those that `saveOrder` puts either side of a store. */
  private readonly deliveries: readonly Delivery[];
  private readonly flow: CompiledFlow;
  private readonly context: Omit<JobContext, 'delivery'>;
  private readonly sinks: readonly StagedSink[];

  constructor(flow: CompiledFlow, engine: Engine, signal: AbortSignal | undefined, fence?: Fence) {
    this.flow = flow;
    this.context = {
      engine,
      signal,
      runId: randomUUID(),
      ownFiles: ownFiles(flow),
      workbooks: new Map(),
    };
    this.sinks = fileTurns(flow.sinks).flatMap((turn) => {
      const delivery = new Delivery(fence);
      return turn.map((sink) => ({ ...sink, jobs: [], delivery }));
    });
    this.deliveries = [...new Set(this.sinks.map(({ delivery }) => delivery))];
  }

  /** Checks every target before any work starts, and gives the outputs for the engine to run. */
  async prepare(): Promise<Output[]> {
    const cleared = this.sinks.flatMap(({ step, target: { clear }, delivery }) =>
      clear === undefined ? [] : [{ step, folder: realPath(clear), delivery }],
    );
    const named = this.sinks.flatMap(({ target: { folder, files } }) =>
      files.flatMap(({ name }) => (typeof name === 'string' ? [join(realPath(folder), name)] : [])),
    );
    for (const { step, folder } of cleared) refuseClearing(step, folder, this.flow, new Set(named));
    for (const { step, folder, delivery } of cleared.sort((a, b) => a.folder.length - b.folder.length))
      await writing(step, folder, () => delivery.clear(step, folder));
    for (const { step, target, jobs, delivery } of this.sinks)
      for (const file of target.files)
        jobs.push(
          await writing(step, target.folder, () => sinkJob(target, file, { ...this.context, delivery })),
        );
    for (const book of this.context.workbooks.values()) await refuseLosingSheets(book, this.flow);
    return this.sinks.flatMap(({ jobs }) => jobs.map(({ output }) => output));
  }

  /** The engine's failure to run those outputs, in the user's terms. */
  explain(error: unknown): unknown {
    const sink = this.sinks.find(({ step }) => error instanceof EngineError && error.step === step);
    return sink === undefined ? error : writeFailure(sink.step, pathOf(sink), error);
  }

  /** Completes the staged files, from a result for each output. */
  async finish(results: readonly OutputResult[]): Promise<SinkReport[]> {
    const waiting = [...results];
    const reports: SinkReport[] = [];
    for (const sink of this.sinks) {
      let rows = 0;
      for (const job of sink.jobs) {
        const result = waiting.shift() as OutputResult;
        await writing(sink.step, job.path, () => job.finish(result));
        rows += result.count;
      }
      reports.push({ step: sink.step, path: pathOf(sink), rows });
    }
    for (const { file, sheets } of this.context.workbooks.values()) {
      const { writeWorkbook } = await import('../connectors/output/workbook.ts');
      await writing(file.steps.join(', '), file.target, () => writeWorkbook(file.staged, sheets));
    }
    return reports;
  }

  /** The staged files, once they are complete. */
  get files(): readonly StagedFile[] {
    return this.deliveries.flatMap(({ added }) => added);
  }

  /** With `durably`, the files are on the disk before they take their places. */
  pending(durably: boolean): PendingCommit[] {
    return this.deliveries.map((delivery) => {
      const steps = this.sinks.filter((sink) => sink.delivery === delivery).map(({ step }) => step);
      return { steps, commit: () => this.commit(delivery, steps, durably).then(() => []) };
    });
  }

  private async commit(delivery: Delivery, order: readonly string[], durably: boolean): Promise<void> {
    // A Ctrl-C that came during work on this thread is only heard on a later turn of the event loop.
    await setImmediate();
    await setImmediate();
    return writing('the run', 'its files', () => delivery.commit(order, durably, this.context.signal));
  }

  async discard(): Promise<void> {
    for (const { area } of this.deliveries) area.discard();
    await Promise.allSettled(this.sinks.flatMap(({ jobs }) => jobs.map((job) => job.discard?.())));
  }
}

function pathOf({ jobs }: StagedSink): string {
  const { path } = jobs[0] as SinkJob;
  return jobs.length > 1 ? dirname(path) : path;
}
