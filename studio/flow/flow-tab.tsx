import { useHotkeys, useLocalStorage } from '@mantine/hooks';
import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import type { OpenedFlow } from '../../src/server/flow-files.ts';
import { ask } from '../api/client.ts';
import { useCall } from '../api/use-call.ts';
import { Canvas } from '../canvas/canvas.tsx';
import { StepPicker } from '../canvas/step-picker.tsx';
import { ScriptView } from '../code/script-view.tsx';
import { Message } from '../controls/message.tsx';
import { ConflictBar } from '../controls/save-controls.tsx';
import { Splitter } from '../controls/splitter.tsx';
import { StepPanel } from '../panel/step-panel.tsx';
import { useStudio } from '../state/studio.ts';
import { type Saving, useSaving } from '../state/use-saving.ts';
import { FactoryWarning } from './factory-warning.tsx';
import type { Spot } from './flow-actions.ts';
import { FlowContext, useAnalysedFlow } from './flow-context.ts';
import { FlowStore } from './flow-store.ts';
import { FlowToolbar } from './flow-toolbar.tsx';
import { RunBar } from './run-bar.tsx';
import { type Run, useRun } from './use-run.ts';

function FlowEditor({
  store,
  saving,
  run,
}: {
  readonly store: FlowStore;
  readonly saving: Saving;
  readonly run: Run;
}): ReactNode {
  const flow = useAnalysedFlow(store);
  const [spot, setSpot] = useState<Spot>();
  const [showsScript, setShowsScript] = useLocalStorage({
    key: 'shows-script',
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const [height, setHeight] = useLocalStorage({
    key: 'panel-height',
    defaultValue: Math.round(innerHeight * 0.54),
    getInitialValueInEffect: false,
  });
  const [width, setWidth] = useState(Math.round(innerWidth * 0.34));
  useHotkeys([
    ['mod+Z', () => store.undo()],
    ['mod+shift+Z', () => store.redo()],
    ['mod+Y', () => store.redo()],
  ]);
  return (
    <FlowContext value={flow}>
      <ReactFlowProvider>
        <FlowToolbar
          saving={saving}
          run={run}
          showsScript={showsScript}
          onShowScript={setShowsScript}
          onAdd={setSpot}
        />
        <ConflictBar saving={saving} />
        <FactoryWarning />
        {flow.failure && <Message message={flow.failure} />}
        <RunBar run={run} />
        <div className="row-of-panes grow stage">
          <Canvas onAdd={setSpot} />
          {showsScript && (
            <Splitter label="Resize the script" orientation="vertical" size={width} onResize={setWidth} />
          )}
          {showsScript && <ScriptView width={width} />}
        </div>
        <Splitter label="Resize the panel" orientation="horizontal" size={height} onResize={setHeight} />
        <StepPanel height={height} />
        {spot && <StepPicker spot={spot} onClose={() => setSpot(undefined)} />}
      </ReactFlowProvider>
    </FlowContext>
  );
}

/** A tab in the background keeps its edits and its run, but draws and asks nothing. */
function OpenFlow({ file, opened }: { readonly file: string; readonly opened: OpenedFlow }): ReactNode {
  const [store] = useState(() => new FlowStore(file, opened));
  const version = useStore(store.state, ({ saved }) => saved.version);
  const isUnsaved = useStore(store.state, ({ saved, history }) => saved.script !== history.present.script);
  const saving = useSaving({
    file,
    version,
    isUnsaved,
    hasEdits: () => store.script !== store.state.getState().saved.script,
    write: (over) => store.save(over),
    read: () => ask('openFlow', { file }),
    show: (fresh) => store.replace(fresh),
  });
  const run = useRun(store);
  return (
    useStudio(({ current }) => current === file) && <FlowEditor store={store} saving={saving} run={run} />
  );
}

export function FlowTab({ file }: { readonly file: string }): ReactNode {
  const { data, failure } = useCall('openFlow', { file });
  if (failure) return <Message message={failure.message} hint={failure.hint} />;
  return data && <OpenFlow file={file} opened={data} />;
}
