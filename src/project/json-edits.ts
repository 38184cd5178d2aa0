import { applyEdits, findNodeAtLocation, getNodeValue, modify, type Node, parseTree } from 'jsonc-parser';
import type { Value } from '../expressions/expr.ts';
import { applyChanges, lineEndOf, sharedEnds, textAt } from '../script/edit/changes.ts';
import { rewriteList } from '../script/edit/lists.ts';
import type { Span } from '../script/faults.ts';
import type { JsonPath } from './json-file.ts';

function nodeAt(json: string, path: JsonPath): Node | undefined {
  const tree = parseTree(json, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, [...path]);
}

export function valueAt(json: string, path: JsonPath): Value | undefined {
  const node = nodeAt(json, path);
  return node && getNodeValue(node);
}

/** The library's own removal breaks a list that ends on its last item's line, and takes comments with it. */
function withoutValue(json: string, path: JsonPath): string {
  const node = nodeAt(json, path);
  const entry = node?.parent?.type === 'property' ? node.parent : node;
  if (entry?.parent === undefined) return json;
  const { children = [], offset } = entry.parent;
  const wanted = children.filter((child) => child !== entry).map((child) => textAt(json, spanOf(child)));
  const inside = { start: offset + 1, end: spanOf(entry.parent).end - 1 };
  return applyChanges(
    json,
    wanted.length === 0
      ? [{ span: inside, text: '' }]
      : rewriteList(json, { items: children.map(spanOf), start: inside.start }, wanted),
  );
}

/** Sets one value, or with undefined takes it out, in the file's own indentation. */
export function setValue(json: string, path: JsonPath, value: Value | undefined): string {
  if (JSON.stringify(valueAt(json, path)) === JSON.stringify(value)) return json;
  if (value === undefined) return withoutValue(json, path);
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0];
  const formattingOptions =
    indent === undefined
      ? undefined
      : { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEndOf(json) };
  return applyEdits(json, modify(json, [...path], value, { formattingOptions }));
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/** A string's literal with other text in it. Only the part that differs is written anew, so the rest keeps its escapes. */
function respelt(json: string, node: Node | undefined, text: string): string {
  if (node?.type !== 'string') return JSON.stringify(text);
  const written =
    textAt(json, spanOf(node))
      .slice(1, -1)
      .match(/\\ud[89ab]..\\ud[c-f]..|\\u.{4}|\\?./gisu) ?? [];
  const characters = [...text];
  const [head, tail] = sharedEnds([...(node.value as string)], characters);
  const middle = JSON.stringify(characters.slice(head, characters.length - tail).join('')).slice(1, -1);
  return `"${[...written.slice(0, head), middle, ...written.slice(written.length - tail)].join('')}"`;
}

export function setString(json: string, path: JsonPath, text: string): string {
  const node = nodeAt(json, path);
  return node === undefined
    ? setValue(json, path, text)
    : applyChanges(json, [{ span: spanOf(node), text: respelt(json, node, text) }]);
}

/** Sets a list of lines, and changes only those that differ. An item that holds several lines stays one item. */
export function setLines(json: string, path: JsonPath, text: string): string {
  const node = nodeAt(json, path);
  const children = node?.children ?? [];
  const lines = text.split('\n');
  if (node === undefined || children.length === 0) return setValue(json, path, lines);
  const byValue = new Map(children.map((child) => [String(child.value), child]));
  const sizes = [...new Set([...byValue.keys()].map((value) => value.split('\n').length))].sort(
    (a, b) => b - a,
  );
  const wanted: string[] = [];
  while (lines.length > 0) {
    const size = sizes.find((each) => byValue.has(lines.slice(0, each).join('\n'))) ?? 1;
    const item = lines.splice(0, size).join('\n');
    wanted.push(respelt(json, byValue.get(item) ?? children[wanted.length], item));
  }
  return applyChanges(
    json,
    rewriteList(json, { items: children.map(spanOf), start: node.offset + 1 }, wanted),
  );
}
