import { WeirError } from '../../errors.ts';
import { parseMoment } from '../../factory-expressions/moment.ts';
import { offsetsOf } from '../../factory-expressions/time-zones.ts';
import { type FactoryValue, textOf } from '../../factory-expressions/values.ts';
import { recordOf, type Settings } from '../fields.ts';
import { checkInterval, SCHEDULE, settingsOf, type TriggerJson } from './trigger.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const WEEK_DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
/** A schedule that finds no time in so many periods in a row, such as each February's 30th, has none. */
const MOST_EMPTY_PERIODS = 2000;

function numbers(list: readonly FactoryValue[], name: string, least: number, most: number): number[] {
  const values = list.map((item) => Number(textOf(item)));
  if (values.every((value) => Number.isInteger(value) && value >= least && value <= most)) return values;
  throw new WeirError('setting', `${name} takes whole numbers from ${least} to ${most}`);
}

function weekDay(name: FactoryValue | undefined): number {
  const day = WEEK_DAYS.indexOf(textOf(name ?? '').toLowerCase());
  if (day < 0) throw new WeirError('setting', `'${textOf(name ?? '')}' is not a day of the week`);
  return day;
}

/** The frequencies that each part of `schedule` goes with. */
const FREQUENCIES = [
  ['minutes', ['Hour', 'Day', 'Week', 'Month']],
  ['hours', ['Hour', 'Day', 'Week', 'Month']],
  ['weekDays', ['Week']],
  ['monthDays', ['Month']],
  ['monthlyOccurrences', ['Month']],
] as const;

/** Passing over such a part would run the pipeline at times that were meant to be left out. */
function refuseIdleParts(settings: Settings<typeof SCHEDULE>): void {
  for (const [part, frequencies] of FREQUENCIES)
    if (settings[part].length > 0 && !frequencies.some((each) => each === settings.frequency))
      throw new WeirError('setting', `${part} does not go with the frequency ${settings.frequency}`, {
        hint: `take it out, or use ${frequencies.join(' or ')}`,
      });
}

function orElse(values: number[], fallback: number): number[] {
  return values.length > 0 ? values : [fallback];
}

/** The times of a schedule trigger. A "clock" is a reading in its zone, held as if it were UTC. */
export class Schedule {
  private readonly settings;
  private readonly offsetAt: (instant: number) => number;
  private readonly start: number;
  private readonly end: number;
  private readonly first: Date;
  private readonly minutes: number[];
  private readonly hours: number[];
  private readonly weekDays: number[];
  private readonly monthDays: number[];
  private readonly occurrences: { day: number; occurrence: number | undefined }[];

  constructor(trigger: TriggerJson) {
    const settings = settingsOf(trigger, SCHEDULE);
    checkInterval(settings.interval);
    refuseIdleParts(settings);
    this.settings = settings;
    this.offsetAt = offsetsOf(settings.timeZone);
    const { clock, isUtc } = parseMoment(settings.startTime);
    this.start = this.stated(settings.startTime);
    this.end = settings.endTime ? this.stated(settings.endTime) : Number.POSITIVE_INFINITY;
    this.first = isUtc ? new Date(this.start + this.offsetAt(this.start)) : clock;
    this.minutes = numbers(settings.minutes, 'minutes', 0, 59);
    this.hours = numbers(settings.hours, 'hours', 0, 23);
    this.weekDays = settings.weekDays.map(weekDay);
    this.monthDays = numbers(settings.monthDays, 'monthDays', -31, 31);
    this.occurrences = settings.monthlyOccurrences.map(recordOf).map(({ day, occurrence }) => ({
      day: weekDay(day),
      occurrence: numbers(occurrence === undefined ? [] : [occurrence], 'occurrence', -5, 5)[0],
    }));
  }

  private stated(text: string): number {
    const { clock, isUtc } = parseMoment(text);
    return isUtc ? clock.getTime() : this.instantAt(clock.getTime());
  }

  /** A time that comes twice is the first. One that the clocks skip is as much later as they jump. */
  private instantAt(clock: number): number {
    const [before, after] = [this.offsetAt(clock - DAY), this.offsetAt(clock + DAY)];
    return clock - ([before, after].find((offset) => this.offsetAt(clock - offset) === offset) ?? before);
  }

  private daysOfMonth(months: number): number[] {
    const [year, month] = [this.first.getUTCFullYear(), this.first.getUTCMonth() + months];
    const length = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
    const days = Array.from({ length }, (_, at) => Date.UTC(year, month, at + 1));
    const pick = (from: number[], place: number): number[] =>
      from.filter((day) => day === from.at(place > 0 ? place - 1 : place));
    const byWeekDay = this.occurrences.flatMap(({ day, occurrence }) => {
      const matching = days.filter((each) => new Date(each).getUTCDay() === day);
      return occurrence === undefined ? matching : pick(matching, occurrence);
    });
    const places =
      this.occurrences.length > 0 ? this.monthDays : orElse(this.monthDays, this.first.getUTCDate());
    return [...byWeekDay, ...places.flatMap((place) => pick(days, place))];
  }

  /** The instants in the period that lies so many units after the first. */
  private timesIn(units: number): number[] {
    const { first, start } = this;
    const { frequency } = this.settings;
    if (frequency === 'Minute') return [start + units * MINUTE];
    const minutes = orElse(this.minutes, first.getUTCMinutes());
    if (frequency === 'Hour')
      return minutes
        .map((minute) => start + units * HOUR + (minute - first.getUTCMinutes()) * MINUTE)
        .filter(
          (time) =>
            this.hours.length === 0 ||
            this.hours.includes(new Date(time + this.offsetAt(time)).getUTCHours()),
        );
    const firstDay = Math.floor(first.getTime() / DAY) * DAY;
    const days =
      frequency === 'Month'
        ? this.daysOfMonth(units)
        : frequency === 'Day'
          ? [firstDay + units * DAY]
          : orElse(this.weekDays, first.getUTCDay()).map(
              (day) => firstDay + (units * 7 + day - first.getUTCDay()) * DAY,
            );
    const seconds = this.minutes.length > 0 ? 0 : first.getTime() % MINUTE;
    return days.flatMap((day) =>
      orElse(this.hours, first.getUTCHours()).flatMap((hour) =>
        minutes.map((minute) => this.instantAt(day + hour * HOUR + minute * MINUTE + seconds)),
      ),
    );
  }

  /** The times after an instant, in order. */
  *after(instant: number): Generator<number> {
    const { frequency, interval } = this.settings;
    const longestUnit = { Minute: MINUTE, Hour: HOUR, Day: DAY, Week: 7 * DAY }[frequency] ?? 31 * DAY;
    let period = Math.max(0, Math.floor((instant - this.start) / longestUnit / interval) - 2);
    let last = Math.max(instant, this.start - 1);
    for (let empty = 0; empty < MOST_EMPTY_PERIODS; empty++, period++)
      for (const time of this.timesIn(period * interval).sort((a, b) => a - b)) {
        if (time > this.end) return;
        empty = 0;
        if (time <= last) continue;
        last = time;
        yield time;
      }
  }
}
