import type { Session } from '../run/session.ts';

const latest = new WeakMap<Session, Map<string, AbortController>>();

/** The signal for a new request. It ends the one before it in the same lane of the same session. */
export function supersede(
  session: Session | undefined,
  lane: string,
  signal: AbortSignal | undefined,
): AbortSignal | undefined {
  if (session === undefined) return signal;
  const lanes = latest.getOrInsert(session, new Map());
  const controller = new AbortController();
  lanes.get(lane)?.abort();
  lanes.set(lane, controller);
  return signal === undefined ? controller.signal : AbortSignal.any([signal, controller.signal]);
}
