import type { Expr } from '../../../expressions/expr.ts';
import type { SourceOptions } from '../source-options.ts';

/** One way in which people write the values of a type, such as dates with the day first. */
export interface Convention {
  /** What the value says in this convention, whether or not the type can hold it; null where it says nothing. */
  meaning(value: Expr): Expr;
  /** The value in the column's type; null where it does not fit exactly. `meaning` spares working that out again. */
  read(value: Expr, meaning?: Expr): Expr;
  /** For the run's summary, where the convention is worth a word. */
  readonly note?: string;
  /** The options that state it. */
  readonly pin?: Partial<SourceOptions>;
}

/** How values tell two conventions apart. */
export interface Evidence {
  /** For each convention, the values that say something only in it. */
  readonly only: readonly [number, number];
  /** The values that say different things in the two. */
  readonly torn: number;
  /** Those of them that hold a comma. */
  readonly tornWithComma: number;
}

export interface Rivalry {
  readonly conventions: readonly [Convention, Convention];
  /** The convention that the values show; undefined where they could be either. */
  choose(evidence: Evidence): Convention | undefined;
  /** Follows a value in a message: what it could be. */
  readonly doubt: string;
  readonly fix: string;
}

/** How the values of one declared column may be written. */
export interface Spelling {
  /** The cheapest reading that is never wrong. It gives null for all but the usual way to write a value. */
  plain(value: Expr): Expr;
  /** Matches most text that `plain` reads. It only decides whether the start of the file is worth a closer look. */
  readonly usual: RegExp;
  /** `plain` and `coerced` agree with the engine's own cast on all that is written as Weir would write it. */
  readonly isCast?: boolean;
  readonly ways: Convention | Rivalry;
  /** As ADF reads it: null where it makes no sense, cut where it is too fine. */
  coerced(value: Expr): Expr;
  /** The option that could make other values fit. */
  readonly fix?: string;
}

/** What a spelling depends on, beside the column. */
export interface Surroundings {
  readonly options: SourceOptions;
  /** The fields are separated by semicolons, as they are where the decimal mark is a comma. */
  readonly hintsAtCommas: boolean;
  readonly startedAt: string;
}

export function onlyWay(read: (value: Expr) => Expr): Convention {
  return { meaning: read, read };
}

export function isRivalry(ways: Spelling['ways']): ways is Rivalry {
  return 'conventions' in ways;
}
