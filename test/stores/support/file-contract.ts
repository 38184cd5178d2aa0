import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openFileStore } from '../../../src/connectors/stores/file-schemes.ts';
import type { useFlows } from '../../support/flows.ts';
import { workspace } from '../../support/workspace.ts';
import { failureOf } from '../../web/web-server.ts';
import { KEY, type useSeaweed } from './emulators.ts';
import { freePort } from './free-port.ts';
import { connectedTo, proxyTo } from './http-proxy.ts';

const csv = (...numbers: unknown[]) => `n\n${numbers.join('\n')}\n`;

/** What every store of files does, first as a store and then in flows. */
export function fileStoreContract(
  server: ReturnType<typeof useSeaweed>,
  { run, rows, errors }: ReturnType<typeof useFlows>,
) {
  async function opened(url = server.url()) {
    const store = await openFileStore({ connection: 'lake', scheme: url.split(':')[0], url: () => url });
    onTestFinished(() => store.close());
    return store;
  }

  /** A new container, and ways to name it and look at it. */
  async function lake(files = {}) {
    const container = await server.container(files);
    const store = await opened();
    const contents = async () => {
      const space = workspace();
      const entries = (await store.list(`${container}/`)).map(async (file, at) => {
        await store.download(file, space.path(`${at}`));
        return [file.path.slice(container.length + 1), space.read(`${at}`)];
      });
      return Object.fromEntries(await Promise.all(entries));
    };
    return {
      container,
      store,
      contents,
      at: `connection: 'lake', container: '${container}'`,
      project: connectedTo({ lake: server.url() }),
    };
  }

  describe('the store', () => {
    test('tests its connection, and shows its containers and folders', async () => {
      const { container, store } = await lake({ 'a/b/c.csv': 'x', 'a/d.csv': 'yz' });
      await store.test();
      expect(await store.browse('')).toContainEqual({ name: container, kind: 'folder' });
      expect(await store.browse(`${container}/a`)).toEqual([
        { name: 'b', kind: 'folder' },
        { name: 'd.csv', kind: 'file', bytes: 2 },
      ]);
      expect(await store.find(`${container}/a`)).toBeUndefined();
    });

    test.each([0, 9 * 2 ** 20])('keeps every one of %i bytes, under an awkward name', async (size) => {
      const { container, store } = await lake();
      const space = workspace({ sent: randomBytes(size) });
      await store.upload(space.path('sent'), `${container}/é #1+50%.bin`);
      await store.move(await store.find(`${container}/é #1+50%.bin`), `${container}/to/é #2+50%.bin`);
      const files = await store.list(`${container}/`);
      expect(files).toMatchObject([{ path: `${container}/to/é #2+50%.bin` }]);
      await store.download(files[0], space.path('back'));
      expect(readFileSync(space.path('back')).equals(readFileSync(space.path('sent')))).toBe(true);
    });

    test('reads a piece of a file, copies it, and deletes a folder with nothing beside it', async () => {
      const { container, store, contents } = await lake({
        '.in/a/b': 'abcdef',
        '.in/c': '',
        '.into': 'kept',
      });
      const [file] = await store.list(`${container}/.in/a/`);
      expect([file.bytes, (await store.find(file.path)).bytes]).toEqual([6, 6]);
      expect(String(await store.inPlace.read(file, 1, 3))).toBe('bc');
      await store.inPlace.copy(file, `${container}/copy`);
      await store.inPlace.deleteFolder(`${container}/.in`);
      await expect(store.inPlace.copy(file, `${container}/again`)).rejects.toThrow(/^cannot write lake/);
      expect(await contents()).toEqual({ '.into': 'kept', copy: 'abcdef' });
    });

    test('neither reads, deletes nor moves a file that has changed since it was seen', async () => {
      const { container, store, contents } = await lake({ a: 'old' });
      const [seen] = await store.list(`${container}/`);
      const space = workspace({ a: 'new' });
      await store.upload(space.path('a'), seen.path);
      await expect(store.download(seen, space.path('back'))).rejects.toThrow('it changed during the run');
      await store.delete(seen);
      await store.move(seen, `${container}/b`);
      expect(await contents()).toEqual({ a: 'new' });
    });
  });

  describe('a source', () => {
    const TREE = {
      'in/y=1/p-10.csv': csv(10),
      'in/y=1/p-2.csv': csv(2),
      'in/y=2/p-1.csv': csv(1),
      'in/_SUCCESS': '',
      'in2/x.csv': csv(99),
      'a[1].csv': csv(5),
      'list.txt': 'in2/x.csv\r\na[1].csv\r\n',
    };

    test.each([
      ["folderPath: 'in'", [2, 10, 1]],
      ["wildcardPaths: ['/in/*/p-?.csv']", [2, 1]],
      ["wildcardPaths: ['in/y=*', '**/x.csv']", [2, 10, 1, 99]],
      ["fileName: 'a[1].csv'", [5]],
      ["fileName: 'list.txt', fileList: true", [99, 5]],
      ["folderPath: 'in2', modifiedAfter: '2001-01-01 00:00:00'", [99]],
      ["folderPath: 'in2', modifiedBefore: '2001-01-01 00:00:00', ignoreNoFilesFound: true", []],
    ])('selects by %s', async (options, expected) => {
      const { at, project } = await lake(TREE);
      expect((await rows(`source(output(n as integer), ${at}, ${options}) ~> S`, project)).flat()).toEqual(
        expected,
      );
    });

    test("shows the store's names in columns and messages", async () => {
      const { at, project } = await lake({ ...TREE, 'bad/b.csv': csv(1, 'x') });
      const source = `source(${at}, folderPath: 'in/y=2', partitionRootPath: 'in', rowUrlColumn: 'file') ~> S`;
      expect(await rows(source, project)).toEqual([['1', '2', '/in/y=2/p-1.csv']]);
      const failure = await failureOf(
        rows(`source(output(n as integer), ${at}, folderPath: 'bad') ~> S`, project),
      );
      expect(failure).toMatch(/ bad\/b.csv:3/);
    });

    test('downloads only what it selects, once though the run starts again, and nothing in a check', async () => {
      const { at } = await lake({
        'late.csv': `${csv(1)}${'1\n'.repeat(600_000)}2\r\n`,
        'other.csv': csv(1),
      });
      const proxy = await proxyTo(server.port());
      const project = connectedTo({ lake: server.url(proxy.port) });
      const script = `source(${at}, wildcardPaths: ['l*.csv']) ~> S  S sink(path: 'out.parquet') ~> O`;
      expect(await errors(script, project)).toEqual([]);
      expect(proxy.requests).toEqual([]);
      expect((await run(script, project)).report.sinks[0].rows).toBe(600_002);
      expect(proxy.requests.flatMap(({ url }) => /\w+\.csv/.exec(url) ?? [])).toEqual(['late.csv']);
    });

    test('gives the version and the size by which a session keeps a download', async () => {
      const { at } = await lake({ 'a.csv': csv(1) });
      const proxy = await proxyTo(server.port());
      const project = connectedTo({ lake: server.url(proxy.port) });
      for (const files of ["fileName: 'a.csv'", "wildcardPaths: ['*.csv']"])
        expect(await rows(`source(${at}, ${files}) ~> S`, project)).toEqual([['1']]);
      expect(
        proxy.requests.filter(({ method, url }) => method === 'GET' && url.includes('/a.csv')),
      ).toHaveLength(1);
    });

    test('refuses a Delta Lake table', async () => {
      const { at, project } = await lake({ 't/_delta_log/0.json': '{}', 't/y=1/a.parquet': 'PAR1' });
      expect(
        await failureOf(rows(`source(${at}, wildcardPaths: ['t/y=1/*.parquet']) ~> S`, project)),
      ).toContain('Delta Lake');
    });

    test('moves its files after the commit, and replaces none', async () => {
      const { at, project, contents } = await lake({ 'in/a.csv': csv(1), 'done/a.csv': csv(0) });
      const source = `source(${at}, folderPath: 'in', moveFiles: ['in', 'done']) ~> S`;
      await failureOf(
        run(`${source} S sink(connection: 'lake', container: 'missing', fileName: 'a.csv') ~> O`, project),
      );
      await run(`${source} S sink(path: 'out.csv') ~> O`, project);
      expect(await contents()).toEqual({ 'done/a.csv': csv(0), 'done/a-2.csv': csv(1) });
    });

    test('purges its files, but not one that a sink has written again', async () => {
      const { at, project, contents } = await lake({ 'in/a.csv': csv(1), 'in/b.csv': csv(2) });
      await run(
        `source(${at}, folderPath: 'in', purgeFiles: true) ~> S  S filter(n == '1') ~> F
         F sink(${at}, folderPath: 'in', fileName: 'a.csv') ~> O`,
        project,
      );
      expect(await contents()).toEqual({ 'in/a.csv': csv(1) });
    });
  });

  describe('a sink', () => {
    const INPUT = "source(path: 'in.csv') ~> S";
    const input = { 'in.csv': 'n,file\n1,x/a.csv\n2,b.csv\n' };
    const CSV = "format: 'delimited', columnNamesAsHeader: true";

    test('writes each format, for a source to read back', async () => {
      const { at, container, project } = await lake();
      for (const name of ['a.parquet', 'a.json', 'a.xlsx', 'a.csv.gz']) {
        const { report } = await run(`${INPUT} S sink(${at}, folderPath: 'out', fileName: '${name}') ~> O`, {
          ...project,
          ...input,
        });
        expect(report.sinks).toMatchObject([{ path: `lake: ${container}/out/${name}`, rows: 2 }]);
        expect(await rows(`source(${at}, fileName: 'out/${name}') ~> S`, project)).toEqual([
          ['1', 'x/a.csv'],
          ['2', 'b.csv'],
        ]);
      }
    });

    test('names files by row, inside its container alone', async () => {
      const { at, project, contents } = await lake();
      const script = `${INPUT} S sink(${at}, ${CSV}, rowUrlColumn: 'file') ~> O`;
      expect(await failureOf(run(script, { ...project, 'in.csv': 'n,file\n1,../b/a.csv\n' }))).toMatch(
        /leads out of lake: \w+$/,
      );
      await run(script, { ...project, ...input });
      expect(Object.keys(await contents()).sort()).toEqual(['b.csv', 'x/a.csv']);
    });

    test('clears its own folder alone, and never one that holds its input', async () => {
      const { at, project, contents } = await lake({
        'out/old.csv': '',
        'out/deep/in.csv': csv(1),
        'out2/keep.csv': '',
        'out.csv': '',
      });
      const sink = `S sink(${at}, ${CSV}, folderPath: 'out', truncate: true, partitionFileNames: ['new.csv']) ~> O`;
      expect(await failureOf(run(`source(${at}, folderPath: 'out/deep') ~> S ${sink}`, project))).toMatch(
        /will not clear lake: \w+\/out: it holds/,
      );
      expect(
        await failureOf(
          run(`${INPUT} S sink(connection: 'lake', ${CSV}, truncate: true) ~> O`, { ...project, ...input }),
        ),
      ).toContain('every container');
      await run(`${INPUT} ${sink}`, { ...project, ...input });
      expect(Object.keys(await contents()).sort()).toEqual(['out.csv', 'out/new.csv', 'out2/keep.csv']);
    });

    test('says what landed where an upload fails, and deletes nothing', async () => {
      const { at, container, contents } = await lake({ 'out/old.csv': '' });
      const proxy = await proxyTo(server.port(), ({ method, url }) =>
        method === 'PUT' && url.includes('b.csv') ? { status: 400 } : undefined,
      );
      const sink = (name: string) =>
        `S sink(${at}, folderPath: 'out', fileName: '${name}.csv', truncate: true) ~> ${name}`;
      const failure = await failureOf(
        run(`${INPUT} ${sink('a')} ${sink('b')}`, {
          ...connectedTo({ lake: server.url(proxy.port) }),
          ...input,
        }),
      );
      expect(failure).toContain(`1 of 2 files had landed: ${container}/out/a.csv`);
      expect(Object.keys(await contents()).sort()).toEqual(['out/a.csv', 'out/old.csv']);
    });
  });

  test.each([
    ['a refused connection', async () => server.url(await freePort()), 'the connection was refused'],
    ['a wrong key', async () => server.url(undefined, btoa('another key')), 'access was refused'],
    ['a missing container', async () => server.url(), 'there is no such container'],
  ])('%s gets one line, quickly, and nothing is written', async (_, url, reason) => {
    const project = { ...connectedTo({ lake: await url() }), 'in.csv': csv(1) };
    const place = "connection: 'lake', container: 'missing', fileName: 'a.csv'";
    const started = performance.now();
    for (const script of [
      `source(${place}) ~> S`,
      `source(path: 'in.csv') ~> S  S sink(${place}, saveOrder: 2) ~> R`,
    ]) {
      const failure = await failureOf(run(`${script} S sink(path: 'out.csv') ~> O`, project));
      expect(failure).toMatch(new RegExp(`^[^\\n]*lake: missing/a.csv/?: ${reason}[^\\n]*\\n[^\\n]+$`));
      expect(failure).not.toContain(KEY);
    }
    expect(performance.now() - started).toBeLessThan(15_000);
  });
}
