/** A noncharacter, which no text holds. It starts the text of a cell that holds an error. */
export const FAULT_MARK = '\uFDD0';

const DAY_MS = 86_400_000;
const [DAY_ZERO_1900, DAY_ZERO_1904] = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];
/** Excel counts a 29 February 1900, so its earlier days are one off. */
const LEAP_DAY_1900 = Date.UTC(1900, 1, 28);

export interface Cell {
  readonly kind: 'string' | 'number' | 'boolean' | 'date' | 'timestamp' | 'fault';
  readonly text: string;
}

/** Files spell 0.1 as 0.10000000000000001. */
export function numberCell(stored: string): Cell {
  return { kind: 'number', text: /^-?[1-9]\d*$/.test(stored) ? stored : String(Number(stored)) };
}

function dayZeroOf(is1904: boolean): number {
  return is1904 ? DAY_ZERO_1904 : DAY_ZERO_1900;
}

function dateCell(time: number, is1904: boolean): Cell {
  const dayZero = dayZeroOf(is1904);
  const isTimeOfDay = time >= dayZero && time < dayZero + DAY_MS;
  const isEarly = !is1904 && time > dayZero && time <= LEAP_DAY_1900 + DAY_MS - 1 && !isTimeOfDay;
  const moment = new Date(isEarly ? time + DAY_MS : time);
  if (!(moment.getUTCFullYear() <= 9999 && moment.getUTCFullYear() > 0))
    return { kind: 'fault', text: 'a date out of range' };
  const [day = '', clock = ''] = moment
    .toISOString()
    .replace(/(\.000)?Z/, '')
    .split('T');
  if (isTimeOfDay) return { kind: 'string', text: clock };
  return clock === '00:00:00' ? { kind: 'date', text: day } : { kind: 'timestamp', text: `${day} ${clock}` };
}

/** From a count of days, as a sheet stores a date. */
export function serialCell(days: number, is1904: boolean): Cell {
  return dateCell(dayZeroOf(is1904) + Math.round(days * DAY_MS), is1904);
}

/** From what the library gives. */
export function cellOf(value: unknown, is1904: boolean): Cell | null {
  if (value instanceof Date) return dateCell(value.getTime(), is1904);
  if (typeof value === 'boolean') return { kind: 'boolean', text: String(value) };
  if (typeof value !== 'string') return (value ?? null) as Cell | null;
  return value.startsWith(FAULT_MARK)
    ? { kind: 'fault', text: value.slice(1) }
    : { kind: 'string', text: value };
}
