import { parseScript } from '../parse-script.ts';
import { scriptName, scriptString } from '../quote.ts';
import { isCall, type Node, type NodeOf, type Statement } from '../syntax.ts';
import { isNamed } from './arguments.ts';
import { applyChanges, type Change, textAt } from './changes.ts';
import { listIn, rewriteList } from './lists.ts';
import { keyFor, namesInKey } from './shared-key.ts';
import { descendantsOf, stepOf, streamText } from './statements.ts';

interface ColumnRename {
  /** The step that now gives the column its new name. */
  readonly step: string;
  readonly from: string;
  readonly to: string;
  /** Whether a stream had a column of the old name. */
  had(stream: string): boolean;
}

/** These overwrite a column in its place, so the column is the same one afterwards. */
const IN_PLACE = /^(derive|window|generate|cast|parse|stringify)$/i;

function keyOf(stream: string): string {
  return stepOf(stream).toLowerCase();
}

function isColumn(node: Node | undefined, name: string): node is NodeOf<'name'> {
  return node?.kind === 'name' && isNamed({ text: node.name }, name);
}

/** The text that a pattern compares `name` with, or that `byName` is given. */
function quotedNames(node: Node): readonly Node[] {
  if (isCall(node, 'byName')) return node.args.slice(0, 1);
  return node.kind === 'binary' && isColumn(node.left, 'name') ? [node.right] : [];
}

class Carrier {
  readonly changes: Change[] = [];
  /** The steps whose rows have the renamed column. */
  readonly reached: Set<string>;
  private readonly text: string;
  private readonly rename: ColumnRename;

  constructor(text: string, rename: ColumnRename) {
    this.text = text;
    this.rename = rename;
    this.reached = new Set([keyOf(rename.step)]);
  }

  visit(statement: Statement): void {
    const { from, to, had } = this.rename;
    const rivals = statement.inputs.filter(({ text }) => !this.reached.has(keyOf(text)) && had(text));
    if (rivals.length > 0 && isNamed(statement.kind, 'union')) return;
    const nodes = descendantsOf(statement.args);
    const isInPlace = IN_PLACE.test(statement.kind.text);
    const patterns = new Set(descendantsOf(nodes.filter((node) => isCall(node, 'match'))));
    const targets = nodes.flatMap((node) => (node.kind === 'assignment' ? [node.target] : []));
    const fields = nodes.flatMap((node) => (node.kind === 'struct' ? node.entries : []));
    const parted = rivals.length > 0 ? this.partKeys(statement) : [];
    for (const node of nodes) {
      for (const quoted of patterns.has(node) || node.kind === 'call' ? quotedNames(node) : [])
        if (quoted.kind === 'string' && quoted.value === from)
          this.changes.push({ span: quoted.span, text: scriptString(to) });
      if (isInPlace && node.kind === 'declaration' && isNamed(node.name, from))
        this.changes.push({ span: node.name.span, text: scriptName(to) });
      if (!isColumn(node, from) || parted.includes(node) || (patterns.has(node) && !node.braced)) continue;
      const isField = fields.some((entry) => entry.kind === 'assignment' && entry.target === node);
      if (isField || (targets.includes(node) && !isInPlace)) continue;
      if (node.stream !== undefined && !this.reached.has(keyOf(node.stream))) continue;
      const qualifier = node.stream === undefined ? '' : `${streamText(node.stream)}@`;
      this.changes.push({ span: node.span, text: qualifier + scriptName(to) });
    }
    const isRedefined = !isInPlace && targets.some((target) => isColumn(target, from));
    if (had(statement.name.text) && !isRedefined) this.reached.add(keyOf(statement.name.text));
  }

  /** A key of `using(…)` that only one side renames becomes a condition. Gives the nodes that it has dealt with. */
  private partKeys(statement: Statement): Node[] {
    const { from, to } = this.rename;
    const using = statement.args.find((node) => isCall(node, 'using'));
    const parted = using?.args.find((key) => isColumn(namesInKey(key)[0], from));
    if (using === undefined || parted === undefined) return [];
    const condition = statement.inputs
      .map(({ text }) => `${streamText(text)}@${scriptName(this.reached.has(keyOf(text)) ? to : from)}`)
      .map((reference) => keyFor(this.text, parted, reference))
      .join(' == ');
    const others = using.args.filter((key) => key !== parted).map(({ span }) => textAt(this.text, span));
    if (others.length === 0) this.changes.push({ span: using.span, text: condition });
    else
      this.changes.push(...rewriteList(this.text, listIn(this.text, using.span), others), {
        span: { start: using.span.end, end: using.span.end },
        text: `, ${condition}`,
      });
    return descendantsOf(using.args);
  }
}

/** Has the steps after `step` call a column by its new name, as far as the column goes. */
export function carryRename(text: string, rename: ColumnRename): string {
  const { statements } = parseScript(text);
  const carrier = new Carrier(text, rename);
  const waiting = new Map(statements.map((statement) => [keyOf(statement.name.text), statement]));
  waiting.delete(keyOf(rename.step));
  const visit = (key: string): void => {
    const statement = waiting.get(key);
    if (statement === undefined) return;
    waiting.delete(key);
    const inputs = statement.inputs.map((input) => input.text);
    for (const input of inputs) visit(keyOf(input));
    if (inputs.some((input) => carrier.reached.has(keyOf(input)) && rename.had(input)))
      carrier.visit(statement);
  };
  for (const key of waiting.keys()) visit(key);
  return applyChanges(text, carrier.changes);
}
