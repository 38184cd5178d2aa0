import { UsageError } from '../errors.ts';
import type { Value } from '../expressions/expr.ts';
import type { FactoryContext } from '../factory-expressions/declare.ts';
import { evaluateTerm } from '../factory-expressions/evaluate.ts';
import { ExpressionError, propertyOf } from '../factory-expressions/values.ts';
import { didYouMean } from '../script/suggest.ts';
import { dataFlowSource } from './flow-source.ts';
import { globalsIn } from './global-parameters.ts';
import {
  isObject,
  type JsonFile,
  type JsonObject,
  type JsonPath,
  listOf,
  objectOf,
  stringOf,
} from './json-file.ts';
import type { Contents } from './project.ts';
import { type Entry, entryOf, type Resource, sameName } from './resource.ts';
import { UNRESOLVED, Unresolved } from './unresolved.ts';

/** Works out a template's `[…]` expressions. Only what a flow reaches is ever looked at, so no linked service is. */
class TemplateValues {
  private readonly template: JsonObject;
  private readonly given: JsonObject;
  private readonly pending = new Set<string>();

  constructor(template: JsonObject, given: JsonObject) {
    this.template = template;
    this.given = given;
  }

  private lookUp(section: 'parameters' | 'variables', name: string, isName: boolean): Value {
    const declared = propertyOf(objectOf(this.template[section]), name) as Value | undefined;
    const given = section === 'parameters' ? (propertyOf(this.given, name) as Value | undefined) : undefined;
    const value = section === 'parameters' ? objectOf(declared).defaultValue : declared;
    if (given !== undefined) return given;
    // A gallery template leaves the factory and its linked services open, and names each parameter after its service.
    if (isName && !value) return name;
    const key = `${section} ${name}`;
    if (value === undefined || this.pending.has(key))
      throw new Unresolved(`the template's ${name} has no value`, `pass --template-param ${name}=VALUE`);
    this.pending.add(key);
    try {
      return typeof value === 'string' ? this.evaluate(value, isName) : this.resolve(value);
    } finally {
      this.pending.delete(key);
    }
  }

  private evaluate(text: string, isName: boolean): Value {
    if (!text.startsWith('[') || !text.endsWith(']')) return text;
    if (text.startsWith('[[')) return text.slice(1);
    const scope: FactoryContext['scope'] = {
      parameters: (name = '') => this.lookUp('parameters', name, isName),
      variables: (name = '') => this.lookUp('variables', name, isName),
      format: (pattern = '', ...parts) => pattern.replace(/\{(\d+)\}/g, (_, at) => parts[at] ?? ''),
    };
    return evaluateTerm(text.slice(1, -1), { now: new Date(), random: Math.random, scope }) as Value;
  }

  resolve(value: Value, key = ''): Value {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item, key));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.resolve(item, name)]),
      );
    if (typeof value !== 'string') return value;
    const isName = key === 'name' || key === 'referenceName';
    try {
      return this.evaluate(value, isName);
    } catch (error) {
      if (!(error instanceof Unresolved || error instanceof ExpressionError)) throw error;
      // The script's own parser says more of a line that only looks like an expression.
      if (isName || key.startsWith('script')) return value;
      return { type: UNRESOLVED, message: error.message, hint: (error as Unresolved).hint ?? null };
    }
  }
}

/** Resources may nest inside their factory's. */
function resourcesIn(parent: JsonObject, path: JsonPath): { body: JsonObject; path: JsonPath }[] {
  return listOf(parent.resources).flatMap((resource, at) => {
    const found = { body: objectOf(resource), path: [...path, 'resources', at] };
    return [found, ...resourcesIn(found.body, found.path)];
  });
}

/** The flows, datasets, pipelines and triggers of an ARM template, from a factory, a Synapse workspace or the gallery. */
export function templateContents(json: JsonFile, given: Readonly<Record<string, string>>): Contents {
  const template = objectOf(json.value);
  const declared = Object.keys(objectOf(template.parameters));
  const stray = Object.keys(given).find((name) => !declared.some((each) => sameName(each, name)));
  if (stray !== undefined)
    throw new UsageError(`the template has no parameter ${stray}`, didYouMean(stray, declared));
  const values = new TemplateValues(template, given);
  const resources = resourcesIn(template, []);
  const entries = <Content>(type: string, read: (resource: Resource) => Content): Entry<Content>[] =>
    resources
      .filter(({ body }) => stringOf(body.type)?.toLowerCase().split('/').at(-1) === type)
      .map(({ body, path }) => {
        const name = String(values.resolve(body.name ?? '', 'name')).replace(/^.*\//, '');
        return entryOf(name, json.file, () =>
          read({
            name,
            json,
            path: [...path, 'properties'],
            properties: objectOf(values.resolve(body.properties ?? null)),
          }),
        );
      });
  return {
    flows: entries('dataflows', dataFlowSource),
    datasets: entries('datasets', (resource) => resource),
    pipelines: entries('pipelines', (resource) => resource),
    triggers: entries('triggers', (resource) => resource),
    globals: [
      ...entries('factories', ({ properties }) => globalsIn(properties)),
      ...entries('globalparameters', ({ properties }) => properties),
    ],
  };
}
