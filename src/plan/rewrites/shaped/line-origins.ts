import type { NamedColumn } from '../../output.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import type { LineFiles } from '../../tables/line-files.ts';
import { definitionsIn } from '../../traverse.ts';
import type { PlanContext } from './context.ts';

/** The lines that a scan's rows come from. */
export interface LineSource {
  readonly step: string | undefined;
  readonly lines: LineFiles;
}

/** Lines of some files, in their order. */
export interface Piece {
  readonly sources: readonly LineSource[];
  /** Where not all are wanted: the node that has a row for each line, and the nodes above it that drop some. */
  readonly choice?: { readonly all: Relation; readonly above: readonly Relation[] };
}

type Cells = readonly NamedColumn[];

/** A stream that is used twice at each of many steps has too many ways down to follow. */
const MOST_VISITS = 20_000;

function keepsRows({ kind }: Relation): boolean {
  return kind === 'project' || kind === 'pick' || kind === 'position';
}

function onlyDropsRows(node: Relation): boolean {
  return node.kind === 'filter' || (node.kind === 'join' && (node.type === 'semi' || node.type === 'anti'));
}

/** The same cells in one of a node's inputs, or those that a document is made of. Undefined where the node changes any. */
function cellsBelow(node: Relation, cells: Cells, input: number): Cells | undefined {
  const made = new Map(definitionsIn(node).map(([{ id }, values]) => [id, values[input]]));
  const offered = new Set(node.inputs[input]?.columns.map(({ id }) => id));
  const below = cells.flatMap(({ name, column }): readonly (NamedColumn | undefined)[] => {
    const value = made.get(column.id) ?? column;
    if (value.kind === 'column') return [{ name, column: value }];
    return ('documentOf' in value && value.documentOf) || [undefined];
  });
  return below.every((cell): cell is NamedColumn => offered.has(cell?.column.id ?? 0)) ? below : undefined;
}

/** Follows a column of ready text down a plan, to the files whose lines it holds. */
export class LineOrigins {
  private readonly format: 'delimited' | 'json';
  private readonly shapeOf: PlanContext['shapeOf'];
  private visits = 0;

  constructor(format: 'delimited' | 'json', shapeOf: PlanContext['shapeOf']) {
    this.shapeOf = shapeOf;
    this.format = format;
  }

  /** Undefined unless the node's rows are lines of files, each at most once in a piece. */
  piecesOf(top: Relation, wanted: Cells): Piece[] | undefined {
    const above: Relation[] = [];
    let [node, cells]: [Relation, Cells | undefined] = [top, wanted];
    while (cells !== undefined && (keepsRows(node) || onlyDropsRows(node))) {
      const all = node.inputs[0] as Relation;
      above.push(node);
      cells = cellsBelow(node, cells, 0);
      const sources = cells && onlyDropsRows(node) && this.sourcesOf(all, cells);
      if (sources) return [{ sources, choice: { all, above } }];
      node = all;
    }
    if (cells === undefined || above.some(onlyDropsRows)) return undefined;
    if (node.kind === 'union') return this.inEachInput(node, cells, (...input) => this.piecesOf(...input));
    const sources = this.sourcesOf(node, cells);
    return sources && [{ sources }];
  }

  /** Undefined unless the node has a row for each line of some files, in their order. */
  sourcesOf(node: Relation, cells: Cells): LineSource[] | undefined {
    if (node.kind !== 'scan')
      return node.kind === 'union' || keepsRows(node)
        ? this.inEachInput(node, cells, (...input) => this.sourcesOf(...input))
        : undefined;
    const lines = this.linesOf(node, cells);
    return lines && [{ step: node.step, lines }];
  }

  private inEachInput<T>(
    node: Relation,
    cells: Cells,
    find: (input: Relation, cells: Cells) => T[] | undefined,
  ): T[] | undefined {
    const all: T[] = [];
    for (const [at, input] of node.inputs.entries()) {
      const below = ++this.visits < MOST_VISITS && cellsBelow(node, cells, at);
      const found = below && find(input, below);
      if (!found) return undefined;
      all.push(...found);
    }
    return all;
  }

  private linesOf({ table, fields }: RelationOf<'scan'>, cells: Cells): LineFiles | undefined {
    const places = new Map(fields.map(({ column, field }) => [column.id, field]));
    const placeOf = (at: number): unknown => places.get(cells[at]?.column.id ?? 0);
    if (table.format === 'store') return undefined;
    if (table.format === 'delimited') {
      const { files, skipRows, lineEnd, width } = table;
      const isLine = this.format === 'delimited' && placeOf(0) === width;
      return isLine ? { files, skipRows, lineEnd, hasBreaks: this.shapeOf(table)?.hasBreaks } : undefined;
    }
    const { columns, lines } = table;
    const isWhole =
      table.format === 'parquet' && table.endsWithLine
        ? this.format === 'delimited' && placeOf(0) === columns.length - 1
        : this.format === 'json' &&
          cells.length === columns.length &&
          columns.every(({ name }, at) => cells[at]?.name === name && placeOf(at) === at);
    return isWhole && lines?.areAsWritten ? lines : undefined;
  }
}
