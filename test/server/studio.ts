import { onTestFinished } from 'vitest';
import { startStudio } from '../../src/server/start-studio.ts';
import { type Files, workspace } from '../support/workspace.ts';

/** A Studio on the folder `project` of a scratch folder. A failed call gives its failure. */
export async function studioOn(files: Files, env?: string) {
  const space = workspace({ 'project/weir.json': '{}', ...files });
  const studio = await startStudio(space.path('project'), { env });
  onTestFinished(() => studio.close());
  const url = new URL(studio.url);
  const headers = { authorization: `Bearer ${url.searchParams.get('token')}` };
  const send = (path: string, init: RequestInit = {}) =>
    fetch(`${url.origin}/api/${path}`, { headers, ...init });
  const ask = async (name: string, input: object = {}) =>
    (await send(name, { method: 'POST', body: JSON.stringify(input) })).json();
  const draft = (script: string) => ({ file: 'dataflow/f.dfs', script });
  return {
    ...space,
    url,
    headers,
    send,
    ask,
    preview: (options: string) =>
      ask('preview', { draft: draft(`source(${options}) ~> S`), stream: 'S', limit: 5, lane: '' }),
    run: (script: string) => ask('run', { id: 'run', draft: draft(script) }),
  };
}
