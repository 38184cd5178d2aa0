import type { Template } from '../../../expressions/expr.ts';
import type { Type } from '../../../expressions/types.ts';
import { fieldOf, identifier, string } from '../quote.ts';
import { refuse } from '../term.ts';
import { byPieces } from './pieces.ts';

const OWN_TEXT = '_value_';
/** No element can have this name. */
const FAULT = '?fault';
const OPTIONS = `map('attributePrefix', '@', 'valueTag', '${OWN_TEXT}', 'columnNameOfCorruptRecord', '${FAULT}')`;
const PIECES = String.raw`<!\[CDATA\[.*?]]>|<!--.*?-->|<\?.*?\?>|<(?:"[^"]*"|'[^']*'|[^>"'])*+>|<|[^<]+`;
/** A prefix in a tag, but not in an attribute's value. Those of `xmlns` and `xml` stay, lest two names become one. */
const PREFIX = String.raw`("[^"]*"|'[^']*')|(?<=[</\s])(?!xml(?:ns)?:)[^\s<>/=:"']+:`;
/** What Weir's own reader may take, and Java's does not. */
const BEYOND_JAVA = String.raw`<!DOCTYPE|&(?!(?:amp|lt|gt|quot|apos);)\w+;`;

function isPlain(name: string): boolean {
  return name === OWN_TEXT || name.startsWith('@');
}

/** Every child is read as a list: of several, Spark would keep the last, and Weir keeps the first. */
function fieldsOf(shape: Type): string[] {
  if (shape.kind === 'array') return fieldsOf(shape.element);
  if (shape.kind === 'map') refuse('a map');
  const fields = shape.kind === 'struct' ? shape.fields.filter(({ name }) => name !== OWN_TEXT) : [];
  const children = fields.map(({ name, type }) => {
    if (name.includes(':')) refuse('a prefix');
    return `${identifier(name)}:${isPlain(name) ? 'STRING' : `ARRAY<STRUCT<${fieldsOf(type)}>>`}`;
  });
  return [...children, `${OWN_TEXT}:ARRAY<STRING>`];
}

/** From a list of elements, as `fieldsOf` has them read. */
function shaped(elements: string, shape: Type, depth: number): string {
  const name = `element${depth}`;
  const each = (one: Type): string => `transform(${elements}, ${name} -> ${ofElement(name, one, depth)})`;
  return shape.kind === 'array' ? each(shape.element) : `${each(shape)}[0]`;
}

function ofElement(element: string, shape: Type, depth: number): string {
  const text = `nullif(array_join(${element}.${OWN_TEXT}, ''), '')`;
  if (shape.kind === 'string') return text;
  if (shape.kind !== 'struct') refuse('a list of lists');
  const fields = shape.fields.map(({ name, type }) => {
    if (!isPlain(name)) return `${string(name)}, ${shaped(fieldOf(element, name), type, depth + 1)}`;
    if (type.kind !== 'string') refuse('text that holds fields');
    return `${string(name)}, ${name === OWN_TEXT ? text : `nullif(${fieldOf(element, name)}, '')`}`;
  });
  return `named_struct(${fields.join(', ')})`;
}

/** A document as JSON of the shape; null where it is not well formed. */
export function xmlAsJson(shape: Type): Template {
  const bare = byPieces(
    '$0',
    PIECES,
    `CASE WHEN startswith(piece, '<?') THEN '' WHEN piece RLIKE '^<[^!]' THEN regexp_replace(piece, ${string(PREFIX)}, ${string('$1')}) ELSE piece END`,
  );
  const schema = string(`STRUCT<${fieldsOf(shape)},${identifier(FAULT)}:STRING>`);
  const failure = "raise_error('on Spark, XML cannot have a DOCTYPE, or entities other than its own five')";
  const json = `CASE WHEN ${fieldOf('document', FAULT)} IS NULL THEN to_json(${shaped('array(document)', shape, 0)}) WHEN $0 RLIKE ${string(BEYOND_JAVA)} THEN ${failure} END`;
  // The root becomes a field, as it is in the shape.
  return `CASE WHEN $0 RLIKE ${string('(?s)^[\\s\uFEFF]*<.*>\\s*$')} THEN transform(array(from_xml('<all>' || ${bare} || '</all>', ${schema}, ${OPTIONS})), document -> ${json})[0] END`;
}
