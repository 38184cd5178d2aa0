import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inDependencyOrder } from '../compile/step-order.ts';
import { isWithin } from '../connectors/output/paths.ts';
import { UsageError, WeirError } from '../errors.ts';
import { MAX_ROWS } from '../insight/page.ts';
import { previewStep } from '../insight/preview.ts';
import { definitionOf } from '../project/definition.ts';
import { projectAround } from '../project/find-flows.ts';
import { entriesNamed, filesIn, homeOf, type Project } from '../project/project.ts';
import { sameName } from '../project/resource.ts';
import { NO_SETTINGS } from '../project/settings.ts';
import { type InSession, inSession, type Session } from '../run/session.ts';
import { parseScript } from '../script/parse-script.ts';
import { didYouMean } from '../script/suggest.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import { differences } from './compare-rows.ts';
import { expectedRows, wholePage, writeExpected } from './expected-rows.ts';
import { type Expectation, type FlowTest, readTest, TEST_SUFFIX, testName } from './test-file.ts';

export interface TestOptions extends InSession {
  /** The project's folder. By default, the current one. */
  readonly folder?: string | undefined;
  /** Tests' names or files. By default, all. */
  readonly names?: readonly string[] | undefined;
  /** Writes the rows that differ as the expected ones. */
  readonly update?: boolean | undefined;
  readonly onResult?: ((result: TestResult) => void) | undefined;
}

/** Of one step of one test. */
export interface TestResult {
  readonly name: string;
  readonly file: string;
  /** Undefined where the test's own file is at fault. */
  readonly step: string | undefined;
  readonly status: 'passed' | 'failed' | 'error' | 'updated';
  /** The diff, or the error. */
  readonly lines: readonly string[];
  readonly seconds: number;
}

type Outcome = Pick<TestResult, 'status' | 'lines'>;

interface Bench extends TestOptions {
  readonly session: Session;
  readonly project: Project;
  readonly tests: string;
}

/** With no connection and no allowed host, nothing in the flow can reach a store. */
function isolatedFlow(project: Project, name: string): Promise<FlowDefinition> {
  const [entry] = entriesNamed(project.flows, name);
  const names = project.flows.map((each) => each.name);
  if (entry === undefined)
    throw new WeirError('test', `there is no flow ${name}`, { hint: didYouMean(name, names) });
  return definitionOf(
    { ...project, settings: { ...NO_SETTINGS, badValues: project.settings.badValues } },
    entry.open(),
  );
}

function refuseOwnSources({ script }: FlowDefinition, { sources }: FlowTest, step: string): void {
  const unswapped = inDependencyOrder(parseScript(script.text).statements, [step], () => {})
    .filter(({ kind }) => sameName(kind.text, 'source'))
    .map(({ name }) => name.text)
    .filter((name) => !Object.keys(sources).some((each) => sameName(each, name)));
  if (unswapped.length > 0)
    throw new WeirError('test', `the test gives no rows for ${unswapped.join(', ')}`, {
      hint: 'add them under "sources"',
    });
}

async function compareStep(test: FlowTest, expectation: Expectation, bench: Bench): Promise<Outcome> {
  const { session, signal, update } = bench;
  const { step } = expectation;
  const flow = await isolatedFlow(bench.project, test.flow);
  refuseOwnSources(flow, test, step);
  const scratch = mkdtempSync(join(session.scratch, 'test-'));
  const sources = Object.entries(test.sources).map(([name, rows], at) => {
    if (typeof rows === 'string') return [name, rows];
    const file = join(scratch, `rows-${at + 1}.jsonl`);
    writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    return [name, file];
  });
  // The rows that were just written are no file of the user's, so no fence is meant for them.
  const fence = (path: string): void => void (isWithin(scratch, path) || session.fence?.(path));
  const options = {
    session: { ...session, fence },
    signal,
    parameters: test.parameters,
    sources: Object.fromEntries(sources),
  };
  const page = await previewStep(flow, step, {
    ...options,
    limit: MAX_ROWS,
    offset: 0,
    cache: false,
  }).finally(() => rmSync(scratch, { recursive: true }));
  wholePage(page, step);
  const diff = async (): Promise<string[]> => {
    const expected = await expectedRows(expectation, { session, signal });
    return expected === undefined
      ? [`there is no file ${expectation.rows}`]
      : differences(page, expected, expectation);
  };
  const lines = await diff();
  if (lines.length === 0) return { status: 'passed', lines };
  if (!update) return { status: 'failed', lines };
  writeExpected(test, expectation, page, bench.tests);
  if (typeof expectation.rows === 'string' && (await diff()).length > 0)
    throw new WeirError('test', `${expectation.rows} does not give back the rows that were written to it`, {
      hint: 'CSV has no empty text, and no row of only nulls; name a .json file instead',
    });
  return { status: 'updated', lines };
}

function errorOutcome(error: unknown): Outcome {
  if (!(error instanceof WeirError)) throw error;
  return { status: 'error', lines: [error.message, ...(error.hint === undefined ? [] : [error.hint])] };
}

async function* resultsOf(file: string, bench: Bench): AsyncGenerator<TestResult> {
  const heading = { name: testName(file), file };
  try {
    const test = readTest(file);
    for (const expectation of test.expectations) {
      const started = performance.now();
      const outcome = await compareStep(test, expectation, bench).catch(errorOutcome);
      yield {
        ...heading,
        step: expectation.step,
        ...outcome,
        seconds: Math.round(performance.now() - started) / 1000,
      };
    }
  } catch (error) {
    yield { ...heading, step: undefined, ...errorOutcome(error), seconds: 0 };
  }
}

/** Runs the tests in a project's `tests/`. No sink is written, and no store is reached. */
export async function testFlows(options: TestOptions = {}): Promise<TestResult[]> {
  const { folder = '.', names = [] } = options;
  const project = projectAround(folder, {});
  if (project.settingsFailure !== undefined) throw project.settingsFailure;
  const tests = join(homeOf(folder), 'tests');
  const all = filesIn(tests, TEST_SUFFIX, true);
  if (all.length === 0)
    throw new UsageError(`there is no test in ${tests}`, "a test's file is named like orders.test.json");
  const chosen = names.flatMap((name) => {
    const found = all.filter((file) => sameName(testName(file), name) || file === resolve(folder, name));
    if (found.length === 0)
      throw new UsageError(`there is no test ${name}`, didYouMean(name, all.map(testName)));
    return found;
  });
  return inSession(options, async (session) => {
    const results: TestResult[] = [];
    for (const file of names.length === 0 ? all : chosen)
      for await (const result of resultsOf(file, { ...options, session, project, tests })) {
        results.push(result);
        options.onResult?.(result);
      }
    return results;
  });
}
