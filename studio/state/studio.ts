import { create } from 'zustand';
import type { Failure } from '../../src/server/call.ts';
import type { ProjectFile } from '../../src/server/file-calls.ts';
import type { Listing } from '../../src/server/listing.ts';
import { ask } from '../api/client.ts';

export interface Tab {
  readonly kind: 'flow' | 'dataset' | 'data' | 'pipeline' | 'trigger' | 'publish' | 'monitor';
  /** Relative to the project's root. */
  readonly file: string;
}

export type Dialog =
  | { readonly action: 'new'; readonly kind: 'flow' | 'dataset' | 'pipeline' | 'trigger' }
  | ({ readonly action: 'rename' | 'delete'; readonly name: string } & ProjectFile)
  | { readonly action: 'new' | 'change' | 'remove'; readonly kind: 'connection'; readonly name?: string };

interface StudioState {
  readonly project: Listing | undefined;
  /** Why the project could not be listed just now. */
  readonly outage: Failure | undefined;
  readonly tabs: readonly Tab[];
  readonly current: string | undefined;
  /** The files whose tabs hold changes that are not saved. */
  readonly unsaved: readonly string[];
  readonly notice: Pick<Failure, 'message' | 'hint'> | undefined;
  /** How often the user has asked for the sources to be read again. */
  readonly rereads: number;
  readonly dialog: Dialog | undefined;
}

export const useStudio = create<StudioState>(() => ({
  project: undefined,
  outage: undefined,
  tabs: [],
  current: undefined,
  unsaved: [],
  notice: undefined,
  rereads: 0,
  dialog: undefined,
}));

export function notify(notice: StudioState['notice']): void {
  useStudio.setState({ notice });
}

export function showDialog(dialog: Dialog | undefined): void {
  useStudio.setState({ dialog });
}

/** Changes when rows may have. A change in a database, or outside the project, takes `readAgain`. */
export function useDataStamp(): string {
  return useStudio(({ project, rereads }) => `${project?.stamp} ${rereads}`);
}

export function readAgain(): void {
  useStudio.setState(({ rereads }) => ({ rereads: rereads + 1 }));
}

export async function refreshProject(): Promise<void> {
  try {
    const listed = await ask('project', {});
    const { project } = useStudio.getState();
    useStudio.setState({
      project: JSON.stringify(project) === JSON.stringify(listed) ? project : listed,
      outage: undefined,
    });
  } catch (failure) {
    useStudio.setState({ outage: failure as Failure });
  }
}

export function openTab(tab: Tab): void {
  useStudio.setState(({ tabs }) => ({
    tabs: tabs.some(({ file }) => file === tab.file) ? tabs : [...tabs, tab],
    current: tab.file,
  }));
}

export function markUnsaved(file: string, isUnsaved: boolean): void {
  useStudio.setState(({ unsaved }) => ({
    unsaved: [...unsaved.filter((each) => each !== file), ...(isUnsaved ? [file] : [])],
  }));
}

export function closeTab(file: string): void {
  useStudio.setState(({ tabs, current }) => {
    const rest = tabs.filter((tab) => tab.file !== file);
    return { tabs: rest, current: current === file ? rest.at(-1)?.file : current };
  });
}

/** A renamed file's tab stays where it is. */
export function moveTab(from: string, to: string): void {
  useStudio.setState(({ tabs, current }) => ({
    tabs: tabs
      .filter(({ file }) => file === from || file !== to)
      .map((tab) => (tab.file === from ? { ...tab, file: to } : tab)),
    current: current === from ? to : current,
  }));
}

/** Keeps the open tabs through a reload of the page. */
export function rememberTabs(): void {
  useStudio.setState(JSON.parse(sessionStorage.getItem('tabs') ?? '{}'));
  useStudio.subscribe(({ tabs, current }) =>
    sessionStorage.setItem('tabs', JSON.stringify({ tabs, current })),
  );
}
