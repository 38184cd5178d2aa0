import { onTestFinished, vi } from 'vitest';
import type { Session } from '../../src/index.ts';

/** From now on: the steps whose rows this machine writes, either for the cluster or for a sink. */
export function watchLocalWrites({ engine }: Session) {
  const spy = vi.spyOn(engine, 'execute');
  spy.mockClear();
  onTestFinished(() => spy.mockRestore());
  return () =>
    spy.mock.calls.flatMap(([outputs]) => outputs.flatMap(({ step, write }) => (write ? [step] : [])));
}

export function numberedLines(count: number, line: (at: number) => string) {
  return Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
}
