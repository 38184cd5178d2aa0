import { basename, dirname, resolve } from 'node:path';
import type { Value } from '../expressions/expr.ts';
import { isObject, JsonFile, type JsonObject, type JsonPath } from '../project/json-file.ts';
import { failureAt } from '../project/read-text.ts';
import { didYouMean } from '../script/suggest.ts';
import type { ParameterValue } from '../steps/support/flow-context.ts';

export const TEST_SUFFIX = /\.test\.json$/i;

/** A file's absolute path, or the rows themselves. */
export type RowSet = string | readonly JsonObject[];

export interface Expectation {
  readonly step: string;
  readonly rows: RowSet;
  readonly ordered: boolean;
  /** Columns that are not compared, in lower case. */
  readonly ignore: readonly string[];
  /** Where the rows are in the test's file. */
  readonly path: JsonPath;
}

export interface FlowTest {
  readonly file: string;
  readonly flow: string;
  readonly parameters: Readonly<Record<string, ParameterValue>>;
  readonly sources: Readonly<Record<string, RowSet>>;
  readonly expectations: readonly Expectation[];
}

export function testName(file: string): string {
  return basename(file).replace(TEST_SUFFIX, '');
}

export function readTest(file: string): FlowTest {
  const json = new JsonFile(file);
  const refuse = (path: JsonPath, message: string, hint?: string): never => {
    throw failureAt(json.place(path), 'test', `${path.join('.') || 'a test'} ${message}`, hint);
  };
  const object = (value: Value | undefined, path: JsonPath, keys?: readonly string[]): JsonObject => {
    if (!isObject(value)) return refuse(path, 'must be an object');
    const stray = keys && Object.keys(value).find((key) => !keys.includes(key));
    return stray === undefined
      ? value
      : refuse([...path, stray], 'is not a setting', didYouMean(stray, keys ?? []));
  };
  const rowSet = (value: Value | undefined, path: JsonPath): RowSet => {
    if (typeof value === 'string') return resolve(dirname(file), value);
    if (!Array.isArray(value)) return refuse(path, "must be a file's name or a list of rows");
    return value.map((row, at) => object(row, [...path, at]));
  };
  const expectation = ([step, value]: [string, Value]): Expectation => {
    const path = ['expect', step, ...(isObject(value) ? ['rows'] : [])];
    const stated = isObject(value)
      ? object(value, ['expect', step], ['rows', 'ordered', 'ignore'])
      : { rows: value };
    if (typeof (stated.ordered ?? false) !== 'boolean')
      refuse(['expect', step, 'ordered'], 'must be true or false');
    const ignore = [stated.ignore ?? []].flat().map((name) => String(name).toLowerCase());
    return { step, path, ignore, rows: rowSet(stated.rows, path), ordered: stated.ordered === true };
  };
  const {
    flow,
    parameters = {},
    sources = {},
    expect = {},
  } = object(json.value, [], ['flow', 'parameters', 'sources', 'expect']);
  if (flow !== undefined && typeof flow !== 'string') refuse(['flow'], "must be a flow's name");
  const expectations = Object.entries(object(expect, ['expect'])).map(expectation);
  if (expectations.length === 0)
    refuse(['expect'], 'names no step', 'write it like { "Out": [] }, and run weir test --update');
  return {
    file,
    flow: typeof flow === 'string' ? flow : testName(file),
    parameters: object(parameters, ['parameters']) as FlowTest['parameters'],
    sources: Object.fromEntries(
      Object.entries(object(sources, ['sources'])).map(([step, rows]) => [
        step,
        rowSet(rows, ['sources', step]),
      ]),
    ),
    expectations,
  };
}
