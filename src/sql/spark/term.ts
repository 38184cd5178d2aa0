import type { Type } from '../../expressions/types.ts';

/** A piece of a template in Spark's words, which is whole in itself. */
export interface Term {
  readonly sql: string;
  readonly type: Type;
  /** The value of a text or a number that is written out. */
  readonly value?: string | number | undefined;
  /** The elements of a list that is written out. */
  readonly items?: readonly Term[];
  /** The count of a lambda's variables. */
  readonly variables?: number | undefined;
}

/** Spark has no form of something that is known to give the same result. */
export class NoSparkForm extends Error {}

export function refuse(word: string): never {
  throw new NoSparkForm(word);
}

export function term(type: Type, sql: string): Term {
  return { sql, type };
}

export function listOf(terms: readonly Term[]): string {
  return terms.map(({ sql }) => sql).join(', ');
}

export function writtenText({ value }: Term): string {
  return typeof value === 'string' ? value : refuse('a pattern that varies');
}
