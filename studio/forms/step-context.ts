import { createContext, useContext } from 'react';
import {
  type Item,
  itemsOf,
  optionOf,
  replaceArguments,
  setOption,
} from '../../src/script/edit/arguments.ts';
import { isCall, type Node, type Statement } from '../../src/script/syntax.ts';
import type { StepDeclaration } from '../../src/steps/support/step.ts';
import type { GraphStep } from '../editing/graph.ts';
import { useFlow } from '../flow/flow-context.ts';

export interface EditableStep extends GraphStep {
  readonly statement: Statement;
  readonly declaration: StepDeclaration;
}

export function isEditable(step: GraphStep): step is EditableStep {
  return step.statement !== undefined && step.declaration !== undefined;
}

export const StepContext = createContext<EditableStep | undefined>(undefined);

/** The step that the panel shows. */
export function useStep(): EditableStep {
  return useContext(StepContext) as EditableStep;
}

/** An option as the script states it, and the way to set it. */
export function useOption(
  option: string,
): readonly [Item | undefined, (value: string | undefined, label?: string) => void] {
  const { store, script } = useFlow();
  const { name, statement } = useStep();
  return [
    optionOf(script, statement, option),
    (value, label) => store.edit((text) => setOption(text, name, option, value), label),
  ];
}

interface Arguments {
  readonly items: readonly Item[];
  /** The edit that puts `texts` in place of one item, or after the last. */
  splicing(at: number, texts: readonly string[]): (script: string) => string;
  splice(at: number, texts: readonly string[], label?: string): void;
}

/** Some of the step's arguments, as a list. */
export function useArguments(isChosen: (node: Node) => boolean): Arguments {
  const { store, script } = useFlow();
  const { name, statement } = useStep();
  const items = itemsOf(script, statement).filter(({ node }) => isChosen(node));
  const splicing: Arguments['splicing'] = (at, texts) => (text) =>
    replaceArguments(text, name, isChosen, items.map((item) => item.text).toSpliced(at, 1, ...texts));
  return { items, splicing, splice: (at, texts, label) => store.edit(splicing(at, texts), label) };
}

/** The arguments that are neither options nor clauses. */
export function useBody(): Arguments {
  const clauses = ['partitionBy', ...Object.keys(useStep().declaration.clauses ?? {})];
  return useArguments((node) => node.kind !== 'option' && !clauses.some((clause) => isCall(node, clause)));
}
