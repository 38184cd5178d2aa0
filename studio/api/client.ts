import type { Failure } from '../../src/server/call.ts';
import type { Calls } from '../../src/server/studio-app.ts';

export type CallName = keyof Calls;
export type InputOf<Name extends CallName> = Parameters<Calls[Name]['answer']>[0];
export type OutputOf<Name extends CallName> = Awaited<ReturnType<Calls[Name]['answer']>>;

export class CallError extends Error implements Failure {
  readonly code: string;
  readonly hint: string | undefined;

  constructor({ code, message, hint }: Failure) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/**
 * Moves the token out of the address, where it would be seen and kept in the history. Every tab shares it, so one
 * with unsaved edits comes back to life when a new Studio on its port is opened.
 */
export function takeToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (token === null) return;
  localStorage.setItem('token', token);
  history.replaceState(null, '', '/');
}

async function request(path: string, init: RequestInit): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem('token')}` };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new CallError({
      code: 'offline',
      message: 'The Studio is not answering.',
      hint: `To keep your edits, leave this tab open and run: weir studio --port ${location.port}`,
    });
  });
  if (response.ok) return response;
  if (response.status === 422) throw new CallError(await response.json());
  const hint =
    response.status === 401
      ? 'Open the address that weir studio printed, with its token, in another tab.'
      : undefined;
  throw new CallError({
    code: 'refused',
    message: `The Studio refused this: ${await response.text()}`,
    hint,
  });
}

export async function ask<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
): Promise<OutputOf<Name>> {
  return (await request(name, { method: 'POST', body: JSON.stringify(input), signal })).json();
}

/** Gives the file's path in the project. */
export async function upload(file: File): Promise<string> {
  return (await request(`file?name=${encodeURIComponent(file.name)}`, { method: 'PUT', body: file })).json();
}

export async function download(file: string): Promise<void> {
  const href = URL.createObjectURL(await (await request(`file?name=${encodeURIComponent(file)}`, {})).blob());
  Object.assign(document.createElement('a'), { href, download: file.split('/').at(-1) }).click();
  URL.revokeObjectURL(href);
}
