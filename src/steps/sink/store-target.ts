import { countRows, sql, text } from '../../expressions/build.ts';
import type { Column, Expr } from '../../expressions/expr.ts';
import { jsonText } from '../../expressions/json-value.ts';
import { and, isNotNull, not } from '../../expressions/logic.ts';
import type { Field, Row } from '../../expressions/row.ts';
import { BOOLEAN, LONG } from '../../expressions/types.ts';
import { aggregate, filter, limit } from '../../plan/build.ts';
import { type Output, unnamed } from '../../plan/output.ts';
import type { Relation } from '../../plan/relation.ts';
import { scriptName } from '../../script/quote.ts';
import type { RowLocation } from '../support/location-rows.ts';
import { RowBuilder } from '../support/row-builder.ts';
import type { Stream } from '../support/stream.ts';
import { validateSchema } from './sink-columns.ts';
import { optionError, type SinkStep } from './sink-options.ts';
import type { RowAction, StoreTarget } from './sink-plan.ts';

const FLAGS = {
  insert: 'insertable',
  update: 'updateable',
  upsert: 'upsertable',
  delete: 'deletable',
} as const satisfies Record<RowAction, string>;
const ACTIONS = Object.keys(FLAGS) as RowAction[];

function isAmong(action: Column, actions: readonly RowAction[]): Expr {
  return sql(BOOLEAN, '$0 IN ($1..)', action, ...['', ...actions].map(text));
}

function counted(step: SinkStep, rows: Relation, keys: readonly Column[]): [Relation, Column] {
  const count = step.newColumn('rows', LONG);
  return [aggregate(rows, keys, [{ column: count, value: countRows() }]), count];
}

/** Which of two rows would win is anybody's guess. */
function refuseRepeatedKeys(step: SinkStep, rows: Relation, action: Column, keys: readonly Field[]): void {
  const columns = keys.map(({ column }) => column);
  const changes = filter(rows, and(isAmong(action, ['update', 'upsert']), ...columns.map(isNotNull)));
  const [groups, count] = counted(step, changes, columns);
  const input = limit(filter(groups, sql(BOOLEAN, '$0 > 1', count)), 1);
  step.flow.checks.push({
    offenders: { step: step.name, input, columns: unnamed([count, ...columns]) },
    explain([found]) {
      const [times, ...values] = found ?? [];
      const key = keys.map(
        ({ name, column }, at) => `${scriptName(name)} = ${jsonText(values[at] ?? null, column.type)}`,
      );
      return {
        message: `${step.name}: ${times} rows would update or upsert the key ${key.join(', ')}`,
        hint: `keep one row for each key, with dedupe(by(${keys.map(({ name }) => scriptName(name)).join(', ')}))`,
      };
    },
  });
}

/** A mark that the sink neither allows nor forbids is more likely an oversight than a wish to drop the rows. */
function refuseUnstatedMarks(step: SinkStep, rows: Relation, action: Column): void {
  const unstated = ACTIONS.filter((each) => step.options[FLAGS[each]] === undefined);
  if (unstated.length === 0) return;
  const input = limit(filter(rows, isAmong(action, unstated)), 1);
  step.flow.checks.push({
    offenders: { step: step.name, input, columns: unnamed([action]) },
    explain([found]) {
      const mark = found?.[0] as RowAction;
      return {
        message: `${step.name} gets rows that are marked to ${mark}, and does not allow that`,
        hint: `add ${FLAGS[mark]}: true and keys, or ${FLAGS[mark]}: false to skip those rows`,
      };
    },
  });
}

function skippedRows(step: SinkStep, rows: Relation, action: Column, allowed: readonly RowAction[]): Output {
  const [input, count] = counted(step, filter(rows, not(isAmong(action, allowed))), [action]);
  return { step: step.name, input, columns: unnamed([action, count]) };
}

/** Without `alterRow`, rows are inserts, or upserts where the sink allows those. */
function actionsOf(step: SinkStep, isMarked: boolean): RowAction[] {
  const allowed = ACTIONS.filter((action) => step.options[FLAGS[action]]);
  if (isMarked) return allowed;
  const preferred: RowAction[] = step.stated('insertable') ? ['insert', 'upsert'] : ['upsert', 'insert'];
  return preferred.filter((action) => allowed.includes(action)).slice(0, 1);
}

function block(step: SinkStep, ...fault: [option: 'keys' | 'insertable', string, string]): undefined {
  step.report({ ...optionError(step, ...fault).fault, severity: 'blocker' });
}

/** What a sink does to a table, a container or a resource. */
export function storeTarget(
  step: SinkStep,
  stream: Stream,
  row: Row,
  keys: readonly Field[],
  location: RowLocation,
): StoreTarget | undefined {
  const { options } = step;
  const mark = stream.marks.action;
  const actions = actionsOf(step, mark !== undefined);
  const [first] = actions;
  if (first === undefined)
    return block(
      step,
      'insertable',
      `${step.name} would write no row`,
      'mark the rows with alterRow, or set insertable: true',
    );
  const byKey = actions.find((action) => action !== 'insert');
  if (byKey !== undefined && location.kind === 'tables' && !options.keys?.length)
    return block(step, 'keys', `${step.name} needs keys to ${byKey} rows`, "add keys: ['id']");
  if (options.validateSchema) validateSchema(step, row, false);
  const rows = new RowBuilder(step, stream);
  const action = mark ?? rows.add('action', text(first));
  const accepted = mark ? filter(rows.plan, isAmong(mark, actions)) : rows.plan;
  if (mark) refuseUnstatedMarks(step, rows.plan, mark);
  if (keys.length > 0 && (actions.includes('update') || actions.includes('upsert')))
    refuseRepeatedKeys(step, accepted, action, keys);
  const skips = mark !== undefined && ACTIONS.some((each) => options[FLAGS[each]] === false);
  return {
    location,
    options,
    rows: accepted,
    columns: row.fields,
    keys: keys.map(({ name }) => name),
    actions,
    action: byKey === undefined ? undefined : action,
    skipped: skips ? skippedRows(step, rows.plan, action, actions) : undefined,
  };
}
