import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Value } from '../../src/expressions/expr.ts';
import type { JsonObject, JsonPath } from '../../src/project/json-file.ts';
import { labelOf } from '../editing/words.ts';
import { type Edit, listIn, objectIn } from './resource-json.ts';
import type { Resource } from './use-resource.ts';

export const ACTIVITIES: JsonPath = ['properties', 'activities'];

const TITLES: Readonly<Record<string, string>> = {
  ExecuteDataFlow: 'Data flow',
  SqlServerStoredProcedure: 'Stored procedure',
  WebActivity: 'Web',
};

export function activityTitle(type: string): string {
  return TITLES[type] ?? labelOf(type);
}

export const CONDITION_TITLES: ReadonlyMap<string, string> = new Map([
  ['Succeeded', 'Success'],
  ['Failed', 'Failure'],
  ['Completed', 'Completion'],
  ['Skipped', 'Skip'],
]);

export function conditionTitle(condition: Value): string {
  return CONDITION_TITLES.get(String(condition)) ?? String(condition);
}

export function objectsIn(list: Value | undefined): JsonObject[] {
  return listIn(list).map(objectIn);
}

export function dependency(activity: string): JsonObject {
  return { activity, dependencyConditions: ['Succeeded'] };
}

/** Of every activity, at any depth: a name is unique in its whole pipeline. */
export function namesIn(value: Value | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(/activities$/i.test(key) ? objectsIn(inner).map(({ name }) => String(name)) : []),
    ...namesIn(inner),
  ]);
}

/** Renames an activity, with the dependencies and the expressions that name it. */
export function renaming(value: Value | undefined, path: JsonPath, from: string, to: string): Edit[] {
  if (typeof value === 'string') {
    const isName = path.at(-1) === 'name' && /activities$/i.test(String(path.at(-3)));
    if (isName || path.at(-3) === 'dependsOn') return value === from ? [[path, to]] : [];
    const call = (name: string): string => `activity('${name.replaceAll("'", "''")}')`;
    return value.includes(call(from)) ? [[path, value.replaceAll(call(from), () => call(to))]] : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    renaming(inner, [...path, Array.isArray(value) ? Number(key) : key], from, to),
  );
}

/** Takes out an activity, and the dependencies on it. From the end, so that each edit leaves the next one's place. */
export function removing(activities: readonly JsonObject[], list: JsonPath, name: string): Edit[] {
  return activities
    .flatMap((each, at) =>
      each.name === name
        ? [[...list, at]]
        : objectsIn(each.dependsOn).flatMap(({ activity }, place) =>
            activity === name ? [[...list, at, 'dependsOn', place]] : [],
          ),
    )
    .map((path): Edit => [path, undefined])
    .reverse();
}

/** The problems that lie in each activity of a list. */
export function problemsByActivity({ json, problems }: Resource, path: JsonPath): Resource['problems'][] {
  const tree = parseTree(json, [], { allowTrailingComma: true });
  const lineAt = (offset: number): number => json.slice(0, offset).split('\n').length;
  return ((tree && findNodeAtLocation(tree, [...path]))?.children ?? []).map(({ offset, length }) =>
    problems.filter(({ line }) => line >= lineAt(offset) && line <= lineAt(offset + length)),
  );
}
