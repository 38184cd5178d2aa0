import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { StepFault } from '../../src/compile/compile-flow.ts';
import { Message } from '../controls/message.tsx';
import { isJoinLike } from '../editing/graph.ts';
import { labelOf } from '../editing/words.ts';
import { useFlow } from '../flow/flow-context.ts';
import { showDialog } from '../state/studio.ts';
import { AssignmentsForm } from './assignments-form.tsx';
import { CallsForm, ColumnsClause } from './clause-forms.tsx';
import { FilterForm, SplitForm } from './conditions-form.tsx';
import { DeclarationsForm } from './declarations-form.tsx';
import { SinkForm, SourceForm } from './endpoint-forms.tsx';
import { JoinTypes } from './join-types.tsx';
import { KeysForm } from './keys-form.tsx';
import { MappingForm } from './mapping-form.tsx';
import { OptionsForm } from './options-form.tsx';
import { byPlace } from './section.tsx';
import { useStep } from './step-context.ts';
import { InputsForm, OutputsForm } from './streams-form.tsx';
import { UnionForm } from './union-form.tsx';

/** Clauses that are edited as one list. */
const LISTS = [
  { title: 'Order', adds: 'Sort key', clauses: ['asc', 'desc'] },
  { title: 'Marks', adds: 'Mark', clauses: ['upsertIf', 'insertIf', 'updateIf', 'deleteIf'] },
  { title: 'Assertions', adds: 'Assertion', clauses: ['expectTrue', 'expectUnique', 'expectExists'] },
  { title: 'Unroll', adds: 'Array', clauses: ['unroll'] },
  { title: 'Pivot by', adds: 'Pivot key', clauses: ['pivotBy'] },
];

function ClauseForm({ clause }: { readonly clause: string }): ReactNode {
  const { inputs } = useStep();
  const list = LISTS.find(({ clauses }) => clauses.includes(clause));
  if (list !== undefined) return clause === list.clauses[0] && <CallsForm {...list} />;
  if (clause === 'mapColumn') return byPlace(inputs, (_, port) => <MappingForm port={port} />);
  if (clause === 'output') return <DeclarationsForm clause={clause} title={`${labelOf(clause)} columns`} />;
  return clause !== 'using' && <ColumnsClause clause={clause} />;
}

/** A form made from the step's declaration: its clauses, its body, then its options. */
function DeclaredForm(): ReactNode {
  const step = useStep();
  const { kind, declaration } = step;
  const Body = kind === 'filter' ? FilterForm : kind === 'split' ? SplitForm : AssignmentsForm;
  return (
    <>
      {isJoinLike(step) && <KeysForm />}
      {Object.keys(declaration.clauses ?? {}).map((clause) => (
        <ClauseForm key={clause} clause={clause} />
      ))}
      {declaration.body !== undefined && !isJoinLike(step) && <Body />}
      <OptionsForm />
    </>
  );
}

function JoinForm(): ReactNode {
  return (
    <>
      <JoinTypes />
      <KeysForm />
      <OptionsForm handled={['joinType']} first={['fill', 'expect']} />
    </>
  );
}

const OWN_FORMS = new Map([
  ['source', SourceForm],
  ['sink', SinkForm],
  ['join', JoinForm],
  ['union', UnionForm],
]);

function FaultMessage({ severity, message, hint }: StepFault): ReactNode {
  const [, name] = /^the connection (.+) is not bound$/.exec(message) ?? [];
  if (name === undefined)
    return <Message tone={severity === 'error' ? 'error' : 'warning'} message={message} hint={hint} />;
  return (
    <Message tone="warning" message={message} hint="Name the folder that holds its containers, or its URL.">
      <Button size="compact-xs" onClick={() => showDialog({ action: 'new', kind: 'connection', name })}>
        Bind it
      </Button>
    </Message>
  );
}

export function StepForm(): ReactNode {
  const { faults } = useFlow();
  const { name, kind, inputs, declaration } = useStep();
  const Form = OWN_FORMS.get(kind) ?? DeclaredForm;
  const inputsFirst = declaration.inputs[1] > 1 || inputs.length === 0;
  const own = faults.filter(({ step }) => step === name);
  return (
    <div className="stack form-pane">
      <div className="form grow">
        {inputsFirst && <InputsForm />}
        <Form />
        <OutputsForm />
        {!inputsFirst && <InputsForm />}
      </div>
      <div className="faults scroll">
        {byPlace(own, (fault) => (
          <FaultMessage {...fault} />
        ))}
      </div>
    </div>
  );
}
