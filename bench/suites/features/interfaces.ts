import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { serveStudio } from '../../../scripts/studio-browser.ts';
import * as weir from '../../../src/index.ts';
import { duckdbCommand } from '../../support/contenders.ts';
import { bestMilliseconds, type Command, WEIR } from '../../support/measure.ts';

const FLOW = 'flow.dfs';
/** The step that is looked at. */
const STEP = 'Result';

/** One piece of work, as each interface asks for it. */
interface Action {
  readonly command: readonly string[];
  library(folder: string, options: weir.FlowOptions): Promise<unknown> | unknown;
  readonly studio?: readonly string[];
}

function atStep(
  command: string,
  call: (flow: string, step: string, options: weir.FlowOptions) => Promise<unknown>,
  ...studio: string[]
): Action {
  return {
    command: [command, FLOW, STEP],
    library: (folder, options) => call(join(folder, FLOW), STEP, options),
    studio,
  };
}

function onFlow(
  command: string,
  call: (flow: string, options: weir.FlowOptions) => Promise<unknown>,
  studio: string,
): Action {
  return {
    command: [command, FLOW],
    library: (folder, options) => call(join(folder, FLOW), options),
    studio: [studio],
  };
}

const ACTIONS = {
  run: onFlow('run', weir.runFlow, 'run'),
  check: onFlow('check', weir.checkFlow, 'outline'),
  explain: onFlow('explain', weir.explainFlow, 'sql'),
  preview: atStep('preview', weir.previewStep, 'preview'),
  profile: atStep('profile', weir.profileStep, 'joinProfile', 'statistics'),
  projection: atStep('projection', weir.importProjection, 'projection'),
  'check project': { command: ['check'], library: weir.checkProject },
  test: { command: ['test'], library: (folder) => weir.testFlows({ folder }) },
  init: { command: ['init', 'out'], library: (folder) => weir.initProject(join(folder, 'out')) },
} satisfies Record<string, Action>;

export interface Feature {
  readonly name: string;
  readonly action: keyof typeof ACTIONS;
  /** Without one, the work is on the large project. */
  readonly script?: string;
  /** The plain way, on DuckDB. */
  readonly sql?: string;
}

async function askStudio(page: URL, call: string, script: string): Promise<void> {
  const response = await fetch(new URL(`/api/${call}`, page), {
    method: 'POST',
    headers: { authorization: `Bearer ${page.searchParams.get('token')}` },
    body: JSON.stringify({
      draft: { file: FLOW, script },
      stream: STEP,
      id: 'bench',
      lane: 'bench',
      limit: 100,
    }),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`the Studio's ${call} failed: ${answer}`);
}

/** Milliseconds through the command line, the library, the Studio and plain SQL. Each run has no output and no cache on disk. */
export async function timeFeature(
  { action, script, sql }: Feature,
  folder: string,
  runs: number,
): Promise<(number | undefined)[]> {
  const { command, library, studio }: Action = ACTIONS[action];
  const best = async (work: () => Promise<unknown> | unknown): Promise<number> => {
    const times: number[] = [];
    for (let run = 0; run < runs; run++) {
      for (const made of ['out', 'plain', '.weir/cache'])
        rmSync(join(folder, made), { recursive: true, force: true });
      times.push(await bestMilliseconds(1, async () => work()));
    }
    return Math.min(...times);
  };
  // Not `measure`, which would block the REST service in this process.
  const inProcess = ([program, ...args]: Command): Promise<number> =>
    best(() => promisify(execFile)(program, args, { cwd: folder, maxBuffer: 1 << 28 }));
  const inStudio = async (calls: readonly string[]): Promise<number> => {
    const server = await serveStudio(WEIR, folder);
    return best(async () => {
      for (const call of calls) await askStudio(new URL(server.url), call, script ?? '');
    }).finally(server.stop);
  };
  if (script !== undefined) writeFileSync(join(folder, FLOW), script);
  return [
    await inProcess([process.execPath, WEIR, ...command]),
    await best(() => library(folder, { cache: false })),
    studio && (await inStudio(studio)),
    sql === undefined ? undefined : await inProcess(duckdbCommand(sql)),
  ];
}
