import { type ReactNode, useState } from 'react';
import type { DatasetFields } from '../../src/project/write-dataset.ts';
import { ask, type OutputOf } from '../api/client.ts';
import { useCall } from '../api/use-call.ts';
import { Message } from '../controls/message.tsx';
import { ConflictBar, SaveButton } from '../controls/save-controls.tsx';
import { DataGrid } from '../grid/data-grid.tsx';
import { useDataStamp, useStudio } from '../state/studio.ts';
import { useSaving } from '../state/use-saving.ts';
import { DatasetForm } from './dataset-form.tsx';

type Opened = OutputOf<'openDataset'>;

/** A new dataset reads a file as people save one, where ADF's defaults would not. */
function startingFields({ fields, version }: Opened): DatasetFields {
  const connection = useStudio.getState().project?.connections[0]?.name;
  return version === '' ? { ...fields, connection, firstRowAsHeader: true, escapeChar: '"' } : fields;
}

function DatasetEditor({ file, opened }: { readonly file: string; readonly opened: Opened }): ReactNode {
  const [saved, setSaved] = useState(opened);
  const [fields, setFields] = useState(() => startingFields(opened));
  const isUnsaved = saved.version === '' || JSON.stringify(fields) !== JSON.stringify(saved.fields);
  const saving = useSaving({
    file,
    version: saved.version,
    isUnsaved,
    hasEdits: () => isUnsaved,
    write: async (version) =>
      setSaved({ fields, version: await ask('saveDataset', { file, fields, version }) }),
    read: () => ask('openDataset', { file }),
    show(fresh) {
      setSaved(fresh);
      setFields(fresh.fields);
    },
  });
  const stamp = useDataStamp();
  const isPlaced = fields.connection && (fields.fileName || fields.folderPath || fields.container);
  const { data, failure, isPending } = useCall(
    'previewDataset',
    isPlaced ? { file, fields, stamp } : undefined,
    200,
  );
  return (
    <>
      <div className="toolbar">
        <span className="cut grow dim">{file}</span>
        <SaveButton saving={saving} />
      </div>
      <ConflictBar saving={saving} />
      <div className="row-of-panes grow">
        <DatasetForm fields={fields} onChange={(changed) => setFields({ ...fields, ...changed })} />
        <section className="stack grow" aria-label="Preview">
          {failure && <Message message={failure.message} hint={failure.hint} />}
          {data && <DataGrid table={data} isPending={isPending} />}
          {!isPlaced && <p className="empty">Rows show here once it has a connection and a file.</p>}
        </section>
      </div>
    </>
  );
}

export function DatasetTab({ file }: { readonly file: string }): ReactNode {
  const { data, failure } = useCall('openDataset', { file });
  if (failure) return <Message message={failure.message} hint={failure.hint} />;
  return data && <DatasetEditor file={file} opened={data} />;
}
