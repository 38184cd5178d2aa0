import { randomUUID } from 'node:crypto';
import type { Engine } from '../../engines/engine.ts';
import { WeirError } from '../../errors.ts';
import type { FileWrite } from '../../plan/output.ts';
import {
  type KeyedWrite,
  type KeySpan,
  printDrop,
  printGathering,
  printKeySpans,
  printRowsOfKey,
} from '../../sql/duckdb/keyed-rows.ts';
import { printWrite } from '../../sql/duckdb/writes.ts';

const MOST_FILES = 50_000;
/** Sorting the table costs about as much as searching it this many times. */
const MOST_SEARCHES = 16;

interface KeyedFile {
  readonly key: KeySpan['key'];
  write(names: readonly string[], to: FileWrite): Promise<unknown>;
}

/**
 * Holds rows until a file is written for each key. It takes this second pass to keep the rows in order: the engine's
 * own partitioned write shuffles them, or sorts them only by a column that it also writes.
 */
export class KeyedTable {
  /** What fills it. */
  readonly write: KeyedWrite;
  private readonly engine: Engine;
  private readonly signal: AbortSignal | undefined;

  constructor(keys: number, engine: Engine, signal: AbortSignal | undefined) {
    this.write = { format: 'keyed', keys, path: `keyed-${randomUUID()}` };
    this.engine = engine;
    this.signal = signal;
  }

  async files(step: string): Promise<KeyedFile[]> {
    const { write: rows, engine, signal } = this;
    let spans = await this.spans();
    if (spans.length > MOST_FILES)
      throw new WeirError('too-many-files', `${step} would write more than ${MOST_FILES} files`, {
        hint: 'name them by a column with fewer distinct values',
      });
    if (spans.length > MOST_SEARCHES) {
      await engine.query(printGathering(rows), signal);
      spans = await this.spans();
    }
    return spans.map((span) => ({
      key: span.key,
      write: (names, to) => engine.query(printWrite(printRowsOfKey(rows, span, names), to, true), signal),
    }));
  }

  async drop(): Promise<void> {
    await this.engine.query(printDrop(this.write));
  }

  private async spans(): Promise<KeySpan[]> {
    const found = await this.engine.query(printKeySpans(this.write, MOST_FILES + 1), this.signal);
    return found.map(([first, last, ...key]) => ({
      key: key as KeySpan['key'],
      first: Number(first),
      last: Number(last),
    }));
  }
}
