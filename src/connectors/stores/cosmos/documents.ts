import type { PartitionKey } from '@azure/cosmos';
import { type Json, JsonNumber } from '../../formats/json/json-tree.ts';
import { parseValues } from '../../formats/json/parse-values.ts';

/** Those of documents, then those of containers. */
const SYSTEM_FIELDS = [
  '_rid',
  '_self',
  '_etag',
  '_attachments',
  '_ts',
  '_docs',
  '_sprocs',
  '_triggers',
  '_udfs',
  '_conflicts',
];
/** A double holds any number of up to 15 digits. */
const LONG_NUMBER = /[\d.]{16}/;

type Document = Record<string, unknown> & { id?: string };

export function withoutSystemFields(item: object): Document {
  return Object.fromEntries(Object.entries(item).filter(([name]) => !SYSTEM_FIELDS.includes(name)));
}

/** Cosmos DB takes only text as an id. */
export function documentOf(json: string): Document {
  const { id, ...fields } = withoutSystemFields(JSON.parse(json));
  return id === undefined || id === null ? fields : { id: String(id), ...fields };
}

/** The client's mark for a document that lacks the field is an empty object. */
export function partitionKeyOf(document: Document, paths: readonly string[]): PartitionKey {
  const values = paths.map((path) =>
    path
      .split('/')
      .slice(1)
      .reduce<unknown>(
        (value, key) => (value as Document | undefined)?.[key.replace(/^"|"$/g, '')],
        document,
      ),
  );
  return values.map((value) => (value === undefined ? {} : value)) as PartitionKey;
}

function digitsOf(number: string): string {
  return number.replace(/e.*|[-.]/gi, '').replace(/^0+|0+$/g, '');
}

function inexactIn(value: Json): string | undefined {
  if (value instanceof JsonNumber)
    return digitsOf(value.text) === digitsOf(String(Number(value.text))) ? undefined : value.text;
  const inner = value instanceof Map ? [...value.values()] : Array.isArray(value) ? value : [];
  return inner.map(inexactIn).find(Boolean);
}

/** The first number that Cosmos DB would round. */
export function inexactNumber(json: string): string | undefined {
  return LONG_NUMBER.test(json) ? inexactIn(parseValues(json)) : undefined;
}
