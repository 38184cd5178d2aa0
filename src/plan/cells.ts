import { array, elementType, field, integer, struct } from '../expressions/build.ts';
import { cast } from '../expressions/cast.ts';
import type { Column } from '../expressions/expr.ts';
import { INTEGER, STRING } from '../expressions/types.ts';
import { compute, unnest } from './build.ts';
import type { NewColumn, Relation } from './relation.ts';

export interface Cells {
  readonly plan: Relation;
  /** The index of the cell's column. */
  readonly place: Column;
  /** As text. */
  readonly value: Column;
}

/** A row for each cell of these columns, so that one expression can look at them all. */
export function cellsOf(plan: Relation, columns: readonly Column[], newColumn: NewColumn): Cells {
  const cells = columns.map((column, at) =>
    struct([
      { name: 'place', value: integer(at) },
      { name: 'value', value: cast(column, STRING) },
    ]),
  );
  const items = array(cells[0]?.type ?? STRING, cells);
  const cell = newColumn('cell', elementType(items));
  const [place, value] = [newColumn('place', INTEGER), newColumn('value', STRING)];
  const parts = [
    { column: place, value: field(cell, 'place', INTEGER) },
    { column: value, value: field(cell, 'value', STRING) },
  ];
  return { plan: compute(unnest(plan, items, cell), parts), place, value };
}
