import { resolve } from 'node:path';
import type { Engine } from '../engines/engine.ts';
import { UsageError } from '../errors.ts';
import type { EngineChoice } from '../steps/support/catalog.ts';

/** The engines that a session has opened beside its own. */
export class Engines {
  private readonly local: Engine;
  private readonly scratch: string;
  private readonly usual: EngineChoice;
  private readonly opened = new Map<string, Engine>();

  constructor(local: Engine, scratch: string, usual: EngineChoice) {
    this.local = local;
    this.scratch = scratch;
    this.usual = usual;
  }

  /** A call's own choice comes first, then the session's, then the project's. */
  named(own: EngineChoice, project: EngineChoice = {}): NonNullable<EngineChoice['engine']> {
    const implied = (own.sparkUrl ?? this.usual.sparkUrl) ? 'spark' : project.engine;
    return own.engine ?? this.usual.engine ?? implied ?? 'duckdb';
  }

  /** The engine, and for Spark all that is known of its cluster. */
  settled(own: EngineChoice, project: EngineChoice = {}): EngineChoice {
    const engine = this.named(own, project);
    if (engine !== 'spark') return { engine };
    const setting = (key: 'sparkUrl' | 'sparkFolder'): string | undefined =>
      own[key] ?? this.usual[key] ?? project[key];
    const sparkUrl = (setting('sparkUrl') ?? process.env.SPARK_REMOTE) || undefined;
    return { engine, sparkUrl, sparkFolder: setting('sparkFolder') };
  }

  /** With `onlyChecks`, Spark needs no URL. */
  async chosen(own: EngineChoice, project: EngineChoice = {}, onlyChecks = false): Promise<Engine> {
    const { engine: named, sparkUrl: url, sparkFolder: folder } = this.settled(own, project);
    if (named !== 'spark') return this.local;
    if (!url && !onlyChecks)
      throw new UsageError(
        'Spark needs the URL of a cluster',
        'give --spark-url sc://host:15002, or sparkUrl in weir.json',
      );
    const settings = url
      ? { url, folder: folder && resolve(folder), mounts: project.sparkMounts }
      : undefined;
    const { openSpark } = await import('../engines/spark/spark-engine.ts');
    const key = JSON.stringify(settings ?? {});
    return this.opened.getOrInsertComputed(key, () => openSpark(this.local, settings, this.scratch));
  }

  close(): void {
    for (const engine of [...this.opened.values(), this.local]) engine.close();
  }
}
