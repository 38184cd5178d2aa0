import { type Node, parseTree } from 'jsonc-parser';
import { applyChanges } from '../script/edit/changes.ts';
import { SECRET_NAME } from './history/secrets.ts';

const SIGNED_URL = /^\w+:\/\/([^/\s]*:[^/\s]*@|\S*[?&](sig|code|\w*key|\w*token)=)/i;

/** The strings of a JSON text that are written-out secrets. An expression only says where one is. */
function secretsIn(node: Node | undefined, isSecret = false): Node[] {
  if (node?.type === 'string')
    return (isSecret && /^[^@]/.test(node.value)) || SIGNED_URL.test(node.value) ? [node] : [];
  if (node?.type !== 'object') return (node?.children ?? []).flatMap((item) => secretsIn(item, isSecret));
  const entries = (node.children ?? []).map(
    ({ children = [] }) => [String(children[0]?.value), children[1]] as const,
  );
  const isSecure = entries.some(([key, value]) => key === 'type' && /^secure/i.test(String(value?.value)));
  return entries.flatMap(([key, value]) =>
    secretsIn(value, /^(value|defaultValue)$/i.test(key) ? isSecret || isSecure : SECRET_NAME.test(key)),
  );
}

/** The JSON text, with each secret that is written out in it changed. */
export function withSecrets(json: string, change: (text: string) => string): string {
  const changes = secretsIn(parseTree(json, [], { allowTrailingComma: true })).map(
    ({ offset, length, value }) => ({
      span: { start: offset, end: offset + length },
      text: JSON.stringify(change(value)),
    }),
  );
  return applyChanges(json, changes);
}
