import { join } from 'node:path';
import type { Engine, ExecuteOptions, Execution } from '../../engines/engine.ts';
import { valuesOf } from '../../engines/values-of.ts';
import type { Output } from '../../plan/output.ts';
import { nodesOf, rewrite } from '../../plan/traverse.ts';
import type { SourceFacts, SourceRequest } from '../../steps/source/source-facts.ts';
import type { ReadContext } from '../formats/format-reader.ts';
import { demandsOf, storeIdOf, type Test } from './demands.ts';
import type { KeptDownloads } from './files/kept-downloads.ts';
import { Mirrors } from './files/mirrors.ts';
import type { Comparison, Demand, Fetched, FetchedFiles, LazyRows, RowStore } from './row-store.ts';
import { openRowStore } from './schemes.ts';
import { writeVerbatim } from './verbatim-write.ts';

/** A preview tries so many rows of a table, then this many times more, until its page is full. */
const FIRST_ROWS = 2000;
const GROWTH = 25;

interface Copy extends Fetched {
  /** False where the limit may have cut it short. */
  readonly isWhole: boolean;
}

interface Table {
  readonly rows: LazyRows;
  readonly copies: Copy[];
}

function covers(copy: Copy, { fields, filters, limit }: Demand): boolean {
  const wanted = filters.map((each) => JSON.stringify(each));
  return (
    fields.every((field) => copy.fields.includes(field)) &&
    copy.filters.every((each) => wanted.includes(JSON.stringify(each))) &&
    (copy.isWhole || (limit !== undefined && copy.rows >= limit))
  );
}

async function filtersOf(tests: readonly Test[], engine: Engine): Promise<Comparison[]> {
  if (tests.length === 0) return [];
  const values = await valuesOf(
    engine,
    tests.map(({ constant }) => constant),
  );
  return tests.flatMap(({ field, operator }, at) => {
    const value = values[at] ?? null;
    return typeof value === 'object' ? [] : [{ field, operator, value }];
  });
}

function withCopies(outputs: readonly Output[], copies: ReadonlyMap<number, Copy>): Output[] {
  return rewrite(outputs, (node) => {
    if (node.kind !== 'scan' || node.table.format !== 'store') return node;
    const staged = copies.get(node.table.id);
    return staged ? { ...node, table: { ...node.table, files: [staged.path], staged } } : node;
  });
}

async function executeOn(
  engine: Engine,
  outputs: readonly Output[],
  copies: ReadonlyMap<number, Copy>,
  options: ExecuteOptions,
): Promise<Execution> {
  const [[output, other], [copy]] = [outputs, [...copies.values()]];
  const copied = output && !other && copy && (await writeVerbatim(output, copy, options.signal));
  if (!copied) return engine.execute(withCopies(outputs, copies), options);
  for (const [at, result] of copied.results.entries()) options.onResult?.(result, at);
  return copied;
}

/** All that one run or preview reads from stores of rows. It outlasts a second attempt, so nothing is fetched twice. */
export class StoreReads {
  /** The files that the run reads from, and writes to, other machines. */
  readonly mirrors: Mirrors;
  private readonly scratch: string;
  private readonly confinedTo: string | undefined;
  private readonly signal: AbortSignal | undefined;
  private readonly sessions = new Map<string, RowStore>();
  private readonly opened = new Map<string, Promise<LazyRows | FetchedFiles>>();
  private readonly tables: Table[] = [];
  private files = 0;
  /** A session does one thing at a time. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    scratch: string,
    signal: AbortSignal | undefined,
    confinedTo?: string,
    downloads?: KeptDownloads,
  ) {
    this.confinedTo = confinedTo;
    this.mirrors = new Mirrors(scratch, signal, downloads);
    this.scratch = scratch;
    this.signal = signal;
  }

  /** For a request whose location has a store. */
  async describe(request: SourceRequest, context: ReadContext): Promise<SourceFacts> {
    if (request.rows === undefined) return this.mirrors.describe(request, context);
    const key = JSON.stringify(request);
    const opening = this.opened.getOrInsertComputed(key, () =>
      this.inTurn(() => this.open(request, context)),
    );
    const rows = await opening;
    if ('describe' in rows) return rows.describe(context);
    if (!this.tables.some((table) => table.rows === rows)) this.tables.push({ rows, copies: [] });
    const id = this.tables.findIndex((table) => table.rows === rows);
    const { columns, bytes } = rows;
    const files = [request.location.path];
    const table = { format: 'store', id, files, columns } as const;
    const part = { table, originals: files, columns, bytes, notes: [], provisional: false };
    // Like Parquet's, the values have types of their own.
    return { parts: [part], format: 'parquet', depth: context.depth };
  }

  /** The engine, fetching first whatever a plan needs of a store. */
  serving(engine: Engine): Engine {
    this.mirrors.isForCluster = engine.isCluster === true;
    return {
      execute: (outputs, options) =>
        this.execute(engine, outputs, { ...options, shared: this.mirrors.shared }),
      explain: (outputs) => engine.explain(outputs),
      query: (sql, signal) => engine.query(sql, signal),
      close: () => engine.close(),
    };
  }

  /** Ends the reading, whose locks would keep the run's own sinks waiting. */
  async close(): Promise<void> {
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
    this.sessions.clear();
    await this.mirrors.close();
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work, work);
    this.turn = result;
    return result;
  }

  private async open(request: SourceRequest, context: ReadContext): Promise<LazyRows | FetchedFiles> {
    const { query, ...location } = request.rows as NonNullable<SourceRequest['rows']>;
    const url = location.store.url();
    const session =
      this.sessions.get(url) ??
      (await openRowStore(location.store, {
        access: 'read',
        signal: this.signal,
        confinedTo: this.confinedTo,
      }));
    this.sessions.set(url, session);
    return session.open(
      {
        location,
        options: { ...request.options, query },
        declared: request.declared,
        cursorIn: (feed) => context.checkpoints?.cursor(request, feed),
      },
      context,
    );
  }

  private async copyFor(id: number, demand: Demand): Promise<Copy> {
    const { rows, copies } = this.tables[id] as Table;
    const kept = copies.find((copy) => covers(copy, demand));
    if (kept !== undefined) return kept;
    const fetched = await rows.fetch(demand, join(this.scratch, `rows-${++this.files}`));
    const copy = { ...fetched, isWhole: demand.limit === undefined || fetched.rows < demand.limit };
    copies.push(copy);
    return copy;
  }

  private async execute(
    engine: Engine,
    outputs: readonly Output[],
    options: ExecuteOptions,
  ): Promise<Execution> {
    if (this.tables.length === 0 || nodesOf(outputs).every((node) => storeIdOf(node) === undefined))
      return engine.execute(outputs, options);
    const demands = demandsOf(outputs);
    const top = outputs[0]?.input;
    const page = options.firstRowsSoon && top?.kind === 'limit' ? top : undefined;
    for (let tried = FIRST_ROWS + (page ? page.offset + page.count : 0); ; tried *= GROWTH) {
      const copies = new Map<number, Copy>();
      let mayLackRows = false;
      for (const [id, { streams, tests, ...rest }] of demands) {
        const demand = { ...rest, filters: await filtersOf(tests, engine) };
        const isTrial = page !== undefined && streams && demand.limit === undefined;
        const copy = await this.inTurn(() =>
          this.copyFor(id, isTrial ? { ...demand, limit: tried } : demand),
        );
        copies.set(id, copy);
        mayLackRows ||= isTrial && !copy.isWhole;
      }
      const execution = await executeOn(engine, outputs, copies, options);
      if (!mayLackRows || execution.results[0]?.count === page?.count) return execution;
    }
  }
}
