import { host, integer, share, sql, text } from '../build.ts';
import type { Expr, HostFunction } from '../expr.ts';
import { isNull, when } from '../logic.ts';
import { INTEGER, STRING, TIMESTAMP } from '../types.ts';
import { FormatError } from './format-error.ts';

/** A region's name, or a fixed offset in minutes east of UTC. */
type Zone = string | number;

/** Java's three-letter ids. Most stand for a region, summer time included. */
export const SHORT_IDS: Readonly<Record<string, Zone>> = {
  ACT: 'Australia/Darwin',
  AET: 'Australia/Sydney',
  AGT: 'America/Argentina/Buenos_Aires',
  ART: 'Africa/Cairo',
  AST: 'America/Anchorage',
  BET: 'America/Sao_Paulo',
  BST: 'Asia/Dhaka',
  CAT: 'Africa/Harare',
  CNT: 'America/St_Johns',
  CST: 'America/Chicago',
  CTT: 'Asia/Shanghai',
  EAT: 'Africa/Addis_Ababa',
  ECT: 'Europe/Paris',
  EST: -300,
  HST: -600,
  IET: 'America/Indiana/Indianapolis',
  IST: 'Asia/Kolkata',
  JST: 'Asia/Tokyo',
  MIT: 'Pacific/Apia',
  MST: -420,
  NET: 'Asia/Yerevan',
  NST: 'Pacific/Auckland',
  PLT: 'Asia/Karachi',
  PNT: 'America/Phoenix',
  PRT: 'America/Puerto_Rico',
  PST: 'America/Los_Angeles',
  SST: 'Pacific/Guadalcanal',
  VST: 'Asia/Ho_Chi_Minh',
};

const SIGNED_OFFSET = String.raw`[+-](?:0?\d|1[0-8])(?::?[0-5]\d)?`;

/** Matches an offset such as `Z`, `+05:30`, `-0800` or `GMT+2`. It has no groups. */
export const OFFSET_TEXT = `Z|(?:UTC|GMT|UT)(?:${SIGNED_OFFSET})?|${SIGNED_OFFSET}`;
const WHOLE_OFFSET = new RegExp(`^(?:${OFFSET_TEXT})$`, 'i');

function lookUp(name: string): Zone | undefined {
  if (WHOLE_OFFSET.test(name)) {
    const digits = Number(name.replace(/\D/g, ''));
    const minutes = /\d:?\d\d/.test(name) ? Math.floor(digits / 100) * 60 + (digits % 100) : digits * 60;
    return name.includes('-') ? -minutes : minutes;
  }
  // Intl would take offsets that Java and the engine do not.
  if (!/^[a-z]/i.test(name)) return undefined;
  try {
    return (
      SHORT_IDS[name.toUpperCase()] ??
      new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone
    );
  } catch {
    return undefined;
  }
}

const MOST_REMEMBERED = 10_000;
const remembered = new Map<string, Zone | undefined>();

export function findZone(name: string): Zone | undefined {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  if (!remembered.has(name)) remembered.set(name, lookUp(name.trim()));
  return remembered.get(name);
}

export function zoneNamed(name: string): Zone {
  const zone = findZone(name);
  if (zone !== undefined) return zone;
  throw new FormatError(
    'zone',
    `there is no time zone '${name}'`,
    "write a region such as 'Europe/Paris', an offset such as '+05:30', or 'UTC'",
  );
}

/** The engine fails on a zone that it does not know, even inside TRY, so a row's own zone is vetted first. */
const VET_ZONE: HostFunction = {
  name: 'time_zone',
  takes: [STRING],
  gives: STRING,
  run: (name: string) => findZone(name)?.toString(),
};

function shifted(moment: Expr, sign: '+' | '-', minutes: Expr): Expr {
  return sql(TIMESTAMP, `$0 ${sign} to_minutes($1)`, moment, minutes);
}

function regionClock(utc: Expr, region: Expr): Expr {
  return sql(
    TIMESTAMP,
    { duckdb: "timezone($1, timezone('UTC', $0))", spark: 'from_utc_timestamp($0, $1)' },
    utc,
    region,
  );
}

/** Of an hour that a night has twice, the engine takes the second and Java the first. */
function regionUtc(clock: Expr, region: Expr): Expr {
  return share(clock, (local) =>
    share(
      sql(
        TIMESTAMP,
        { duckdb: "timezone('UTC', timezone($1, $0))", spark: 'to_utc_timestamp($0, $1)' },
        local,
        region,
      ),
      (utc) => {
        const earlier = sql(TIMESTAMP, '$0 - INTERVAL 1 HOUR', utc);
        const template = 'CASE WHEN hour($0) BETWEEN 4 AND 21 THEN $1 WHEN $2 = $0 THEN $3 ELSE $1 END';
        return sql(TIMESTAMP, template, local, utc, regionClock(earlier, region), earlier);
      },
    ),
  );
}

/** Reads a timestamp on another clock. The zone may be text that differs by row; an unknown one there gives null. */
export function moveClock(moment: Expr, direction: 'fromUtc' | 'toUtc', zone: Zone | Expr): Expr {
  const [sign, byRegion] =
    direction === 'fromUtc' ? (['+', regionClock] as const) : (['-', regionUtc] as const);
  if (typeof zone === 'string') return byRegion(moment, text(zone));
  if (typeof zone === 'number') return zone === 0 ? moment : shifted(moment, sign, integer(zone));
  return share(moment, (given) =>
    share(host(VET_ZONE, zone), (vetted) => {
      const minutes = sql(INTEGER, 'TRY_CAST($0 AS $T)', vetted);
      return when(isNull(minutes), byRegion(given, vetted), shifted(given, sign, minutes));
    }),
  );
}

/** The minutes east of UTC in text that is empty or matches `OFFSET_TEXT`. */
export function offsetMinutes(offset: Expr): Expr {
  const signed = sql(STRING, "replace(ltrim(upper($0), 'GMTUCZ'), ':', '')", offset);
  const number = 'TRY_CAST($0 AS $T)';
  return sql(
    INTEGER,
    `CASE WHEN $0 = '' THEN 0 WHEN length($0) < 4 THEN ${number} * 60 ELSE ${number} // 100 * 60 + ${number} % 100 END`,
    signed,
  );
}

/** The time in UTC of a clock that is so many minutes ahead. */
export function lessMinutes(clock: Expr, minutes: Expr): Expr {
  return shifted(clock, '-', minutes);
}
