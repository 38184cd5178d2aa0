import { inParallel } from '../connectors/stores/remote/in-parallel.ts';
import { type Diagnostic, FlowFailure, UsageError, WeirError } from '../errors.ts';
import { definitionOf } from '../project/definition.ts';
import { type FoundFlow, findFlows } from '../project/find-flows.ts';
import { soundContent } from '../project/project.ts';
import { SETTINGS_FILE } from '../project/settings.ts';
import { placeIn } from '../script/script-text.ts';
import { checkDefinition, type FlowCheck, libraryCheck } from './check-flow.ts';
import type { FlowOptions } from './flow-options.ts';
import { inSession } from './session.ts';

/** The engine binds each flow on one core, while this thread compiles the next. */
const FLOWS_AT_ONCE = 4;

export interface PathCheck {
  readonly flows: readonly FlowCheck[];
}

function failureDiagnostics(error: unknown, file: string): readonly Diagnostic[] {
  if (error instanceof FlowFailure) return error.diagnostics;
  const { message } = error as Error;
  const fault =
    error instanceof WeirError
      ? { code: error.code, message, hint: error.hint }
      : {
          code: 'internal',
          message: `Weir failed on this flow: ${message}`,
          hint: 'this is a fault in Weir',
        };
  return [{ severity: 'error', ...fault, ...placeIn(file, '', 0) }];
}

/** Whatever goes wrong with one flow becomes its own diagnostic. */
async function checkFound({ project, entry }: FoundFlow, options: FlowOptions): Promise<FlowCheck> {
  try {
    const source = entry.open();
    return source.kind === 'library'
      ? libraryCheck(source)
      : await checkDefinition(await definitionOf(project, source), options);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof UsageError) throw error;
    const diagnostics = failureDiagnostics(error, entry.file);
    const name = error instanceof FlowFailure ? soundContent(entry)?.name : undefined;
    return { name: name ?? entry.name, kind: 'flow', diagnostics, needs: [] };
  }
}

/** Checks every flow, flowlet and function library in a file, a template or a folder; or the flow of that name. */
export async function checkPath(path: string, options: FlowOptions = {}): Promise<PathCheck> {
  const found = await findFlows(path, options);
  if (found.length === 0) throw new UsageError(`there is no flow in ${path}`);
  const failures = new Map(found.map(({ project }) => [project.root, project.settingsFailure?.diagnostics]));
  const flows = [...failures.values()].flatMap((diagnostics): FlowCheck[] =>
    diagnostics === undefined ? [] : [{ name: SETTINGS_FILE, kind: 'settings', diagnostics, needs: [] }],
  );
  return inSession(options, async (session) => {
    const checks: FlowCheck[] = [];
    await inParallel(found.entries(), FLOWS_AT_ONCE, async ([at, each]) => {
      checks[at] = await checkFound(each, { ...options, session });
    });
    return { flows: [...flows, ...checks] };
  });
}
