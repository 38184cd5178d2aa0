import type { ReactNode } from 'react';
import { clausesOf, itemsOf, setClause } from '../../src/script/edit/arguments.ts';
import { textAt } from '../../src/script/edit/changes.ts';
import { NameField } from '../controls/name-field.tsx';
import { SuggestingField, USUAL_TYPES } from '../controls/suggesting-field.tsx';
import { TextField } from '../controls/text-field.tsx';
import { declarationText } from '../editing/option-values.ts';
import { freshName } from '../editing/words.ts';
import { renameColumn } from '../flow/flow-actions.ts';
import { useFlow } from '../flow/flow-context.ts';
import { AddButton, byPlace, Line, Section } from './section.tsx';
import { useStep } from './step-context.ts';

const MOST_COLUMNS: Readonly<Record<string, number>> = { keyGenerate: 1, rank: 1, unpivot: 2 };

/** A clause of `name as type 'pattern'`. */
export function DeclarationsForm({
  clause,
  title,
  actions,
}: {
  readonly clause: string;
  readonly title: string;
  readonly actions?: ReactNode;
}): ReactNode {
  const flow = useFlow();
  const { name: step, kind, inputs, statement, declaration } = useStep();
  const items = itemsOf(flow.script, clausesOf(statement, clause)[0]);
  const splicing =
    (at: number, ...texts: string[]) =>
    (script: string) =>
      setClause(script, step, clause, items.map(({ text }) => text).toSpliced(at, 1, ...texts));
  const names = items.flatMap(({ node }) => (node.kind === 'declaration' ? [node.name.text] : []));
  // These two declare columns that are there already; the others make theirs.
  const describes = kind === 'source' || kind === 'cast';
  const next =
    (describes && flow.columnsOf(inputs[0] ?? step).find(({ name }) => !names.includes(name))?.name) ||
    freshName('column', names);
  const add = (
    <AddButton
      onClick={() => flow.store.edit(splicing(items.length, declarationText({ name: next, type: 'string' })))}
    >
      Column
    </AddButton>
  );
  return (
    <Section
      title={title}
      help={declaration.clauses?.[clause]}
      actions={
        <>
          {actions}
          {items.length < (MOST_COLUMNS[kind] ?? Number.POSITIVE_INFINITY) && add}
        </>
      }
    >
      {byPlace(items, ({ node }, at) => {
        if (node.kind !== 'declaration') return null;
        const parts = {
          name: node.name.text,
          type: textAt(flow.script, node.type.span),
          format: node.format ?? '',
        };
        const changing = (changed: Partial<typeof parts>): ((script: string) => string) => {
          return splicing(at, declarationText({ ...parts, ...changed }));
        };
        return (
          <Line what={parts.name} onRemove={() => flow.store.edit(splicing(at))}>
            <NameField
              aria-label={`Name of ${parts.name}`}
              value={parts.name}
              taken={names}
              onCommit={(name) =>
                kind === 'cast'
                  ? flow.store.edit(changing({ name }))
                  : renameColumn(flow, step, parts.name, name, changing({ name }))
              }
            />
            <SuggestingField
              label="Type"
              suggestions={USUAL_TYPES}
              value={parts.type}
              onCommit={(type) => flow.store.edit(changing({ type }))}
            />
            {describes && (
              <TextField
                className="narrow"
                aria-label={`Pattern of ${parts.name}`}
                placeholder="Pattern"
                value={parts.format}
                onCommit={(format) => flow.store.edit(changing({ format }))}
              />
            )}
          </Line>
        );
      })}
    </Section>
  );
}
