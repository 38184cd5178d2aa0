import { Button, Group, Modal } from '@mantine/core';
import type { ReactNode } from 'react';
import { textAt } from '../../src/script/edit/changes.ts';
import { parameterTexts, renameParameter, setParameters } from '../../src/script/edit/parameters.ts';
import { scriptName } from '../../src/script/quote.ts';
import { NameField } from '../controls/name-field.tsx';
import { SuggestingField, USUAL_TYPES } from '../controls/suggesting-field.tsx';
import { TextField } from '../controls/text-field.tsx';
import { freshName } from '../editing/words.ts';
import { AddButton, Line } from '../forms/section.tsx';
import { useFlow } from './flow-context.ts';

/** Declares the flow's parameters, and takes the values that previews and runs use. */
export function ParametersDialog({ onRun, onClose }: { onRun(): void; onClose(): void }): ReactNode {
  const { store, script, graph, draft } = useFlow();
  const { parameters } = graph.syntax;
  const names = parameters.map(({ name }) => name.text);
  const splice = (at: number, ...texts: string[]): void =>
    store.edit((text) => setParameters(text, parameterTexts(text).toSpliced(at, 1, ...texts)));
  const give = (name: string, value: string): void =>
    store.state.setState({
      parameters: Object.fromEntries(
        Object.entries({ ...draft.parameters, [name]: value }).filter(([, each]) => each !== ''),
      ),
    });
  const rename = (from: string, to: string): void => {
    store.edit((text) => renameParameter(text, from, to));
    give(to, draft.parameters?.[from] ?? '');
  };
  const run = (): void => {
    onClose();
    onRun();
  };
  return (
    <Modal opened size={680} title="Parameters" onClose={onClose}>
      <div className="section">
        <p className="dim">
          An expression reads one as $name. A default is script text, such as 'north'. A value is plain text;
          previews and runs use it, and it is not saved.
        </p>
        {parameters.length > 0 && (
          <div className="line headings">
            {['Name', 'Type', 'Default', 'Value'].map((title) => (
              <div key={title}>{title}</div>
            ))}
          </div>
        )}
        {parameters.map(({ name, type, defaultValue }, at) => {
          const parts = {
            name: name.text,
            type: textAt(script, type.span),
            usual: defaultValue ? textAt(script, defaultValue.span) : '',
          };
          const change = (changed: Partial<typeof parts>): void => {
            const next = { ...parts, ...changed };
            splice(at, `${scriptName(next.name)} as ${next.type}${next.usual && ` (${next.usual})`}`);
          };
          return (
            <Line key={name.text} what={name.text} onRemove={() => splice(at)}>
              <NameField
                aria-label="Name"
                value={parts.name}
                taken={names}
                onCommit={(text) => rename(name.text, text)}
              />
              <SuggestingField
                label="Type"
                suggestions={USUAL_TYPES}
                value={parts.type}
                onCommit={(text) => change({ type: text })}
              />
              <TextField
                aria-label={`Default of ${name.text}`}
                placeholder="Default"
                value={parts.usual}
                onCommit={(usual) => change({ usual })}
              />
              <TextField
                aria-label={`Value of ${name.text}`}
                placeholder="Value"
                value={draft.parameters?.[name.text] ?? ''}
                onCommit={(value) => give(name.text, value)}
              />
            </Line>
          );
        })}
        <Group justify="space-between">
          <AddButton
            onClick={() => splice(parameters.length, `${freshName('parameter', names)} as string ('')`)}
          >
            Parameter
          </AddButton>
          <Button onClick={run}>Run with these</Button>
        </Group>
      </div>
    </Modal>
  );
}
