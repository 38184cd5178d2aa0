import { useHotkeys } from '@mantine/hooks';
import { parse } from 'jsonc-parser';
import { useMemo, useRef, useState } from 'react';
import type { Diagnostic } from '../../src/errors.ts';
import type { Value } from '../../src/expressions/expr.ts';
import type { JsonPath } from '../../src/project/json-file.ts';
import { ask, type OutputOf } from '../api/client.ts';
import { useCall } from '../api/use-call.ts';
import { type History, historyOf, record, redo, undo } from '../editing/history.ts';
import { useStudio } from '../state/studio.ts';
import { type Saving, useSaving } from '../state/use-saving.ts';
import { type Edit, lookUp, withEdits } from './resource-json.ts';

export type Opened = OutputOf<'openResource'>;

/** A pipeline or a trigger that is being edited. Edits change its text in place, so the rest stays as written. */
export interface Resource {
  readonly json: string;
  readonly history: History;
  readonly saving: Saving;
  readonly problems: readonly Pick<Diagnostic, 'severity' | 'message' | 'hint' | 'line'>[];
  get(path: JsonPath): Value | undefined;
  set(...edits: Edit[]): void;
  undo(): void;
  redo(): void;
  flush(): Promise<void>;
}

/** Changes whenever a file that is published does. */
export function useProjectStamp(): string {
  return useStudio(({ project }) =>
    project ? project.stamp + [...project.pipelines, ...project.triggers].map(({ stamp }) => stamp) : '',
  );
}

export function useResource(file: string, opened: Opened): Resource {
  const [saved, setSaved] = useState(opened);
  const [history, setHistory] = useState(() => historyOf(opened.json));
  // Saving must see the edit that a field hands over in the same event.
  const latest = useRef(history);
  const change = (next: History): void => {
    latest.current = next;
    setHistory(next);
  };
  const json = history.present.script;
  const root = useMemo((): Value => parse(json, [], { allowTrailingComma: true }), [json]);
  const write = async (version: string): Promise<void> => {
    const text = latest.current.present.script;
    setSaved({ json: text, version: await ask('saveResource', { file, json: text, version }) });
  };
  const hasEdits = (): boolean => latest.current.present.script !== saved.json;
  const saving = useSaving({
    file,
    version: saved.version,
    isUnsaved: json !== saved.json,
    hasEdits,
    write,
    read: () => ask('openResource', { file }),
    show(fresh) {
      setSaved(fresh);
      change(historyOf(fresh.json));
    },
  });
  const isCurrent = useStudio(({ current }) => current === file);
  const stamp = useProjectStamp();
  const { data = [], failure } = useCall('checkResource', isCurrent ? { file, json, stamp } : undefined, 150);
  const resource: Resource = {
    json,
    history,
    saving,
    problems: failure ? [{ ...failure, severity: 'error', line: 0 }] : data,
    get: (path) => lookUp(root, path).value,
    set(...edits) {
      const spelled = edits.map(([path, value]): Edit => [lookUp(root, path).path, value]);
      change(
        record(latest.current, { script: withEdits(latest.current.present.script, spelled), renames: {} }),
      );
    },
    undo: () => change(undo(latest.current)),
    redo: () => change(redo(latest.current)),
    flush: async () => (hasEdits() ? write(saved.version) : undefined),
  };
  useHotkeys(
    isCurrent
      ? [
          ['mod+Z', resource.undo],
          ['mod+shift+Z', resource.redo],
        ]
      : [],
  );
  return resource;
}
