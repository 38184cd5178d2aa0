import { NativeSelect, SegmentedControl } from '@mantine/core';
import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isNamed, optionOf, setOption } from '../../src/script/edit/arguments.ts';
import { scriptString } from '../../src/script/quote.ts';
import { ROW_OPTIONS } from '../../src/steps/stores/row-options.ts';
import { rowKindNamed } from '../../src/steps/support/location-rows.ts';
import { holdingOf, PLACES } from '../connections/store-options.ts';
import { StorePlace } from '../connections/store-place.tsx';
import { IconButton } from '../controls/icon-button.tsx';
import { SuggestingField } from '../controls/suggesting-field.tsx';
import { isLiteral } from '../editing/option-values.ts';
import { textOption } from '../editing/summary.ts';
import { useFlow } from '../flow/flow-context.ts';
import { openTab, showDialog, useStudio } from '../state/studio.ts';
import { OptionField } from './option-field.tsx';
import { Section } from './section.tsx';
import { type EditableStep, useOption, useStep } from './step-context.ts';

const WAYS = [
  { value: 'path', label: 'File' },
  { value: 'dataset', label: 'Dataset' },
  { value: 'connection', label: 'Connection' },
];
const IN_A_CONNECTION = [...new Set(Object.values(PLACES).flat())];

const PLACE_OPTIONS = [...WAYS.map(({ value }) => value), ...IN_A_CONNECTION];

/** The options that this form looks after. */
export function placeOptions(holds: keyof typeof PLACES): string[] {
  return [...WAYS.map(({ value }) => value), ...PLACES[holds]];
}

/** What a step says of its table or service, which a file that stands in for it would refuse. */
function storeOptions(
  { kind, statement }: EditableStep,
  format: string | undefined,
  connection: string | undefined,
): string[] {
  const hadRows = rowKindNamed(format) !== undefined || holdingOf(connection) !== 'files';
  return [
    ...Object.keys(ROW_OPTIONS[kind === 'source' ? 'source' : 'sink']),
    ...(hadRows ? ['format', 'query'] : []),
  ].filter((option) => statement.args.some((node) => node.kind === 'option' && isNamed(node.name, option)));
}

/** Where a source reads, or a sink writes. */
export function PlaceForm(): ReactNode {
  const { store, script, linkOf } = useFlow();
  const step = useStep();
  const { data = [], datasets = [], connections = [] } = useStudio(({ project }) => project) ?? {};
  const link = linkOf(step.name);
  const values: Record<string, string | undefined> = {
    path: textOption(script, step, 'path'),
    dataset: textOption(script, step, 'dataset') ?? link?.dataset,
    connection: textOption(script, step, 'connection') ?? link?.connection,
  };
  const [picked, setPicked] = useState<string>();
  const inUse =
    WAYS.find(({ value }) => optionOf(script, step.statement, value)) ??
    WAYS.find(({ value }) => values[value] !== undefined);
  const way = picked ?? inUse?.value ?? 'path';
  const value = values[way] ?? '';
  const [stated] = useOption(way);
  const set = (text: string): void => {
    const holds = holdingOf(way === 'connection' ? text : undefined);
    const kept = { connection: PLACES[holds], dataset: PLACES.files }[way] ?? [];
    const unfit = PLACE_OPTIONS.filter((option) => option !== way && !kept.includes(option));
    const changes = new Map<string, string | undefined>([
      [way, text],
      ...unfit.map((option) => [option, undefined] as const),
    ]);
    const format = textOption(script, step, 'format');
    if (holds === 'rest') changes.set('format', 'rest');
    else if (format === 'rest' && way !== 'path') changes.set('format', undefined);
    if (way === 'path' && inUse?.value !== 'path' && text !== '')
      for (const option of storeOptions(step, format, values.connection)) changes.set(option, undefined);
    store.edit((before) =>
      [...changes].reduce(
        (rest, [option, to]) => setOption(rest, step.name, option, to ? scriptString(to) : undefined),
        before,
      ),
    );
  };
  const declared = (name: string): ReactNode =>
    step.declaration.options[name] && (
      <OptionField key={name} name={name} option={step.declaration.options[name]} />
    );
  const isSource = step.kind === 'source';
  const names = (way === 'dataset' ? datasets : connections).map(({ name }) => name);
  const dataset =
    way === 'dataset' ? datasets.find(({ name }) => name.toLowerCase() === value.toLowerCase()) : undefined;
  const control =
    way === 'path' ? (
      <SuggestingField
        label="Path"
        placeholder={isSource ? 'A file, folder or pattern' : 'out/result.csv, .json, .parquet or .xlsx'}
        suggestions={isSource ? data.map(({ file }) => file) : []}
        value={value}
        onCommit={set}
      />
    ) : (
      <div className="line">
        <NativeSelect
          aria-label={way === 'dataset' ? 'Dataset' : 'Connection'}
          data={[{ value: '', label: `Choose a ${way}` }, ...new Set([...names, value].filter(Boolean))]}
          value={value}
          onChange={({ target }) => set(target.value)}
        />
        {dataset && (
          <IconButton
            icon={Pencil}
            label="Edit the dataset"
            onClick={() => openTab({ kind: 'dataset', file: dataset.file })}
          />
        )}
        <IconButton
          icon={Plus}
          label={`Make a ${way}`}
          onClick={() => showDialog({ action: 'new', kind: way === 'dataset' ? 'dataset' : 'connection' })}
        />
      </div>
    );
  return (
    <Section
      title={isSource ? 'Read from' : 'Write to'}
      actions={<SegmentedControl aria-label="Kind of place" data={WAYS} value={way} onChange={setPicked} />}
    >
      {isLiteral('text', stated) ? control : declared(way)}
      {way !== 'path' && <StorePlace />}
    </Section>
  );
}
