import type { Value } from '../expressions/expr.ts';
import type { FactoryContext } from '../factory-expressions/declare.ts';
import {
  ExpressionError,
  type FactoryObject,
  type FactoryValue,
  propertyOf,
  textOf,
} from '../factory-expressions/values.ts';
import type { Endpoint, EndpointQuery, Problem } from '../steps/support/catalog.ts';
import { FILE_FORMATS } from '../steps/support/location.ts';
import { rowKindNamed } from '../steps/support/location-rows.ts';
import { blocker, storeOf } from './connections.ts';
import { formatOf, settingsOf, withContainer } from './dataset-settings.ts';
import { type JsonObject, objectOf, stringOf } from './json-file.ts';
import type { Project } from './project.ts';
import type { Resource } from './resource.ts';
import { UNRESOLVED, Unresolved } from './unresolved.ts';

/** Works out the `@` expressions in a piece of JSON. */
export type Evaluator = (json: FactoryValue, scope: FactoryContext['scope']) => FactoryValue;

/** One step's use of a dataset. */
interface DatasetUse extends Pick<EndpointQuery, 'step' | 'role'> {
  readonly dataset: Resource;
  /** The values in the flow's reference to the dataset, which may be expressions. */
  readonly passed: JsonObject;
  readonly evaluate: Evaluator;
}

function evaluated(json: Value, evaluate: Evaluator, scope: FactoryContext['scope']): FactoryValue {
  const outer = objectOf(json);
  const { type, message, hint } = outer.type === 'Expression' ? objectOf(outer.value) : outer;
  if (type === UNRESOLVED) throw new Unresolved(String(message), stringOf(hint));
  return evaluate(json, scope);
}

/** The command line gives only text. */
function ofDeclaredType(value: FactoryValue, name: string, type: string): FactoryValue {
  if (typeof value !== 'string' || !/^(int|float|bool|array|object)$/i.test(type)) return value;
  try {
    return JSON.parse(value);
  } catch {
    throw new ExpressionError(`${name} is of type ${type}, and cannot be '${value}'`);
  }
}

function parameterValue(
  project: Project,
  { dataset, step, passed, evaluate }: DatasetUse,
  name: string,
  declared: JsonObject,
): FactoryValue {
  const given = [`${step}.${name}`, name]
    .map((key) => propertyOf(project.options.datasetParameters ?? {}, key))
    .find((value) => value !== undefined);
  const type = String(declared.type);
  if (given !== undefined) return ofDeclaredType(given, name, type);
  const unresolved = (): never => {
    const hint = `pass --dataset-param ${step}.${name}=VALUE`;
    throw new Unresolved(`the parameter ${name} of the dataset ${dataset.name} has no value`, hint);
  };
  const json = (propertyOf(passed, name) as Value | undefined) ?? declared.defaultValue ?? unresolved();
  const scope = Object.fromEntries(
    ['pipeline', 'item', 'variables', 'activity'].map((each) => [each, unresolved]),
  );
  return ofDeclaredType(evaluated(json, evaluate, scope), name, type);
}

/** What `dataset()` gives. A parameter needs a value only once it is read. */
function parametersOf(project: Project, use: DatasetUse): FactoryObject {
  const descriptors = Object.entries(objectOf(use.dataset.properties.parameters)).map(([name, declared]) => [
    name,
    { enumerable: true, get: () => parameterValue(project, use, name, objectOf(declared)) },
  ]);
  return Object.defineProperties({}, Object.fromEntries(descriptors));
}

function problemOf(error: unknown, setting: string, dataset: string): Problem {
  if (error instanceof Unresolved) return { ...blocker(error.code, error.message, error.hint), setting };
  if (!(error instanceof ExpressionError)) throw error;
  return { ...blocker('dataset', `in ${setting} of the dataset ${dataset}: ${error.message}`), setting };
}

export function datasetEndpoint(project: Project, use: DatasetUse): Endpoint {
  const { name, properties } = use.dataset;
  const format = formatOf(properties);
  if (!FILE_FORMATS.some((each) => each === format) && !rowKindNamed(format)) {
    const message = `Weir cannot ${use.role === 'source' ? 'read' : 'write'} ${format} datasets, such as ${name}`;
    const hint = `--${use.role} ${use.step}=FILE points the step at a file`;
    return { store: undefined, settings: { format }, problems: [blocker('unsupported', message, hint)] };
  }
  const scope = { dataset: () => parametersOf(project, use) };
  const settings: Record<string, Value | undefined> = { format };
  const faults: Problem[] = [];
  for (const [setting, json] of Object.entries(settingsOf(properties, format, use.role))) {
    try {
      const value = evaluated(json, use.evaluate, scope);
      settings[setting] = typeof value === 'bigint' ? textOf(value) : (value as Value);
    } catch (error) {
      settings[setting] = undefined;
      faults.push(problemOf(error, setting, name));
    }
  }
  const service = stringOf(objectOf(properties.linkedServiceName).referenceName);
  const { store, problems } =
    service === undefined
      ? { store: undefined, problems: [blocker('dataset', `the dataset ${name} names no linked service`)] }
      : storeOf(project, service);
  return { store, settings: withContainer(properties, settings), problems: [...problems, ...faults] };
}
