import type { ReactNode } from 'react';
import { Message } from '../controls/message.tsx';
import { weirOnly } from '../editing/weir-only.ts';
import { useFlow } from './flow-context.ts';

const MOST_NAMED = 6;

/** Stands over a flow in ADF's JSON for as long as it holds what only Weir reads. */
export function FactoryWarning(): ReactNode {
  const { store, graph } = useFlow();
  if (!store.isFactoryJson) return null;
  const uses = graph.syntax.statements.flatMap((statement) =>
    weirOnly(statement).map((form) => `${form} in ${statement.name.text}`),
  );
  const named = uses.slice(0, MOST_NAMED).join(', ') + (uses.length > MOST_NAMED ? ', …' : '');
  return (
    uses.length > 0 && (
      <Message
        tone="warning"
        message={`ADF cannot open this flow while it has what only Weir knows: ${named}`}
      />
    )
  );
}
