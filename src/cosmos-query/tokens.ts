import { FlowError, type Span } from '../script/faults.ts';
import type { Token } from '../script/tokens.ts';

const TOKEN =
  /\s+|--.*|\/\*[\s\S]*?\*\/|(?<number>\d+(?:\.\d+)?(?:e[+-]?\d+)?)|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|(?<variable>@\w+)|(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<symbol>>>>|<<|>>|<>|!=|<=|>=|==|&&|\|\||\?\?|[-+*/%=<>?:.,()[\]{}&|^~;])/iuy;
const KEYWORDS = new Set(
  `SELECT DISTINCT TOP VALUE FROM JOIN IN AS WHERE GROUP ORDER BY ASC DESC OFFSET LIMIT AND OR NOT BETWEEN LIKE
  ESCAPE EXISTS ARRAY TRUE FALSE NULL UNDEFINED IS HAVING UNION ON INNER CROSS CASE`.split(/\s+/),
);
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Where a stretch of the query stands in the script. */
export type Locate = (start: number, end: number) => Span;

function unquoted(text: string): string {
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|.)/g, (sequence, code: string) =>
      code.length > 1
        ? String.fromCharCode(Number.parseInt(code.slice(1), 16))
        : (ESCAPED[code] ?? (/["'\\/]/.test(code) ? code : sequence)),
    );
}

/** Keywords become symbols in upper case. The last token is of kind `end`. */
export function tokenize(query: string, locate: Locate): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < query.length;) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(query);
    if (match === null) {
      const fault = /["']/.test(query.charAt(at))
        ? 'this string is not closed'
        : `${query[at]} means nothing here`;
      throw new FlowError('syntax', `in the query, ${fault}`, locate(at, at + 1));
    }
    const [text] = match;
    const span = locate(at, at + text.length);
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined)?.[0];
    const last = tokens.at(-1);
    const mustBeName = last?.kind === 'symbol' && (last.text === '.' || last.text === 'AS');
    if (kind === 'word' && !mustBeName && KEYWORDS.has(text.toUpperCase()))
      tokens.push({ kind: 'symbol', text: text.toUpperCase(), span });
    else if (kind !== undefined)
      tokens.push({ kind: kind as Token['kind'], text: kind === 'string' ? unquoted(text) : text, span });
    at += text.length;
  }
  return [...tokens, { kind: 'end', text: '', span: locate(query.length, query.length) }];
}
