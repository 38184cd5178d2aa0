import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Saving } from '../state/use-saving.ts';
import { Message } from './message.tsx';

export function SaveButton({ saving }: { readonly saving: Saving }): ReactNode {
  return (
    <Button variant="default" w={68} px={0} c={saving.isUnsaved ? undefined : 'dimmed'} onClick={saving.save}>
      {saving.isUnsaved ? 'Save' : 'Saved'}
    </Button>
  );
}

export function ConflictBar({ saving }: { readonly saving: Saving }): ReactNode {
  if (saving.conflict === undefined) return null;
  if (saving.conflict === 'gone')
    return (
      <Message tone="warning" message="This file has been moved or deleted on disk. Save brings it back." />
    );
  return (
    <Message tone="warning" message="This file has changed on disk, and you have edits that are not saved.">
      <Button size="compact-xs" variant="default" onClick={saving.reload}>
        Load theirs, and lose mine
      </Button>
      <Button size="compact-xs" variant="default" onClick={saving.overwrite}>
        Save mine over it
      </Button>
    </Message>
  );
}
