import { Button, Divider } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useReactFlow } from '@xyflow/react';
import { Code, Play, Plus, Redo2, RefreshCw, Scan, Undo2, Waypoints, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { FIT } from '../canvas/use-framing.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { SaveButton } from '../controls/save-controls.tsx';
import { counted } from '../editing/words.ts';
import { readAgain } from '../state/studio.ts';
import type { Saving } from '../state/use-saving.ts';
import { EngineSelect } from './engine-select.tsx';
import { addStepAt, type Spot } from './flow-actions.ts';
import { useFlow } from './flow-context.ts';
import { ParametersDialog } from './parameters-dialog.tsx';
import type { Run } from './use-run.ts';

interface Props {
  readonly saving: Saving;
  readonly run: Run;
  readonly showsScript: boolean;
  onShowScript(shows: boolean): void;
  onAdd(spot: Spot): void;
}

export function FlowToolbar({ saving, run, showsScript, onShowScript, onAdd }: Props): ReactNode {
  const flow = useFlow();
  const { store, graph, faults } = flow;
  const { history, traced, selected } = useStore(store.state);
  const { fitView } = useReactFlow();
  const [showsParameters, setShowsParameters] = useState(false);
  const { parameters } = graph.syntax;
  const start = (): void => (parameters.length > 0 ? setShowsParameters(true) : run.start());
  useHotkeys([['mod+Enter', start]]);
  const errors = faults.filter(({ severity }) => severity !== 'warning');
  const showError = (): void => {
    const steps = [...new Set(errors.flatMap(({ step }) => step ?? []))];
    const next = steps[(steps.indexOf(selected.at(-1) ?? '') + 1) % steps.length];
    if (next === undefined) onShowScript(true);
    else store.select([next]);
  };
  return (
    <div className="toolbar" role="toolbar" aria-label="Flow">
      <Button
        variant="default"
        leftSection={<Plus size={14} />}
        onClick={() => addStepAt(flow, 'source', {})}
      >
        Source
      </Button>
      <Button
        variant="default"
        leftSection={<Plus size={14} />}
        onClick={() => onAdd({ stream: graph.step(selected.at(-1) ?? '')?.streams[0] })}
      >
        Step
      </Button>
      <Divider orientation="vertical" my={10} />
      <IconButton
        icon={Undo2}
        label="Undo"
        keys="Ctrl+Z"
        disabled={history.past.length === 0}
        onClick={() => store.undo()}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        keys="Ctrl+Shift+Z"
        disabled={history.future.length === 0}
        onClick={() => store.redo()}
      />
      <IconButton icon={Scan} label="Zoom to fit" keys="F" onClick={() => void fitView(FIT)} />
      <IconButton icon={RefreshCw} label="Read the sources again" onClick={readAgain} />
      {traced && (
        <Button
          size="compact-xs"
          variant="light"
          color="violet"
          leftSection={<Waypoints size={12} />}
          rightSection={<X size={12} />}
          onClick={() => store.trace(traced.stream, traced.column)}
        >
          Lineage of {traced.column}
        </Button>
      )}
      <span className="grow" />
      {errors.length > 0 && (
        <Button size="compact-xs" variant="light" color="red" onClick={showError}>
          {counted(errors.length, 'problem')}
        </Button>
      )}
      <Button variant="subtle" color="gray" onClick={() => setShowsParameters(true)}>
        Parameters{parameters.length > 0 && ` (${parameters.length})`}
      </Button>
      <Button
        variant={showsScript ? 'light' : 'subtle'}
        color={showsScript ? undefined : 'gray'}
        aria-pressed={showsScript}
        leftSection={<Code size={14} />}
        onClick={() => onShowScript(!showsScript)}
      >
        Script
      </Button>
      <SaveButton saving={saving} />
      <EngineSelect />
      <Button leftSection={<Play size={13} />} disabled={run.id !== undefined} onClick={start}>
        Run
      </Button>
      {showsParameters && <ParametersDialog onRun={run.start} onClose={() => setShowsParameters(false)} />}
    </div>
  );
}
