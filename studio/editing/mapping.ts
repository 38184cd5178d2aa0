import type { ColumnOutline } from '../../src/insight/outline.ts';
import {
  clausesOf,
  type Item,
  isNamed,
  itemsOf,
  setClause,
  valueIn,
} from '../../src/script/edit/arguments.ts';
import { scriptName } from '../../src/script/quote.ts';
import type { Node } from '../../src/script/syntax.ts';
import { addStep } from './add-steps.ts';
import { type GraphStep, graphOf } from './graph.ts';
import { freshName } from './words.ts';

/** One entry of `mapColumn(…)`. */
export interface Mapping {
  readonly text: string;
  /** Undefined for a rule. */
  readonly name: string | undefined;
  readonly value: string;
  /** The input's column, where the entry only passes one on. */
  readonly column: ColumnOutline | undefined;
  readonly item?: Item;
}

export function passedOn(column: ColumnOutline): Mapping {
  return { text: column.reference, name: column.name, value: column.reference, column };
}

function columnOf(node: Node, columns: readonly ColumnOutline[]): ColumnOutline | undefined {
  if (node.kind !== 'name') return undefined;
  const alike = columns.filter(({ name }) => isNamed({ text: name }, node.name));
  return alike.find(({ reference }) => reference.startsWith(`${node.stream}@`)) ?? alike[0];
}

/** A step that states no mapping passes on every column. */
export function mappingsOf(
  script: string,
  { statement }: GraphStep,
  columns: readonly ColumnOutline[],
  nth = 0,
): Mapping[] {
  const items = itemsOf(script, statement && clausesOf(statement, 'mapColumn')[nth]);
  if (items.length === 0) return columns.map(passedOn);
  return items.map((item) => {
    const target = item.node.kind === 'assignment' ? item.node.target : item.node;
    const value = valueIn(item);
    return {
      text: item.text,
      name: target.kind === 'name' ? target.name : undefined,
      value: value.text,
      column: columnOf(value.node, columns),
      item,
    };
  });
}

export function renamed(mapping: Mapping, name: string): Mapping {
  return {
    ...mapping,
    name,
    text: name === mapping.column?.name ? mapping.value : `${scriptName(name)} = ${mapping.value}`,
  };
}

/** Gives each later column of one name a number. Those that need none stay the same objects. */
export function namedApart(mappings: readonly Mapping[]): Mapping[] {
  const names = mappings.map(({ name }) => name ?? '');
  const taken = [...names];
  return mappings.map((mapping, at) => {
    const { name } = mapping;
    if (name === undefined || names.findIndex((text) => isNamed({ text }, name)) === at) return mapping;
    const fresh = freshName(name, taken);
    taken.push(fresh);
    return renamed(mapping, fresh);
  });
}

export function setMappings(script: string, step: string, mappings: readonly Mapping[], nth = 0): string {
  return setClause(
    script,
    step,
    'mapColumn',
    mappings.map(({ text }) => text),
    nth,
  );
}

export function moved<T>(items: readonly T[], from: number, to: number): T[] {
  return items.toSpliced(from, 1).toSpliced(Math.max(0, to), 0, ...items.slice(from, from + 1));
}

/** Lines a column of a union's input up with one of another name, in a select that only the union reads. */
export function matchInUnion(
  script: string,
  union: string,
  port: number,
  columns: readonly ColumnOutline[],
  from: string,
  to: string,
): string {
  const graph = graphOf(script);
  const link = graph.links.find((each) => each.to === union && each.port === port);
  const input = link && graph.step(link.from);
  if (link === undefined || input === undefined) return script;
  const rename = (mappings: readonly Mapping[]): Mapping[] =>
    mappings.map((each) => (each.name === from ? renamed(each, to) : each));
  const isOwn =
    input.kind === 'select' && graph.links.filter((each) => each.from === input.name).length === 1;
  const stated = isOwn ? mappingsOf(script, input, []) : [];
  if (stated.some(({ name }) => name === from)) return setMappings(script, input.name, rename(stated));
  const added = addStep(script, {
    kind: 'select',
    inputs: [link.stream],
    before: [link],
    name: `${input.name}Matched`,
  });
  return setMappings(added.script, added.name, rename(columns.map(passedOn)));
}
