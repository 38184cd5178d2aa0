import { createStore, type StoreApi } from 'zustand';
import { parseScript } from '../../src/script/parse-script.ts';
import type { Draft, OpenedFlow } from '../../src/server/flow-files.ts';
import { ask } from '../api/client.ts';
import {
  type History,
  historyOf,
  type Revision,
  record,
  redo,
  undo,
  withStepRenamed,
  withTyped,
} from '../editing/history.ts';
import { notify } from '../state/studio.ts';

interface FlowState {
  readonly opened: OpenedFlow;
  readonly history: History;
  readonly saved: { readonly script: string; readonly version: string };
  /** The panel shows the last. */
  readonly selected: readonly string[];
  /** The column whose lineage is lit. */
  readonly traced: { readonly stream: string; readonly column: string } | undefined;
  readonly parameters: Readonly<Record<string, string>>;
  readonly engine?: string | undefined;
}

function freshState(opened: OpenedFlow): Pick<FlowState, 'opened' | 'history' | 'saved'> {
  return { opened, history: historyOf(opened.script), saved: opened };
}

/** One open flow: its text, its past, and what is selected. Every action on it is an edit of the text. */
export class FlowStore {
  readonly file: string;
  readonly state: StoreApi<FlowState>;

  constructor(file: string, opened: OpenedFlow) {
    this.file = file;
    const selected = parseScript(opened.script)
      .statements.slice(0, 1)
      .map(({ name }) => name.text);
    this.state = createStore<FlowState>(() => ({
      ...freshState(opened),
      selected,
      traced: undefined,
      parameters: {},
    }));
  }

  private get present(): Revision {
    return this.state.getState().history.present;
  }

  get script(): string {
    return this.present.script;
  }

  /** ADF's own editor must still read such a flow, so the Studio keeps to its forms where it can. */
  get isFactoryJson(): boolean {
    return /\.json$/i.test(this.file);
  }

  get draft(): Draft {
    const { opened, parameters, engine } = this.state.getState();
    return { file: this.file, ...this.present, base: opened.version, parameters, engine };
  }

  private record(next: Revision, label?: string): void {
    this.state.setState(({ history }) => ({ history: record(history, next, label) }));
  }

  /** An edit from the canvas or a form. One that would break the script's syntax is refused. */
  edit(change: (script: string) => string, label?: string): void {
    const script = change(this.script);
    const { faults } = parseScript(script);
    if (faults.length > 0 && faults.length > parseScript(this.script).faults.length)
      notify({ message: `That cannot stand there: ${faults[0]?.message}`, hint: faults[0]?.hint });
    else this.record({ ...this.present, script }, label);
  }

  type(script: string): void {
    this.record(withTyped(this.present, script), 'typing');
  }

  rename(step: string, name: string): void {
    this.record(withStepRenamed(this.present, step, name));
    this.select([name]);
  }

  undo(): void {
    this.state.setState(({ history }) => ({ history: undo(history) }));
  }

  redo(): void {
    this.state.setState(({ history }) => ({ history: redo(history) }));
  }

  select(selected: readonly string[]): void {
    this.state.setState({ selected });
  }

  /** Choosing the lit column again puts it out. */
  trace(stream: string, column: string): void {
    this.state.setState(({ traced }) => ({
      traced: traced?.stream === stream && traced.column === column ? undefined : { stream, column },
    }));
  }

  async save(over: string): Promise<void> {
    const { draft } = this;
    this.state.setState({
      saved: { script: draft.script, version: await ask('saveFlow', { draft, version: over }) },
    });
  }

  replace(opened: OpenedFlow): void {
    this.state.setState(freshState(opened));
  }
}
