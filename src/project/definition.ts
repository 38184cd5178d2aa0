import { resolve } from 'node:path';
import { FlowFailure } from '../errors.ts';
import { didYouMean } from '../script/suggest.ts';
import type {
  Catalog,
  Endpoint,
  EndpointQuery,
  EngineChoice,
  FlowDefinition,
  Problem,
} from '../steps/support/catalog.ts';
import { sparkUrlFrom } from './connection-url.ts';
import { blocker, storeOf } from './connections.ts';
import { datasetEndpoint, type Evaluator } from './dataset-endpoint.ts';
import { checkDatasetParameters, datasetUses } from './dataset-uses.ts';
import type { FlowSource } from './flow-source.ts';
import { entriesNamed, isJson, type Project, soundContent } from './project.ts';
import { failureAt } from './read-text.ts';
import type { Resource } from './resource.ts';
import { bareStore } from './web-connection.ts';

function nowhere(...problems: Problem[]): Endpoint {
  return { store: undefined, settings: {}, problems };
}

function endpointOf(
  project: Project,
  source: FlowSource,
  query: EndpointQuery,
  evaluate: Evaluator,
): Endpoint {
  if (query.url !== undefined) return { ...bareStore(project, query.url), settings: {} };
  const links = source.links.get(query.step.toLowerCase());
  // What the script states goes before what its node does.
  const name = query.dataset ?? (query.connection === undefined ? links?.dataset : undefined);
  const connection = query.connection ?? links?.connection;
  if (name === undefined)
    return connection === undefined ? nowhere() : { ...storeOf(project, connection), settings: {} };
  const [entry] = entriesNamed(project.datasets, name);
  if (entry === undefined) {
    const hint = didYouMean(
      name,
      project.datasets.map((each) => each.name),
    );
    return nowhere(blocker('no-dataset', `there is no dataset ${name}`, hint ?? `add dataset/${name}.json`));
  }
  try {
    return datasetEndpoint(project, {
      ...query,
      evaluate,
      dataset: entry.open(),
      passed: links?.datasetParameters ?? {},
    });
  } catch (error) {
    if (!(error instanceof FlowFailure)) throw error;
    return nowhere({
      severity: 'error',
      code: 'dataset',
      message: `the dataset ${name} is broken: ${error.message}`,
    });
  }
}

function librariesOf({ flows }: Project, { libraries }: FlowSource): Catalog['libraries'] {
  const entries =
    libraries?.flatMap((name) => entriesNamed(flows, name)) ?? flows.filter(({ file }) => isJson(file));
  return entries.flatMap((entry) => soundContent(entry) ?? []).filter(({ kind }) => kind === 'library');
}

export function engineChoiceOf(project: Project): EngineChoice {
  const {
    root,
    settings: { engine, sparkUrl, sparkFolder, connections },
  } = project;
  return {
    engine,
    sparkMounts: Object.entries(connections).flatMap(([name, { sparkPath: url }]) => {
      const store = url && storeOf(project, name).store;
      return store && store.kind === 'folder' ? [{ folder: store.folder, url }] : [];
    }),
    sparkFolder: sparkFolder && resolve(root, sparkFolder),
    // Its variables are needed only by a run that uses it.
    get sparkUrl() {
      return sparkUrl && sparkUrlFrom(sparkUrl);
    },
  };
}

function define(project: Project, source: FlowSource, evaluate: Evaluator): FlowDefinition {
  const catalog: Catalog = {
    root: project.root,
    badValues: project.settings.badValues,
    engineChoice: engineChoiceOf(project),
    libraries: librariesOf(project, source),
    endpoint: (query) => endpointOf(project, source, query, evaluate),
    flowlet(step, composition) {
      const name = source.links.get(step.toLowerCase())?.flowlet ?? composition;
      const found = name === undefined ? [] : entriesNamed(project.flows, name).map((entry) => entry.open());
      const flowlet = found.find(({ kind }) => kind === 'flowlet');
      return flowlet && define(project, flowlet, evaluate);
    },
    flowletValues: (step) => source.links.get(step.toLowerCase())?.flowletValues ?? {},
  };
  return {
    name: source.name,
    kind: source.kind === 'flowlet' ? 'flowlet' : 'flow',
    script: source.script,
    catalog,
  };
}

/** The `@` language is loaded only for datasets that use it. */
async function evaluatorFor(datasets: readonly Resource[]): Promise<Evaluator> {
  if (!datasets.some(({ properties }) => /@|"Expression"/.test(JSON.stringify(properties.typeProperties))))
    return (json) => json;
  const { evaluateJson } = await import('../factory-expressions/evaluate.ts');
  const now = new Date();
  return (json, scope) => evaluateJson(json, { now, random: Math.random, scope });
}

/** A flow or flowlet with its surroundings, as the compiler takes it. */
export async function definitionOf(project: Project, source: FlowSource): Promise<FlowDefinition> {
  const refuse = (code: string, what: string, hint: string): never => {
    throw failureAt({ ...source.script.locate(0), excerpt: '' }, code, `${source.name} is ${what}`, hint);
  };
  if (source.kind === 'library')
    refuse('not-a-flow', 'a function library, not a flow', 'run a flow that uses it');
  if (source.kind === 'power-query')
    refuse('power-query', 'a Power Query, which Weir does not run', 'rebuild it as a mapping data flow');
  const uses = datasetUses(project, source);
  checkDatasetParameters(project, source.name, uses);
  return define(project, source, await evaluatorFor(uses.map(({ dataset }) => dataset)));
}
