import { countRows, literal, long, nullOf } from '../expressions/build.ts';
import { cast } from '../expressions/cast.ts';
import { check, constantOf } from '../expressions/check.ts';
import { comparable } from '../expressions/comparable.ts';
import { type Column, type Expr, replaceNodes, type Value } from '../expressions/expr.ts';
import { displayText } from '../expressions/json-value.ts';
import { and, greater, isNotNull, isNull, same, when } from '../expressions/logic.ts';
import { namedValues } from '../expressions/named-values.ts';
import { STRING } from '../expressions/types.ts';
import { aggregate, ascending, filter, limit, sort } from '../plan/build.ts';
import { unnamed } from '../plan/output.ts';
import { FlowError } from '../script/faults.ts';
import type { Node } from '../script/syntax.ts';
import { Grouping } from './support/grouping.ts';
import { withLocals } from './support/locals.ts';
import { flag, text } from './support/options.ts';
import { RowBuilder } from './support/row-builder.ts';
import { declareStep, type Step, type StepDeclaration } from './support/step.ts';
import { newField } from './support/stream.ts';

const MOST_VALUES = 2000;

/** One value of the key: what it puts in the columns' names, and which rows it takes. */
interface Heading {
  readonly label: string;
  readonly takes: Expr;
}

function listedHeadings(key: Column, list: Node, { scope }: RowBuilder): Heading[] | undefined {
  const stated = check(list, scope);
  const values = constantOf(stated, list.span, scope, "a pivot's values");
  if (values === undefined) return undefined;
  if (stated.type.kind !== 'array')
    throw new FlowError('type', "a pivot's values are a list", list.span, "write pivotBy(key, ['a', 'b'])");
  const { element } = stated.type;
  return [...new Set((values ?? []) as readonly Value[])].map((value) => ({
    label: displayText(value, element),
    takes:
      value === null
        ? isNull(key)
        : same(...comparable({ node: list, value: key }, { node: list, value: literal(element, value) })),
  }));
}

function foundHeadings(step: Step, key: Column, rows: RowBuilder): Heading[] | undefined {
  const distinct = aggregate(filter(rows.plan, isNotNull(key)), [key], []);
  const keys = new RowBuilder(step, {
    ...step.input,
    plan: limit(sort(distinct, [ascending(key)]), MOST_VALUES + 1),
  });
  const label = keys.add('label', cast(key, STRING));
  const found = step.flow.rowsOf('keys', {
    step: step.name,
    input: keys.plan,
    columns: unnamed([key, label]),
  });
  return found?.map(([value = null, text]) => ({
    label: String(text),
    takes: same(key, literal(key.type, value)),
  }));
}

/** The value over only the rows that the heading takes, and null where there are none. */
function cellOf(value: Expr, { takes }: Heading): Expr {
  const narrowed = replaceNodes(value, (node) => {
    if (node.kind !== 'aggregate' && node.kind !== 'ordered') return undefined;
    const [where, ...rest] = node.args;
    return { ...node, args: [and(takes, where), ...rest] } as Expr;
  });
  return when(greater(countRows(takes), long(0)), narrowed, nullOf(value.type));
}

export const pivotStep: StepDeclaration = declareStep({
  kind: 'pivot',
  summary: `Gives one row for each group, with a column for each value of a key and each aggregate. A cell with no rows is null. Values that are not listed are found in the data, and their columns come in sorted order and count as drifted. There can be ${MOST_VALUES} values.`,
  example:
    "Orders pivot(groupBy(customer_id), pivotBy(status, ['open', 'paid']), total = sum(price), columnNaming: '$V_$N') ~> PerCustomer",
  inputs: [1, 1],
  body: '`name = value` over aggregate functions; `{}` is an empty name.',
  clauses: {
    groupBy: 'The keys: `column` or `name = value`. Without keys, there is one row.',
    pivotBy:
      '`pivotBy(key)` or `pivotBy(key, [values])`. Null keys get a column only where `null` is listed.',
  },
  options: {
    columnNaming: text(
      "The columns' names: `$N` is the aggregate's name and `$V` the key's value. A name that comes out empty is `_`.",
      '$N$V',
    ),
    lateral: flag("Puts each value's columns side by side, rather than each aggregate's.", false),
  },
  lower(step) {
    const [pivotBy, second] = step.clauses('pivotBy');
    if (second !== undefined)
      throw new FlowError(
        'arguments',
        'pivot takes one pivotBy',
        second.span,
        "to pivot by two columns, make one key of them: pivotBy(concat(a, '_', b))",
      );
    const [keyNode, list, extra] = pivotBy?.args ?? [];
    if (keyNode === undefined || extra !== undefined || step.body.length === 0)
      throw new FlowError(
        'unfinished',
        'pivot needs one key and an aggregate',
        step.span,
        'write pivot(groupBy(a), pivotBy(key), total = sum(b))',
      );
    const rows = new RowBuilder(step, step.input);
    const key = rows.add('key', check(keyNode, rows.scope));
    const grouping = new Grouping(
      step,
      rows,
      step.clauses('groupBy').flatMap(({ args }) => args),
    );
    const { scope, entries } = withLocals(step.body, rows);
    const measures = namedValues(entries, { ...scope, allows: 'aggregate' });
    const isListed = list !== undefined && !(list.kind === 'array' && list.items.length === 0);
    const headings = isListed ? listedHeadings(key, list, rows) : foundHeadings(step, key, rows);
    if (headings !== undefined && headings.length > MOST_VALUES)
      throw new FlowError(
        'limit',
        `the key has more than ${MOST_VALUES} values, and each would be a column`,
        keyNode.span,
        "list the ones that you want: pivotBy(key, ['a', 'b'])",
      );
    // With no values, the aggregates are still checked.
    if (!headings?.length) for (const measure of measures) grouping.measure(measure);
    const known = headings ?? [];
    const cells = step.options.lateral
      ? known.flatMap((heading) => measures.map((measure) => ({ heading, measure })))
      : measures.flatMap((measure) => known.map((heading) => ({ heading, measure })));
    const fields = cells.map(({ heading, measure }) => {
      const name =
        step.options.columnNaming.replace(/\$[NV]/g, (hole) =>
          hole === '$N' ? measure.name : heading.label,
        ) || '_';
      const column = grouping.measure({ ...measure, name, value: cellOf(measure.value, heading) });
      return newField(step.name, name, column, !isListed);
    });
    const open = headings === undefined;
    return [
      { plan: grouping.plan, fields: [...grouping.keyFields, ...fields], marks: {}, open, partial: open },
    ];
  },
});
