import { WeirError } from '../errors.ts';

/** Node's timers fire at once beyond this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** ADF's `days.hours:minutes:seconds`, in milliseconds. */
export function parseDuration(text: string): number {
  const match = /^(?:(\d+)\.)?(\d+):(\d+):(\d+(?:\.\d+)?)$/.exec(text.trim());
  if (match === null)
    throw new WeirError('duration', `'${text}' is not a duration`, {
      hint: 'write it as 00:30:00, or with days as 1.12:00:00',
    });
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(1).map((part) => Number(part ?? 0));
  return Math.round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000);
}
