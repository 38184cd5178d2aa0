import type { Column } from '../../../expressions/expr.ts';
import { STRING } from '../../../expressions/types.ts';
import { compute } from '../../build.ts';
import {
  type CellStyle,
  cellStyleOf,
  isWrittenAsIs,
  joinedCells,
  mayNeedQuotes,
  quoteMarks,
} from '../../cell-text.ts';
import type { Output } from '../../output.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import { nodesOf } from '../../traverse.ts';
import { Additions } from './additions.ts';
import type { PlanContext } from './context.ts';
import { type Run, RunFinder, textsOf } from './runs.ts';

/** Quoting in SQL costs more than in the writer, so joining pays only where few cells need it. */
function pays(cells: readonly Column[], runs: readonly Run[]): boolean {
  const left = cells.filter(
    (cell, at) => mayNeedQuotes(cell) && !runs.some(({ from, to }) => at >= from && at < to),
  );
  return runs.length > 0 && left.length * 3 < cells.length;
}

function headerOf({ columns }: Output, { delimiter, escape: sign }: CellStyle): string | undefined {
  const names = columns.map(({ name }) => name);
  const isPlain = (name: string): boolean =>
    name !== '' && ![...quoteMarks(delimiter), sign].some((mark) => name.includes(mark));
  return names.every(isPlain) ? names.join(delimiter) : undefined;
}

/**
 * The engine's writer looks at each cell to see whether it needs quotes. Where the shape of a file tells that already,
 * its fields or its whole lines travel as ready text, and each row is written as one. Whole lines also serve as the
 * key of a dedupe over all their fields.
 */
export function withJoinedCells(outputs: readonly Output[], context: PlanContext): Output[] {
  const additions = new Additions(context.newColumn);
  const finders = new Map<string, RunFinder>();
  const runsIn = (node: Relation, cells: readonly Column[], style: CellStyle): Run[] => {
    const finder = finders.get(JSON.stringify(style)) ?? new RunFinder(style, context, additions);
    finders.set(JSON.stringify(style), finder);
    return finder.runsIn(node, cells);
  };
  const styles = outputs.map(cellStyleOf);
  const lines = outputs.map((output, at) => {
    const { input, columns, endsWithLine } = output;
    const style = styles[at];
    const name = endsWithLine ? columns.at(-1)?.name : style && headerOf(output, style);
    const cells = (endsWithLine ? columns.slice(0, -1) : columns).map(({ column }) => column);
    if (style === undefined || name === undefined || cells.length < 2) return undefined;
    const runs = runsIn(input, cells, style);
    return endsWithLine || pays(cells, runs)
      ? { name, value: joinedCells(textsOf(cells, runs, style), style) }
      : undefined;
  });
  const keyStyle = styles.find(Boolean);
  const keysOf = ({ inputs: [input], keys }: RelationOf<'pick'>): readonly Column[] => {
    const long =
      keyStyle && keys.every(isWrittenAsIs)
        ? runsIn(input, keys, keyStyle).filter(({ from, to }) => to - from > 1)
        : [];
    return keys.flatMap((key, at) => {
      const run = long.find(({ from, to }) => at >= from && at < to);
      return run === undefined ? [key] : at === run.from ? [run.text] : [];
    });
  };
  const keys = new Map(
    nodesOf(outputs).flatMap((node) =>
      node.kind === 'pick' ? [[node as Relation, keysOf(node)] as const] : [],
    ),
  );
  const wider = additions.applyTo(outputs, (node, original) =>
    node.kind === 'pick' ? { ...node, keys: keys.get(original) ?? node.keys } : node,
  );
  return wider.map((output, at) => {
    const line = lines[at];
    if (line === undefined) return output;
    const { input, columns, write, step } = output;
    const joined = { name: line.name, column: context.newColumn('line', STRING) };
    const withLine = {
      ...output,
      input: { ...compute(input, [{ column: joined.column, value: line.value }]), step },
    };
    return write?.format === 'delimited'
      ? {
          ...withLine,
          columns: [joined],
          write: { ...write, quote: '' },
        }
      : { ...withLine, columns: columns.with(-1, joined) };
  });
}
