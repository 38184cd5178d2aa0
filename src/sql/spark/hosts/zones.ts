import type { Template } from '../../../expressions/expr.ts';
import { OFFSET_TEXT, SHORT_IDS } from '../../../expressions/formats/zones.ts';
import { string, textMap } from '../quote.ts';

/** A row's zone as minutes east of UTC, or as a region that Java knows; null where it is neither. */
export function vettedZone(): Template {
  const digits = "int('0' || regexp_replace(zone, '[^0-9]', ''))";
  const size = `if(zone RLIKE '[0-9]:?[0-9]{2}', ${digits} div 100 * 60 + ${digits} % 100, ${digits} * 60)`;
  const minutes = `string(${size} * if(contains(zone, '-'), -1, 1))`;
  const short = textMap(Object.entries(SHORT_IDS).map(([id, zone]) => [id, String(zone)]));
  // Java minds the case. The list lacks other names for a region, so those are tried in their likely cases.
  const listed = textMap(Intl.supportedValuesOf('timeZone').map((name) => [name.toUpperCase(), name]));
  const titled = "replace(initcap(regexp_replace(zone, '(?<=[/_-])', ' ')), ' ')";
  const spellings = [
    'zone',
    `coalesce(${listed}[upper(zone)], ${titled})`,
    'upper(zone)',
    `regexp_replace(regexp_replace(${titled}, '^Us/', 'US/'), '/Gmt', '/GMT')`,
  ];
  const regions = spellings.map((name) => `try_reflect('java.time.ZoneId', 'of', ${name})`);
  const vetted = `CASE WHEN zone RLIKE ${string(`(?i)^(?:${OFFSET_TEXT})\\z`)} THEN ${minutes} WHEN zone RLIKE '^(?i)(?!(UTC?|GMT)[+-]..)[a-z]' THEN coalesce(${short}[upper(zone)], ${regions.join(', ')}) END`;
  return `transform(array(regexp_replace($0, ${string('^\\s+|\\s+$')}, '')), zone -> ${vetted})[0]`;
}
