import type { Fault } from '../script/faults.ts';
import { childrenOf, type Name, type Node, type Statement } from '../script/syntax.ts';

/** Step names ignore case. */
export function stepKey(reference: string): string {
  return (reference.split('@')[0] ?? '').toLowerCase();
}

function cachesRead(args: readonly Node[]): Name[] {
  const found: Name[] = [];
  for (const stack = [...args]; stack.length > 0;) {
    const node = stack.pop() as Node;
    if (node.kind === 'cacheCall') found.push(node.sink);
    for (const child of childrenOf(node)) stack.push(child);
  }
  return found;
}

/** The steps that must be compiled before this one. */
export function dependenciesOf({ inputs, args }: Statement): Name[] {
  return [...inputs, ...cachesRead(args)];
}

function byName(statements: readonly Statement[], report: (fault: Fault) => void): Map<string, Statement> {
  const steps = new Map<string, Statement>();
  for (const statement of statements) {
    const { text, span } = statement.name;
    if (!steps.has(stepKey(text))) steps.set(stepKey(text), statement);
    else
      report({
        severity: 'error',
        code: 'duplicate-step',
        message: `there is already a step named ${text}`,
        span,
        hint: 'give each step a name of its own',
      });
  }
  return steps;
}

/** Each statement after those that it reads, and otherwise in the script's order. A cycle is reported where it closes. */
export function inDependencyOrder(
  statements: readonly Statement[],
  upTo: readonly string[] | undefined,
  report: (fault: Fault) => void,
): Statement[] {
  const steps = byName(statements, report);
  const ordered = new Set<Statement>();
  for (const root of upTo?.flatMap((name) => steps.get(stepKey(name)) ?? []) ?? steps.values()) {
    const path = [{ statement: root, waiting: dependenciesOf(root) }];
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      const reference = top.waiting.shift();
      const next = reference && steps.get(stepKey(reference.text));
      if (reference === undefined) {
        ordered.add(top.statement);
        path.pop();
      } else if (path.some(({ statement }) => statement === next)) {
        report({
          severity: 'error',
          code: 'cycle',
          message: `${top.statement.name.text} reads ${reference.text}, which depends on it`,
          span: reference.span,
        });
      } else if (next !== undefined && !ordered.has(next)) {
        path.push({ statement: next, waiting: dependenciesOf(next) });
      }
    }
  }
  return [...ordered];
}
