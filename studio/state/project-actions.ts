import { isNamed } from '../../src/script/edit/arguments.ts';
import type { ProjectFile } from '../../src/server/file-calls.ts';
import { ask, CallError, upload } from '../api/client.ts';
import { addSource } from '../editing/add-steps.ts';
import { freshName, stemOf } from '../editing/words.ts';
import { closeTab, moveTab, openTab, refreshProject, useStudio } from './studio.ts';

export function fileInHome(name: string): string {
  const home = useStudio.getState().project?.home ?? '.';
  return home === '.' ? name : `${home}/${name}`;
}

export async function createFlow(name: string, script = ''): Promise<void> {
  const file = fileInHome(`dataflow/${name}.dfs`);
  await ask('saveFlow', { draft: { file, script }, version: '' });
  await refreshProject();
  openTab({ kind: 'flow', file });
}

/** Starts a flow that reads these files. */
export function createFlowFrom(paths: readonly string[]): Promise<void> {
  const taken = useStudio.getState().project?.flows.map(({ name }) => name) ?? [];
  const script = paths.reduce((text, path) => addSource(text, { path }).script, '');
  return createFlow(freshName(stemOf(paths[0] ?? 'flow'), taken), script);
}

/** Copies files from the desktop into the project, and gives their paths there. */
export async function addFiles(files: readonly File[]): Promise<string[]> {
  const paths: string[] = [];
  try {
    for (const file of files) paths.push(await upload(file));
  } finally {
    await refreshProject();
  }
  return paths;
}

export async function addExamples(): Promise<void> {
  await ask('addExamples', {});
  await refreshProject();
  const [first] = useStudio.getState().project?.flows ?? [];
  if (first !== undefined) openTab({ kind: 'flow', file: first.file });
}

/** Its file is made by its first save. */
export async function createDataset(name: string): Promise<void> {
  if (useStudio.getState().project?.datasets.some((each) => isNamed({ text: each.name }, name)))
    throw new CallError({ code: 'conflict', message: 'that name is taken' });
  openTab({ kind: 'dataset', file: fileInHome(`dataset/${name}.json`) });
}

export async function renameFile(target: ProjectFile, name: string): Promise<void> {
  moveTab(target.file, await ask('renameFile', { ...target, name }));
  await refreshProject();
}

export async function deleteFile(target: ProjectFile): Promise<void> {
  await ask('deleteFile', target);
  closeTab(target.file);
  await refreshProject();
}
