import { afterAll, beforeAll } from 'vitest';
import { openDuckDb } from '../../src/engines/duckdb/duckdb-engine.ts';
import { openSession, runFlow, type Session, WeirError } from '../../src/index.ts';
import { Engines } from '../../src/run/engine-choice.ts';
import { type Files, workspace } from '../support/workspace.ts';

/** Runs flows on an engine that makes every rewrite, or on one that makes none. Call it at the top level. */
export function useRewrites() {
  const sessions = new Map<'all' | 'none', Session>();
  let outer: Session;
  beforeAll(async () => {
    outer = await openSession();
    for (const rewrites of ['all', 'none'] as const) {
      const engine = await openDuckDb({ scratch: outer.scratch, rewrites });
      sessions.set(rewrites, { ...outer, engine, engines: new Engines(engine, outer.scratch, {}) });
    }
  });
  afterAll(() => {
    for (const { engine } of sessions.values()) engine.close();
    outer.close();
  });
  return {
    session: (rewrites: 'all' | 'none') => sessions.get(rewrites),
    /** What a flow writes to `out/`, and the rows that it counts; or why it fails, having written nothing. */
    async outcome(rewrites: 'all' | 'none', script: string, files: Files) {
      const { folder, list, read } = workspace(files);
      const written = () => Object.fromEntries(list('out').map((name) => [name, read(`out/${name}`)]));
      try {
        const { sinks, sources } = await runFlow({ script, folder }, { session: sessions.get(rewrites) });
        return { written: written(), rows: [...sources, ...sinks].map(({ rows }) => rows) };
      } catch (error) {
        if (!(error instanceof WeirError)) throw error;
        return { written: written(), failure: error.message.replaceAll(folder, '') };
      }
    },
  };
}
