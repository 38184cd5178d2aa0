import { isNamed, optionOf, setOption } from '../script/edit/arguments.ts';
import { parseScript } from '../script/parse-script.ts';
import type { Statement } from '../script/syntax.ts';
import { setLines, setString, setValue, valueAt } from './json-edits.ts';
import { type JsonPath, listOf, objectOf } from './json-file.ts';

/** For each step that has been renamed, the name that it has in the file. */
export type Renames = Readonly<Record<string, string>>;

const GROUPS = ['sources', 'sinks', 'transformations'] as const;

function groupOf({ kind }: Statement): (typeof GROUPS)[number] {
  if (isNamed(kind, 'source')) return 'sources';
  return isNamed(kind, 'sink') ? 'sinks' : 'transformations';
}

function formerName(renames: Renames, step: string): string | undefined {
  if (Object.hasOwn(renames, step)) return renames[step];
  return Object.values(renames).includes(step) ? undefined : step;
}

function withDataset(json: string, node: JsonPath, script: string, statement: Statement): string {
  const stated = optionOf(script, statement, 'dataset')?.node;
  if (stated?.kind !== 'string' || valueAt(json, [...node, 'dataset', 'referenceName']) === stated.value)
    return json;
  // A node has a dataset or a linked service, never both.
  const unlinked = setValue(json, [...node, 'linkedService'], undefined);
  return setValue(unlinked, [...node, 'dataset'], { referenceName: stated.value, type: 'DatasetReference' });
}

/** Has each of ADF's three lists name the script's steps. A node keeps all else that it says. */
function withNodes(file: string, body: JsonPath, script: string, renames: Renames): string {
  const { statements, faults } = parseScript(script);
  const hasNodeScripts = GROUPS.some((group) => valueAt(file, [...body, group, 0, 'script']));
  let json = file;
  for (const group of GROUPS) {
    const path = [...body, group];
    const unlisted = new Set(statements.filter((statement) => groupOf(statement) === group));
    const names = listOf(valueAt(json, path)).map((node) => String(objectOf(node).name));
    for (const [at, listed] of [...names.entries()].reverse()) {
      const statement = statements.find(({ name }) =>
        isNamed({ text: listed }, formerName(renames, name.text) ?? ''),
      );
      if (statement === undefined) {
        // A step that does not parse just now keeps its node, and so its dataset.
        if (faults.length === 0) json = setValue(json, [...path, at], undefined);
        continue;
      }
      unlisted.delete(statement);
      // In 2018 each node held its own statement, which the whole script now replaces.
      if (hasNodeScripts) json = setValue(json, [...path, at, 'script'], undefined);
      if (statement.name.text !== listed) json = setValue(json, [...path, at, 'name'], statement.name.text);
      if (group !== 'transformations') json = withDataset(json, [...path, at], script, statement);
    }
    for (const statement of unlisted) {
      const node = [...path, listOf(valueAt(json, path)).length];
      json = withDataset(setValue(json, node, { name: statement.name.text }), node, script, statement);
    }
  }
  return json;
}

/** ADF knows no `dataset:` in a script. The step's node says it instead. */
function withoutDatasets(script: string): string {
  return parseScript(script)
    .statements.filter(
      (statement) =>
        groupOf(statement) !== 'transformations' &&
        optionOf(script, statement, 'dataset')?.node.kind === 'string',
    )
    .reduce((rest, { name }) => setOption(rest, name.text, 'dataset', undefined), script);
}

/** A data flow's JSON with another script in it. All that need not change stays byte for byte. */
export function withScript(json: string, script: string, renames: Renames = {}): string {
  const body = valueAt(json, ['properties', 'typeProperties'])
    ? ['properties', 'typeProperties']
    : ['properties'];
  const { script: whole, scriptLines } = objectOf(valueAt(json, body));
  const listed = withNodes(json, body, script, renames);
  return typeof whole === 'string' && listOf(scriptLines).length === 0
    ? setString(listed, [...body, 'script'], withoutDatasets(script))
    : setLines(listed, [...body, 'scriptLines'], withoutDatasets(script));
}
