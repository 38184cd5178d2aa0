import { join } from 'node:path';
import { z } from 'zod';
import { parseAddress } from '../engines/spark/address.ts';
import { UsageError, WeirError } from '../errors.ts';
import { engineChoiceOf } from '../project/definition.ts';
import { environmentsIn, SETTINGS_FILE } from '../project/settings.ts';
import type { EngineChoice } from '../steps/support/catalog.ts';
import { type Call, call } from './call.ts';
import type { Workspace } from './workspace.ts';

/** The stamp changes with `weir.json`, so that the browser asks again. */
const PROJECT = z.object({ stamp: z.string().optional() });

/** The page chooses by `id`, so it can name no host of its own. */
export interface OfferedEngine {
  readonly id: string;
  /** Never a whole URL, which may hold a token. */
  readonly label: string;
}

export interface EngineCalls {
  readonly engines: Call<
    z.infer<typeof PROJECT>,
    { readonly offered: readonly OfferedEngine[]; readonly usual: string }
  >;
}

interface Configured {
  readonly id: string;
  /** Throws where the URL cannot be filled in. */
  choice(): EngineChoice;
  readonly environment?: string;
}

/** This machine, the Studio's own cluster, and each environment's where that is another. */
function configured(workspace: Workspace): Configured[] {
  const project = workspace.project();
  const { engines } = workspace.session;
  const own = (): EngineChoice => engines.settled({ engine: 'spark' }, engineChoiceOf(project));
  const environments =
    project.settingsFailure === undefined ? environmentsIn(join(project.root, SETTINGS_FILE)) : [];
  const hasOwn = project.settings.sparkUrl !== undefined || own().sparkUrl !== undefined;
  return [
    { id: 'duckdb', choice: () => ({ engine: 'duckdb' }) },
    ...(hasOwn ? [{ id: 'spark', choice: own }] : []),
    ...[...environments]
      .filter(([, { sparkUrl }]) => sparkUrl !== undefined && sparkUrl !== project.settings.sparkUrl)
      .map(([environment, settings]) => ({
        id: `spark:${environment}`,
        environment,
        choice: (): EngineChoice => ({ ...engineChoiceOf({ ...project, settings }), engine: 'spark' }),
      })),
  ];
}

function whereIs({ choice }: Configured): string {
  try {
    return ` at ${parseAddress(choice().sparkUrl ?? '').target}`;
  } catch (error) {
    // Whoever chooses it is told what is wrong with its URL.
    if (error instanceof WeirError) return '';
    throw error;
  }
}

function offer(engine: Configured): OfferedEngine {
  const { id, environment } = engine;
  if (id === 'duckdb') return { id, label: 'This machine' };
  return { id, label: `${environment === undefined ? '' : `${environment}: `}Spark${whereIs(engine)}` };
}

/** What the page's choice stands for. Without one, the flags and `weir.json` choose. */
export function engineChosen(workspace: Workspace, id: string | undefined): EngineChoice {
  if (id === undefined) return {};
  const found = configured(workspace).find((engine) => engine.id === id);
  if (found === undefined)
    throw new UsageError('the chosen engine is not configured', 'choose another, beside Run');
  return found.choice();
}

export function engineCalls(workspace: Workspace): EngineCalls {
  return {
    engines: call(PROJECT, () => ({
      offered: configured(workspace).map(offer),
      usual: workspace.session.engines.named({}, workspace.project().settings),
    })),
  };
}
