import {
  Braces,
  ChevronDown,
  ChevronRight,
  Cloud,
  Database,
  Eye,
  File,
  Folder,
  Globe,
  type LucideIcon,
  Plug,
  Table2,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { StoreEntry } from '../../src/server/connection-calls.ts';
import type { Listing } from '../../src/server/listing.ts';
import { useCall } from '../api/use-call.ts';
import { Message } from '../controls/message.tsx';
import type { Place } from '../editing/add-steps.ts';
import { startDragging } from '../frame/dragging.ts';
import { LeafMenu } from '../frame/leaf-menu.tsx';
import type { Dialog } from '../state/studio.ts';

const MOST_SHOWN = 300;
const ENTRY_ICONS = { table: Table2, view: Eye, container: Braces, folder: Folder, file: File };
const STORE_ICONS = { tables: Database, documents: Braces, rest: Globe, files: Cloud };

interface TwigProps {
  readonly icon: LucideIcon;
  readonly name: string;
  readonly note?: string | undefined;
  readonly place?: Place | undefined;
  readonly actions?: Readonly<Record<string, Dialog>>;
  /** Not rendered, so not asked for, until it is opened. */
  readonly children?: ReactNode;
}

function Twig({ icon: Icon, name, note, place, actions = {}, children }: TwigProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <LeafMenu name={name} actions={actions}>
        <button
          type="button"
          className="leaf twig"
          title={place ? `Drag ${name} onto a flow` : name}
          aria-expanded={children ? isOpen : undefined}
          draggable={place !== undefined}
          onDragStart={(event) => place && startDragging(event, place)}
          onClick={() => setOpen(!isOpen)}
        >
          {children && <Chevron className="chevron" size={12} />}
          <Icon size={14} />
          <span className="cut">{name}</span>
          <small className="cut">{note}</small>
        </button>
      </LeafMenu>
      {isOpen && <div className="twigs">{children}</div>}
    </>
  );
}

interface EntriesProps {
  readonly connection: string;
  readonly folder: string;
  readonly search: string;
}

function Entries({ connection, folder, search }: EntriesProps): ReactNode {
  const { data, failure } = useCall('browse', { name: connection, folder });
  if (failure) return <Message message={failure.message} hint={failure.hint} />;
  if (data === undefined) return <p className="leaf dim">Connecting…</p>;
  const isSought = ({ kind, schema = '', name }: StoreEntry): boolean =>
    kind === 'folder' || `${schema}.${name}`.toLowerCase().includes(search.toLowerCase());
  const found = data.filter(isSought);
  return (
    <>
      {found.slice(0, MOST_SHOWN).map(({ name, kind, schema, options }) => (
        <Twig
          key={JSON.stringify(options)}
          icon={ENTRY_ICONS[kind]}
          name={name}
          note={schema}
          place={{ name, options: { connection, ...options } }}
        >
          {kind === 'folder' && (
            <Entries connection={connection} folder={folder ? `${folder}/${name}` : name} search={search} />
          )}
        </Twig>
      ))}
      {found.length === 0 && <p className="leaf dim">{data.length === 0 ? 'Empty' : 'No match'}</p>}
      {found.length > MOST_SHOWN && (
        <p className="leaf dim">Search to see the other {found.length - MOST_SHOWN}.</p>
      )}
    </>
  );
}

/** A web server cannot list what it has. */
function Answering({ name }: { readonly name: string }): ReactNode {
  const { failure, isPending } = useCall('testConnection', { name });
  if (failure) return <Message message={failure.message} hint={failure.hint} />;
  return <p className="leaf dim">{isPending ? 'Connecting…' : 'It answers.'}</p>;
}

export function ConnectionTree({
  connections,
  search,
}: Pick<Listing, 'connections'> & { readonly search: string }): ReactNode {
  return connections.map(({ name, folder, holds }) => (
    <Twig
      key={name}
      icon={folder ? Folder : holds ? STORE_ICONS[holds] : Plug}
      name={name}
      note={folder}
      actions={{
        Change: { action: 'change', kind: 'connection', name },
        Remove: { action: 'remove', kind: 'connection', name },
      }}
      place={holds === 'rest' ? { name, options: { connection: name, format: 'rest' } } : undefined}
    >
      {holds === 'rest' ? <Answering name={name} /> : <Entries connection={name} folder="" search={search} />}
    </Twig>
  ));
}
