import type { Column } from '../../../expressions/expr.ts';
import { STRING } from '../../../expressions/types.ts';
import { scan } from '../../build.ts';
import type { Relation, RelationOf } from '../../relation.ts';
import type { DelimitedTable } from '../../tables/delimited.ts';
import type { LineFiles } from '../../tables/line-files.ts';
import { NO_DELIMITER } from '../../tables/line-shape.ts';

const WHOLE_LINES = {
  format: 'delimited',
  width: 1,
  types: [STRING],
  delimiter: NO_DELIMITER,
  quote: '',
  escape: '',
  isSpaced: false,
  nullValues: [],
  emptyRows: 'none',
} satisfies Partial<DelimitedTable>;

/** Reads a scan's files a line at a time, with their names if it has those. */
export function lineScan(
  node: RelationOf<'scan'>,
  { files, skipRows, lineEnd }: LineFiles,
  line: Column,
): Relation {
  const table: DelimitedTable = { ...WHOLE_LINES, files, skipRows, lineEnd };
  const names = node.fields.filter(({ field }) => field === 'file');
  return {
    ...scan(table, [{ column: line, field: 0 }, ...names], node.bytes),
    ordered: node.ordered,
    step: node.step,
  };
}
