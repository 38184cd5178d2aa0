import type { CompiledFlow, StepFault } from '../compile/compile-flow.ts';
import { diagnosticsOf } from '../compile/diagnostics.ts';
import { stepKey } from '../compile/step-order.ts';
import { type Engine, EngineError } from '../engines/engine.ts';
import { gapMessage, Unsupported } from '../engines/unsupported.ts';
import type { Diagnostic } from '../errors.ts';
import { type Output, unnamed } from '../plan/output.ts';
import { withoutData } from '../plan/rewrites/without-data.ts';
import { type FlowReference, openFlow } from '../project/open-flow.ts';
import type { Span } from '../script/faults.ts';
import { parseLibrary } from '../script/parse-script.ts';
import type { Gap } from '../sql/spark/gaps.ts';
import type { Catalog, FlowDefinition } from '../steps/support/catalog.ts';
import type { FlowOptions } from './flow-options.ts';
import { withCompiled } from './with-compiled.ts';

export interface FlowCheck {
  readonly name: string;
  readonly kind: 'flow' | 'flowlet' | 'library' | 'settings';
  readonly diagnostics: readonly Diagnostic[];
  /** The messages of the warnings that would stop a run. */
  readonly needs: readonly string[];
}

/** The streams that no step reads, sinks among them, and the checks: between them they hold all of a flow's work. */
function looseEnds({ steps, script, checks }: CompiledFlow): Output[] {
  const read = new Set(
    script.statements.flatMap(({ inputs }) => inputs.map(({ text }) => text.toLowerCase())),
  );
  const streams = [...steps.values()].flatMap(({ name, outputs }) =>
    outputs
      .filter((stream) => !read.has(stream.name.toLowerCase()))
      .map(({ plan }) => ({ step: name, input: plan, columns: unnamed(plan.columns) })),
  );
  return [...streams, ...checks.map(({ offenders }) => offenders)];
}

/** The call where it is in the step's own text, which one in a flowlet or a user's function is not; else the step. */
function placeOf({ steps, definition }: CompiledFlow, { step = '', madeBy }: Partial<Gap>): Span {
  const statement = steps.get(stepKey(step))?.statement;
  if (statement === undefined) return { start: 0, end: 0 };
  if (madeBy === undefined) return statement.kind.span;
  const { start, end } = madeBy.span;
  const isOwn =
    start >= statement.span.start &&
    end <= statement.span.end &&
    definition.script.text.slice(start, end).toLowerCase().startsWith(madeBy.text.toLowerCase());
  return isOwn ? madeBy.span : statement.kind.span;
}

async function bindingFaults(flow: CompiledFlow, engine: Engine): Promise<StepFault[]> {
  if (flow.faults.some(({ severity }) => severity === 'error')) return [];
  try {
    await engine.execute(withoutData(looseEnds(flow)));
    return [];
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    const fault = { severity: 'error', code: 'engine', hint: error.hint } as const;
    if (error instanceof Unsupported)
      return error.gaps.map((gap) => ({ ...fault, message: gapMessage(gap), span: placeOf(flow, gap) }));
    return [{ ...fault, message: `the engine refuses ${error.message}`, span: placeOf(flow, error) }];
  }
}

function errorMessages(diagnostics: readonly Diagnostic[]): Set<string> {
  return new Set(diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message));
}

export function checkDefinition(definition: FlowDefinition, options: FlowOptions): Promise<FlowCheck> {
  return withCompiled(definition, options, 'headers', async (flow, { engine }) => {
    // A flowlet gets its rows and its parameters from its caller, and hands its rows back.
    const counts = ({ code }: Diagnostic): boolean =>
      definition.kind === 'flow' || !/^no-(caller|value|sink)$/.test(code);
    const diagnostics = diagnosticsOf(flow, 'check', await bindingFaults(flow, engine)).filter(counts);
    const stops = errorMessages(diagnosticsOf(flow, 'run').filter(counts));
    for (const message of errorMessages(diagnostics)) stops.delete(message);
    return { name: definition.name, kind: definition.kind, diagnostics, needs: [...stops] };
  });
}

/** A library is only parsed here. Its functions are checked where a flow calls them. */
export function libraryCheck({ name, script }: Catalog['libraries'][number]): FlowCheck {
  const diagnostics = parseLibrary(script.text).faults.map(
    ({ code, message, hint, span }): Diagnostic => ({
      severity: 'error',
      code,
      message,
      hint,
      ...script.locate(span.start),
    }),
  );
  return { name, kind: 'library', diagnostics, needs: [] };
}

/** Parses, resolves and type-checks a flow, and has the engine bind its SQL. It needs no data, and writes nothing. */
export async function checkFlow(reference: FlowReference, options: FlowOptions = {}): Promise<FlowCheck> {
  return checkDefinition(await openFlow(reference, options), options);
}
