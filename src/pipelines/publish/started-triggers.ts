import { WeirError } from '../../errors.ts';
import { jsonOf } from '../../factory-expressions/values.ts';
import { folderContents } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import { instantOf, isStarted, settingsOf, TUMBLING } from '../triggers/trigger.ts';
import { type Version, versionFolder } from './versions.ts';

export function startedIn(folder: string): Resource[] {
  return folderContents(folder)
    .triggers.map((entry) => entry.open())
    .filter(isStarted);
}

/** New windows would overlap those that have run, or leave a gap after them. */
function refuseOtherWindows(before: Resource, after: Resource): void {
  const [old, fresh] = [before, after].map((trigger) => {
    const { frequency, interval, startTime } = settingsOf(trigger, TUMBLING);
    return `${interval} ${frequency} ${instantOf(startTime)}`;
  });
  if (old !== fresh)
    throw new WeirError(
      'publish',
      `the frequency, interval and startTime of ${after.name} cannot change while it is started`,
      { hint: 'publish it as "Stopped" first; its new windows then begin when you start it again' },
    );
}

/** Since when each started trigger of a new version has been started, and has had its settings. */
export function triggerTimes(
  home: string,
  folder: string,
  last: Version | undefined,
  now: string,
): Pick<Version, 'started' | 'revised'> {
  const earlier = last === undefined ? [] : startedIn(versionFolder(home, last.version));
  const [started, revised]: [Record<string, string>, Record<string, string>] = [{}, {}];
  for (const trigger of startedIn(folder)) {
    const { name, properties } = trigger;
    const before = earlier.find((each) => each.name === name && each.properties.type === properties.type);
    started[name] = (before && last?.started[name]) ?? now;
    if (before === undefined) continue;
    if (properties.type === 'TumblingWindowTrigger') refuseOtherWindows(before, trigger);
    const [old, fresh] = [before.properties, properties].map((each) =>
      jsonOf(each.typeProperties ?? null, true),
    );
    const changedAt = old === fresh ? last?.revised?.[name] : now;
    if (changedAt !== undefined) revised[name] = changedAt;
  }
  return { started, revised };
}
