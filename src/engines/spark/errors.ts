import { type ServiceError, status } from '@grpc/grpc-js';
import { WeirError } from '../../errors.ts';
import { EngineError } from '../engine.ts';
import type { Address } from './address.ts';

/** The failure of a call that never got as far as Spark's work, if it is one. */
export function connectionError({ code, details }: ServiceError, { target }: Address): WeirError | undefined {
  if (code === status.UNAUTHENTICATED || code === status.PERMISSION_DENIED)
    return new WeirError('spark', `Spark at ${target} does not let Weir in`, {
      hint: 'check the token in the URL',
    });
  if (code !== status.UNAVAILABLE && code !== status.DEADLINE_EXCEEDED && code !== status.UNIMPLEMENTED)
    return undefined;
  const hint = /certificate/i.test(details)
    ? "its certificate is not trusted: name its issuer's in NODE_EXTRA_CA_CERTS"
    : 'check the URL, use_ssl, and that the Spark Connect server is running';
  return new WeirError('spark', `cannot reach Spark at ${target}`, { hint });
}

/** Spark's messages read `[CLASS] what SQLSTATE: …`, perhaps after word of the failed task, and then quote the SQL. */
export function sparkError(detail: string, sql: string, step: string | undefined): EngineError {
  const [, name = '', said = detail] = /\[([A-Z_.]{6,})\] ([^\n]*)/.exec(detail) ?? [];
  const message = (said.split(/\n| SQLSTATE/)[0] as string).replace(/"[^"]*_n?\d+\b[^"]*"/g, 'an expression');
  const isBinding = /SQLSTATE: (42|0A)/.test(detail) && !/PATH_NOT_FOUND/.test(name);
  const kind = /OutOfMemory/.test(detail) ? 'memory' : isBinding ? 'binding' : 'data';
  return new EngineError({ kind, message, hint: undefined, step, sql, detail });
}
