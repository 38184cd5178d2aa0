import {
  type ActivityRun,
  type RowCounts,
  type RunDetails,
  type RunError,
  type RunSummary,
  totalOf,
} from '../../pipelines/history/records.ts';
import type { SchedulerEvent } from '../../pipelines/triggers/scheduler.ts';
import { countOf } from '../../steps/source/wording.ts';
import { paint, printable, printJson, printMessage, printResult } from '../terminal.ts';
import { figure, headings, tableText } from './table.ts';

function timeText(time: string): string {
  return time.slice(0, 19).replace('T', ' ');
}

function took({ startedAt, endedAt }: Pick<RunSummary, 'startedAt' | 'endedAt'>): string {
  return endedAt === undefined
    ? ''
    : `${((Date.parse(endedAt) - Date.parse(startedAt)) / 1000).toFixed(2)} s`;
}

function occasion({ firing }: Pick<RunSummary, 'firing'>): string {
  if (firing === undefined) return 'by hand';
  const { windowStartTime, scheduledTime, fileName } = firing.outputs;
  return `${firing.trigger} ${fileName ?? windowStartTime ?? scheduledTime}`;
}

function errorText({ message, hint }: RunError): string {
  return printable(`${paint('red', 'error:')} ${message}${hint ? `\n  ${hint}` : ''}`);
}

function rowsText(rows: RowCounts | undefined): string {
  return rows === undefined
    ? ''
    : `${countOf(totalOf(rows.read))} read, ${countOf(totalOf(rows.written))} written`;
}

function statusText({ status, reused, committing, attempts = 1 }: ActivityRun): string {
  if (reused) return 'Done earlier';
  return `${status}${committing && status !== 'InProgress' ? ' in its commit' : ''}${attempts > 1 ? ` (attempt ${attempts})` : ''}`;
}

export function runsText(runs: readonly RunSummary[]): string {
  if (runs.length === 0) return 'No runs.';
  return tableText([
    headings('run', 'name', 'status', 'version', 'started (UTC)', 'took', 'rows written', 'cause'),
    ...runs.map((run) => [
      run.id,
      run.name,
      run.status,
      String(run.version ?? 'working'),
      timeText(run.startedAt),
      figure(took(run)),
      figure(run.rowsWritten === undefined ? '' : countOf(run.rowsWritten)),
      occasion(run),
    ]),
  ]);
}

export function runText(run: RunDetails): string {
  const { activities, parameters, rows, error, rerunOf, status } = run;
  const counts = (verb: string, byStep: RowCounts['read'] = {}): string[] =>
    Object.entries(byStep).map(([step, count]) => `${verb} ${step}: ${countOf(count, 'row')}`);
  const facts = [
    ...(rerunOf === undefined ? [] : [`Continues ${rerunOf}`]),
    ...Object.entries(parameters).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
    ...counts('Read', rows?.read),
    ...counts('Wrote', rows?.written),
  ];
  const table = [
    headings('activity', 'type', 'status', 'started (UTC)', 'took', 'rows'),
    ...activities.map((each) => [
      each.path,
      each.type,
      statusText(each),
      timeText(each.startedAt),
      figure(took(each)),
      rowsText(each.rows),
    ]),
  ];
  return [
    runsText([run]),
    printable(facts.join('\n')),
    activities.length > 0 ? tableText(table) : '',
    error === undefined ? '' : errorText(error),
    status === 'NeedsReview'
      ? `Look at that activity's target. To go on from it: weir runs retry ${run.id}`
      : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A line for each activity that ends, or is to be tried again. */
export function showActivity(activity: ActivityRun): void {
  const { path, endedAt, error, rows, committing } = activity;
  if (endedAt === undefined && (error === undefined || committing)) return;
  const state = endedAt === undefined ? 'Retrying' : statusText(activity);
  const parts = [state.padEnd(12), path, took(activity), rowsText(rows), error?.message.split('\n')[0]];
  printMessage(printable(parts.filter(Boolean).join('  ')));
}

export function showOutcome(run: RunDetails, json = false, isRecorded = true): void {
  const { id, name, status, error } = run;
  if (json) printJson(run);
  else printResult(printable(`${name}: ${status} in ${took(run)}${isRecorded ? `, as run ${id}` : ''}`));
  if (error !== undefined) printMessage(errorText(error));
  if (status === 'Succeeded') return;
  if (isRecorded) printMessage(`  to go on from there: weir runs retry ${id}`);
  process.exitCode = status === 'Cancelled' ? 130 : 1;
}

export function eventText(event: SchedulerEvent): string {
  switch (event.kind) {
    case 'version':
      return `Serving version ${event.version.version}: ${Object.keys(event.version.started).join(', ') || 'no trigger is started'}`;
    case 'started':
      return `Started ${event.job.id}  ${event.job.firing.pipeline}  for ${occasion(event.job)}`;
    case 'ended': {
      const { run, willRetry } = event;
      const next = willRetry
        ? 'it will run again'
        : run.status === 'Succeeded'
          ? ''
          : `see weir runs show ${run.id}`;
      return [`${run.status} ${run.id}`, run.name, took(run), run.error?.message, next]
        .filter(Boolean)
        .join('  ');
    }
    case 'waiting':
      return event.message;
    case 'fault':
      return `error: ${event.message}`;
  }
}
