import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { statePath } from '../factory.ts';
import type { Firing } from '../history/records.ts';
import { appendRecord, readRecords } from '../history/run-files.ts';

interface DoneWindow {
  readonly start: string;
  readonly end: string;
  readonly env?: string | undefined;
}

/** The windows that have succeeded in one environment. Unlike runs, they never expire. Each file is read once. */
export class DoneWindows {
  private readonly home: string;
  private readonly env: string | undefined;
  private readonly months = new Map<string, Set<string>>();

  constructor(home: string, env: string | undefined) {
    this.home = home;
    this.env = env;
  }

  private fileOf(trigger: string, start: string): string {
    const folder = encodeURIComponent(trigger.toLowerCase());
    return statePath(this.home, 'scheduler', 'windows', folder, `${start.slice(0, 7)}.jsonl`);
  }

  /** A firing that is no window leaves nothing. */
  add({ trigger, outputs: { windowStartTime: start, windowEndTime: end } }: Firing): void {
    if (start === undefined) return;
    const file = this.fileOf(trigger, start);
    mkdirSync(dirname(file), { recursive: true });
    appendRecord(file, { start, end, env: this.env }, true);
  }

  has(trigger: string, { windowStartTime = '', windowEndTime }: Firing['outputs']): boolean {
    const file = this.fileOf(trigger, windowStartTime);
    if (!this.months.has(file)) {
      const done = readRecords<DoneWindow>(file).filter(({ env }) => env === this.env);
      this.months.set(file, new Set(done.map(({ start, end }) => `${start} ${end}`)));
    }
    return this.months.get(file)?.has(`${windowStartTime} ${windowEndTime}`) === true;
  }
}
