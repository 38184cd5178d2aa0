const YEAR = '(?!0000)\\d{4}';
const LEAP_YEAR = '\\d\\d(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00';
const MONTH_DAY =
  '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';
const DAY = `(?:${YEAR}-(?:${MONTH_DAY})|(?:${LEAP_YEAR})-02-29)`;

/** The dates and times that the engine reads just as Weir does. */
export const PLAIN_MOMENTS = {
  date: DAY,
  timestamp: `${DAY}(?:[T ](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,9})?Z?)?`,
} as const;

const TESTS = { date: RegExp(`^${PLAIN_MOMENTS.date}$`), timestamp: RegExp(`^${PLAIN_MOMENTS.timestamp}$`) };

export function isPlainMoment(text: string, kind: keyof typeof PLAIN_MOMENTS): boolean {
  return TESTS[kind].test(text);
}
