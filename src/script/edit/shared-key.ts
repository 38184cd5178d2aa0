import type { Node, NodeOf } from '../syntax.ts';
import { applyChanges, textAt } from './changes.ts';
import { descendantsOf } from './statements.ts';

/** Where a key of `using(…)`, such as `code` or `lower(code)`, names a column. */
export function namesInKey(key: Node): NodeOf<'name'>[] {
  return descendantsOf([key]).filter((node) => node.kind === 'name');
}

/** The key's text for one side of a condition, which spells its column as `reference`. */
export function keyFor(script: string, key: Node, reference: string): string {
  const { start } = key.span;
  const changes = namesInKey(key).map(({ span }) => ({
    span: { start: span.start - start, end: span.end - start },
    text: reference,
  }));
  const text = applyChanges(textAt(script, key.span), changes);
  return key.kind === 'binary' || key.kind === 'typed' ? `(${text})` : text;
}
