import { ExpressionError, textOf } from '../factory-expressions/values.ts';
import type { JsonPath } from '../project/json-file.ts';
import type { Problem } from '../steps/support/catalog.ts';
import { type Evaluate, valueAt } from './fields.ts';
import type { Activity } from './pipeline.ts';

/** One of ADF's settings that Weir does not act on. */
interface Gap {
  /** Its place in `typeProperties`. */
  readonly at: string;
  /** The values that ask for nothing, besides empty text and false. */
  readonly idle?: RegExp;
  readonly instead: string;
  /** Where the rows and files come out the same without it, it is only warned of. */
  readonly isHarmless?: true;
}

const READING: readonly Gap[] = [
  { at: 'source.sqlReaderStoredProcedureName', instead: 'state a query' },
  {
    at: 'source.storeSettings.requestMethod',
    idle: /^get$/i,
    instead: "a web server's file is fetched by GET",
  },
  {
    at: 'source.storeSettings.additionalHeaders',
    instead: 'give the headers to the connection in weir.json',
  },
];

const CONVERT = 'convert the column in a flow';

const GAPS: Readonly<Record<string, readonly Gap[]>> = {
  Lookup: READING,
  Copy: [
    ...READING,
    { at: 'sink.sqlWriterStoredProcedureName', instead: 'copy to a table, and then call the procedure' },
    { at: 'sink.formatSettings.maxRowsPerFile', instead: 'take it out, or split the rows in a flow' },
    { at: 'translator.typeConversionSettings.treatBooleanAsNumber', instead: CONVERT },
    { at: 'translator.typeConversionSettings.culture', idle: /^en-us$/i, instead: CONVERT },
    ...['date', 'dateTime', 'dateTimeOffset', 'time', 'timeSpan'].map((type) => ({
      at: `translator.typeConversionSettings.${type}Format`,
      instead: CONVERT,
    })),
    ...['fileMissing', 'fileForbidden', 'dataInconsistency', 'invalidFileName'].map((fault) => ({
      at: `skipErrorFile.${fault}`,
      instead: 'such a file fails the copy',
      isHarmless: true as const,
    })),
    { at: 'validateDataConsistency', instead: 'the copy is not read back', isHarmless: true },
    { at: 'preserve', idle: /^\[\]$/, instead: "only the files' content is copied", isHarmless: true },
  ],
  Delete: [{ at: 'enableLogging', instead: 'the history has the number of files', isHarmless: true }],
  ExecuteDataFlow: [
    { at: 'continueOnError', instead: 'a sink that fails stops the whole flow', isHarmless: true },
  ],
};

/** An expression that only a run could work out is taken to ask for it. */
function asksForIt(activity: Activity, path: JsonPath, { idle }: Gap, evaluate: Evaluate): boolean {
  try {
    const text = textOf(evaluate(valueAt(activity.json, path) ?? ''));
    return !/^(false)?$/i.test(text) && !idle?.test(text);
  } catch (error) {
    if (error instanceof ExpressionError) return true;
    throw error;
  }
}

/** The settings of an activity that Weir would otherwise pass over unsaid, each with its place. */
export function unsupportedSettings(
  activity: Activity,
  evaluate: Evaluate,
): (Problem & { path: JsonPath })[] {
  return (GAPS[activity.type] ?? []).flatMap((gap) => {
    const path = ['typeProperties', ...gap.at.split('.')];
    if (!asksForIt(activity, path, gap, evaluate)) return [];
    return {
      path: [...activity.path, ...path],
      severity: gap.isHarmless ? 'warning' : 'blocker',
      code: 'unsupported',
      message: `${activity.name}: ${gap.at} ${gap.isHarmless ? 'has no effect' : 'is not supported'}`,
      hint: gap.instead,
    };
  });
}
