import { Button, Modal, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Failure } from '../../src/server/call.ts';
import type { ProjectFile } from '../../src/server/file-calls.ts';
import { ask } from '../api/client.ts';
import { useCall } from '../api/use-call.ts';
import { ConnectionForm } from '../connections/connection-form.tsx';
import { ItemName } from '../controls/item-name.tsx';
import { Message } from '../controls/message.tsx';
import { capitalised, counted } from '../editing/words.ts';
import { createPipeline, createTrigger } from '../pipelines/new-resources.ts';
import { createDataset, createFlow, deleteFile, renameFile } from '../state/project-actions.ts';
import { type Dialog, refreshProject, showDialog, useStudio } from '../state/studio.ts';

const MAKERS = { pipeline: createPipeline, trigger: createTrigger, flow: createFlow, dataset: createDataset };
const USERS_NAMED = 8;

interface FormProps {
  readonly verb: string;
  readonly isDestructive?: boolean;
  readonly isDisabled?: boolean;
  /** Gets what the field `name` holds. The dialog closes once it is done. */
  onSubmit(name: string): Promise<unknown>;
  readonly children: ReactNode;
}

function DialogForm({ verb, isDestructive, isDisabled, onSubmit, children }: FormProps): ReactNode {
  const [failure, setFailure] = useState<Failure>();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const name = String(new FormData(event.currentTarget).get('name')).trim();
        onSubmit(name).then(() => showDialog(undefined), setFailure);
      }}
    >
      <Stack gap="sm">
        {children}
        {failure && <Message message={failure.message} hint={failure.hint} />}
        <Button type="submit" ml="auto" color={isDestructive ? 'red' : undefined} disabled={isDisabled}>
          {verb}
        </Button>
      </Stack>
    </form>
  );
}

function Users({ files, fate }: { readonly files: readonly string[]; readonly fate: string }): ReactNode {
  const named = files.slice(0, USERS_NAMED).join(', ') + (files.length > USERS_NAMED ? ', …' : '');
  return (
    files.length > 0 && (
      <Message
        tone="warning"
        message={`It is named in ${counted(files.length, 'file')}, which ${fate}:\n${named}`}
      />
    )
  );
}

function RenameForm({ name, ...target }: ProjectFile & { readonly name: string }): ReactNode {
  const { data: users = [], isPending } = useCall('fileUsers', target);
  // Saving those edits later would bring the old name back.
  const unsaved = useStudio((state) => state.unsaved).filter((file) =>
    [target.file, ...users].includes(file),
  );
  return (
    <DialogForm
      verb="Rename"
      isDisabled={isPending || unsaved.length > 0}
      onSubmit={(to) => renameFile(target, to)}
    >
      <ItemName
        defaultValue={name}
        {...(target.kind === 'data' && { pattern: undefined, title: undefined })}
      />
      <Users files={users} fate="will follow" />
      {unsaved.length > 0 && <Message message={`Save ${unsaved.join(', ')} first.`} />}
    </DialogForm>
  );
}

function DeleteForm(target: ProjectFile): ReactNode {
  const { data: users = [], isPending } = useCall('fileUsers', target);
  const isUnsaved = useStudio(({ unsaved }) => unsaved.includes(target.file));
  return (
    <DialogForm verb="Delete" isDestructive isDisabled={isPending} onSubmit={() => deleteFile(target)}>
      <p>
        {target.file} moves to .weir/trash.{isUnsaved && ' Its edits that are not saved are lost.'}
      </p>
      <Users files={users} fate="will miss it" />
    </DialogForm>
  );
}

function RemoveForm({ name }: { readonly name: string }): ReactNode {
  const { data: users = [], isPending } = useCall('connectionUsers', { name });
  const remove = (): Promise<void> => ask('removeConnection', { name }).then(refreshProject);
  return (
    <DialogForm verb="Remove" isDestructive isDisabled={isPending} onSubmit={remove}>
      <p>It is taken out of weir.json, for every environment. Its data is not touched.</p>
      <Users files={users} fate="will miss it" />
    </DialogForm>
  );
}

function formOf(dialog: Dialog): ReactNode {
  if (dialog.kind === 'connection')
    return dialog.action === 'remove' ? (
      <RemoveForm name={dialog.name ?? ''} />
    ) : (
      <ConnectionForm name={dialog.name} />
    );
  if (dialog.action === 'new')
    return (
      <DialogForm verb="Create" onSubmit={MAKERS[dialog.kind]}>
        <ItemName />
      </DialogForm>
    );
  const { action, kind, file, name } = dialog;
  return action === 'rename' ? (
    <RenameForm kind={kind} file={file} name={name} />
  ) : (
    <DeleteForm kind={kind} file={file} />
  );
}

export function Dialogs(): ReactNode {
  const dialog = useStudio((state) => state.dialog);
  return (
    dialog && (
      <Modal
        opened
        size={dialog.kind === 'connection' ? 520 : undefined}
        title={`${capitalised(dialog.action)} ${dialog.action === 'new' ? dialog.kind : dialog.name}`}
        onClose={() => showDialog(undefined)}
      >
        {formOf(dialog)}
      </Modal>
    )
  );
}
