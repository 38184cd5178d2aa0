import type { FileTable } from '../../file-table.ts';
import type { NewColumn } from '../../relation.ts';
import type { LineShape } from '../../tables/line-shape.ts';

export interface PlanContext {
  shapeOf(table: FileTable): LineShape | undefined;
  /** Whether the table may be read a line at a time. A scan's field after its last then stands for the whole line. */
  allowsLines(table: FileTable): boolean;
  readonly newColumn: NewColumn;
}
