import { useHotkeys } from '@mantine/hooks';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Failure } from '../../src/server/call.ts';
import { ask } from '../api/client.ts';
import { markUnsaved, notify, refreshProject, useStudio } from './studio.ts';

interface SavedFile<Opened> {
  readonly file: string;
  /** The version on disk that the edits build on. */
  readonly version: string;
  readonly isUnsaved: boolean;
  /** As of this moment, which may be ahead of the last render. */
  hasEdits(): boolean;
  write(version: string): Promise<void>;
  read(): Promise<Opened>;
  /** Puts what was read in place of all that the tab holds. */
  show(opened: Opened): void;
}

export interface Saving {
  readonly isUnsaved: boolean;
  /** The file has changed on disk while it had unsaved edits here, or it is gone. */
  readonly conflict: 'changed' | 'gone' | undefined;
  save(): void;
  overwrite(): void;
  reload(): void;
}

/** Saves a tab's file, and follows it on disk: a change there is loaded, unless that would lose edits. */
export function useSaving<Opened>(saved: SavedFile<Opened>): Saving {
  const { file, version } = saved;
  const [conflict, setConflict] = useState<Saving['conflict']>();
  // The tab may hold the only copy of a file that is gone.
  const isUnsaved = saved.isUnsaved || conflict === 'gone';
  const isWriting = useRef(false);
  const isCurrent = useStudio(({ current }) => current === file);
  const stamp = useStudio(
    ({ project }) =>
      project &&
      [...project.flows, ...project.datasets, ...project.pipelines, ...project.triggers].find(
        (each) => each.file === file,
      )?.stamp,
  );
  const write = async (over: string): Promise<void> => {
    if (isWriting.current) return;
    isWriting.current = true;
    try {
      await saved.write(over);
      setConflict(undefined);
    } catch (error) {
      if ((error as Failure).code === 'conflict') setConflict((known) => known ?? 'changed');
      else notify(error as Failure);
    } finally {
      isWriting.current = false;
    }
    await refreshProject();
  };
  const show = (opened: Opened): void => {
    saved.show(opened);
    setConflict(undefined);
  };
  // An edit may have been made while the file was on its way.
  const follow = useEffectEvent((opened: Opened) =>
    saved.hasEdits() ? setConflict('changed') : show(opened),
  );
  const compare = useEffectEvent((onDisk: string) => {
    if (isWriting.current) return;
    if (onDisk === version) setConflict(undefined);
    else if (onDisk === '') setConflict('gone');
    else if (saved.hasEdits()) setConflict('changed');
    else saved.read().then(follow, notify);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new stamp is the cue to ask.
  useEffect(() => {
    const controller = new AbortController();
    // An outage has a message of its own.
    ask('version', { file }, controller.signal).then(compare, () => undefined);
    return () => controller.abort();
  }, [file, stamp, version]);
  useEffect(() => {
    markUnsaved(file, isUnsaved);
    return () => markUnsaved(file, false);
  }, [file, isUnsaved]);
  const save = (): void => {
    // A field hands over what was typed in it as it loses the focus.
    const focused = document.activeElement as HTMLElement | null;
    focused?.blur();
    focused?.focus();
    if (conflict === 'gone') void write('');
    else if (saved.hasEdits()) void write(version);
  };
  useHotkeys(isCurrent ? [['mod+S', save]] : [], [], true);
  return {
    isUnsaved,
    conflict,
    save,
    reload: () => void saved.read().then(show, notify),
    overwrite: () => void ask('version', { file }).then(write, notify),
  };
}
