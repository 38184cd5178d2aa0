import { NativeSelect } from '@mantine/core';
import { Cpu } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useCall } from '../api/use-call.ts';
import { useFlow } from './flow-context.ts';

/** Where the flow's previews and runs are worked out. It shows only where a cluster is configured. */
export function EngineSelect(): ReactNode {
  const { store, draft } = useFlow();
  const { data } = useCall('engines', { stamp: draft.stamp });
  const isGone = data?.offered.every(({ id }) => id !== draft.engine);
  useEffect(() => {
    if (isGone) store.state.setState({ engine: undefined });
  }, [store, isGone]);
  if (data === undefined || data.offered.length < 2) return null;
  return (
    <NativeSelect
      aria-label="Engine"
      title="Where previews and runs are worked out"
      size="xs"
      maw={260}
      leftSection={<Cpu size={14} />}
      data={data.offered.map(({ id, label }) => ({ value: id, label }))}
      value={draft.engine ?? data.usual}
      onChange={({ currentTarget }) => store.state.setState({ engine: currentTarget.value })}
    />
  );
}
