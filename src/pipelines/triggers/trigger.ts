import { WeirError } from '../../errors.ts';
import { parseMoment } from '../../factory-expressions/moment.ts';
import { type JsonObject, type JsonPath, listOf, objectOf } from '../../project/json-file.ts';
import type { Resource } from '../../project/resource.ts';
import type { Form } from '../activity-table.ts';
import { type Field, type Fields, formFields, readFields, type Settings } from '../fields.ts';
import type { Firing } from '../history/records.ts';

function recurring<const Declared extends Field>(path: string, field: Declared): Declared {
  return { ...field, at: ['typeProperties', 'recurrence', ...path.split('.')] };
}

export const SCHEDULE = {
  frequency: recurring('frequency', {
    kind: 'text',
    required: true,
    choices: ['Minute', 'Hour', 'Day', 'Week', 'Month'],
    summary: 'The unit of time.',
  }),
  interval: recurring('interval', {
    kind: 'number',
    fallback: 1,
    summary: 'How many units lie between runs.',
  }),
  startTime: recurring('startTime', {
    kind: 'text',
    required: true,
    summary: 'The first time, in the zone.',
  }),
  endTime: recurring('endTime', { kind: 'text', summary: 'No run is after this.' }),
  timeZone: recurring('timeZone', { kind: 'text', fallback: 'UTC', summary: "Windows' or IANA's name." }),
  minutes: recurring('schedule.minutes', { kind: 'list', fallback: [], summary: 'Minutes of the hour.' }),
  hours: recurring('schedule.hours', { kind: 'list', fallback: [], summary: 'Hours of the day.' }),
  weekDays: recurring('schedule.weekDays', {
    kind: 'list',
    fallback: [],
    summary: 'Days of the week, by name.',
  }),
  monthDays: recurring('schedule.monthDays', {
    kind: 'list',
    fallback: [],
    summary: 'Days of the month; -1 is the last.',
  }),
  monthlyOccurrences: recurring('schedule.monthlyOccurrences', {
    kind: 'list',
    fallback: [],
    summary: 'Each has a `day` of the week, and its `occurrence` in the month; -1 is the last.',
  }),
} as const satisfies Fields;

export const TUMBLING = {
  frequency: {
    kind: 'text',
    required: true,
    choices: ['Minute', 'Hour', 'Month'],
    summary: 'The unit of time.',
  },
  interval: { kind: 'number', required: true, summary: "A window's length in units." },
  startTime: { kind: 'text', required: true, summary: "The first window's start, in UTC." },
  endTime: { kind: 'text', summary: 'No window ends after this.' },
  delay: { kind: 'duration', fallback: '00:00:00', summary: "How long after a window's end it runs." },
  maxConcurrency: { kind: 'number', fallback: 1, summary: 'The most windows that run at once.' },
  dependsOn: {
    kind: 'list',
    fallback: [],
    summary:
      'Windows that must succeed first. Each has a `type`, and perhaps `referenceTrigger`, `offset` and `size`.',
  },
  retries: {
    kind: 'number',
    at: ['typeProperties', 'retryPolicy', 'count'],
    fallback: 0,
    summary: 'Further runs of a window that fails.',
  },
  retrySeconds: {
    kind: 'number',
    at: ['typeProperties', 'retryPolicy', 'intervalInSeconds'],
    fallback: 30,
    summary: 'The pause before each.',
  },
} as const satisfies Fields;

export const ARRIVAL = {
  scope: { kind: 'text', required: true, summary: 'Its last part names the connection to watch.' },
  blobPathBeginsWith: { kind: 'text', fallback: '', summary: 'Such as `/container/blobs/folder/`.' },
  blobPathEndsWith: { kind: 'text', fallback: '', summary: 'Such as `.csv`.' },
  ignoreEmptyBlobs: { kind: 'flag', fallback: true, summary: 'Passes over files of no bytes.' },
  events: {
    kind: 'list',
    fallback: ['Microsoft.Storage.BlobCreated'],
    summary: '`Microsoft.Storage.BlobCreated`, `Microsoft.Storage.BlobDeleted`, or both.',
  },
} as const satisfies Fields;

export function triggerForms(): Form[] {
  return [
    { type: 'ScheduleTrigger', summary: 'Runs pipelines at set times.', fields: formFields(SCHEDULE) },
    {
      type: 'TumblingWindowTrigger',
      summary: 'Runs a pipeline once for each of a series of periods.',
      fields: formFields(TUMBLING),
    },
    {
      type: 'BlobEventsTrigger',
      summary: 'Runs pipelines for each file that arrives.',
      fields: formFields(ARRIVAL),
    },
  ];
}

interface Target {
  readonly pipeline: string;
  readonly parameters: JsonObject;
  readonly path: JsonPath;
}

/** A trigger's `properties`. */
export type TriggerJson = Pick<Resource, 'properties'>;

export function isStarted({ properties }: TriggerJson): boolean {
  return properties.runtimeState === 'Started';
}

export function targetsOf({ properties: { pipeline, pipelines }, path }: Resource): Target[] {
  return (pipeline === undefined ? listOf(pipelines) : [pipeline]).map(objectOf).map((target, at) => ({
    pipeline: String(objectOf(target.pipelineReference).referenceName),
    parameters: objectOf(target.parameters),
    path: pipeline === undefined ? [...path, 'pipelines', at] : [...path, 'pipeline'],
  }));
}

/** One for each of the trigger's pipelines. */
export function firingsOf(trigger: Resource, outputs: Firing['outputs']): Firing[] {
  const type = String(trigger.properties.type);
  return targetsOf(trigger).map(({ pipeline }, position) => ({
    trigger: trigger.name,
    type,
    pipeline,
    position,
    outputs,
  }));
}

export function settingsOf<Declared extends Fields>(
  { properties }: TriggerJson,
  fields: Declared,
): Settings<Declared> {
  return readFields({ json: properties, path: [] }, fields, (json) => json);
}

export function checkInterval(interval: number): void {
  if (!Number.isInteger(interval) || interval < 1)
    throw new WeirError('setting', 'interval must be a whole number from 1');
}

/** A time that states no zone is in UTC. */
export function instantOf(text: string): number {
  return parseMoment(text).clock.getTime();
}

export function timeText(instant: number): string {
  return new Date(instant).toISOString().replace('.000', '');
}
