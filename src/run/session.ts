import type { Fence } from '../connectors/fence.ts';
import { openScratch } from '../connectors/scratch.ts';
import { KeptDownloads } from '../connectors/stores/files/kept-downloads.ts';
import type { StoreReads } from '../connectors/stores/store-reads.ts';
import type { Engine } from '../engines/engine.ts';
import { UsageError } from '../errors.ts';
import type { EngineChoice } from '../steps/support/catalog.ts';
import { Engines } from './engine-choice.ts';

export interface SessionOptions extends EngineChoice {
  /** The most memory that the engine may take, such as '1GB'. Larger work spills to disk. */
  readonly memory?: string | undefined;
}

/** An engine and its scratch folder. Keep one open to spare many small calls the engine's start. */
export interface Session {
  readonly engine: Engine;
  readonly engines: Engines;
  /** A private folder that goes when the session closes. */
  readonly scratch: string;
  /** What its previews have fetched from stores of files. */
  readonly downloads: KeptDownloads;
  /** Inside `withCompiled`: what the flow reads from stores of rows. */
  readonly stores?: StoreReads;
  /** Ends work that goes on in the background. */
  readonly closed: AbortSignal;
  /** Where given, every local file that a flow reads, writes or moves must pass it. */
  readonly fence?: Fence | undefined;
  close(): void;
}

export interface InSession extends SessionOptions {
  /** Without one, the call opens and closes its own. */
  readonly session?: Session | undefined;
  readonly signal?: AbortSignal | undefined;
}

const UNITS = ['K', 'M', 'G', 'T'];
/** With less, the engine cannot hold the buffers of one file. */
const LEAST_MEGABYTES = 16;

function checkMemory(memory: string): void {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?([KMGT])i?B$/i.exec(memory) ?? [];
  if (amount === undefined) throw new UsageError(`'${memory}' is not a size`, 'write it like 1GB or 500MB');
  const megabytes = Number(amount) * 1000 ** (UNITS.indexOf(unit.toUpperCase()) - 1);
  if (megabytes < LEAST_MEGABYTES)
    throw new UsageError(`${memory} is too little memory`, `give at least ${LEAST_MEGABYTES}MB`);
}

export async function openSession({
  memory,
  engine: named,
  sparkUrl,
  sparkFolder,
}: SessionOptions = {}): Promise<Session> {
  if (memory !== undefined) checkMemory(memory);
  const { openDuckDb } = await import('../engines/duckdb/duckdb-engine.ts');
  const scratch = openScratch();
  const engine = await openDuckDb({ memory, scratch: scratch.path }).catch((error: unknown) => {
    scratch.remove();
    throw error;
  });
  const engines = new Engines(engine, scratch.path, { engine: named, sparkUrl, sparkFolder });
  const closing = new AbortController();
  const close = (): void => {
    closing.abort();
    engines.close();
    scratch.remove();
  };
  const downloads = new KeptDownloads(scratch.path);
  return { engine, engines, scratch: scratch.path, downloads, closed: closing.signal, close };
}

export async function inSession<T>(options: InSession, work: (session: Session) => Promise<T>): Promise<T> {
  const session = options.session ?? (await openSession(options));
  try {
    return await work(session);
  } finally {
    if (session !== options.session) session.close();
  }
}
