import { ENGINES, type EngineChoice } from '../../steps/support/catalog.ts';
import type { Field } from '../fields.ts';

/** A pipeline names no cluster: the flags, `weir.json` or `SPARK_REMOTE` do. */
export const ENGINE_FIELD = {
  kind: 'text',
  choices: ENGINES,
  summary: "The engine for this activity, whatever the run's is.",
} as const satisfies Field;

export function engineNamed(name: string | undefined): EngineChoice['engine'] {
  return ENGINES.find((engine) => engine === name);
}
