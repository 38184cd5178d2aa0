import { Autocomplete, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DatasetField, DatasetFields } from '../../src/project/write-dataset.ts';
import { isNamed } from '../../src/script/edit/arguments.ts';
import { formatOfPath } from '../../src/steps/support/location.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { withoutEscapes, withVisibleEscapes } from '../editing/option-values.ts';
import { labelOf } from '../editing/words.ts';
import { Section } from '../forms/section.tsx';
import { showDialog, useStudio } from '../state/studio.ts';

const TYPES = { delimited: 'DelimitedText', json: 'Json', parquet: 'Parquet', excel: 'Excel' };
/** Any other dataset has no folder and no file name. */
const FILE_TYPES = [...Object.values(TYPES), 'Avro', 'Orc', 'Xml', 'Binary', ''];
const SETTINGS: Readonly<Record<string, readonly DatasetField[]>> = {
  DelimitedText: [
    'firstRowAsHeader',
    'columnDelimiter',
    'quoteChar',
    'escapeChar',
    'nullValue',
    'encodingName',
  ],
  Json: ['encodingName'],
  Excel: ['firstRowAsHeader', 'sheetName', 'range', 'nullValue'],
};

export function DatasetForm({
  fields,
  onChange,
}: {
  readonly fields: DatasetFields;
  onChange(changed: DatasetFields): void;
}): ReactNode {
  const { connections = [], data = [] } = useStudio((state) => state.project) ?? {};
  const text = (field: DatasetField): string => String(fields[field] ?? '');
  const bound = connections.find(({ name }) => isNamed({ text: name }, text('connection')));
  const folder = [bound?.folder, text('container'), text('folderPath')]
    .filter((part) => part && part !== '.')
    .map((part) => `${part}/`)
    .join('');
  const files =
    bound?.folder === undefined
      ? []
      : data.filter(({ name, file }) => file === folder + name).map(({ name }) => name);
  const isFile = FILE_TYPES.includes(text('type'));
  const setType = (type: string, others: DatasetFields = {}): void => {
    const unfit = Object.values(SETTINGS)
      .flat()
      .filter((field) => !SETTINGS[type]?.includes(field));
    onChange({ ...Object.fromEntries(unfit.map((field) => [field, undefined])), type, ...others });
  };
  const setFile = (fileName: string): void => {
    const format = formatOfPath(fileName);
    if (format === undefined) onChange({ fileName: fileName || undefined });
    else setType(TYPES[format], { fileName });
  };
  const field = (name: DatasetField): ReactNode =>
    name === 'firstRowAsHeader' ? (
      <Checkbox
        key={name}
        className="wide"
        label={labelOf(name)}
        checked={fields[name] === true}
        onChange={({ target }) => onChange({ [name]: target.checked })}
      />
    ) : (
      <TextInput
        key={name}
        label={labelOf(name)}
        value={name === 'columnDelimiter' ? withVisibleEscapes(text(name)) : text(name)}
        onChange={({ target: { value } }) =>
          onChange({ [name]: (name === 'columnDelimiter' ? withoutEscapes(value) : value) || undefined })
        }
      />
    );
  return (
    <div className="form">
      <Section title="Place">
        <div className="fields">
          <div className="line wide">
            <NativeSelect
              className="grow"
              label="Connection"
              value={bound?.name ?? text('connection')}
              data={[...new Set([bound?.name ?? text('connection'), ...connections.map(({ name }) => name)])]}
              onChange={({ target }) => onChange({ connection: target.value })}
            />
            <IconButton
              icon={Plus}
              label="Bind a folder"
              onClick={() => showDialog({ action: 'new', kind: 'connection' })}
            />
          </div>
          {isFile && field('container')}
          {isFile && field('folderPath')}
          {isFile && (
            <Autocomplete
              className="wide"
              label="File name"
              data={files}
              value={text('fileName')}
              onChange={setFile}
            />
          )}
        </div>
      </Section>
      <Section title="Format">
        {isFile ? (
          <div className="fields">
            <NativeSelect
              className="wide"
              aria-label="Format"
              value={text('type')}
              data={[...new Set([...Object.values(TYPES), text('type')])]}
              onChange={({ target }) => setType(target.value)}
            />
            {SETTINGS[text('type')]?.map(field)}
          </div>
        ) : (
          <p className="dim">The other settings of this {text('type')} dataset are edited in its JSON.</p>
        )}
      </Section>
    </div>
  );
}
