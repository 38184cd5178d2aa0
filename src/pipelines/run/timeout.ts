import { WeirError } from '../../errors.ts';
import { LONGEST_TIMER_MS } from '../duration.ts';
import { hasHalfLanded, runError } from '../history/records.ts';

/** Stops `work` through its signal once the time is up, and waits until it has. */
export async function withTimeout<T>(
  milliseconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), Math.min(milliseconds, LONGEST_TIMER_MS));
  try {
    return await work(AbortSignal.any([outer, controller.signal]));
  } catch (error) {
    if (outer.aborted || !controller.signal.aborted || hasHalfLanded(runError(error))) throw error;
    throw new WeirError('timeout', `it timed out after ${milliseconds / 1000} s`);
  } finally {
    clearTimeout(timer);
  }
}
