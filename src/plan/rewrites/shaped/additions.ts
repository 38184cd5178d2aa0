import { type Column, type Expr, exprKey } from '../../../expressions/expr.ts';
import { LONG, STRING } from '../../../expressions/types.ts';
import { compute, position } from '../../build.ts';
import type { Output } from '../../output.ts';
import type { Computed, NewColumn, Relation, RelationOf, ScanField } from '../../relation.ts';
import { rewrite } from '../../traverse.ts';

interface Added {
  readonly passed: Set<Column>;
  readonly fields: ScanField[];
  readonly merged: RelationOf<'union'>['merged'][number][];
  /** Worked out on the way in, for each input. */
  readonly sides: readonly Computed[][];
  readonly above: Computed[];
  readonly made: Map<string, Column>;
  position?: Column;
}

/** Columns to add to the nodes of a plan. Asking twice for one gives the same column. */
export class Additions {
  private readonly byNode = new Map<Relation, Added>();
  private readonly newColumn: NewColumn;

  constructor(newColumn: NewColumn) {
    this.newColumn = newColumn;
  }

  /** Has the node hand on a column of its input. */
  pass(node: Relation, column: Column): void {
    this.of(node).passed.add(column);
  }

  /** Always a new column, which no join reads: both of its sides may come from one scan. */
  field(node: RelationOf<'scan'>, field: number): Column {
    return this.handedOn(node, `${field}`, ({ fields }, column) => fields.push({ column, field }));
  }

  merge(node: RelationOf<'union'>, values: readonly Expr[]): Column {
    return this.handedOn(node, values.map(exprKey).join(), ({ merged }, column) =>
      merged.push({ column, values }),
    );
  }

  /** A column that only this input of the join has. */
  side(node: RelationOf<'join'>, side: number, value: Expr): Column {
    return this.handedOn(node, `${side} ${exprKey(value)}`, ({ sides }, column) =>
      sides[side]?.push({ column, value }),
    );
  }

  /** A column worked out from what the node hands on. */
  above(node: Relation, value: Expr): Column {
    return this.once(node, exprKey(value), ({ above }, column) => above.push({ column, value }));
  }

  /** The number of each row that the node hands on. */
  position(node: Relation): Column {
    const added = this.of(node);
    added.position ??= this.newColumn('line_number', LONG);
    return added.position;
  }

  applyTo(outputs: readonly Output[], change: (node: Relation, original: Relation) => Relation): Output[] {
    return rewrite(outputs, (node, original) => {
      const added = this.byNode.get(original);
      if (added === undefined) return change(node, original);
      const { passed, fields, merged, sides, above } = added;
      const computed = (input: Relation, values: readonly Computed[] = []): Relation =>
        values.length === 0 ? input : { ...compute(input, values), step: node.step };
      const wider = {
        ...change(node, original),
        inputs: node.inputs.map((input, side) => computed(input, sides[side])),
        columns: [...new Set([...node.columns, ...passed])],
        ...(node.kind === 'scan' && { fields: [...node.fields, ...fields] }),
        ...(node.kind === 'union' && { merged: [...node.merged, ...merged] }),
      } as Relation;
      const rows = computed(wider, above);
      return added.position ? { ...position(rows, added.position), step: node.step } : rows;
    });
  }

  private once(node: Relation, key: string, add: (added: Added, column: Column) => void): Column {
    const added = this.of(node);
    const column = added.made.get(key) ?? this.newColumn('cells', STRING);
    if (!added.made.has(key)) add(added, column);
    added.made.set(key, column);
    return column;
  }

  private handedOn(node: Relation, key: string, add: (added: Added, column: Column) => void): Column {
    const column = this.once(node, key, add);
    this.pass(node, column);
    return column;
  }

  private of(node: Relation): Added {
    return this.byNode.getOrInsertComputed(node, () => ({
      passed: new Set(),
      fields: [],
      merged: [],
      sides: [[], []],
      above: [],
      made: new Map(),
    }));
  }
}
