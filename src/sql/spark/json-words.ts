import { ANY, STRING } from '../../expressions/types.ts';
import { jsonText } from './json-text.ts';
import { identifier, string } from './quote.ts';
import { refuse, term, writtenText } from './term.ts';
import type { Word } from './word.ts';

/** From DuckDB's description of a document whose plain values are all text. */
function schemaOf(shape: unknown): string {
  if (Array.isArray(shape)) return `ARRAY<${schemaOf(shape[0])}>`;
  if (typeof shape === 'string') return shape === 'VARCHAR' ? 'STRING' : 'MAP<STRING,STRING>';
  const fields = Object.entries(shape as object).map(
    ([name, inner]) => `${identifier(name)}:${schemaOf(inner)}`,
  );
  return `STRUCT<${fields.join(',')}>`;
}

export const JSON_WORDS: Readonly<Record<string, Word>> = {
  to_json: ({ sql, type }) => term(STRING, jsonText(sql, type)),
  from_json: (text, shape) =>
    term(
      ANY,
      `from_json(${text.sql}, ${string(schemaOf(JSON.parse(writtenText(shape))))}, map('allowSingleQuotes', 'false'))`,
    ),
  // Spark cannot catch a failure, but its reading of JSON gives null in place of one.
  try: (tried) => (tried.sql.startsWith('from_json(') ? tried : refuse('try')),
};
