import type { Environment, Scope } from '../expressions/scope.ts';
import { columnSource, type NewColumn } from '../plan/relation.ts';
import { attempt, type Fault, FlowError } from '../script/faults.ts';
import { parseScript } from '../script/parse-script.ts';
import type { Script, Statement } from '../script/syntax.ts';
import { readCache } from '../steps/cache/read-cache.ts';
import type { FlowDefinition } from '../steps/support/catalog.ts';
import { type Facts, lookUp, MissingFacts, type Need } from '../steps/support/facts.ts';
import type { Contributions, FlowContext, FlowSettings } from '../steps/support/flow-context.ts';
import { withoutOwnPlace } from '../steps/support/location-options.ts';
import { partitioned } from '../steps/support/spread.ts';
import type { Stream } from '../steps/support/stream.ts';
import {
  admit,
  type Composition,
  contributionsOf,
  faultsAt,
  outputsOf,
  stepsOfKind,
  withArguments,
} from './compose-flowlet.ts';
import { bareScope, constantValues, userFunctions } from './environment.ts';
import { findCache } from './find-cache.ts';
import { bindParameters } from './parameters.ts';
import { declarationOf, readArguments } from './read-statement.ts';
import { dependenciesOf, inDependencyOrder, stepKey } from './step-order.ts';
import {
  type CompiledStep,
  claimNodes,
  findStream,
  type NamedStream,
  nameOutputs,
  unknownStream,
} from './streams.ts';

export interface StepFault extends Fault {
  readonly step?: string;
}

export interface CompiledFlow extends Contributions {
  readonly definition: FlowDefinition;
  readonly script: Script;
  /** By name in lower case, each after the steps that it reads. */
  readonly steps: ReadonlyMap<string, CompiledStep>;
  readonly faults: readonly StepFault[];
  /** For plans that build on this one. */
  readonly newColumn: NewColumn;
}

/** Pure work that pauses with the facts that it lacks, and goes on once its caller has added them. */
export type Compilation<Result> = Generator<readonly Need[], Result, void>;

/** Tries `work` until it has all the facts that it asks for. */
export function* withFacts<Result>(work: () => Result): Compilation<Result> {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof MissingFacts)) throw error;
      yield error.needs;
    }
  }
}

function noContributions(): Contributions {
  return { sources: [], sinks: [], checks: [], joins: [], unions: [], caches: [] };
}

function addAll(into: Contributions, added: Partial<Contributions>): void {
  for (const [kind, parts] of Object.entries(added))
    (into[kind as keyof Contributions] as unknown[]).push(...parts);
}

function isSound(faults: readonly Fault[]): boolean {
  return faults.every(({ severity }) => severity === 'warning');
}

interface Lowered {
  readonly outputs: readonly NamedStream[];
  readonly faults: readonly Fault[];
  readonly added: Contributions;
}

class FlowCompiler {
  private readonly flow: CompiledFlow & {
    readonly steps: Map<string, CompiledStep>;
    readonly faults: StepFault[];
  };
  private readonly settings: FlowSettings;
  private readonly facts: Facts;
  /** Set where this is a flowlet inside another flow. */
  private readonly composition: Composition | undefined;
  private readonly shared: Pick<Environment, 'parameters' | 'userFunction' | 'startedAt'>;

  constructor(definition: FlowDefinition, settings: FlowSettings, facts: Facts, composition?: Composition) {
    const script = parseScript(definition.script.text);
    this.flow = {
      definition,
      script,
      steps: new Map(),
      faults: [...script.faults],
      newColumn: composition?.newColumn ?? columnSource(),
      ...noContributions(),
    };
    this.settings = settings;
    this.facts = facts;
    this.composition = composition;
    this.shared = {
      parameters: withArguments(
        bindParameters(script.parameters, settings.parameters, this.report),
        composition?.args ?? [],
      ),
      userFunction: userFunctions(script, definition.catalog.libraries, this.report),
      startedAt: settings.startedAt,
    };
  }

  private readonly report = (fault: Fault): void => {
    this.flow.faults.push(fault);
  };

  *compile(): Compilation<CompiledFlow> {
    const { flow } = this;
    for (const statement of inDependencyOrder(flow.script.statements, flow.definition.upTo, this.report)) {
      const name = statement.name.text;
      const { outputs, faults, added } = yield* withFacts(() => this.lower(statement));
      const runnable = outputs.length > 0 && this.canRun(statement, faults);
      flow.steps.set(stepKey(name), { name, statement, outputs, runnable });
      flow.faults.push(...faults.map((fault) => ({ ...fault, step: name })));
      addAll(flow, added);
    }
    return flow;
  }

  private canRun(statement: Statement, faults: readonly Fault[]): boolean {
    return (
      this.composition?.runnable !== false &&
      isSound(faults) &&
      dependenciesOf(statement).every(({ text }) => this.flow.steps.get(stepKey(text))?.runnable)
    );
  }

  /** The step's name in the outermost flow. */
  private labelOf({ name }: Statement): string {
    return `${this.composition?.prefix ?? ''}${name.text}`;
  }

  /** What a step sees of the flow. What it gives goes to `added` and `faults`. */
  private contextFor(statement: Statement, added: Contributions, faults: Fault[]): FlowContext {
    const { flow, settings, facts, composition } = this;
    const { span } = statement.kind;
    return {
      ...added,
      catalog: flow.definition.catalog,
      settings,
      facts,
      caller: composition && {
        inputs: composition.inputs,
        inputSteps: stepsOfKind(flow.script, 'input').map(({ name }) => name.text),
      },
      cacheNamed: (sink) => findCache(flow, sink),
      rowsOf: (question, output) => {
        if (!this.canRun(statement, faults)) return undefined;
        const key = `${this.labelOf(statement)} ${output.step} ${question}`;
        const [fact] = lookUp(facts, [{ kind: 'rows', key, question: output }]);
        if (fact?.failure)
          throw new FlowError(fact.failure.code, fact.failure.message, span, fact.failure.hint);
        return fact?.answer;
      },
      answersTo: (question) =>
        this.canRun(statement, faults)
          ? lookUp(facts, [{ kind: 'call', key: this.labelOf(statement), question }])[0]
          : undefined,
      compose: (flowlet, inputs, args) => {
        const use = {
          inputs,
          args,
          prefix: `${this.labelOf(statement)}@`,
          within: [...(composition?.within ?? []), flow.definition],
          newColumn: flow.newColumn,
          runnable: this.canRun(statement, faults),
          size: composition?.size ?? { steps: 0 },
        };
        const compiler = new FlowCompiler(flowlet, { ...settings, parameters: {}, files: {} }, facts, use);
        admit(compiler.flow, use, span);
        const state = compiler.compile().next();
        if (!state.done) throw new MissingFacts(state.value);
        faults.push(...faultsAt(state.value, span));
        addAll(added, contributionsOf(state.value, statement.name.text));
        return outputsOf(state.value);
      },
    };
  }

  /** Undefined where an input is missing or spoiled. Only a name that no statement has is reported. */
  private inputsOf({ inputs }: Statement, report: (fault: Fault) => void): Stream[] | undefined {
    const { steps, script } = this.flow;
    const streams = inputs.map((input) => {
      const stream = findStream(steps, input.text);
      const isSpoiled = (): boolean =>
        !steps.get(stepKey(input.text))?.outputs.length &&
        [...script.statements.map(({ name }) => name), ...script.unparsed].some(
          ({ text }) => stepKey(text) === stepKey(input.text),
        );
      if (stream === undefined && !isSpoiled()) report(unknownStream(input, script.statements).fault);
      return stream;
    });
    return streams.every((stream) => stream !== undefined) ? streams : undefined;
  }

  private lower(statement: Statement): Lowered {
    const { flow, facts } = this;
    const faults: Fault[] = [];
    const added = noContributions();
    const report = (fault: Fault): void => void faults.push(fault);
    const [name, span] = [statement.name.text, statement.kind.span];
    const inputs = this.inputsOf(statement, report);
    const scope = (row: Scope['row']): Scope => ({ ...base, row });
    const owner = { name, scope, newColumn: flow.newColumn, flow: this.contextFor(statement, added, faults) };
    const base: Scope = {
      ...bareScope({
        ...this.shared,
        report,
        constants: (exprs) => constantValues(exprs, facts, span),
        readCache: (call, inner) => readCache(owner, call, inner, () => undefined),
      }),
      inputs: inputs ?? [],
      stream: (reference) => findStream(flow.steps, reference),
    };
    const outputs = attempt(report, () => {
      const declaration = declarationOf(statement);
      const isRedirected = Object.hasOwn(this.settings.files, statement.name.text);
      const args = readArguments(isRedirected ? withoutOwnPlace(statement) : statement, declaration, base);
      if (inputs === undefined) return [];
      const step = { ...args, ...owner, statement, span, inputs, input: inputs[0] as Stream, report };
      const streams = declaration.lower(step);
      return nameOutputs(
        statement,
        streams.map((stream) => partitioned(step, stream)),
      );
    });
    claimNodes(this.labelOf(statement), [
      ...(outputs ?? []).map(({ plan }) => plan),
      ...added.checks.map(({ offenders }) => offenders.input),
    ]);
    return { outputs: outputs ?? [], faults, added };
  }
}

/** Script to plans. It reads nothing: what it must know of the data, it asks for, and finds in `facts`. */
export function compileFlow(
  definition: FlowDefinition,
  settings: FlowSettings,
  facts: Facts,
): Compilation<CompiledFlow> {
  return new FlowCompiler(definition, settings, facts).compile();
}
