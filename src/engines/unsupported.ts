import type { Gap } from '../sql/spark/gaps.ts';
import { EngineError } from './engine.ts';

const SOMETHING: Gap = { step: undefined, madeBy: undefined };

export function gapMessage({ step, madeBy }: Gap): string {
  const what = madeBy === undefined ? 'this step' : `${madeBy.text}(…)`;
  return `${step === undefined ? '' : `${step}: `}${what}, as it is used here, does not run on Spark`;
}

/** All that a plan holds for which Spark has no form. */
export class Unsupported extends EngineError {
  readonly gaps: readonly Gap[];

  constructor([first = SOMETHING, ...rest]: readonly Gap[], detail: string) {
    const gaps = [first, ...rest];
    super({
      kind: 'unsupported',
      message: [...new Set(gaps.map(gapMessage))].join('\n'),
      hint: 'see docs/spark.md, or use --engine duckdb',
      step: undefined,
      sql: '',
      detail,
    });
    this.gaps = gaps;
  }
}
