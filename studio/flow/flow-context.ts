import { createContext, useContext, useMemo } from 'react';
import { useStore } from 'zustand';
import type { StepFault } from '../../src/compile/compile-flow.ts';
import type { ColumnOutline, FlowOutline } from '../../src/insight/outline.ts';
import type { Draft, OpenedFlow } from '../../src/server/flow-files.ts';
import { useCall } from '../api/use-call.ts';
import { type Graph, graphOf } from '../editing/graph.ts';
import { useDataStamp } from '../state/studio.ts';
import type { FlowStore } from './flow-store.ts';

/** An open flow, with what the server has worked out about it. */
export interface Flow {
  readonly store: FlowStore;
  readonly script: string;
  readonly draft: Draft;
  readonly graph: Graph;
  /** It may lag an edit behind, as `isChecked` says. */
  readonly outline: FlowOutline | undefined;
  readonly isChecked: boolean;
  /** Why the flow cannot be checked at all. */
  readonly failure: string | undefined;
  readonly faults: readonly StepFault[];
  /** For each step that the lit column passes, its names there. */
  readonly lineage: ReadonlyMap<string, readonly string[]> | undefined;
  columnsOf(stream: string | undefined): readonly ColumnOutline[];
  linkOf(step: string): OpenedFlow['links'][string] | undefined;
}

export const FlowContext = createContext<Flow | undefined>(undefined);

export function useFlow(): Flow {
  return useContext(FlowContext) as Flow;
}

export function columnsIn(outline: FlowOutline | undefined, stream = ''): readonly ColumnOutline[] {
  const wanted = stream.toLowerCase();
  return (
    outline?.streams.find(
      ({ name }) => name.toLowerCase() === wanted || name.toLowerCase().startsWith(`${wanted}@`),
    )?.columns ?? []
  );
}

export function useAnalysedFlow(store: FlowStore): Flow {
  const { script, renames } = useStore(store.state, ({ history }) => history.present);
  const { links, version } = useStore(store.state, ({ opened }) => opened);
  const parameters = useStore(store.state, (state) => state.parameters);
  const engine = useStore(store.state, (state) => state.engine);
  const traced = useStore(store.state, (state) => state.traced);
  const stamp = useDataStamp();
  const draft = useMemo(
    () => ({ file: store.file, script, renames, base: version, parameters, engine, stamp }),
    [store, script, renames, version, parameters, engine, stamp],
  );
  const graph = useMemo(() => graphOf(script), [script]);
  const { data: outline, failure, isPending } = useCall('outline', { draft });
  const { data: trail } = useCall('lineage', traced && { draft, ...traced });
  return useMemo(
    () => ({
      store,
      script,
      draft,
      graph,
      outline,
      isChecked: !isPending,
      failure: failure?.message,
      faults: outline?.faults ?? [],
      lineage: trail && new Map(trail.map(({ step, columns }) => [step, columns])),
      columnsOf: (stream) => columnsIn(outline, stream),
      linkOf: (step) =>
        new Map(Object.entries(links)).get(
          (Object.hasOwn(renames, step) ? String(renames[step]) : step).toLowerCase(),
        ),
    }),
    [store, script, draft, graph, outline, isPending, failure, trail, links, renames],
  );
}
