import { useEffect, useState } from 'react';
import type { Failure } from '../../src/server/call.ts';
import { ask, type CallName, type InputOf, type OutputOf } from './client.ts';

/** Slower questions wait this long, so that the preview gets the engine first. */
export const AFTER_PREVIEW = 250;

interface Answer<Output> {
  /** The last answer stays while the next is on its way, so that nothing flickers. */
  readonly data: Output | undefined;
  readonly failure: Failure | undefined;
  readonly isPending: boolean;
}

/** Asks again whenever the input changes, and cancels what it asked before. It asks nothing without an input. */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | undefined,
  delay = 0,
): Answer<OutputOf<Name>> {
  const key = JSON.stringify(input) as string | undefined;
  const [last, setLast] = useState<{ key?: string; data?: OutputOf<Name>; failure?: Failure }>({});
  useEffect(() => {
    if (key === undefined) return undefined;
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await ask(name, JSON.parse(key), controller.signal).then(
        (data) => ({ data }),
        (failure: Failure) => ({ failure }),
      );
      if (!controller.signal.aborted) setLast({ key, ...outcome });
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [name, key, delay]);
  const { data, failure } = key === undefined ? {} : last;
  return { data, failure, isPending: key !== undefined && key !== last.key };
}
