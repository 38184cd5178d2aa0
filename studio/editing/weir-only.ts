import { isNamed } from '../../src/script/edit/arguments.ts';
import { isCall, type Node, type Statement } from '../../src/script/syntax.ts';

const STEPS = ['dedupe', 'generate'];
const PLACES = ['path', 'connection'];
const OPTIONS = new Map([
  ['source', [...PLACES, 'badValues', 'bindBy', 'decimalSeparator', 'keepEmptyRows', 'skipFooterRows']],
  ['sink', PLACES],
  ['call', ['connection', 'dataset', 'url']],
  ['join', ['fill', 'expect']],
]);
/** ADF gives each of these one output. */
const WITH_REJECTS = ['source', 'join', 'lookup'];

function inArgument(kind: string, node: Node): string[] {
  if (isCall(node, 'using')) return ['using(…)'];
  if (node.kind !== 'option') return [];
  // Saving moves a dataset's plain name to where ADF keeps it.
  const options = [...(OPTIONS.get(kind) ?? []), ...(node.value.kind === 'string' ? [] : ['dataset'])];
  return options.some((option) => isNamed(node.name, option)) ? [`${node.name.text}:`] : [];
}

/** What a statement says that ADF does not know. */
export function weirOnly({ kind: { text }, args, outputs }: Statement): string[] {
  const kind = text.toLowerCase();
  if (STEPS.includes(kind)) return [kind];
  return [
    ...args.flatMap((node) => inArgument(kind, node)),
    ...(WITH_REJECTS.includes(kind) && outputs.length > 0 ? ['reject outputs'] : []),
  ];
}
