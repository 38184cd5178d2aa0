import { parseScript } from '../parse-script.ts';
import { scriptName } from '../quote.ts';
import { tokenize } from '../tokens.ts';
import { isNamed } from './arguments.ts';
import { applyChanges, lineEndOf, textAt } from './changes.ts';
import { type List, listIn, rewriteList } from './lists.ts';
import { descendantsOf } from './statements.ts';

function blockOf(text: string): List | undefined {
  const word = tokenize(text).find(
    (token, at, all) => token.kind === 'word' && token.text === 'parameters' && all[at + 1]?.text === '{',
  );
  return word && listIn(text, { start: word.span.start, end: text.length });
}

/** Each parameter as it is written: `name as type (default)`. */
export function parameterTexts(text: string): string[] {
  if (parseScript(text).parameters.length === 0) return [];
  return blockOf(text)?.items.map((span) => textAt(text, span)) ?? [];
}

/** Renames a parameter, and every use of it. */
export function renameParameter(text: string, from: string, to: string): string {
  const { parameters, statements } = parseScript(text);
  const declared = parameters.filter(({ name }) => name.text === from).map(({ name }) => name.span);
  const uses = descendantsOf([
    ...parameters.flatMap(({ defaultValue }) => defaultValue ?? []),
    ...statements.flatMap(({ args }) => args),
  ]).filter((node) => node.kind === 'variable' && isNamed({ text: node.name }, `$${from}`));
  return applyChanges(text, [
    ...declared.map((span) => ({ span, text: scriptName(to) })),
    ...uses.map(({ span }) => ({ span, text: `$${scriptName(to)}` })),
  ]);
}

export function setParameters(text: string, wanted: readonly string[]): string {
  const block = blockOf(text);
  if (block !== undefined) return applyChanges(text, rewriteList(text, block, wanted));
  return wanted.length === 0 ? text : `parameters{${wanted.join(', ')}}${lineEndOf(text)}${text}`;
}
