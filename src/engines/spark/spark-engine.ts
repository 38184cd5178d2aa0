import type { Output } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import { firstAsPick } from '../../plan/rewrites/first-as-pick.ts';
import { prune } from '../../plan/rewrites/prune.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { UNTIDY } from '../../sql/spark/delimited.ts';
import { gapsIn } from '../../sql/spark/gaps.ts';
import { planStatements, type Statement } from '../../sql/spark/statements.ts';
import { hasPlainPaths, isReadable } from '../../sql/spark/tables.ts';
import { NoSparkForm } from '../../sql/spark/term.ts';
import { UNSPELLABLE } from '../../sql/spark/writes.ts';
import { type Engine, EngineError, type ExecuteOptions, type Execution, type Rows } from '../engine.ts';
import { Unsupported } from '../unsupported.ts';
import { Cluster, type ClusterSettings } from './cluster.ts';
import { ClusterRun, type Trust } from './cluster-run.ts';
import { clusterOutputs, locallyRead, readingNodes, replacing, scanOfStaged } from './placement.ts';
import { fetchScanned, lacksScanned } from './scan-views.ts';

const UNREAD = /FAILED_READ_FILE|MALFORMED_RECORD|PATH_NOT_FOUND|COLUMN_ALREADY_EXISTS|AMBIGUOUS_REFERENCE/;

/** Spark orders its own joins. */
function optimize(outputs: readonly Output[]): Output[] {
  return prune(firstAsPick(outputs));
}

/** A source that is still being compiled looks at its own files. That is part of reading them, which is done here if they are at hand. */
function isSurvey(outputs: readonly Output[]): boolean {
  const reading = readingNodes(outputs);
  return outputs.every(({ input }) => reading.has(input) && input.step === undefined);
}

function readHere(plan: readonly Output[]): Relation[] {
  const unreadable = nodesOf(plan).filter(
    (node) => node.kind === 'scan' && !(isReadable(node.table) && hasPlainPaths(node.table)),
  );
  return locallyRead(plan, new Set(unreadable));
}

function statementsFor(plan: readonly Output[]): Statement[] {
  const staged = new Map(readHere(plan).map((node) => [node, scanOfStaged(node, ['staged'])]));
  const asked = clusterOutputs(replacing(plan, staged), () => false);
  try {
    return planStatements(
      asked,
      ({ table }) => ({ name: 'files', format: 'text', urls: table.files }),
      'stored',
    );
  } catch (error) {
    throw error instanceof NoSparkForm ? new Unsupported(gapsIn(asked), error.message) : error;
  }
}

/** What is left of the trust after a failure; undefined where the failure is not for that. */
function lessened(trust: Trust, error: unknown): Trust | undefined {
  if (!(error instanceof EngineError)) return undefined;
  if (trust.writes && error.detail.includes(UNSPELLABLE)) return { ...trust, writes: false };
  return trust.reads && (error.detail.includes(UNTIDY) || UNREAD.test(error.detail))
    ? { ...trust, reads: false }
    : undefined;
}

class SparkEngine implements Engine {
  readonly isCluster: boolean;
  private readonly local: Engine;
  private readonly cluster: Cluster | undefined;

  constructor(local: Engine, cluster: Cluster | undefined) {
    this.local = local;
    this.cluster = cluster;
    this.isCluster = cluster !== undefined;
  }

  explain(outputs: readonly Output[]): readonly Statement[] {
    return statementsFor(optimize(outputs));
  }

  /** Such SQL is about files on this machine. */
  query(sql: string, signal?: AbortSignal): Promise<Rows> {
    return this.local.query(sql, signal);
  }

  async execute(outputs: readonly Output[], options: ExecuteOptions = {}): Promise<Execution> {
    const { cluster, local } = this;
    const { shared = [] } = options;
    if (isSurvey(outputs)) {
      const onlyFirstRows = nodesOf(outputs).some(({ kind }) => kind === 'limit');
      if (!lacksScanned(outputs, shared, onlyFirstRows)) return local.execute(outputs, options);
      if (readHere(outputs).length > 0) {
        await fetchScanned(outputs, shared);
        return local.execute(outputs, options);
      }
    }
    const plan = optimize(outputs);
    // Refuses what has no form, before any work.
    statementsFor(plan);
    if (cluster === undefined) return local.execute(outputs, options);
    await cluster.connect();
    const attempt = (trust: Trust): Promise<Execution> =>
      new ClusterRun(cluster, local, plan, options).execute(trust).catch((error: unknown) => {
        const less = lessened(trust, error);
        return less ? attempt(less) : Promise.reject(error);
      });
    return attempt({ reads: true, writes: true });
  }

  close(): void {
    this.cluster?.close();
  }
}

/** Without a cluster's settings, it only finds what would not run on one. It does not own `local`. */
export function openSpark(local: Engine, settings: ClusterSettings | undefined, scratch: string): Engine {
  return new SparkEngine(local, settings && new Cluster(settings, scratch));
}
