import type { Place } from './script/script-text.ts';
import { redact } from './secrets.ts';

/** A fault, placed in its file. */
export interface Diagnostic extends Place {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
  /** The likely fix. */
  readonly hint?: string | undefined;
  readonly step?: string | undefined;
}

/** A fault in a flow, its data or its surroundings, with a message that is fit to show. */
export class WeirError extends Error {
  readonly code: string;
  readonly hint: string | undefined;

  constructor(code: string, message: string, options: { hint?: string | undefined; cause?: unknown } = {}) {
    super(redact(message), { cause: options.cause });
    this.code = code;
    this.hint = options.hint && redact(options.hint);
  }
}

/** The flow cannot run as written. */
export class FlowFailure extends WeirError {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(
      'flow',
      diagnostics
        .map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`)
        .join('\n'),
    );
    this.diagnostics = diagnostics;
  }
}

/** The caller asked for something that is not there, such as a flow, a step or a parameter. */
export class UsageError extends WeirError {
  constructor(message: string, hint?: string) {
    super('usage', message, { hint });
  }
}

export function isSystemError(error: unknown): error is Error & { readonly syscall: unknown } {
  return error instanceof Error && 'syscall' in error;
}
