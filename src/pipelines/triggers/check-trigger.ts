import { blocker } from '../../project/connections.ts';
import type { Project } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import { checkExpressions } from '../check/check-expressions.ts';
import { Findings } from '../check/findings.ts';
import { entryNamed } from '../factory.ts';
import { passingProblems } from '../run/parameters.ts';
import { watchedStore } from './arrivals.ts';
import { nextFiringTimes } from './next-times.ts';
import { targetsOf, triggerForms } from './trigger.ts';
import { checkDependencies } from './window-dependencies.ts';

export function checkTrigger(project: Project, trigger: Resource): Findings {
  const findings = new Findings(trigger.json);
  const { type, runtimeState = 'Stopped' } = trigger.properties;
  const at = (...keys: string[]): (string | number)[] => [...trigger.path, ...keys];
  if (!triggerForms().some((form) => form.type === type))
    findings.add(at('type'), blocker('unsupported', `Weir has no ${type}`));
  if (!/^(Started|Stopped|Disabled)$/.test(String(runtimeState)))
    findings.error(at('runtimeState'), 'setting', 'runtimeState must be Started or Stopped');
  try {
    nextFiringTimes(trigger, 1);
    if (type === 'BlobEventsTrigger') watchedStore(project, trigger);
    if (type === 'TumblingWindowTrigger') checkDependencies(trigger, project);
  } catch (error) {
    findings.caught(at('typeProperties'), error);
  }
  for (const { pipeline, parameters, path } of targetsOf(trigger)) {
    checkExpressions(
      parameters,
      [...path, 'parameters'],
      { parameter: [], global: [], variable: [], activity: [] },
      findings,
    );
    try {
      const target = entryNamed(project.pipelines, pipeline, 'pipeline').open();
      for (const problem of passingProblems(target, parameters)) findings.add(path, problem);
    } catch (error) {
      findings.caught(path, error);
    }
  }
  return findings;
}
