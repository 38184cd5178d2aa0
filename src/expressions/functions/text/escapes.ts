import { host, share, sql, text } from '../../build.ts';
import type { Call, FunctionDeclaration } from '../../declare.ts';
import type { Expr, HostFunction } from '../../expr.ts';
import { when } from '../../logic.ts';
import { BOOLEAN, STRING } from '../../types.ts';
import { isAscii } from './characters.ts';

type Rewrite = (value: string) => string;
type Entities = typeof import('entities');

interface Format {
  /** Every escape starts with this. */
  readonly mark: string;
  escape(entities: Entities): Rewrite;
  unescape(entities: Entities): Rewrite;
}

export const CONTROLS: Readonly<Record<string, string>> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };
const CONTROL_LETTERS = new Map(Object.entries(CONTROLS).map(([letter, control]) => [control, letter]));

function withoutBackslashes(value: string): string {
  return value.replace(
    /\\(?:u+([\da-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|(.?))/gs,
    (_, hex: string | undefined, octal: string | undefined, other: string) => {
      if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex, 16));
      return octal === undefined
        ? (CONTROLS[other] ?? other)
        : String.fromCharCode(Number.parseInt(octal, 8));
    },
  );
}

/** A format that puts a backslash before each of `quoted`, and spells out all but printable ASCII. */
function backslashed(quoted: string): Format {
  const spelt = (unit: string): string => {
    if (quoted.includes(unit)) return unit;
    return CONTROL_LETTERS.get(unit) ?? `u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  };
  const unsafe = new RegExp(`[^ -\\x7f]|[${quoted.replace('\\', '\\\\')}]`, 'g');
  return {
    mark: '\\',
    escape: () => (value) => value.replace(unsafe, (unit) => `\\${spelt(unit)}`),
    unescape: () => withoutBackslashes,
  };
}

/** HTML 4's names for U+00A0 to U+00FF. The library prefers newer ones, which not every reader knows. */
export const LATIN_NAMES =
  `nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2
  sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc
  Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve
  Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute
  acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde
  ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml`.split(/\s+/);

/** The characters that each of these formats puts a backslash before. */
export const BACKSLASHED = { json: '"\\/', java: '"\\', ecmascript: '"\\/\'' };

const FORMATS: Readonly<Record<string, Format>> = {
  json: backslashed(BACKSLASHED.json),
  java: backslashed(BACKSLASHED.java),
  ecmascript: backslashed(BACKSLASHED.ecmascript),
  xml: { mark: '&', escape: ({ escapeUTF8 }) => escapeUTF8, unescape: ({ decodeXML }) => decodeXML },
  html: {
    mark: '&',
    escape:
      ({ encodeHTML }) =>
      (value) =>
        value
          .replace(/["&<>]/g, encodeHTML)
          .replace(/[\u00a0-\u00ff]/g, (letter) => `&${LATIN_NAMES[letter.charCodeAt(0) - 0xa0]};`),
    unescape: ({ decodeHTMLStrict }) => decodeHTMLStrict,
  },
};
const FORMAT_NAMES = Object.keys(FORMATS).join(', ');

/** Covers every character that some format escapes. */
const MAY_NEED_ESCAPE = text('[^ -~]|["\'\\\\/&<>]');

function rewrite(direction: 'escape' | 'unescape', call: Call, value: Expr): Expr {
  const written = call.constant(1);
  const name = written === undefined ? 'json' : String(written).toLowerCase();
  if (!Object.hasOwn(FORMATS, name))
    call.fail(1, `there is no format ${written}`, `use one of ${FORMAT_NAMES}`);
  const format = FORMATS[name] as Format;
  const fn: HostFunction = {
    name: `${direction}_${name}`,
    takes: [STRING],
    gives: STRING,
    load: async () => format[direction](await import('entities')),
  };
  return share(value, (shared) =>
    when(
      direction === 'escape'
        ? sql(BOOLEAN, 'regexp_matches($0, $1)', shared, MAY_NEED_ESCAPE)
        : sql(BOOLEAN, 'contains($0, $1)', shared, text(format.mark)),
      host(fn, shared),
      shared,
    ),
  );
}

function rewriting(name: 'escape' | 'unescape', summary: string): FunctionDeclaration {
  return {
    name,
    summary: `${summary} The formats are ${FORMAT_NAMES}.`,
    usesHost: `for text that has something to ${name}`,
    takes: 'text: string, format: string',
    gives: STRING,
    lower: (call, value) => rewrite(name, call, value),
  };
}

const DECOMPOSE: HostFunction = {
  name: 'normalize',
  takes: [STRING],
  gives: STRING,
  run: (value: string) => value.normalize('NFD'),
};

export const escapes: readonly FunctionDeclaration[] = [
  rewriting(
    'escape',
    'The text with the characters that are special in a format written as escapes. For html those are the markup characters and the Latin-1 letters and signs.',
  ),
  rewriting('unescape', "The text with a format's escapes turned back into characters."),
  {
    name: 'normalize',
    summary: 'The text in Unicode form NFD, in which each accent is a character of its own after its letter.',
    usesHost: 'for text beyond ASCII',
    takes: 'text: string',
    gives: STRING,
    lower: (_, value) => share(value, (shared) => when(isAscii(shared), shared, host(DECOMPOSE, shared))),
  },
];
