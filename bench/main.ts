import { Argument, Command } from 'commander';
import { features } from './suites/features.ts';
import { functions } from './suites/functions.ts';
import { insight } from './suites/insight.ts';
import { longFlows } from './suites/long-flows.ts';
import { memory } from './suites/memory.ts';
import { peers } from './suites/peers.ts';
import { pipelines } from './suites/pipelines.ts';
import { postgres } from './suites/postgres.ts';
import { spark } from './suites/spark.ts';
import { startUp } from './suites/start-up.ts';
import { steps } from './suites/steps.ts';
import { studio } from './suites/studio.ts';
import type { Suite } from './support/suite.ts';

const SUITES: Readonly<Record<string, Suite>> = {
  peers,
  'start-up': startUp,
  steps,
  functions,
  'long-flows': longFlows,
  insight,
  features,
  studio,
  memory,
  postgres,
  pipelines,
  spark,
};

interface Flags {
  readonly rows?: number;
  readonly runs: number;
  readonly only?: string;
}

async function runSuites(names: readonly string[], { rows, runs, only }: Flags): Promise<void> {
  const wants = (name: string): boolean => new RegExp(only ?? '').test(name);
  for (const [name, suite] of Object.entries(SUITES).filter(([each]) => names.includes(each))) {
    console.log(`\n## ${name}: ${suite.summary}\n`);
    let isHeading = true;
    for await (const cells of suite.run({ rows, runs, wants })) {
      console.log(`| ${cells.join(' | ')} |${isHeading ? `\n|${'---|'.repeat(cells.length)}` : ''}`);
      isHeading = false;
    }
  }
}

await new Command('npm run bench --')
  .description('Measures the built command, and prints Markdown tables.')
  .addArgument(new Argument('[suites...]').choices(Object.keys(SUITES)).default(['peers', 'start-up']))
  .option('--rows <count>', "in place of the suite's usual size", Number)
  .option('--runs <count>', 'the best of this many counts', Number, 3)
  .option('--only <pattern>', 'only the lines whose name matches')
  .action(runSuites)
  .parseAsync();
