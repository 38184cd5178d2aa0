import { characterEntities } from 'character-entities';
import type { Template } from '../../../expressions/expr.ts';
import { BACKSLASHED, CONTROLS, LATIN_NAMES } from '../../../expressions/functions/text/escapes.ts';
import { string, textMap } from '../quote.ts';
import { byPieces } from './pieces.ts';

const MARKUP = { amp: '&', lt: '<', gt: '>', quot: '"' };
const XML_NAMES = { ...MARKUP, apos: "'" };
/** HTML reads the numbers from 128 to 159 as these, which Windows has there. */
const WINDOWS_SIGNS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function withBackslashes(quoted: string): Template {
  const known = textMap([
    ...[...quoted].map((each) => [each, `\\${each}`] as const),
    ...Object.entries(CONTROLS).map(([letter, control]) => [control, `\\${letter}`] as const),
  ]);
  const spelt = `regexp_replace(hex(encode(piece, 'UTF-16BE')), '....', ${string('\\\\u$0')})`;
  return byPieces(
    '$0',
    '[\\w ]+|.',
    `coalesce(${known}[piece], if(ascii(piece) BETWEEN 32 AND 127, piece, ${spelt}))`,
  );
}

function withoutBackslashes(): Template {
  const [unit, octal] = [String.raw`\\u+[\da-fA-F]{4}`, String.raw`\\(?:[0-3][0-7]{2}|[0-7]{1,2})`];
  // A half of a pair that stands alone would take the next unit with it.
  const pair = String.raw`\\u+[dD][89abAB][\da-fA-F]{2}\\u+[dD][c-fC-F][\da-fA-F]{2}`;
  const rest = 'substring(piece, 2)';
  const starts = (pattern: string): string => `piece RLIKE ${string(`^${pattern}`)}`;
  const units = `decode(unhex(translate(piece, ${string('\\u')}, '')), 'UTF-16BE')`;
  return byPieces(
    '$0',
    String.raw`${pair}|${unit}|${octal}|\\.?|[^\\]+`,
    `CASE WHEN ${starts(unit)} THEN ${units} WHEN ${starts(octal)} THEN chr(int(conv(${rest}, 8, 10))) WHEN ${starts('\\\\')} THEN coalesce(${textMap(Object.entries(CONTROLS))}[${rest}], ${rest}) ELSE piece END`,
  );
}

function withEntities(names: Readonly<Record<string, string>>): Template {
  const entities = textMap(Object.entries(names).map(([name, character]) => [character, `&${name};`]));
  return byPieces('$0', '[\\w ]+|.', `coalesce(${entities}[piece], piece)`);
}

function withoutEntities(names: Readonly<Record<string, string>>, isHtml: boolean): Template {
  const characters = textMap(Object.entries(names).map(([name, character]) => [`&${name};`, character]));
  const digits = "translate(piece, '&#xX;', '')";
  const code = `TRY_CAST(if(piece RLIKE '[xX]', conv(${digits}, 16, 10), ${digits}) AS INT)`;
  const signs = `WHEN code BETWEEN 128 AND 159 THEN substring(${string(WINDOWS_SIGNS)}, code - 127, 1)`;
  const character = `CASE ${isHtml ? signs : ''} WHEN code BETWEEN 1 AND 55295 OR code BETWEEN 57344 AND 1114111 THEN decode(unhex('0000FEFF' || lpad(hex(code), 8, '0')), 'UTF-32') ELSE '\uFFFD' END`;
  return byPieces(
    '$0',
    String.raw`&#?\w+;|&|[^&]+`,
    `CASE WHEN piece RLIKE '^&#([0-9]+|[xX][0-9a-fA-F]+);' THEN transform(array(${code}), code -> ${character})[0] WHEN startswith(piece, '&') THEN coalesce(${characters}[piece], piece) ELSE piece END`,
  );
}

/** By the names of the host functions. */
export const ESCAPE_FORMS: Readonly<Record<string, () => Template>> = {
  ...Object.fromEntries(
    Object.entries(BACKSLASHED).flatMap(([format, quoted]) => [
      [`escape_${format}`, (): Template => withBackslashes(quoted)],
      [`unescape_${format}`, withoutBackslashes],
    ]),
  ),
  escape_xml: () => withEntities(XML_NAMES),
  unescape_xml: () => withoutEntities(XML_NAMES, false),
  escape_html: () =>
    withEntities({
      ...MARKUP,
      ...Object.fromEntries(LATIN_NAMES.map((name, at) => [name, String.fromCharCode(0xa0 + at)])),
    }),
  unescape_html: () => withoutEntities(characterEntities, true),
};
