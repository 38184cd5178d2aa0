import { join } from 'node:path';
import type { Value } from '../expressions/expr.ts';
import { TEST_SUFFIX, testName } from '../flow-tests/test-file.ts';
import { setString, setValue } from '../project/json-edits.ts';
import { isObject, JsonFile, type JsonPath, objectOf, stringOf } from '../project/json-file.ts';
import { filesIn, flowEntry, isJson, soundContent } from '../project/project.ts';
import { readText } from '../project/read-text.ts';
import { withScript } from '../project/write-flow.ts';
import { isNamed } from '../script/edit/arguments.ts';
import { applyChanges } from '../script/edit/changes.ts';
import { parseScript } from '../script/parse-script.ts';
import { scriptString } from '../script/quote.ts';
import type { Workspace } from './workspace.ts';

/** How each kind of thing is named: by a step's option, and by a reference in ADF's JSON. */
const KINDS = {
  flow: { option: 'composition', reference: /^(dataflow|flowlet|udfLibraries)/i },
  dataset: { option: 'dataset', reference: /^(dataset|inputs|outputs)/i },
  pipeline: { option: undefined, reference: /^pipeline/i },
  trigger: { option: undefined, reference: /^(reference)?trigger/i },
  data: { option: 'path', reference: undefined },
  connection: { option: 'connection', reference: /^linkedService/i },
};

/** Something of the project that other files may name. */
export interface Mentioned {
  readonly kind: keyof typeof KINDS;
  isMeantBy(name: string): boolean;
}

/** A file that names it. */
interface User {
  readonly path: string;
  /** The file's text, with another name in each of those places. */
  renamed(name: string): string;
}

type Rewrite = (text: string, name: string) => string;

/** A reference says its type. Where it does not, the key that holds it does. */
function referencesIn(value: Value | undefined, path: JsonPath, thing: Mentioned): JsonPath[] {
  if (Array.isArray(value)) return value.flatMap((item, at) => referencesIn(item, [...path, at], thing));
  if (!isObject(value)) return [];
  const type = stringOf(value.type) ?? String(path.findLast((key) => typeof key === 'string'));
  const name = stringOf(value.referenceName);
  return name !== undefined && KINDS[thing.kind].reference?.test(type) && thing.isMeantBy(name)
    ? [[...path, 'referenceName']]
    : Object.entries(value).flatMap(([key, each]) => referencesIn(each, [...path, key], thing));
}

function inScript(path: string, thing: Mentioned): Rewrite[] {
  const script = soundContent(flowEntry(path))?.script.text ?? '';
  const spans = parseScript(script)
    .statements.flatMap(({ args }) => args)
    .flatMap((node) =>
      node.kind === 'option' &&
      isNamed(node.name, KINDS[thing.kind].option ?? '') &&
      node.value.kind === 'string' &&
      thing.isMeantBy(node.value.value)
        ? [node.value.span]
        : [],
    );
  const rewrite: Rewrite = (text, name) => {
    const changed = applyChanges(
      script,
      spans.map((span) => ({ span, text: scriptString(name) })),
    );
    return isJson(path) ? withScript(text, changed) : changed;
  };
  return spans.length > 0 ? [rewrite] : [];
}

function inJson(path: string, thing: Mentioned): Rewrite[] {
  const value = isJson(path) ? soundContent({ open: () => new JsonFile(path) })?.value : undefined;
  if (!TEST_SUFFIX.test(path))
    return referencesIn(value, [], thing).map((place) => (text, name) => setString(text, place, name));
  const tests = isObject(value) && thing.isMeantBy(stringOf(objectOf(value).flow) ?? testName(path));
  return thing.kind === 'flow' && tests ? [(text, name) => setValue(text, ['flow'], name)] : [];
}

export function usersOf(workspace: Workspace, thing: Mentioned): User[] {
  const { flows, datasets, pipelines, triggers } = workspace.project();
  const tests = filesIn(join(workspace.home, 'tests'), TEST_SUFFIX, true).filter((path) =>
    workspace.allows(path),
  );
  const scripts = flows.map(({ file }) => file);
  const others = [...datasets, ...pipelines, ...triggers].map(({ file }) => file);
  return [...scripts, ...others, ...tests].flatMap((path) => {
    const rewrites = [...inJson(path, thing), ...(scripts.includes(path) ? inScript(path, thing) : [])];
    const renamed = (name: string): string =>
      rewrites.reduce((text, rewrite) => rewrite(text, name), readText(path));
    return rewrites.length > 0 ? [{ path, renamed }] : [];
  });
}
