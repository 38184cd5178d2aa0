import { WeirError } from '../../errors.ts';
import { readStored, writeStored } from '../../run/stored.ts';
import { statePath } from '../factory.ts';
import type { Firing } from '../history/records.ts';
import type { Progress } from './due.ts';

/** A firing that has been taken on, and has not come to an end. */
export interface Pending {
  readonly firing: Firing;
  readonly version: number;
  /** Set before its run starts. */
  id?: string | undefined;
  rerunOf?: string | undefined;
  notBefore?: number | undefined;
  failures: number;
  deaths: number;
}

/** One file holds both, so a firing is taken on and its trigger moves past it in one step. */
export interface State {
  triggers: Record<string, Progress>;
  pending: Pending[];
}

function stateFile(home: string): string {
  return statePath(home, 'scheduler', 'state.json');
}

export function readState(home: string): State {
  return readStored<State>(stateFile(home)) ?? { triggers: {}, pending: [] };
}

/** `before` is the JSON of the state that this one follows. A scheduler that stalled may have lost its lock unawares. */
export function replaceState(home: string, before: string, state: State): void {
  if (JSON.stringify(readState(home)) !== before)
    throw new WeirError('lock', `${stateFile(home)} was changed, perhaps by another weir serve`);
  writeStored(stateFile(home), state);
}
