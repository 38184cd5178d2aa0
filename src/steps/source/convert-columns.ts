import { cast } from '../../expressions/cast.ts';
import type { Expr } from '../../expressions/expr.ts';
import { reportingAt } from '../../expressions/formats/format-error.ts';
import { isNested } from '../../expressions/types.ts';
import type { RawColumn, RawRows, SourceStep } from './raw-rows.ts';
import type { SourceFacts, SourceRequest } from './source-facts.ts';
import { coercionNotes, guarded, uncoerced } from './values/bad-values.ts';
import { inferTypes } from './values/infer-types.ts';
import { countUnusual, type Settled, settle } from './values/settle.ts';
import type { Spelling, Surroundings } from './values/spelling.ts';
import { spellingOf } from './values/spelling-of.ts';
import { Survey } from './values/survey.ts';

/** A column with its value in its final type. */
export interface Converted {
  readonly raw: RawColumn;
  readonly value: Expr;
  readonly notes: readonly string[];
  /** Only the start of the data has been seen, and reading fails where the rest differs. */
  readonly provisional: boolean;
  readonly spelling?: Spelling;
  /** Present where its values have been surveyed. */
  readonly settled?: Settled;
}

interface Checked {
  readonly raw: RawColumn;
  readonly spelling: Spelling;
}

type SurveyOf = (reach: 'head' | 'all') => Survey;

function without(columns: readonly Checked[], done: readonly Converted[]): Checked[] {
  const taken = new Set(done.map(({ raw }) => raw));
  return columns.filter(({ raw }) => !taken.has(raw));
}

function looksPlain({ raw, spelling }: Checked, { parts }: SourceFacts): boolean {
  return parts.every(({ sample = [] }, part) =>
    sample.every(
      (cells) => !cells[raw.places[part] ?? -1] || spelling.usual.test(cells[raw.places[part] ?? -1] ?? ''),
    ),
  );
}

function surveyed(columns: readonly Checked[], reach: 'head' | 'all', surveyOf: SurveyOf): Converted[] {
  const survey = surveyOf(reach);
  const pending = columns.map(({ raw, spelling }) => settle(raw.column, spelling, survey));
  survey.run();
  return columns.map(({ raw, spelling }, at) => {
    const settled = (pending[at] as () => Settled)();
    const notes = settled.chosen?.note === undefined ? [] : [`${raw.name}: read ${settled.chosen.note}`];
    return {
      raw,
      spelling,
      settled,
      value: guarded(raw.column, settled.value),
      notes,
      provisional: reach === 'head',
    };
  });
}

function coerced(columns: readonly Checked[], surveyOf: SurveyOf): Converted[] {
  const survey = surveyOf('all');
  const notes = columns.map(({ raw, spelling }) => coercionNotes(raw.name, raw.column, spelling, survey));
  survey.run();
  return columns.map(({ raw, spelling }, at) => ({
    raw,
    value: spelling.coerced(raw.column),
    notes: notes[at]?.() ?? [],
    provisional: false,
  }));
}

/** Trusts the start of the data wherever that settles a column. */
function trusting(
  columns: readonly Checked[],
  facts: SourceFacts,
  isCoerced: boolean,
  surveyOf: SurveyOf,
): Converted[] {
  const plain = columns.filter((column) => facts.depth === 'header' || looksPlain(column, facts));
  const trusted = plain.map(({ raw, spelling }) => {
    const value = guarded(
      raw.column,
      isCoerced ? uncoerced(raw.column, spelling) : spelling.plain(raw.column),
    );
    return {
      raw,
      value: { ...value, ...(spelling.isCast && { castOf: raw.column }) },
      notes: [],
      provisional: true,
    };
  });
  const early = isCoerced ? [] : surveyed(without(columns, trusted), 'head', surveyOf);
  return [...trusted, ...early.filter(({ settled }) => !settled?.isTentative)];
}

/** The columns whose every value is written in the usual way. */
function provenPlain(columns: readonly Checked[], survey: Survey): Converted[] {
  const unusual = columns.map(({ raw, spelling }) => countUnusual(raw.column, spelling, survey));
  survey.run();
  return columns
    .filter((_, at) => unusual[at]?.() === 0)
    .map(({ raw, spelling }) => ({ raw, value: spelling.plain(raw.column), notes: [], provisional: false }));
}

function convertChecked(
  columns: readonly Checked[],
  { options: { badValues } }: SourceRequest,
  facts: SourceFacts,
  surveysFor: (purpose: string) => SurveyOf,
): Converted[] {
  const surveyOf = surveysFor('declared');
  // Rejects must be found even where no step reads the column at fault.
  const mayTrust = facts.depth === 'header' || (facts.depth === 'quick' && badValues !== 'reject');
  const early = mayTrust ? trusting(columns, facts, badValues === 'coerce', surveyOf) : [];
  if (badValues === 'coerce') return [...early, ...coerced(without(columns, early), surveyOf)];
  const done = mayTrust ? early : provenPlain(columns, surveysFor('usual')('all'));
  return [...done, ...surveyed(without(columns, done), 'all', surveyOf)];
}

/** Every column in its declared or inferred type, in the order of the raw columns. */
export function convertColumns(
  step: SourceStep,
  { plan, columns }: RawRows,
  request: SourceRequest,
  facts: SourceFacts,
): Converted[] {
  const { options } = request;
  const surroundings: Surroundings = {
    options,
    hintsAtCommas: facts.parts.some(({ delimiter }) => delimiter === ';'),
    startedAt: step.flow.settings.startedAt,
  };
  const surveysFor =
    (purpose: string): SurveyOf =>
    (reach) =>
      new Survey(step, plan, reach, `${purpose} ${JSON.stringify(request)}`);
  const checked = columns.flatMap((raw) => {
    const spelling =
      raw.declared && spellingOf(raw.column.type, raw.declared.type, raw.declared.format, surroundings);
    return spelling ? [{ raw, spelling }] : [];
  });
  // A format with types of its own has said that its text is text.
  const isInferred = options.inferDriftedColumnTypes && facts.format === 'delimited';
  const drifted = columns.filter(({ declared }) => isInferred && declared === undefined);
  const converted = reportingAt(step.span, (): Converted[] => [
    ...convertChecked(checked, request, facts, surveysFor),
    ...inferTypes(
      drifted.map(({ column }) => column),
      surroundings,
      surveysFor('drifted'),
    ).map((value, at) => ({ raw: drifted[at] as RawColumn, value, notes: [], provisional: false })),
  ]);
  // The JSON reader gives a nested column its declared type, and the undeclared fields besides.
  const keepsNestedDrift = facts.format === 'json' && request.options.query === undefined;
  const byColumn = new Map(converted.map((each) => [each.raw, each]));
  return columns.map(
    (raw) =>
      byColumn.get(raw) ?? {
        raw,
        value: cast(
          raw.column,
          (keepsNestedDrift && isNested(raw.column.type) ? undefined : raw.declared?.type) ?? raw.column.type,
        ),
        notes: [],
        provisional: false,
      },
  );
}
