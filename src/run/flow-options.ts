import { resolve } from 'node:path';
import { UsageError } from '../errors.ts';
import type { ProjectOptions } from '../project/project.ts';
import { parseScript } from '../script/parse-script.ts';
import { didYouMean } from '../script/suggest.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import type { BadValues, FlowSettings, ParameterValue } from '../steps/support/flow-context.ts';
import type { InSession } from './session.ts';

/** What every call on a flow takes. */
export interface FlowOptions extends InSession, ProjectOptions {
  readonly parameters?: Readonly<Record<string, ParameterValue>> | undefined;
  /** Files to read in place of sources' own locations, by step. They are relative to the current folder. */
  readonly sources?: Readonly<Record<string, string>> | undefined;
  readonly sinks?: Readonly<Record<string, string>> | undefined;
  /** False to neither read nor build copies of sources in `.weir/cache`, and to download files anew. */
  readonly cache?: boolean | undefined;
  /** For sources that do not say. */
  readonly badValues?: BadValues | undefined;
}

export function now(): string {
  return new Date().toISOString().replace('T', ' ').replace('Z', '');
}

function knownName(name: string, known: readonly string[], what: string, flow: FlowDefinition): string {
  const found = known.find((each) => each.toLowerCase() === name.toLowerCase());
  if (found === undefined)
    throw new UsageError(`${flow.name} has no ${what} ${name}`, didYouMean(name, known));
  return found;
}

/** Refuses a name that the flow lacks: a misspelt `--sink` would otherwise write to the real place. */
export function settingsFor(
  flow: FlowDefinition,
  { parameters = {}, sources = {}, sinks = {}, badValues }: FlowOptions,
): FlowSettings {
  const isPlain = [parameters, sources, sinks].every((given) => Object.keys(given).length === 0);
  const script = isPlain ? undefined : parseScript(flow.script.text);
  const files: Record<string, string> = {};
  // A script with faults will not run anyway, and its own messages say more.
  if (script?.faults.length === 0) {
    for (const name of Object.keys(parameters))
      knownName(
        name,
        script.parameters.map((parameter) => parameter.name.text),
        'parameter',
        flow,
      );
    for (const [kind, paths] of [
      ['source', sources],
      ['sink', sinks],
    ] as const) {
      const steps = script.statements
        .filter((statement) => statement.kind.text.toLowerCase() === kind)
        .map(({ name }) => name.text);
      for (const [name, path] of Object.entries(paths))
        files[knownName(name, steps, kind, flow)] = resolve(path);
    }
  }
  return { parameters, files, badValues: badValues ?? flow.catalog.badValues ?? 'fail', startedAt: now() };
}
