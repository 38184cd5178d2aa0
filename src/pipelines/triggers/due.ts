import type { Project } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import type { Firing } from '../history/records.ts';
import type { Arrivals, Sight } from './arrivals.ts';
import { Schedule } from './schedule.ts';
import { settingsOf, TUMBLING, timeText } from './trigger.ts';
import { WindowDependencies } from './window-dependencies.ts';
import { windowOutputs, windowsAfter } from './windows.ts';

/** How far the scheduler has come with one trigger. */
export interface Progress extends Sight {
  /** The publish that started it. */
  readonly startedAt: string;
  /** The last time, or end of a window, that has been taken on. */
  readonly reached?: string | undefined;
}

interface Look {
  readonly home: string;
  readonly project: Project;
  /** The publish that gave the trigger its present settings. */
  readonly revisedAt: number;
  readonly progress: Progress;
  readonly now: number;
  /** How many of the trigger's runs are waiting or going. */
  readonly open: number;
  readonly arrivals: Arrivals;
}

interface Due {
  readonly occasions: Firing['outputs'][];
  /** Once those are taken on. */
  readonly progress: Progress;
  /** Why the next window cannot run, though its time has come. */
  readonly waiting?: string | undefined;
}

async function dueFiles(
  trigger: Resource,
  { project, progress, revisedAt, now, arrivals }: Look,
): Promise<Due> {
  const since = progress.seen === undefined ? Date.parse(progress.startedAt) : revisedAt;
  const { events, ...sight } = await arrivals.look(project, trigger, { ...progress, since, now });
  return { occasions: events, progress: { ...progress, ...sight } };
}

/** Of the times that passed while nothing was serving, only the last is made up for. */
function dueTimes(trigger: Resource, reached: number, { revisedAt, now }: Look): Omit<Due, 'progress'> {
  let last: number | undefined;
  for (const time of new Schedule(trigger).after(Math.max(reached, revisedAt))) {
    if (time > now) break;
    last = time;
  }
  return { occasions: last === undefined ? [] : [{ scheduledTime: timeText(last) }] };
}

function dueWindows(trigger: Resource, reached: number, look: Look): Omit<Due, 'progress'> {
  const { home, project, progress, open, now } = look;
  const room = Math.max(1, settingsOf(trigger, TUMBLING).maxConcurrency) - open;
  const dependencies = new WindowDependencies(home, project, trigger, Date.parse(progress.startedAt));
  const occasions: Due['occasions'] = [];
  for (const window of windowsAfter(trigger, reached)) {
    if (window.due > now || occasions.length >= room) break;
    const waiting = dependencies.unmet(window);
    if (waiting !== undefined) return { occasions, waiting };
    occasions.push(windowOutputs(window));
  }
  return { occasions };
}

/** The occasions on which a trigger is due. */
export async function dueOccasions(trigger: Resource, look: Look): Promise<Due> {
  const { type } = trigger.properties;
  if (type === 'BlobEventsTrigger') return dueFiles(trigger, look);
  const { progress } = look;
  const reached = Date.parse(progress.reached ?? progress.startedAt);
  const due = (type === 'ScheduleTrigger' ? dueTimes : dueWindows)(trigger, reached, look);
  return {
    ...due,
    progress: { ...progress, reached: due.occasions.at(-1)?.scheduledTime ?? progress.reached },
  };
}
