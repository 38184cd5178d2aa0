import type { Diagnostic } from '../../errors.ts';
import { evaluateJson } from '../../factory-expressions/evaluate.ts';
import { ExpressionError, type FactoryObject } from '../../factory-expressions/values.ts';
import { blocker } from '../../project/connections.ts';
import { entriesNamed, type Project, soundContent } from '../../project/project.ts';
import { sameName } from '../../project/resource.ts';
import { didYouMean } from '../../script/suggest.ts';
import type { ActivityDeclaration } from '../activity.ts';
import { ACTIVITIES, fieldsOf } from '../activity-table.ts';
import { type Evaluate, type Field, pathOf, type Reference, readField, valueAt } from '../fields.ts';
import { type Activity, CONDITIONS, type Pipeline, pipelineOf } from '../pipeline.ts';
import { globalParameters } from '../run/parameters.ts';
import { unsupportedSettings } from '../unsupported-settings.ts';
import { checkExpressions } from './check-expressions.ts';
import { Findings } from './findings.ts';

/** The sets of activities inside one. */
function innerSets(activity: Activity): (readonly Activity[])[] {
  return Object.entries(ACTIVITIES.get(activity.type)?.fields ?? {}).flatMap(([name, field]) => {
    if (field.kind !== 'activities' && field.kind !== 'cases') return [];
    const read = readField(activity, name, field, (json) => json);
    return field.kind === 'cases'
      ? (read as { activities: Activity[] }[]).map(({ activities }) => activities)
      : [read as Activity[]];
  });
}

function namesWithin(activity: Activity): string[] {
  return [activity.name, ...innerSets(activity).flat().flatMap(namesWithin)];
}

/** Those that must end before it starts; itself among them only in a cycle. */
function ancestorsOf(activity: Activity, set: readonly Activity[]): Set<Activity> {
  const before = ({ dependsOn }: Activity): Activity[] =>
    set.filter(({ name }) => dependsOn.some((each) => sameName(each.activity, name)));
  const found = new Set(before(activity));
  for (const each of found) for (const earlier of before(each)) found.add(earlier);
  return found;
}

class PipelineChecker {
  readonly findings: Findings;
  /** The names of the pipelines that it calls. */
  readonly callees: string[] = [];
  private readonly project: Project;
  private readonly pipeline: Pipeline;
  private readonly globals: FactoryObject;
  private readonly evaluate: Evaluate;

  constructor(project: Project, pipeline: Pipeline, parameters: FactoryObject) {
    this.project = project;
    this.pipeline = pipeline;
    this.findings = new Findings(pipeline.json);
    this.globals = globalParameters(project);
    const scope = { pipeline: () => ({ parameters, globalParameters: this.globals }) };
    this.evaluate = (json) => evaluateJson(json, { now: new Date(), random: Math.random, scope });
  }

  async checkSet(set: readonly Activity[], visible: readonly string[]): Promise<void> {
    for (const activity of set) {
      const ancestors = ancestorsOf(activity, set);
      this.checkLinks(activity, set, ancestors.has(activity));
      if (activity.markedAs !== undefined) continue;
      const before = [...visible, ...[...ancestors].flatMap(namesWithin)];
      const declaration = ACTIVITIES.get(activity.type);
      if (declaration === undefined) {
        const hint =
          didYouMean(activity.type, ACTIVITIES.keys()) ?? 'set its "state" to "Inactive" to run the rest';
        const message = `Weir has no ${activity.type} activity, such as ${activity.name}`;
        this.findings.add([...activity.path, 'type'], blocker('unsupported', message, hint));
      } else await this.checkSettings(activity, declaration, before);
      for (const inner of innerSets(activity)) await this.checkSet(inner, before);
    }
  }

  private checkLinks(activity: Activity, set: readonly Activity[], isInCycle: boolean): void {
    const { name, path, dependsOn } = activity;
    const { findings } = this;
    const names = set.map((each) => each.name);
    if (name === '') findings.error(path, 'name', 'the activity has no name');
    if (set.find((each) => sameName(each.name, name)) !== activity)
      findings.error([...path, 'name'], 'name', `two activities are named ${name}`);
    if (isInCycle) findings.error([...path, 'dependsOn'], 'cycle', `${name} depends on itself`);
    for (const [at, { activity: other, conditions }] of dependsOn.entries()) {
      const place = [...path, 'dependsOn', at];
      if (!names.some((each) => sameName(each, other)))
        findings.error(
          place,
          'dependency',
          `there is no activity ${other} beside ${name}`,
          didYouMean(other, names),
        );
      for (const condition of conditions.filter((each) => !CONDITIONS.some((known) => known === each)))
        findings.error(
          place,
          'dependency',
          `${condition} is not a condition`,
          `choose from ${CONDITIONS.join(', ')}`,
        );
    }
  }

  /** Undefined where only a run can tell. */
  private known(activity: Activity, name: string, field: Field): unknown {
    try {
      return readField(activity, name, field, field.kind === 'dataset' ? () => ({}) : this.evaluate);
    } catch (error) {
      if (!(error instanceof ExpressionError))
        this.findings.caught([...activity.path, ...pathOf(name, field)], error);
      return undefined;
    }
  }

  private async checkSettings(
    activity: Activity,
    declaration: ActivityDeclaration,
    before: string[],
  ): Promise<void> {
    const { project, pipeline, findings } = this;
    const names = {
      parameter: Object.keys(pipeline.parameters),
      global: Object.keys(this.globals),
      variable: Object.keys(pipeline.variables),
      activity: activity.type === 'Until' ? [...before, ...namesWithin(activity)] : before,
    };
    const settings = Object.entries(fieldsOf(declaration)).map(([name, field]) => {
      const at = pathOf(name, field);
      if (!/^(activities|cases|dataflow)$/.test(field.kind))
        checkExpressions(valueAt(activity.json, at), [...activity.path, ...at], names, findings);
      const value = this.known(activity, name, field);
      if (field.kind === 'pipeline' && value !== undefined) this.callees.push((value as Reference).name);
      return [name, value];
    });
    for (const problem of unsupportedSettings(activity, this.evaluate)) findings.add(problem.path, problem);
    try {
      const problems = await declaration.check?.(Object.fromEntries(settings), {
        activity,
        pipeline,
        project,
      });
      for (const problem of problems ?? []) findings.add([...activity.path, 'name'], problem);
    } catch (error) {
      findings.caught([...activity.path, 'name'], error);
    }
  }
}

/** Checks a pipeline, then each that it calls. `parameters` has the values that are known. */
export async function checkWithCallees(
  project: Project,
  first: Pipeline,
  parameters: FactoryObject,
): Promise<Findings[]> {
  const pipelines = new Map([[first.name.toLowerCase(), first]]);
  const found: Findings[] = [];
  for (const pipeline of pipelines.values()) {
    const checker = new PipelineChecker(project, pipeline, pipeline === first ? parameters : {});
    await checker.checkSet(pipeline.activities, []);
    found.push(checker.findings);
    for (const entry of checker.callees.flatMap((name) => entriesNamed(project.pipelines, name))) {
      const callee = soundContent(entry);
      if (callee && !pipelines.has(callee.name.toLowerCase()))
        pipelines.set(callee.name.toLowerCase(), pipelineOf(callee));
    }
  }
  return found;
}

/** All that is known to stop a run, before any of it has started. */
export async function obstacles(
  project: Project,
  pipeline: Pipeline,
  parameters: FactoryObject,
): Promise<Diagnostic[]> {
  return (await checkWithCallees(project, pipeline, parameters))
    .flatMap(({ all }) => all)
    .flatMap(({ diagnostic, stops }) => (stops ? [{ ...diagnostic, severity: 'error' as const }] : []));
}
