import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSession, previewStep, runFlow } from '../../../src/index.ts';
import { workspace } from '../../support/workspace.ts';
import { useAzurite } from '../support/emulators.ts';
import { connectedTo, proxyTo } from '../support/http-proxy.ts';

describe("a session's downloads", () => {
  const server = useAzurite();

  async function lake(files, intercept?) {
    const container = await server.container(files);
    const proxy = await proxyTo(server.port(), intercept);
    const { folder } = workspace({
      ...connectedTo({ lake: server.url(proxy.port), direct: server.url() }),
      'new.csv': 'n\n9\n',
    });
    const session = await openSession();
    onTestFinished(() => session.close());
    const source = (pattern = '*.csv') =>
      `source(connection: 'lake', container: '${container}', wildcardPaths: ['${pattern}']) ~> S`;
    const run = (script) => runFlow({ script, folder }, { session });
    return {
      source,
      run,
      values: async (pattern?, options = {}) =>
        (await previewStep({ script: source(pattern), folder }, 'S', { session, ...options })).rows.flat(),
      replace: (name) =>
        run(
          `source(path: 'new.csv') ~> N  N sink(connection: 'direct', container: '${container}', fileName: '${name}') ~> O`,
        ),
      /** Those since the last call. */
      downloads: () =>
        proxy.requests
          .splice(0)
          .flatMap(({ url, method }) => (method === 'GET' && /\w+\.csv/.exec(url)) || [])
          .sort(),
      keptCount: () => readdirSync(session.scratch).filter((name) => name.startsWith('download-')).length,
    };
  }

  const FILES = { 'a.csv': 'n\n1\n', 'b.csv': 'n\n2\n' };

  test('serve later previews, until a file changes', async () => {
    const { values, downloads, replace, keptCount } = await lake(FILES);
    expect(await values()).toEqual(['1', '2']);
    expect(await values()).toEqual(['1', '2']);
    expect(downloads()).toEqual(['a.csv', 'b.csv']);
    await replace('b.csv');
    expect(await values()).toEqual(['1', '9']);
    expect(downloads()).toEqual(['b.csv']);
    expect(keptCount()).toBe(2);
  });

  test('are shared by previews that ask at the same time', async () => {
    const { values, downloads } = await lake(FILES);
    const all = await Promise.all(['x', 'y', 'z'].map((lane) => values('a.csv', { lane })));
    expect(all).toEqual([['1'], ['1'], ['1']]);
    expect(downloads()).toEqual(['a.csv']);
  });

  test('serve neither a run nor a preview without the cache', async () => {
    const { values, downloads, run, source } = await lake(FILES);
    await values('a.csv');
    await values('a.csv', { cache: false });
    await run(`${source('a.csv')}  S sink(path: 'out.csv') ~> O`);
    expect(downloads()).toEqual(['a.csv', 'a.csv', 'a.csv']);
  });

  test('stay within the size of the cache, where those used longest ago go first', async () => {
    const { values, downloads, keptCount } = await lake({ ...FILES, 'c.csv': 'n\n3\n' });
    vi.stubEnv('WEIR_CACHE_GB', String(10 / 1e9));
    for (const name of ['a', 'b', 'a', 'c', 'a', 'b']) await values(`${name}.csv`);
    expect(downloads()).toEqual(['a.csv', 'b.csv', 'b.csv', 'c.csv']);
    expect(keptCount()).toBe(2);
  });

  test('leave each preview its own end, where one waits for the download of another', async () => {
    let isStalled = true;
    let stalls = 0;
    const { values } = await lake(FILES, ({ method, url }) =>
      isStalled && method === 'GET' && url.includes('a.csv') && ++stalls ? new Promise(() => {}) : undefined,
    );
    const [first, second] = [new AbortController(), new AbortController()];
    const downloading = values('*.csv', { lane: 'x', signal: first.signal });
    await vi.waitFor(() => expect(stalls).toBe(1));
    const [impatient, patient] = [
      values('*.csv', { lane: 'y', signal: second.signal }),
      values('*.csv', { lane: 'z' }),
    ];
    await values('b.csv');
    second.abort();
    await expect(impatient).rejects.toThrow();
    expect(stalls).toBe(1);
    isStalled = false;
    first.abort();
    await expect(downloading).rejects.toThrow();
    expect(await patient).toEqual(['1', '2']);
  });
});
