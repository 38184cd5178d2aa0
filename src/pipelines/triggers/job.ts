import { findRun, runsBehind } from '../history/read-runs.ts';
import { Recorder } from '../history/recorder.ts';
import type { Firing } from '../history/records.ts';
import { claimRun } from '../history/run-files.ts';
import { publishedFactory } from '../publish/versions.ts';
import { runFiring } from './run-firing.ts';

/** One run that the scheduler has decided on. */
export interface Job {
  readonly home: string;
  readonly env?: string | undefined;
  readonly memory?: string | undefined;
  readonly version: number;
  readonly id: string;
  readonly firing: Firing;
  readonly rerunOf?: string | undefined;
}

/** Whatever goes wrong is in the history afterwards, which is all that the scheduler reads. */
export async function runJob({ home, env, memory, version, id, firing, rerunOf }: Job): Promise<void> {
  if (claimRun(home, id) !== undefined) return;
  try {
    const earlier = rerunOf === undefined ? [] : runsBehind(home, rerunOf);
    await runFiring(publishedFactory(home, { env }, version), { env, memory }, { id, firing, earlier });
  } catch (error) {
    if (findRun(home, id) !== undefined) return;
    const heading = { id, kind: 'pipeline', name: firing.pipeline, version, env, firing, rerunOf } as const;
    new Recorder(home, heading, { isRelied: true }).end(error);
  }
}
