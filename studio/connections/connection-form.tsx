import { Button, Group, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import type { Failure } from '../../src/server/call.ts';
import type { NewConnection } from '../../src/server/connection-edits.ts';
import { ask } from '../api/client.ts';
import { useCall } from '../api/use-call.ts';
import { ItemName } from '../controls/item-name.tsx';
import { Message } from '../controls/message.tsx';
import { refreshProject, showDialog, useStudio } from '../state/studio.ts';
import { CONNECTION_KINDS, type ConnectionKind, FOLDER, kindOfScheme } from './kinds.ts';

const SECRETS = `Write a secret as \${WEIR_NAME}, and set that variable before you start the Studio.`;

function connectionIn(form: HTMLFormElement, kind: ConnectionKind, replaces: boolean): NewConnection {
  const fields = new FormData(form);
  const text = (field: string): string => String(fields.get(field) ?? '').trim();
  const name = text('name');
  if (kind === FOLDER) return { name, replaces, folder: text('place') };
  const headers = text('header') ? { [text('header')]: text('value') } : undefined;
  return { name, replaces, url: `${kind.scheme ?? ''}${text('place')}`, headers };
}

function Trial({ connection }: { readonly connection: NewConnection }): ReactNode {
  const { failure, isPending } = useCall('tryConnection', connection);
  if (failure) return <Message message={failure.message} hint={failure.hint} />;
  return <Message tone="note" message={isPending ? 'Connecting…' : 'The connection works.'} />;
}

/** Makes a connection or, where `name` is bound already, replaces it. */
export function ConnectionForm({ name }: { readonly name: string | undefined }): ReactNode {
  const [present] = useState(() =>
    useStudio.getState().project?.connections.find((each) => each.name === name),
  );
  const replaces = present !== undefined;
  const form = useRef<HTMLFormElement>(null);
  const [kind, setKind] = useState(() => kindOfScheme(present?.scheme));
  const [outcome, setOutcome] = useState<{ failure?: Failure; tried?: NewConnection; at?: number }>({});
  const test = (): void => {
    if (form.current?.reportValidity())
      setOutcome({ tried: connectionIn(form.current, kind, replaces), at: Date.now() });
  };
  return (
    <form
      ref={form}
      onChange={() => setOutcome({})}
      onSubmit={(event) => {
        event.preventDefault();
        ask('saveConnection', connectionIn(event.currentTarget, kind, replaces))
          .then(refreshProject)
          .then(
            () => showDialog(undefined),
            (failure: Failure) => setOutcome({ failure }),
          );
      }}
    >
      <Stack gap="sm">
        <ItemName defaultValue={name} readOnly={name !== undefined} />
        {replaces && present.folder === undefined && (
          <Message
            tone="note"
            message="What is saved never reaches the browser, so state the connection anew."
          />
        )}
        <NativeSelect
          label="Kind"
          data={CONNECTION_KINDS.map(({ label }) => label)}
          value={kind.label}
          onChange={({ target }) => setKind(CONNECTION_KINDS[target.selectedIndex] ?? FOLDER)}
        />
        <Textarea
          key={kind.label}
          name="place"
          label={kind.field ?? 'URL'}
          description={kind.help ?? SECRETS}
          className="mono"
          autosize
          required
          withAsterisk={false}
          spellCheck={false}
          defaultValue={(kind === FOLDER && present?.folder) || (replaces ? '' : kind.start)}
          placeholder={kind.start}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            form.current?.requestSubmit();
          }}
        />
        {kind.hasHeaders && (
          <div className="fields">
            <TextInput name="header" label="Header" placeholder="Authorization" autoComplete="off" />
            <TextInput name="value" label="Value" placeholder={`Bearer \${WEIR_TOKEN}`} autoComplete="off" />
          </div>
        )}
        {outcome.tried && <Trial key={outcome.at} connection={outcome.tried} />}
        {outcome.failure && <Message message={outcome.failure.message} hint={outcome.failure.hint} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={test}>
            Test
          </Button>
          <Button type="submit">{replaces ? 'Replace' : 'Create'}</Button>
        </Group>
      </Stack>
    </form>
  );
}
