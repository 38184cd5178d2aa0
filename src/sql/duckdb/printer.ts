import type { Relation } from '../../plan/relation.ts';
import { inputsFirst } from '../../plan/traverse.ts';
import { QueryPrinter } from '../print-query.ts';
import { duckdb } from './dialect.ts';

/** On the short side, as too low an estimate costs far more than too high a one. */
const ROW_BYTES = 10;
/** Up to this many rows, the engine joins in the same way. */
const FEW_ROWS = 1000;

export class DuckDbPrinter extends QueryPrinter {
  constructor(ready: ReadonlyMap<Relation, string> = new Map()) {
    super(duckdb, ready);
  }

  /**
   * The engine takes any text file for 42 rows, so it would try every pair in a join on a range, and finish a join
   * that spills on one thread. No option states a size. The second table has one row, but seems to have `rows`.
   */
  protected override joinSide(side: Relation): string {
    const name = super.joinSide(side);
    const textBytes = inputsFirst([side], (node) => this.ready.has(node))
      .filter((node) => node.kind === 'scan' && node.table.format !== 'parquet' && !this.ready.has(node))
      .reduce((total, { bytes }) => total + bytes, 0);
    const rows = Math.floor(textBytes / ROW_BYTES);
    return rows > FEW_ROWS ? `(SELECT ${name}.* FROM ${name}, (FROM range(${rows}) LIMIT (SELECT 1)))` : name;
  }
}
