import { WeirError } from '../../errors.ts';
import { type FactoryObject, textOf } from '../../factory-expressions/values.ts';
import type { Project } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import { parseDuration } from '../duration.ts';
import { entryNamed } from '../factory.ts';
import { recordOf } from '../fields.ts';
import { DoneWindows } from './done-windows.ts';
import { settingsOf, TUMBLING, timeText } from './trigger.ts';
import { type Window, windowOutputs, windowsAfter } from './windows.ts';

const ON_ITSELF = 'SelfDependencyTumblingWindowTriggerReference';
const ON_ANOTHER = 'TumblingWindowTriggerDependencyReference';

interface Dependency {
  readonly on: Resource;
  /** From the start of the window that waits, in milliseconds. */
  readonly offset: number;
  /** By default, that window's. */
  readonly size: number | undefined;
}

function dependencyOf(json: FactoryObject, trigger: Resource, { triggers }: Project): Dependency {
  const refuse = (fault: string): never => {
    throw new WeirError('setting', `in dependsOn, ${fault}`);
  };
  if (json.type !== ON_ITSELF && json.type !== ON_ANOTHER)
    refuse(`type must be ${ON_ANOTHER} or ${ON_ITSELF}`);
  const name = textOf(recordOf(json.referenceTrigger).referenceName ?? '');
  const on = json.type === ON_ITSELF ? trigger : entryNamed(triggers, name, 'trigger').open();
  if (on.properties.type !== 'TumblingWindowTrigger') refuse(`${on.name} is no tumbling window trigger`);
  const written = textOf(json.offset || '00:00:00');
  const offset = parseDuration(written.replace(/^-/, '')) * (written.startsWith('-') ? -1 : 1);
  if (on.name === trigger.name && offset >= 0)
    refuse('the offset of a dependency on the trigger itself must be negative, as in -01:00:00');
  return { on, offset, size: json.size ? parseDuration(textOf(json.size)) : undefined };
}

/** Throws where one is at fault. */
function dependenciesOf(trigger: Resource, project: Project): Dependency[] {
  return settingsOf(trigger, TUMBLING).dependsOn.map((each) =>
    dependencyOf(recordOf(each), trigger, project),
  );
}

/** The last window of the other trigger that overlaps the period. It starts only after the earlier ones. */
function lastAwaited(
  { start, end }: Window,
  { on, offset, size = end - start }: Dependency,
): Window | undefined {
  let last: Window | undefined;
  for (const other of windowsAfter(on, start + offset)) {
    if (other.start >= start + offset + size) break;
    last = other;
  }
  return last;
}

/** Throws where one is at fault, or where the first window waits, through other triggers, for itself or a later one. */
export function checkDependencies(trigger: Resource, project: Project): void {
  dependenciesOf(trigger, project);
  const [first] = windowsAfter(trigger, Number.NEGATIVE_INFINITY);
  if (first === undefined) return;
  const reached = new Set<string>();
  const follow = (from: Resource, window: Window, chain: readonly string[]): void => {
    for (const dependency of dependenciesOf(from, project)) {
      const { on } = dependency;
      const awaited = on.name === from.name ? undefined : lastAwaited(window, dependency);
      if (awaited === undefined) continue;
      if (on.name === trigger.name && awaited.start >= first.start)
        throw new WeirError(
          'cycle',
          `${trigger.name} would wait for itself: ${[...chain, on.name].join(' → ')}`,
          {
            hint: 'remove one of those dependencies, or give it a negative offset, so that it waits for an earlier window',
          },
        );
      const key = `${on.name} ${awaited.start}`;
      if (chain.includes(on.name) || reached.has(key)) continue;
      reached.add(key);
      follow(on, awaited, [...chain, on.name]);
    }
  };
  follow(trigger, first, [trigger.name]);
}

/** What the windows of one trigger wait for, as things stand when it is first asked. */
export class WindowDependencies {
  private readonly trigger: string;
  private readonly dependencies: readonly Dependency[];
  private readonly done: DoneWindows;
  private readonly since: number;

  /** The trigger does not wait for its own windows that had ended by `since`, or it could never begin. */
  constructor(home: string, project: Project, trigger: Resource, since: number) {
    this.trigger = trigger.name;
    this.dependencies = dependenciesOf(trigger, project);
    this.done = new DoneWindows(home, project.options.env);
    this.since = since;
  }

  /** Undefined once every window that overlaps the period of a dependency has succeeded. */
  unmet({ start, end }: Window): string | undefined {
    for (const { on, offset, size = end - start } of this.dependencies) {
      const [from, to] = [start + offset, start + offset + size];
      const isOwn = on.name === this.trigger;
      for (const other of windowsAfter(on, isOwn ? Math.max(from, this.since) : from)) {
        if (other.start >= (isOwn ? Math.min(to, start) : to)) break;
        if (!this.done.has(on.name, windowOutputs(other)))
          return `the window from ${timeText(start)} waits for that of ${on.name} from ${timeText(other.start)} to succeed`;
      }
    }
    return undefined;
  }
}
