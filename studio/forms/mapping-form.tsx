import { Button, TextInput } from '@mantine/core';
import { GripVertical } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { NameField } from '../controls/name-field.tsx';
import {
  type Mapping,
  mappingsOf,
  moved,
  namedApart,
  passedOn,
  renamed,
  setMappings,
} from '../editing/mapping.ts';
import { renameColumn } from '../flow/flow-actions.ts';
import { useFlow } from '../flow/flow-context.ts';
import { RuleFields } from './rule-fields.tsx';
import { AddButton, Section } from './section.tsx';
import { useStep } from './step-context.ts';

const RULE: Mapping = {
  text: "each(match(type == 'string'))",
  name: undefined,
  value: '',
  column: undefined,
};
const COLUMNS_FOR_A_SEARCH = 12;
const KEY_MOVES: Readonly<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** `mapColumn(…)`: which columns go on, in what order and under what names. `port` is the input that it maps. */
export function MappingForm({ port = 0 }: { readonly port?: number }): ReactNode {
  const flow = useFlow();
  const step = useStep();
  const columns = flow.columnsOf(step.inputs[port]);
  const [search, setSearch] = useState('');
  // A script cannot say "no columns", so that state lasts only until the first is ticked.
  const [isCleared, setCleared] = useState(false);
  const [anchor, dragged] = [useRef(0), useRef<number>(undefined)];
  const kept = isCleared ? [] : mappingsOf(flow.script, step, columns, port);
  const rows = [
    ...kept,
    ...columns.filter((column) => !kept.some((each) => each.column === column)).map(passedOn),
  ];
  const shown = rows.filter(({ text }) => text.toLowerCase().includes(search.toLowerCase()));
  const writing = (mappings: readonly Mapping[]) => (script: string) =>
    setMappings(script, step.name, mappings, port);
  const write = (mappings: readonly Mapping[], label?: string): void => {
    setCleared(mappings.length === 0);
    if (mappings.length > 0) flow.store.edit(writing(mappings), label);
  };
  const tick = (chosen: readonly Mapping[], keeps: boolean): void =>
    write(keeps ? [...new Set([...kept, ...chosen])] : kept.filter((each) => !chosen.includes(each)));
  const apart = namedApart(kept);
  const actions = (
    <>
      {apart.some((each, at) => each !== kept[at]) && (
        <Button size="compact-xs" variant="light" onClick={() => write(apart)}>
          Number repeated names
        </Button>
      )}
      <Button size="compact-xs" variant="subtle" onClick={() => tick(shown, true)}>
        All
      </Button>
      <Button size="compact-xs" variant="subtle" onClick={() => tick(shown, false)}>
        None
      </Button>
      <AddButton onClick={() => write([...kept, RULE])}>Rule</AddButton>
    </>
  );
  const rowOf = (mapping: Mapping, place: number): ReactNode => {
    const at = kept.indexOf(mapping);
    const { name, value, column, item } = mapping;
    const what = name === undefined ? `rule ${at + 1}` : value;
    const turn = rows
      .slice(0, rows.indexOf(mapping))
      .filter((each) => (each.name === undefined ? name === undefined : each.value === value)).length;
    return (
      <li
        key={`${name && value} ${turn}`}
        data-kept={at >= 0}
        onDragOver={(event) => dragged.current !== undefined && event.preventDefault()}
        onDrop={() =>
          dragged.current !== undefined && write(moved(kept, dragged.current, at < 0 ? kept.length : at))
        }
      >
        <button
          type="button"
          className="grip"
          aria-label={`Move ${what}`}
          title="Drag, or press the arrow keys"
          disabled={at < 0}
          draggable
          onDragStart={() => {
            dragged.current = at;
          }}
          onDragEnd={() => {
            dragged.current = undefined;
          }}
          onKeyDown={(event) => {
            const move = KEY_MOVES[event.key];
            if (move === undefined) return;
            event.preventDefault();
            write(moved(kept, at, at + move));
          }}
        >
          <GripVertical size={13} />
        </button>
        <input
          type="checkbox"
          aria-label={`Keep ${what}`}
          checked={at >= 0}
          onChange={({ nativeEvent, target }) => {
            const from = (nativeEvent as MouseEvent).shiftKey ? anchor.current : place;
            anchor.current = place;
            tick(shown.slice(Math.min(from, place), Math.max(from, place) + 1), target.checked);
          }}
        />
        {name === undefined && item && (
          <RuleFields
            item={item}
            onCommit={(text, label) => write(kept.with(at, { ...mapping, text }), label)}
          />
        )}
        {name !== undefined && (
          <span className="cut grow" title={value}>
            {value} <small className="dim">{column?.type}</small>
          </span>
        )}
        {name !== undefined && at >= 0 && (
          <NameField
            aria-label={`New name of ${value}`}
            value={name}
            onCommit={(to) =>
              renameColumn(flow, step.name, name, to, writing(kept.with(at, renamed(mapping, to))))
            }
          />
        )}
      </li>
    );
  };
  return (
    <Section title={step.inputs.length > 1 ? `Columns of ${step.inputs[port]}` : 'Columns'} actions={actions}>
      {rows.length > COLUMNS_FOR_A_SEARCH && (
        <TextInput
          aria-label="Search the columns"
          placeholder={`Search ${rows.length} columns`}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {isCleared && <p className="dim">Tick the columns to keep, in the order that you want them.</p>}
      <ul className="mapping">{shown.map(rowOf)}</ul>
    </Section>
  );
}
