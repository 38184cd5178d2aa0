import { WeirError } from '../../errors.ts';
import { LONG } from '../../expressions/types.ts';
import { type Output, unnamed } from '../../plan/output.ts';
import type { Relation, RelationOf } from '../../plan/relation.ts';
import type { ParquetTable } from '../../plan/tables/typed.ts';
import { nodesOf } from '../../plan/traverse.ts';
import {
  type ClusterOutput,
  planStatements,
  printCount,
  type Statement,
} from '../../sql/spark/statements.ts';
import { type View, viewOf } from '../../sql/spark/tables.ts';
import { writerOf } from '../../sql/spark/writes.ts';
import {
  type Engine,
  EngineError,
  type ExecuteOptions,
  type Execution,
  type OutputResult,
} from '../engine.ts';
import type { Answer, Call } from './client.ts';
import type { Cluster } from './cluster.ts';
import { clusterOutputs, gathered, locallyRead, replacing, scanOfStaged } from './placement.ts';
import { inOrder, rowsFrom } from './rows.ts';
import { fetchScanned, statedRows, viewOfScan } from './scan-views.ts';
import { deliver, partsAt } from './sink-files.ts';
import { type Spot, StagingFolders } from './staging-folders.ts';

type Scan = RelationOf<'scan'>;

const PARQUET = { format: 'parquet', options: {} };
const UNREACHED =
  /PATH_NOT_FOUND|No FileSystem for scheme|FileSystem not found|AccessDenied|Permission denied/;

/** What the cluster does itself, on the terms that it fails wherever it would not be exact. */
export interface Trust {
  readonly reads: boolean;
  readonly writes: boolean;
}

/** A sink whose files wait at a spot. */
interface Written {
  readonly output: ClusterOutput;
  readonly spot: Spot;
  readonly count: number | undefined;
}

/** One try at a plan. The cluster does its work; the local engine reads and writes what the cluster cannot. */
export class ClusterRun {
  private readonly cluster: Cluster;
  private readonly local: Engine;
  private readonly plan: readonly Output[];
  private readonly options: ExecuteOptions;
  private readonly folders: StagingFolders;
  private readonly rowsRead = new Map<string, number>();
  private readonly results: OutputResult[] = [];
  /** By a scan's fields, which outlast each copy of its node. */
  private readonly scanned = new Map<Scan['fields'], View>();
  private readonly stored: View[] = [];
  /** By the views' names. */
  private readonly counts = new Map<string, number>();

  constructor(cluster: Cluster, local: Engine, plan: readonly Output[], options: ExecuteOptions) {
    this.cluster = cluster;
    this.local = local;
    this.plan = plan;
    this.options = options;
    const targets = plan.flatMap(({ write }) => write?.target ?? []);
    this.folders = new StagingFolders(cluster, options.shared ?? [], targets);
  }

  async execute(trust: Trust): Promise<Execution> {
    const { cluster, folders, plan, options } = this;
    try {
      const scans = nodesOf(plan).filter((node) => node.kind === 'scan');
      for (const node of scans) {
        const view = await viewOfScan(node, {
          cluster,
          folders,
          isTrusting: trust.reads,
          signal: options.signal,
        });
        if (view) this.scanned.set(node.fields, view);
      }
      const unreadable = new Set(scans.filter(({ fields }) => !this.scanned.has(fields)));
      const placed = replacing(plan, await this.stage(locallyRead(plan, unreadable)));
      const isRemote = (target: string): boolean => folders.boundAt(target)?.isRemote === true;
      await this.run(placed, clusterOutputs(placed, trust.writes ? isRemote : undefined));
      const own = new Set(scans.map(({ fields }) => fields));
      for (const node of options.measure ? nodesOf(placed) : [])
        if (node.kind === 'scan' && node.step !== undefined && own.has(node.fields))
          this.rowsRead.set(node.step, (this.rowsRead.get(node.step) ?? 0) + (await this.rowsIn(node)));
      const hasJoin = nodesOf(plan).some(({ kind }) => kind === 'join');
      const sawEmptyJoin = hasJoin && this.results.some(({ count }, at) => count === 0 && plan[at]?.write);
      return { results: this.results, rowsRead: this.rowsRead, sawEmptyJoin };
    } catch (error) {
      throw error instanceof EngineError ? this.explained(error) : error;
    } finally {
      folders.release();
    }
  }

  /** Storage that the cluster does not reach as stated is a fault of the settings, which no other plan mends. */
  private explained(error: EngineError): WeirError {
    const { cluster, folders } = this;
    const { detail, message } = error;
    if (!UNREACHED.test(detail)) return error;
    const isNamed = (url: string): boolean =>
      detail.includes(url.replace(/^file:\/*/, '')) || detail.includes(`"${url.split(':')[0]}"`);
    const files = nodesOf(this.plan).flatMap((node) => (node.kind === 'scan' ? node.table.files : []));
    const used = [...files, ...this.plan.flatMap(({ write }) => write?.target ?? [])];
    const failed = used.find((path) => folders.boundAt(path) && isNamed(folders.urlOf(path) as string));
    const storage = folders.unseenIn(detail) ?? (failed ? folders.boundAt(failed) : undefined);
    if (storage === undefined) return error;
    const isHome = storage === cluster.home?.storage;
    const place = isHome && !cluster.home?.isStated ? "this machine's files" : storage.name;
    return new WeirError('spark', `Spark at ${cluster.client.address.target} cannot see ${place}`, {
      hint: isHome
        ? 'give --spark-folder, a folder that this machine and every node have at the same path'
        : `check the connection's sparkPath, and the cluster's own access. Spark says: ${message}`,
    });
  }

  private async stage(nodes: readonly Relation[]): Promise<Map<Relation, Relation>> {
    const { signal, measure = false, shared = [] } = this.options;
    const staged = new Map<Relation, Relation>();
    const outputs: Output[] = [];
    const spots: Spot[] = [];
    for (const input of nodes) {
      const spot = await this.folders.newSpot();
      const write = { format: 'parquet', compression: 'snappy', path: spot.path } as const;
      const node = scanOfStaged(input, [spot.path]) as Scan;
      outputs.push({ step: input.step ?? '', input, columns: unnamed(input.columns), write });
      spots.push(spot);
      staged.set(input, node);
      this.scanned.set(node.fields, viewOf(this.cluster.newName(), node.table as ParquetTable, [spot.url]));
    }
    if (nodes.length === 0) return staged;
    await fetchScanned(outputs, shared);
    const { rowsRead } = await this.local.execute(outputs, { signal, measure });
    for (const [step, rows] of rowsRead) this.rowsRead.set(step, rows);
    for (const { storage, path } of spots) await storage.publish(path);
    return staged;
  }

  private finish(result: OutputResult, index: number): void {
    this.results[index] = result;
    this.options.onResult?.(result, index);
  }

  /** `asked` has what the cluster is to give for each output of `placed`. */
  private async run(placed: readonly Output[], asked: readonly ClusterOutput[]): Promise<void> {
    const { signal, onProgress } = this.options;
    const isGathered = ({ write, direct }: ClusterOutput): boolean => write !== undefined && !direct;
    // Sinks that start from the same rows get them once.
    const distinct = asked.filter(
      (output) =>
        !isGathered(output) ||
        output === asked.find((each) => isGathered(each) && each.input === output.input),
    );
    const statements = planStatements(
      distinct,
      ({ fields }) => this.scanned.get(fields) as View,
      this.cluster.newName(),
    );
    const rows = new Map<Relation, Relation>();
    const written: Written[] = [];
    let done = 0;
    for (const [at, statement] of statements.entries()) {
      // Spark learns of later stages as it goes, so its own fraction can fall.
      const report = (fraction: number): void => {
        done = Math.max(done, (at + fraction) / (statements.length + 1));
        onProgress?.(done);
      };
      const call = this.callOf(statement, report);
      const { sql, places = [], stores } = statement;
      const output = distinct[statement.output ?? -1];
      if (output?.direct) written.push(await this.write(sql, output, call));
      else if (output === undefined || output.write) {
        const spot = await this.folders.newSpot();
        this.note(await this.cluster.client.write(sql, { ...PARQUET, ...spot }, call));
        if (stores) this.stored.push({ ...stores, format: 'parquet', urls: [spot.url] });
        if (output) rows.set(output.input, gathered(output.input, await this.fetched(spot), places));
      } else {
        const { batches } = this.note(await this.cluster.client.query(sql, call));
        const types = [...output.columns.map(({ column }) => column), ...places].map(({ type }) => type);
        const found = inOrder(rowsFrom(batches, types), output.columns.length);
        this.finish({ rows: found, count: found.length }, asked.indexOf(output));
      }
      report(1);
    }
    const local = placed.filter((_, at) => isGathered(asked[at] as ClusterOutput));
    if (local.length > 0)
      await this.local.execute(replacing(local, rows), {
        signal,
        onResult: (result, at) => this.finish(result, placed.indexOf(local[at] as Output)),
      });
    for (const { output, spot, count } of written) {
      const found = await deliver(output, spot, this.local, signal);
      this.finish({ rows: [], count: found ?? count ?? 0 }, asked.indexOf(output));
    }
  }

  private callOf({ sql, step, readsOnce }: Statement, onProgress: (fraction: number) => void): Call {
    const { signal, measure } = this.options;
    const names = new Set(sql.match(/\bweir\w+/g));
    const views = [...this.scanned.values(), ...this.stored].filter(({ name }) => names.has(name));
    const counted = views.flatMap(({ name, count }) =>
      measure && count && readsOnce.has(name) ? [[name, count]] : [],
    );
    return { step, signal, onProgress, views, counted: Object.fromEntries(counted) };
  }

  private note(answer: Answer): Answer {
    for (const [name, count] of answer.counts) this.counts.set(name, count);
    return answer;
  }

  private async fetched(spot: Spot): Promise<string[]> {
    const parts = await partsAt(spot);
    await spot.storage.fetch(parts);
    return parts;
  }

  private async write(sql: string, output: ClusterOutput, call: Call): Promise<Written> {
    const direct = output.direct as NonNullable<ClusterOutput['direct']>;
    const spot = await this.folders.newSpot(output.write?.target);
    const writer = { ...writerOf(direct), ...spot };
    // Joining Parquet finds the count.
    const countAs =
      direct.gives === 'pieces' && writer.format === 'parquet' ? undefined : this.cluster.newName();
    const { counts } = this.note(await this.cluster.client.write(sql, { ...writer, countAs }, call));
    const count =
      countAs === undefined
        ? undefined
        : (counts.get(countAs) ?? (await this.counted(printCount(`(${sql})`), call.views)));
    return { output, spot, count };
  }

  /** Spark reports what it has counted on the way only if that reaches its driver in time. */
  private async counted(sql: string, views: Call['views']): Promise<number> {
    const { batches } = await this.cluster.client.query(sql, { signal: this.options.signal, views });
    return Number(rowsFrom(batches, [LONG])[0]?.[0]);
  }

  /** Of a scan that the cluster has read itself. It may have skipped one that it needed no rows of. */
  private async rowsIn(node: Scan): Promise<number> {
    const view = this.scanned.get(node.fields) as View;
    if (view.count === undefined) return statedRows(node, this.local, this.options.signal);
    const seen = this.counts.get(view.name) ?? 0;
    return seen > 0 ? seen : this.counted(printCount(view.name, view.count), [view]);
  }
}
