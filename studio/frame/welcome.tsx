import { Button, Group } from '@mantine/core';
import { useFileDialog } from '@mantine/hooks';
import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Listing } from '../../src/server/listing.ts';
import { addExamples, addFiles, createFlowFrom } from '../state/project-actions.ts';
import { notify, showDialog } from '../state/studio.ts';
import { carriesData, droppedPlaces } from './dragging.ts';

export function Welcome({ project }: { readonly project: Listing }): ReactNode {
  const start = (paths: Promise<string[]>): void =>
    void paths.then((all) => (all.length > 0 ? createFlowFrom(all) : undefined)).catch(notify);
  const chooser = useFileDialog({
    resetOnOpen: true,
    onChange: (files) => start(addFiles([...(files ?? [])])),
  });
  const isEmpty = project.flows.length === 0;
  return (
    <section
      className="welcome grow"
      aria-label="Start"
      onDragOver={(event) => carriesData(event) && event.preventDefault()}
      onDrop={(event) =>
        start(
          droppedPlaces(event).then((places) =>
            places.flatMap((place) => ('path' in place ? [place.path] : [])),
          ),
        )
      }
    >
      <h2>{isEmpty ? 'Start with your data' : 'Open a flow, or start another'}</h2>
      <button type="button" className="drop-zone" onClick={chooser.open}>
        <FileUp size={28} strokeWidth={1.5} />
        <strong>Drop a file here</strong>
        <span className="dim">
          CSV, JSON, Parquet or Excel. It is copied into the project, and starts a flow.
        </span>
      </button>
      <Group gap="xs">
        <Button onClick={() => showDialog({ action: 'new', kind: 'flow' })}>Start an empty flow</Button>
        {isEmpty && (
          <Button variant="default" onClick={() => void addExamples().catch(notify)}>
            Add the examples
          </Button>
        )}
      </Group>
    </section>
  );
}
