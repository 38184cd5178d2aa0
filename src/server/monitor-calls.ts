import { sep } from 'node:path';
import { z } from 'zod';
import { entryNamed, findHome } from '../pipelines/factory.ts';
import { cancelRun, getRun, listRuns } from '../pipelines/history/read-runs.ts';
import {
  RUN_STATUSES,
  type RunDetails,
  type RunError,
  type RunSummary,
} from '../pipelines/history/records.ts';
import { findVersion, publishedFactory } from '../pipelines/publish/versions.ts';
import { retryRun } from '../pipelines/run/rerun.ts';
import { type PipelineOptions, runPipeline } from '../pipelines/run/run-pipeline.ts';
import { isServing } from '../pipelines/triggers/serve.ts';
import { type Call, call } from './call.ts';
import { resourcePath, wholeProject } from './pipeline-calls.ts';
import type { Workspace } from './workspace.ts';

const MOST_RUNS = 200;

const RUN = z.object({ id: z.string() });
const QUERY = z.object({ status: z.enum(RUN_STATUSES).optional(), name: z.string().optional() });
const DEBUG = z.object({ file: z.string(), parameters: z.record(z.string(), z.string()) });
const FLOW = z.object({ name: z.string(), version: z.int().positive().optional() });

export interface MonitorCalls {
  /** `idle` names the started triggers that no scheduler is running. */
  readonly runs: Call<z.infer<typeof QUERY>, { readonly runs: RunSummary[]; readonly idle: string[] }>;
  readonly runDetails: Call<z.infer<typeof RUN>, RunDetails>;
  /** Gives the run's id as soon as it has one. The run goes on when the page is closed. */
  readonly debug: Call<z.infer<typeof DEBUG>, string>;
  readonly rerun: Call<z.infer<typeof RUN>, string>;
  readonly cancelRun: Call<z.infer<typeof RUN>, null>;
  /** A flow's script in a published version, or else in the working files. */
  readonly flowScript: Call<z.infer<typeof FLOW>, string>;
}

export function monitorCalls(workspace: Workspace): MonitorCalls {
  const folder = workspace.home;
  const started = (run: (options: PipelineOptions) => Promise<RunDetails>): Promise<string> =>
    new Promise((onStart, onFailure) => {
      run({ ...wholeProject(workspace), session: workspace.session, onStart }).catch(onFailure);
    });
  const fromRoot = (text: string): string => text.replaceAll(workspace.root + sep, '');
  const withShortPaths = <T extends { readonly error?: RunError | undefined }>(record: T): T => {
    const { error } = record;
    return {
      ...record,
      error: error && {
        ...error,
        message: fromRoot(error.message),
        hint: error.hint && fromRoot(error.hint),
      },
    };
  };
  return {
    runs: call(QUERY, async (query) => {
      const home = findHome(folder);
      if (home === undefined) return { runs: [], idle: [] };
      const idle = (await isServing(home)) ? [] : Object.keys(findVersion(home)?.started ?? {});
      return { runs: listRuns({ ...query, folder, limit: MOST_RUNS }).map(withShortPaths), idle };
    }),
    runDetails: call(RUN, ({ id }) => {
      const run = getRun(id, { folder });
      return { ...withShortPaths(run), activities: run.activities.map(withShortPaths) };
    }),
    debug: call(DEBUG, ({ file, parameters }) =>
      started((options) => runPipeline(resourcePath(workspace, file), { ...options, parameters })),
    ),
    rerun: call(RUN, ({ id }) => started((options) => retryRun(id, options))),
    cancelRun: call(RUN, ({ id }) => {
      cancelRun(id, { folder });
      return null;
    }),
    flowScript: call(FLOW, ({ name, version }) => {
      const { flows } =
        version === undefined
          ? workspace.project()
          : publishedFactory(folder, wholeProject(workspace), version).project;
      return entryNamed(flows, name, 'flow').open().script.text;
    }),
  };
}
