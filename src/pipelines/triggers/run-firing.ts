import { WeirError } from '../../errors.ts';
import { evaluateJson } from '../../factory-expressions/evaluate.ts';
import { sameName } from '../../project/resource.ts';
import { entryNamed } from '../factory.ts';
import { recordOf } from '../fields.ts';
import type { Firing, RunDetails } from '../history/records.ts';
import type { PublishedFactory } from '../publish/versions.ts';
import { triggerScope } from '../run/frame.ts';
import { type Cause, type PipelineOptions, runFound } from '../run/run-pipeline.ts';
import { seededRandom } from '../run/seeded-random.ts';
import { DoneWindows } from './done-windows.ts';
import { targetsOf } from './trigger.ts';

/** Runs a trigger's pipeline, with the parameters that the trigger gives it on that occasion. */
export async function runFiring(
  factory: PublishedFactory,
  options: PipelineOptions,
  cause: Cause & { readonly firing: Firing },
): Promise<RunDetails> {
  const { firing, earlier } = cause;
  const { triggers, pipelines } = factory.project;
  const targets = targetsOf(entryNamed(triggers, firing.trigger, 'trigger').open());
  const target = [targets[firing.position], ...targets].find((each) =>
    sameName(each?.pipeline ?? '', firing.pipeline),
  );
  if (target === undefined)
    throw new WeirError('missing', `${firing.trigger} no longer runs ${firing.pipeline}`);
  const startedAt = new Date().toISOString();
  // A retry must pass the same values, or it would not know the changes that were made with them.
  const firstStart = earlier?.at(-1)?.startedAt ?? startedAt;
  const parameters = recordOf(
    evaluateJson(target.parameters, {
      now: new Date(firstStart),
      random: seededRandom(JSON.stringify(firing), firstStart),
      scope: triggerScope(firing, firstStart),
    }),
  );
  return runFound(
    { factory, entry: entryNamed(pipelines, firing.pipeline, 'pipeline') },
    { ...options, parameters: { ...parameters, ...options.parameters } },
    { ...cause, startedAt, onSuccess: () => new DoneWindows(factory.home, options.env).add(firing) },
  );
}
