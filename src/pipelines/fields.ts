import { WeirError } from '../errors.ts';
import type { Value } from '../expressions/expr.ts';
import {
  type FactoryObject,
  type FactoryValue,
  isList,
  isRecord,
  kindOf,
  propertyOf,
  textOf,
} from '../factory-expressions/values.ts';
import { type JsonObject, type JsonPath, listOf, objectOf, stringOf } from '../project/json-file.ts';
import { parseDuration } from './duration.ts';
import { type Activity, activitiesIn } from './pipeline.ts';

export interface Reference {
  readonly name: string;
  readonly parameters: FactoryObject;
}

/** What a field of each kind holds once its expressions have been worked out. */
interface Kinds {
  text: string;
  flag: boolean;
  number: number;
  /** In milliseconds. */
  duration: number;
  list: readonly FactoryValue[];
  object: FactoryObject;
  value: FactoryValue;
  /** Left as written, for the activity to work out in its own way or time. */
  deferred: Value;
  dataflow: Reference;
  dataset: Reference;
  pipeline: Reference;
  connection: Reference;
  activities: readonly Activity[];
  cases: readonly { readonly value: string; readonly activities: readonly Activity[] }[];
}

export type FieldKind = keyof Kinds;

/** One setting of an activity or a trigger. It is plain data, from which a form can be made. */
export interface Field {
  readonly kind: FieldKind;
  readonly summary: string;
  /** Where it is in the JSON. By default, under its own name in `typeProperties`. */
  readonly at?: JsonPath;
  readonly required?: true;
  readonly fallback?: Value;
  readonly choices?: readonly string[];
}

export type Fields = Readonly<Record<string, Field>>;

export type Settings<Declared extends Fields> = {
  readonly [Name in keyof Declared]:
    | Kinds[Declared[Name]['kind']]
    | (Declared[Name] extends { required: true } | { fallback: Value } | { kind: 'activities' | 'cases' }
        ? never
        : undefined);
};

export type Evaluate = (json: FactoryValue) => FactoryValue;

/** An activity or a trigger, as its file holds it. */
interface Holder {
  readonly json: JsonObject;
  readonly path: JsonPath;
}

export function pathOf(name: string, { at }: Field): JsonPath {
  return at ?? ['typeProperties', name];
}

/** Names ignore case, as ADF's do. */
export function valueAt(json: Value | undefined, path: JsonPath): Value | undefined {
  return path.reduce<Value | undefined>(
    (inner, key) =>
      (typeof key === 'number'
        ? listOf(inner)[key]
        : (propertyOf(objectOf(inner), key) as Value | undefined)) ?? undefined,
    json,
  );
}

export function recordOf(value: FactoryValue | undefined): FactoryObject {
  return isRecord(value) ? value : {};
}

/** Undefined where the value is not of the kind. */
function ofKind(kind: FieldKind, value: FactoryValue): Kinds[FieldKind] | undefined {
  const text = typeof value === 'object' ? undefined : textOf(value);
  switch (kind) {
    case 'text':
      return text;
    case 'flag':
      return /^(true|false)$/i.test(text ?? '') ? /true/i.test(text ?? '') : undefined;
    case 'number':
      return /^\d+(\.\d+)?$/.test(text ?? '') ? Number(text) : undefined;
    case 'duration':
      return text === undefined ? undefined : parseDuration(text);
    case 'list':
      return isList(value) ? value : undefined;
    case 'object':
      return isRecord(value) ? value : undefined;
    default:
      return value;
  }
}

const WANTED: Partial<Record<FieldKind, string>> = {
  text: 'text',
  flag: 'true or false',
  number: 'a number from 0 up',
  duration: 'a duration such as 00:30:00',
  list: 'an array',
  object: 'an object',
};

export function readField(holder: Holder, name: string, field: Field, evaluate: Evaluate): unknown {
  const { kind, choices } = field;
  const json = valueAt(holder.json, pathOf(name, field)) ?? field.fallback;
  const path = [...holder.path, ...pathOf(name, field)];
  const refuse = (fault: string): never => {
    throw new WeirError('setting', `${name} ${fault}`);
  };
  if (kind === 'activities') return activitiesIn(json, path);
  if (kind === 'cases')
    return listOf(json).map((each, at) => ({
      value: textOf(objectOf(each).value ?? ''),
      activities: activitiesIn(objectOf(each).activities, [...path, at, 'activities']),
    }));
  if (json === undefined) return field.required ? refuse('is missing') : undefined;
  if (kind === 'deferred') return json;
  if (/^(dataflow|dataset|pipeline|connection)$/.test(kind)) {
    const { referenceName, parameters } = objectOf(json);
    return {
      name: stringOf(referenceName) ?? refuse('has no referenceName'),
      parameters: kind === 'dataset' ? recordOf(evaluate(parameters ?? {})) : {},
    };
  }
  const value = evaluate(json);
  const typed = ofKind(kind, value);
  if (typed === undefined) refuse(`must be ${WANTED[kind]}, and is ${kindOf(value)}`);
  if (choices === undefined) return typed;
  const chosen = choices.find((each) => each.toLowerCase() === textOf(value).toLowerCase());
  return chosen ?? refuse(`must be one of ${choices.join(', ')}`);
}

export function readFields<Declared extends Fields>(
  holder: Holder,
  fields: Declared,
  evaluate: Evaluate,
): Settings<Declared> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [name, readField(holder, name, field, evaluate)]),
  ) as Settings<Declared>;
}

/** The fields, each with its place stated. */
export function formFields(fields: Fields): (Field & { readonly name: string; readonly at: JsonPath })[] {
  return Object.entries(fields).map(([name, field]) => ({ ...field, name, at: pathOf(name, field) }));
}
