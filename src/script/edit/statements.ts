import { parseScript } from '../parse-script.ts';
import { scriptName } from '../quote.ts';
import { childrenOf, type Node, type Statement } from '../syntax.ts';
import { editStep, isNamed } from './arguments.ts';
import { applyChanges, type Change, insertion, lineEndOf } from './changes.ts';
import { listIn, rewriteList } from './lists.ts';

/** `Step` or `Step@output`, as a script spells it. */
export function streamText(stream: string): string {
  return stream.split('@').map(scriptName).join('@');
}

export function stepOf(stream: string): string {
  return stream.split('@')[0] ?? stream;
}

export function descendantsOf(nodes: readonly Node[]): Node[] {
  return nodes.flatMap((node) => [node, ...descendantsOf(childrenOf(node))]);
}

function inputChanges(text: string, { inputs, kind }: Statement, wanted: readonly string[]): Change[] {
  const [first] = inputs;
  const spelt = wanted.map(streamText);
  if (first === undefined)
    return spelt.length > 0 ? [insertion(kind.span.start, `${spelt.join(', ')} `)] : [];
  const items = inputs.map(({ span }) => span);
  const changes = rewriteList(text, { items, start: first.span.start }, spelt);
  const gap = { start: items.at(-1)?.end ?? 0, end: kind.span.start };
  return spelt.length === 0 && text.slice(gap.start, gap.end) === ' '
    ? [...changes, { span: gap, text: '' }]
    : changes;
}

export function setInputs(text: string, step: string, inputs: readonly string[]): string {
  return editStep(text, step, (statement) => applyChanges(text, inputChanges(text, statement, inputs)));
}

/** Points each use of a stream at what `redirect` gives. An input that gets undefined is cut off. */
function redirectStreams(text: string, redirect: (stream: string) => string | undefined): string {
  const changes = parseScript(text).statements.flatMap((statement) => {
    const inputs = statement.inputs.map((input) => redirect(input.text));
    const isSame = inputs.every((input, at) => input === statement.inputs[at]?.text);
    const mentions = descendantsOf(statement.args).flatMap((node): Change[] => {
      const old = node.kind === 'name' ? node.stream : node.kind === 'cacheCall' ? node.sink.text : undefined;
      const stream = old === undefined ? undefined : redirect(old);
      if (stream === undefined || stream === old) return [];
      if (node.kind === 'cacheCall') return [{ span: node.sink.span, text: streamText(stream) }];
      const qualifier = /^(?:(?:\{[^}]*\}|[^@{]+)\s*@)+/.exec(text.slice(node.span.start, node.span.end));
      const end = node.span.start + (qualifier?.[0].length ?? 0);
      return [{ span: { start: node.span.start, end }, text: `${streamText(stream)}@` }];
    });
    const kept = inputs.filter((input) => input !== undefined);
    return [...(isSame ? [] : inputChanges(text, statement, kept)), ...mentions];
  });
  return applyChanges(text, changes);
}

/** Renames a step, and every mention of it. */
export function renameStep(text: string, step: string, name: string): string {
  const renamed = editStep(text, step, (statement) =>
    applyChanges(text, [{ span: statement.name.span, text: scriptName(name) }]),
  );
  return redirectStreams(renamed, (stream) =>
    isNamed({ text: stepOf(stream) }, step) ? name + stream.slice(stepOf(stream).length) : stream,
  );
}

/** Names a step's outputs. Readers follow one that is renamed, and lose one that goes. */
export function setOutputs(text: string, step: string, names: readonly string[]): string {
  return editStep(text, step, ({ name, outputs, span }) => {
    const tail = { start: name.span.end, end: span.end };
    const spelt = names.map(scriptName);
    const changes =
      outputs.length > 0 && names.length > 0
        ? rewriteList(text, listIn(text, tail), spelt)
        : [{ span: tail, text: names.length > 0 ? `@(${spelt.join(', ')})` : '' }];
    return redirectStreams(applyChanges(text, changes), (stream) => {
      const at = outputs.findIndex((output) => isNamed({ text: stream }, `${name.text}@${output.text}`));
      if (at < 0 || names.some((each) => isNamed({ text: stream }, `${name.text}@${each}`))) return stream;
      if (names.length === outputs.length) return `${name.text}@${names[at]}`;
      return names.length === 0 && at === 0 ? name.text : undefined;
    });
  });
}

/** Adds a statement on a line of its own: before a step and the comment above it, or else at the end. */
export function addStatement(text: string, statement: string, before?: string): string {
  const lineEnd = lineEndOf(text);
  const { statements } = parseScript(text);
  const at = statements.findIndex(({ name }) => before !== undefined && isNamed(name, before));
  const previous = statements[at - 1];
  if (previous === undefined)
    return `${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}${statement}${lineEnd}`;
  const rest = /^(?:[ \t]|\/\*.*?\*\/)*(?:\/\/.*)?(?=[\r\n])/.exec(text.slice(previous.span.end))?.[0];
  const added = rest === undefined ? lineEnd + statement + lineEnd : lineEnd + statement;
  return applyChanges(text, [insertion(previous.span.end + (rest?.length ?? 0), added)]);
}

/** Takes out a step. Those that read its first output read its first input instead. */
export function removeStep(text: string, step: string): string {
  return editStep(text, step, ({ name, span, inputs, outputs }) => {
    const isAlone = span.start === 0 || text[span.start - 1] === '\n';
    const blank = isAlone ? /^[ \t]*\r?\n/.exec(text.slice(span.end))?.[0] : undefined;
    const rest = text.slice(0, span.start) + text.slice(span.end + (blank?.length ?? 0));
    return redirectStreams(rest, (stream) => {
      if (!isNamed(name, stepOf(stream))) return stream;
      const isFirst = isNamed(name, stream) || isNamed({ text: stream }, `${name.text}@${outputs[0]?.text}`);
      return isFirst ? inputs[0]?.text : undefined;
    });
  });
}
