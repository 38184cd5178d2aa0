import { createContext, useContext } from 'react';
import type { Spot } from '../flow/flow-actions.ts';

interface CanvasActions {
  add(spot: Spot): void;
  /** The step that something is being dragged over. */
  readonly hovered: string | undefined;
  /** What a drop there would make. */
  readonly aimed: string;
}

export const CanvasContext = createContext<CanvasActions>({
  add: () => undefined,
  hovered: undefined,
  aimed: 'join',
});

export function useCanvas(): CanvasActions {
  return useContext(CanvasContext);
}
