import { addStatement, setInputs, streamText } from '../../src/script/edit/statements.ts';
import { scriptName, scriptString } from '../../src/script/quote.ts';
import { declarationOf, type Graph, givesRows, graphOf, isRead, type Link, readableBy } from './graph.ts';
import { kindOf } from './step-kinds.ts';
import { textOption } from './summary.ts';
import { capitalised, freshName, stemOf } from './words.ts';

/** A script, and the step that has just been added to it. */
export interface Added {
  readonly script: string;
  readonly name: string;
}

/** What a source reads. */
export type Place =
  | { readonly path: string }
  | { readonly dataset: string }
  | { readonly name: string; readonly options: Readonly<Record<string, string | undefined>> };

interface NewStep {
  readonly kind: string;
  readonly inputs: readonly string[];
  /** These read the new step in place of its first input. */
  readonly before?: readonly Link[];
  readonly args?: string | undefined;
  readonly name?: string;
}

export function stepNames({ steps }: Graph): string[] {
  return steps.map(({ name }) => name);
}

export function addStep(
  script: string,
  { kind, inputs, before = [], args = '', name: base }: NewStep,
): Added {
  const name = freshName(base ?? capitalised(kind), stepNames(graphOf(script)));
  const head = inputs.length === 0 ? '' : `${inputs.map(streamText).join(', ')} `;
  const outputs = kind === 'split' ? '@(matching, rest)' : '';
  const added = addStatement(
    script,
    `${head}${kind}(${args}) ~> ${scriptName(name)}${outputs}`,
    before[0]?.to,
  );
  return { name, script: before.reduce((text, { to, port }) => setInput(text, to, port, name), added) };
}

export function addSource(script: string, place: Place): Added {
  const options = 'options' in place ? place.options : place;
  const args = Object.entries(options).flatMap(([option, text]) =>
    text === undefined ? [] : `${option}: ${scriptString(text)}`,
  );
  const value = 'path' in place ? place.path : 'dataset' in place ? place.dataset : place.name;
  const name = stemOf(value)
    .split(/[^A-Za-z0-9]+/)
    .map(capitalised)
    .join('')
    .replace(/^(?![A-Z])/, 'Source');
  return addStep(script, { kind: 'source', inputs: [], args: args.join(', '), name });
}

/** The arguments that make a new step work at once. A sink gets a file that no other step and no file of `taken` has. */
export function starterOf(
  script: string,
  kind: string,
  flow: string,
  taken: readonly string[],
  firstColumn = 'column',
): string {
  if (kind !== 'sink') return kindOf(kind).starter?.(firstColumn) ?? '';
  const paths = [
    ...taken,
    ...graphOf(script).steps.flatMap((step) => textOption(script, step, 'path') ?? []),
  ];
  return `path: ${scriptString(
    `${freshName(
      `out/${flow}`,
      paths.map((path) => path.replace(/\.csv$/i, '')),
    )}.csv`,
  )}`;
}

/** For a step that combines streams, the other one that nothing reads yet, if there is just one. */
export function partnersFor(graph: Graph, kind: string, stream: string): string[] {
  if (kindOf(kind).family !== 'combine') return [];
  const loose = graph.steps
    .filter(
      (step) =>
        givesRows(step) && step !== graph.step(stream) && !step.streams.some((each) => isRead(graph, each)),
    )
    .filter(({ name }) => readableBy(graph, graph.step(stream)?.name ?? '').includes(name));
  return loose.length === 1 ? loose.map(({ name }) => name) : [];
}

/** Joins or stacks a stream with a step's rows, on their way to its readers. A union just takes one more input. */
export function combine(script: string, kind: 'join' | 'union', step: string, stream: string): Added {
  const graph = graphOf(script);
  const target = graph.step(step);
  if (kind === 'union' && target?.kind === 'union')
    return { script: connect(script, stream, step), name: step };
  const first = target?.streams[0] ?? step;
  const before = graph.links.filter((link) => link.stream === first);
  return addStep(script, { kind, inputs: [first, stream], before, args: kindOf(kind).starter?.('') });
}

/** Undefined takes the input away. */
export function setInput(script: string, step: string, port: number, stream: string | undefined): string {
  const inputs = graphOf(script).step(step)?.inputs ?? [];
  return setInputs(script, step, inputs.toSpliced(port, 1, ...(stream === undefined ? [] : [stream])));
}

/** Gives a step one more input or, where it has all that it takes, another last one. */
export function connect(script: string, stream: string, step: string): string {
  const graph = graphOf(script);
  const { inputs = [], kind = '' } = graph.step(step) ?? {};
  const most = declarationOf(kind)?.inputs[1] ?? 0;
  if (most === 0 || !readableBy(graph, step).includes(stream)) return script;
  return setInput(script, step, Math.min(inputs.length, most - 1), stream);
}

export function reconnect(script: string, link: Link, stream: string, step: string): string {
  const graph = graphOf(script);
  if (!readableBy(graph, step).includes(stream) || graph.step(step)?.declaration?.inputs[1] === 0)
    return script;
  if (step === link.to) return setInput(script, step, link.port, stream);
  return connect(setInput(script, link.to, link.port, undefined), stream, step);
}
