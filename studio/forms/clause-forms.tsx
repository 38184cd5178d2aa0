import { Input, NativeSelect, TagsInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { clausesOf, itemsOf, setClause } from '../../src/script/edit/arguments.ts';
import { isCall } from '../../src/script/syntax.ts';
import { ExpressionField } from '../code/expression-field.tsx';
import { SuggestingField } from '../controls/suggesting-field.tsx';
import { labelOf, plain } from '../editing/words.ts';
import { useFlow } from '../flow/flow-context.ts';
import { AddButton, byPlace, Line, Section } from './section.tsx';
import { useArguments, useStep } from './step-context.ts';

const TITLES: Readonly<Record<string, string>> = {
  by: 'Rows are duplicates when these are equal',
  over: 'Partition by',
  ungroupBy: 'Columns that stay',
};
const TEST = ['Ignore nulls', 'Id', 'Only where', 'Message'];

/** The arguments of each clause that takes them by position. The first is needed, and the rest are not. */
const POSITIONS: Readonly<Record<string, readonly string[]>> = {
  asc: ['Value'],
  desc: ['Value'],
  unroll: ['Path', 'Root'],
  pivotBy: ['Key', 'Values'],
  expectTrue: ['Condition', ...TEST],
  expectUnique: ['Value', ...TEST],
  expectExists: ['Condition', ...TEST],
};

const NULL_PLACES = [
  { value: '', label: 'Nulls least' },
  { value: 'true', label: 'Nulls first' },
  { value: 'false', label: 'Nulls last' },
];
const ORDER_TITLES: Readonly<Record<string, string>> = { asc: 'Ascending', desc: 'Descending' };

/** A clause that lists columns, or expressions over them. */
export function ColumnsClause({ clause }: { readonly clause: string }): ReactNode {
  const { store, script, columnsOf } = useFlow();
  const { name, inputs, statement, declaration } = useStep();
  const items = itemsOf(script, clausesOf(statement, clause)[0]).map(({ text }) => text);
  const title = TITLES[clause] ?? labelOf(clause);
  return (
    <Section title={title} help={declaration.clauses?.[clause]}>
      <TagsInput
        aria-label={title}
        placeholder={
          items.length > 0
            ? undefined
            : clause === 'by'
              ? 'The whole row, or choose columns'
              : 'Choose columns, or type an expression'
        }
        splitChars={[]}
        acceptValueOnBlur={false}
        data={[...new Set(columnsOf(inputs[0]).map(({ reference }) => reference))]}
        value={items}
        onChange={(texts) => store.edit((text) => setClause(text, name, clause, texts))}
      />
    </Section>
  );
}

/** Clauses that may each stand many times, such as `asc(…)` and `desc(…)`, as one list. */
export function CallsForm({
  title,
  adds,
  clauses,
}: {
  readonly title: string;
  readonly adds: string;
  readonly clauses: readonly string[];
}): ReactNode {
  const { script, columnsOf } = useFlow();
  const { inputs, declaration } = useStep();
  const { items, splice } = useArguments((node) => clauses.some((clause) => isCall(node, clause)));
  const [usual = ''] = clauses;
  const columns = columnsOf(inputs[0]).map(({ reference }) => reference);
  const used = items.flatMap(({ node }) => (node.kind === 'call' ? itemsOf(script, node) : []));
  const column = columns.find((each) => !used.some(({ text }) => text === each)) ?? columns[0] ?? 'column';
  const starter = (POSITIONS[usual]?.[0] ?? 'Condition') === 'Condition' ? 'true()' : column;
  const isFull = usual === 'pivotBy' && items.length > 0;
  return (
    <Section
      title={title}
      help={declaration.clauses?.[usual]}
      actions={
        !isFull && (
          <AddButton onClick={() => splice(items.length, [`${usual}(${starter})`])}>{adds}</AddButton>
        )
      }
    >
      {byPlace(items, ({ node }, at) => {
        const clause = clauses.find((each) => isCall(node, each)) ?? usual;
        const args = node.kind === 'call' ? itemsOf(script, node) : [];
        const [main = 'Condition', ...optional] = POSITIONS[clause] ?? [];
        const write = (kind: string, place: number, text: string, label?: string): void => {
          const texts = Array.from({ length: Math.max(args.length, place + 1) }, (_, each) =>
            each === place ? text : (args[each]?.text ?? ''),
          );
          const given = texts.slice(0, texts.findLastIndex(Boolean) + 1).map((each) => each || 'null');
          splice(at, [`${kind}(${given.join(', ')})`], label);
        };
        const field = (label: string, place: number): ReactNode => (
          <ExpressionField
            label={label}
            item={args[place]}
            placeholder={optional.length === 1 && place > 0 ? label : undefined}
            isOptional={place > 0}
            onCommit={(text, typing) => write(clause, place, text, typing)}
          />
        );
        return (
          <>
            <Line what={`${adds.toLowerCase()} ${at + 1}`} onRemove={() => splice(at, [])}>
              {clauses.length > 1 && (
                <NativeSelect
                  className="narrow"
                  aria-label="Kind"
                  title={plain(declaration.clauses?.[clause] ?? '')}
                  data={clauses.map((value) => ({ value, label: ORDER_TITLES[value] ?? labelOf(value) }))}
                  value={clause}
                  onChange={({ target }) => write(target.value, 0, args[0]?.text ?? '')}
                />
              )}
              {main === 'Condition' ? (
                field(main, 0)
              ) : (
                <SuggestingField
                  label={main}
                  suggestions={columns}
                  value={args[0]?.text ?? ''}
                  onCommit={(text) => write(clause, 0, text)}
                />
              )}
              {clause in ORDER_TITLES && (
                <NativeSelect
                  className="narrow"
                  aria-label="Nulls"
                  data={NULL_PLACES}
                  value={args[1]?.text ?? ''}
                  onChange={({ target }) => write(clause, 1, target.value)}
                />
              )}
              {optional.length === 1 && <div className="narrow">{field(optional[0] ?? '', 1)}</div>}
            </Line>
            {optional.length > 1 && (
              <div className="fields indented">
                {optional.map((label, place) => (
                  <Input.Wrapper key={label} label={label}>
                    {field(label, place + 1)}
                  </Input.Wrapper>
                ))}
              </div>
            )}
          </>
        );
      })}
    </Section>
  );
}
