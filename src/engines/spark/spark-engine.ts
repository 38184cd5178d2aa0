import type { Output } from '../../plan/output.ts';
import { firstAsPick } from '../../plan/rewrites/first-as-pick.ts';
import { prune } from '../../plan/rewrites/prune.ts';
import { nodesOf } from '../../plan/traverse.ts';
import { gapsIn } from '../../sql/spark/gaps.ts';
import { planStatements, type Statement } from '../../sql/spark/statements.ts';
import { hasPlainPaths, isReadable, UNTIDY } from '../../sql/spark/tables.ts';
import { NoSparkForm } from '../../sql/spark/term.ts';
import { type Engine, EngineError, type ExecuteOptions, type Execution, type Rows } from '../engine.ts';
import { Unsupported } from '../unsupported.ts';
import { Cluster, type ClusterSettings } from './cluster.ts';
import { ClusterRun, clusterOutputs } from './cluster-run.ts';
import { locallyRead, readingNodes, replacing, scanOfStaged } from './placement.ts';

/** Spark orders its own joins. */
function optimize(outputs: readonly Output[]): Output[] {
  return prune(firstAsPick(outputs));
}

/** A source that is still being compiled looks at its own files. That is part of reading them, which is done here. */
function isSurvey(outputs: readonly Output[]): boolean {
  const reading = readingNodes(outputs);
  return outputs.every(({ input }) => reading.has(input) && input.step === undefined);
}

function statementsFor(plan: readonly Output[]): Statement[] {
  const unreadable = nodesOf(plan).filter(
    (node) => node.kind === 'scan' && !(isReadable(node.table) && hasPlainPaths(node.table)),
  );
  const staged = new Map(
    locallyRead(plan, new Set(unreadable)).map((node) => [node, scanOfStaged(node, ['staged'])]),
  );
  const asked = clusterOutputs(replacing(plan, staged));
  try {
    return planStatements(asked, () => 'files', 'stored');
  } catch (error) {
    throw error instanceof NoSparkForm ? new Unsupported(gapsIn(asked), error.message) : error;
  }
}

class SparkEngine implements Engine {
  private readonly local: Engine;
  private readonly cluster: Cluster | undefined;

  constructor(local: Engine, cluster: Cluster | undefined) {
    this.local = local;
    this.cluster = cluster;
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
    if (isSurvey(outputs)) return local.execute(outputs, options);
    const plan = optimize(outputs);
    // Refuses what has no form, before any work.
    statementsFor(plan);
    if (cluster === undefined) return local.execute(outputs, options);
    await cluster.connect();
    try {
      return await new ClusterRun(cluster, local, options).execute(plan, true);
    } catch (error) {
      if (
        !(
          error instanceof EngineError &&
          (error.detail.includes(UNTIDY) || /FAILED_READ_FILE.*\.(csv|tsv|txt)/i.test(error.detail))
        )
      )
        throw error;
      return new ClusterRun(cluster, local, options).execute(plan, false);
    }
  }

  close(): void {
    this.cluster?.close();
  }
}

/** Without a cluster's settings, it only finds what would not run on one. It does not own `local`. */
export function openSpark(local: Engine, settings: ClusterSettings | undefined, scratch: string): Engine {
  return new SparkEngine(local, settings && new Cluster(settings, scratch));
}
