import { TextInput } from '@mantine/core';
import { useFileDialog } from '@mantine/hooks';
import { Plus, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ListedFile, Listing } from '../../src/server/listing.ts';
import { ConnectionTree } from '../connections/connection-tree.tsx';
import { IconButton } from '../controls/icon-button.tsx';
import type { Place } from '../editing/add-steps.ts';
import { addFiles } from '../state/project-actions.ts';
import { type Dialog, notify, openTab, showDialog, type Tab, useStudio } from '../state/studio.ts';
import { startDragging } from './dragging.ts';
import { LeafMenu } from './leaf-menu.tsx';
import { TAB_ICONS } from './tab-bar.tsx';

const MOST_SHOWN = 300;

function Branch({
  title,
  adds,
  onAdd,
  children,
}: {
  readonly title: string;
  readonly adds: string;
  onAdd(): void;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <section className="branch">
      <details open>
        <summary>{title}</summary>
        {children}
      </details>
      <IconButton icon={Plus} label={adds} onClick={onAdd} />
    </section>
  );
}

function actionsOn(kind: Tab['kind'], { file, name }: ListedFile): Record<string, Dialog> {
  if (kind === 'publish' || kind === 'monitor') return {};
  return { Rename: { action: 'rename', kind, file, name }, Delete: { action: 'delete', kind, file, name } };
}

function Leaves({
  kind,
  files,
  placeOf,
}: {
  readonly kind: Tab['kind'];
  readonly files: readonly ListedFile[];
  placeOf?(file: ListedFile): Place;
}): ReactNode {
  const current = useStudio((state) => state.current);
  const Icon = TAB_ICONS[kind];
  return (
    <>
      {files.slice(0, MOST_SHOWN).map((listed) => (
        <LeafMenu key={listed.file} name={listed.name} actions={actionsOn(kind, listed)}>
          <button
            type="button"
            className="leaf"
            title={listed.file}
            aria-current={listed.file === current}
            draggable={placeOf !== undefined}
            onDragStart={(event) => placeOf && startDragging(event, placeOf(listed))}
            onClick={() => openTab({ kind, file: listed.file })}
          >
            <Icon size={14} />
            <span className="cut">{listed.name}</span>
            {kind === 'data' && (
              <small className="cut">{listed.file.slice(0, -listed.name.length - 1)}</small>
            )}
          </button>
        </LeafMenu>
      ))}
      {files.length > MOST_SHOWN && (
        <p className="leaf dim">Search to see the other {files.length - MOST_SHOWN}.</p>
      )}
    </>
  );
}

export function ProjectTree({ project }: { readonly project: Listing }): ReactNode {
  const [search, setSearch] = useState('');
  const found = (files: readonly ListedFile[]): ListedFile[] =>
    files.filter(({ file }) => file.toLowerCase().includes(search.toLowerCase()));
  const chooser = useFileDialog({
    resetOnOpen: true,
    onChange: (files) => void addFiles([...(files ?? [])]).catch(notify),
  });
  return (
    <aside
      className="tree"
      aria-label="Project"
      onDrop={({ dataTransfer }) => void addFiles([...dataTransfer.files]).catch(notify)}
    >
      <h1>
        <img src="/icon.svg" alt="Weir" width={20} height={20} />
        <span className="cut">{project.name}</span>
      </h1>
      <TextInput
        m={8}
        aria-label="Search the project"
        placeholder="Search"
        leftSection={<Search size={13} />}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="scroll grow">
        <Branch title="Flows" adds="New flow" onAdd={() => showDialog({ action: 'new', kind: 'flow' })}>
          <Leaves kind="flow" files={found(project.flows)} />
        </Branch>
        <Branch
          title="Pipelines"
          adds="New pipeline"
          onAdd={() => showDialog({ action: 'new', kind: 'pipeline' })}
        >
          <Leaves kind="pipeline" files={found(project.pipelines)} />
        </Branch>
        <Branch
          title="Triggers"
          adds="New trigger"
          onAdd={() => showDialog({ action: 'new', kind: 'trigger' })}
        >
          <Leaves kind="trigger" files={found(project.triggers)} />
        </Branch>
        <Branch
          title="Datasets"
          adds="New dataset"
          onAdd={() => showDialog({ action: 'new', kind: 'dataset' })}
        >
          <Leaves
            kind="dataset"
            files={found(project.datasets)}
            placeOf={({ name }) => ({ dataset: name })}
          />
        </Branch>
        <Branch
          title="Connections"
          adds="New connection"
          onAdd={() => showDialog({ action: 'new', kind: 'connection' })}
        >
          <ConnectionTree connections={project.connections} search={search} />
        </Branch>
        <Branch title="Data files" adds="Add data files" onAdd={chooser.open}>
          <Leaves kind="data" files={found(project.data)} placeOf={({ file }) => ({ path: file })} />
          {project.isCut && <p className="leaf dim">Deeper files are not listed.</p>}
        </Branch>
      </div>
      <nav className="pages" aria-label="Pages">
        <Leaves kind="publish" files={[{ name: 'Publish', file: 'Publish', stamp: '' }]} />
        <Leaves kind="monitor" files={[{ name: 'Monitor', file: 'Monitor', stamp: '' }]} />
      </nav>
    </aside>
  );
}
