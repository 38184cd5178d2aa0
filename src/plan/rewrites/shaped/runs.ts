import { nullOf } from '../../../expressions/build.ts';
import { type Column, type Expr, exprKey, replaceNodes } from '../../../expressions/expr.ts';
import { asEquality, coalesce, conjuncts, isCoalesce } from '../../../expressions/logic.ts';
import { STRING } from '../../../expressions/types.ts';
import { type CellStyle, cellText, joinedCells, USUAL_STYLE } from '../../cell-text.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import { type Form, isWithin } from '../../tables/line-shape.ts';
import type { Additions } from './additions.ts';
import type { PlanContext } from './context.ts';

/** The cells of a row to be written. One that a node knows nothing of is undefined. */
type Cells = readonly (Expr | undefined)[];

/** Neighbouring cells, and a column that has them as they are to be written. */
export interface Run {
  readonly from: number;
  readonly to: number;
  readonly text: Column;
}

/** A side this many times smaller than the other has its cells joined before its rows are repeated. */
const SMALLER = 8;

function has({ columns }: Relation, cell: Expr | undefined): cell is Column {
  return cell?.kind === 'column' && columns.some(({ id }) => id === cell.id);
}

/** Each stretch of cells that are known. */
function stretches(cells: Cells): Pick<Run, 'from' | 'to'>[] {
  const ends = cells.flatMap((cell, at) => (cell && !cells[at + 1] ? [at + 1] : []));
  return ends.map((to) => ({ from: cells.slice(0, to).findLastIndex((cell) => !cell) + 1, to }));
}

/** The texts that make up some cells: those of the runs among them, and one for each other cell. */
export function textsOf(
  cells: Cells,
  runs: readonly Run[],
  style: CellStyle,
  from = 0,
  to = cells.length,
): Expr[] {
  const texts: Expr[] = [];
  for (let at = from; at < to;) {
    const run = runs.find((each) => each.from === at);
    texts.push(run?.text ?? cellText(cells[at] as Expr, style));
    at = run?.to ?? at + 1;
  }
  return texts;
}

/** Finds the cells that can travel through a plan as ready text, and adds the columns that carry it. */
export class RunFinder {
  private readonly style: CellStyle;
  private readonly context: PlanContext;
  private readonly additions: Additions;
  private readonly found = new Map<Relation, Map<string, Run[]>>();

  constructor(style: CellStyle, context: PlanContext, additions: Additions) {
    this.style = style;
    this.context = context;
    this.additions = additions;
  }

  /** The node hands on each run's text. */
  runsIn(node: Relation, cells: Cells): Run[] {
    const known = this.found.getOrInsertComputed(node, () => new Map<string, Run[]>());
    const key = cells.map((cell) => (cell?.kind === 'column' ? cell.id : cell && exprKey(cell))).join();
    return known.getOrInsertComputed(key, () => (cells.some(Boolean) ? this.find(node, cells) : []));
  }

  private find(node: Relation, cells: Cells): Run[] {
    if (node.kind === 'scan') return this.inScan(node, cells);
    if (node.kind === 'union') return this.inUnion(node, cells);
    if (node.kind === 'join') return [0, 1].flatMap((side) => this.inSide(node, side, cells));
    if (node.kind === 'blank' || node.kind === 'aggregate') return [];
    const [input] = node.inputs;
    const made = new Map(
      node.kind === 'project' ? node.computed.map(({ column, value }) => [column.id, value]) : [],
    );
    const below = cells.map((cell) => {
      const value =
        cell && replaceNodes(cell, (part) => (part.kind === 'column' ? made.get(part.id) : undefined));
      const parts = value && isCoalesce(value) ? value.args : [value];
      return parts.every((part) => has(input, part)) ? value : undefined;
    });
    const runs = this.runsIn(input, below);
    for (const { text } of runs) this.additions.pass(node, text);
    return runs;
  }

  /** All of a line's fields in their order are the line, and a field that needs no quotes is its own text. */
  private inScan(node: RelationOf<'scan'>, cells: Cells): Run[] {
    const { table } = node;
    const places = new Map(node.fields.map(({ column, field }) => [column.id, field]));
    const fields = cells.map((cell) => (cell?.kind === 'column' ? places.get(cell.id) : undefined));
    const { delimiter, escape: sign } = this.style;
    const shape =
      table.format === 'delimited' && table.delimiter === delimiter ? this.context.shapeOf(table) : undefined;
    const isAsWritten = (at: number, widest: Form): boolean =>
      isWithin(shape?.forms[fields[at] as number], cells[at]?.type.kind === 'string' ? widest : 'verbatim');
    const isCopy =
      table.format === 'parquet' &&
      table.endsWithLine &&
      delimiter === USUAL_STYLE.delimiter &&
      sign === USUAL_STYLE.escape;
    const width = isCopy
      ? table.columns.length - 1
      : this.context.allowsLines(table)
        ? (shape?.forms.length ?? 0)
        : 0;
    const isInLine = (from: number, field: number): boolean =>
      fields[from + field] === field &&
      (isCopy || isAsWritten(from + field, sign === '"' ? 'minimal' : 'delimited'));
    const runs: Run[] = [];
    for (let from = 0; from < cells.length; from = Math.max(from + 1, runs.at(-1)?.to ?? 0)) {
      const isLine =
        fields[from] === 0 &&
        width > 0 &&
        Array.from({ length: width }).every((_, field) => isInLine(from, field));
      if (isLine) runs.push({ from, to: from + width, text: this.additions.field(node, width) });
      else if (isAsWritten(from, 'bare'))
        runs.push({ from, to: from + 1, text: this.additions.field(node, fields[from] as number) });
    }
    return runs;
  }

  private inUnion(node: RelationOf<'union'>, cells: Cells): Run[] {
    const merged = cells.map((cell) =>
      node.merged.find(({ column }) => has(node, cell) && column.id === cell.id),
    );
    const inputs = node.inputs.map((input, at) => {
      const values = merged.map((each) => each?.values[at]);
      return {
        values,
        runs: this.runsIn(
          input,
          values.map((value) => (has(input, value) ? value : undefined)),
        ),
      };
    });
    return stretches(merged.map((each) => each?.column))
      .filter(({ from, to }) =>
        inputs.some(({ runs }) => runs.some((run) => run.from >= from && run.to <= to)),
      )
      .map(({ from, to }) => {
        const values = inputs.map(({ values, runs }) =>
          joinedCells(textsOf(values, runs, this.style, from, to), this.style),
        );
        return { from, to, text: this.additions.merge(node, values) };
      });
  }

  private inSide(node: RelationOf<'join'>, side: number, cells: Cells): Run[] {
    const [input, other] = (side === 0 ? node.inputs : node.inputs.toReversed()) as [Relation, Relation];
    if (side === 1 && (node.type === 'semi' || node.type === 'anti')) return [];
    const own = cells.map((cell) => {
      const column = cell && (sharedKey(node, cell)?.[0] ?? cell);
      return has(input, column) ? column : undefined;
    });
    const below = this.runsIn(input, own);
    const runs =
      input.bytes * SMALLER < other.bytes
        ? stretches(own).map(({ from, to }) => ({
            from,
            to,
            text: joinedCells(textsOf(own, below, this.style, from, to), this.style),
          }))
        : below;
    const mayBeMissing = node.type === 'full' || node.type === (side === 0 ? 'right' : 'left');
    return runs.map(({ from, to, text }) => {
      const carried = this.additions.side(node, side, text);
      if (!mayBeMissing) return { from, to, text: carried };
      const lacking = cells
        .slice(from, to)
        .map((cell) => sharedKey(node, cell as Expr)?.[1] ?? nullOf(STRING));
      const missing = joinedCells(
        lacking.map((cell) => (cell.kind === 'column' ? cellText(cell, this.style) : cell)),
        this.style,
      );
      return { from, to, text: this.additions.above(node, coalesce(carried, missing)) };
    });
  }
}

/**
 * The two columns, where a cell is the first that is not null of a join's equal keys, one from each side. That is the
 * first, wherever its side has a row.
 */
function sharedKey({ condition, inputs }: RelationOf<'join'>, cell: Expr): readonly Expr[] | undefined {
  if (!isCoalesce(cell) || cell.args.length !== 2) return undefined;
  if (!inputs.every((input) => cell.args.some((key) => has(input, key)))) return undefined;
  const pair = (...keys: readonly Expr[]): string => keys.map(exprKey).sort().join();
  const equalities = conjuncts(condition).flatMap((part) => asEquality(part) ?? []);
  return equalities.some(({ a, b }) => pair(a, b) === pair(...cell.args)) ? cell.args : undefined;
}
