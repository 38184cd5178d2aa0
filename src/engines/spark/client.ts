import { randomUUID } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { Client, credentials, Metadata, type ServiceError } from '@grpc/grpc-js';
import type { View } from '../../sql/spark/tables.ts';
import type { Address } from './address.ts';
import { connectionError, sparkError } from './errors.ts';
import {
  decodeResponse,
  encoder,
  type Method,
  ONE_OPERATION,
  OVERWRITE,
  pathOf,
  type Response,
} from './protocol.ts';

const ANSWER_WITHIN_MS = 20_000;

/** Whatever could change a result, whatever the cluster's own defaults are. They hold for Weir's session alone. */
const SETTINGS = {
  'ansi.enabled': 'false',
  'session.timeZone': 'UTC',
  timestampType: 'TIMESTAMP_LTZ',
  caseSensitive: 'false',
  'legacy.timeParserPolicy': 'CORRECTED',
  'legacy.javaCharsets': 'true',
  'legacy.codingErrorAction': 'true',
  mapKeyDedupPolicy: 'LAST_WIN',
  'legacy.sizeOfNull': 'false',
  'legacy.statisticalAggregate': 'false',
  'decimalOperations.allowPrecisionLoss': 'true',
  'parser.escapedStringLiterals': 'false',
  // Otherwise what the parser remembers of nested expressions can fill the driver's memory.
  'parser.manageParserCaches': 'true',
  'parser.parserDfaCacheFlushRatio': '20',
  'variable.substitute': 'false',
  'chunkBase64String.enabled': 'false',
  'json.enableExactStringParsing': 'true',
  'files.ignoreCorruptFiles': 'false',
  'files.ignoreMissingFiles': 'false',
  'files.maxRecordsPerFile': '0',
  'parquet.outputTimestampType': 'TIMESTAMP_MICROS',
  'parquet.datetimeRebaseModeInRead': 'CORRECTED',
  'parquet.datetimeRebaseModeInWrite': 'CORRECTED',
  'parquet.int96RebaseModeInRead': 'CORRECTED',
  'parquet.compression.codec': 'snappy',
  'lateralColumnAlias.enableImplicitResolution': 'false',
};

export interface Call {
  readonly step?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
  /** The files that the SQL reads. They travel with it, which spares a round trip for each. */
  readonly views?: readonly View[] | undefined;
  /** For some of the views' names, an aggregate to work out on the way. */
  readonly counted?: Readonly<Record<string, string>>;
}

interface Destination {
  readonly format: string;
  readonly options?: Readonly<Record<string, string>>;
  readonly url: string;
  /** Must be there, or nothing is written. */
  readonly probe?: View;
  /** The name under which the answer is to count the rows. */
  readonly countAs?: string | undefined;
}

export interface Answer {
  /** The rows, as Arrow streams. */
  readonly batches: readonly Uint8Array[];
  readonly counts: ReadonlyMap<string, number>;
}

function expression(text: string): object {
  return { sql: { text } };
}

function fractionDone({ stages = [] }: NonNullable<Response['progress']>): number {
  const total = (key: 'tasks' | 'completed'): number =>
    stages.reduce((sum, stage) => sum + (stage[key] ?? 0), 0);
  return total('completed') / (total('tasks') || 1);
}

/** One session on a Spark Connect server. */
export class SparkClient {
  readonly address: Address;
  private readonly channel: Client;
  private readonly metadata = new Metadata();
  private readonly identity: object;
  private measures = 0;

  constructor(address: Address) {
    this.address = address;
    this.identity = { session: randomUUID(), user: { id: address.user } };
    this.channel = new Client(
      address.target,
      // Node's own trust, as for every other store.
      address.usesTls
        ? credentials.createFromSecureContext(createSecureContext())
        : credentials.createInsecure(),
      {
        'grpc.max_receive_message_length': -1,
        'grpc.enable_http_proxy': address.isLoopback ? 0 : 1,
      },
    );
    for (const [name, value] of Object.entries(address.headers)) this.metadata.set(name, value);
    if (address.token !== undefined) this.metadata.set('authorization', `Bearer ${address.token}`);
  }

  async configure(): Promise<void> {
    const pairs = Object.entries(SETTINGS).map(([key, value]) => ({ key: `spark.sql.${key}`, value }));
    await this.ask('Config', { change: { set: { pairs } } }).catch((error: ServiceError) => {
      throw connectionError(error, this.address) ?? sparkError(error.details, '', undefined);
    });
  }

  query(sql: string, call: Call): Promise<Answer> {
    return this.execute({ root: this.relation(sql, call) }, sql, call);
  }

  write(
    sql: string,
    { format, options, url: path, probe, countAs }: Destination,
    call: Call,
  ): Promise<Answer> {
    const rows = this.relation(sql, { ...call, views: [...(probe ? [probe] : []), ...(call.views ?? [])] });
    const input = countAs === undefined ? rows : this.measured(rows, countAs, 'count(1)');
    return this.execute({ command: { write: { input, format, options, path, mode: OVERWRITE } } }, sql, call);
  }

  /** The server drops an idle session by itself, so a failure to tell it does no harm. */
  close(): void {
    const hangUp = (): void => this.channel.close();
    this.ask('ReleaseSession', {}, 1000).then(hangUp, hangUp);
  }

  private measured(input: object, name: string, aggregate: string): object {
    return { identity: { id: ++this.measures }, measured: { input, name, items: [expression(aggregate)] } };
  }

  private relation(sql: string, { views = [], counted = {} }: Call): object {
    const named = views.map(({ name, format, schema, options, urls: paths, items = ['*'] }) => {
      const read = { read: { source: { format, schema, options, paths } } };
      const rows = { project: { input: read, items: items.map(expression) } };
      const aggregate = counted[name];
      return { named: { name, input: aggregate ? this.measured(rows, name, aggregate) : rows } };
    });
    const root = { sql: { text: sql } };
    return named.length === 0 ? root : { withViews: { root, views: named } };
  }

  private ask(method: Method, request: object, within = ANSWER_WITHIN_MS): Promise<void> {
    return new Promise((resolve, reject) => {
      this.channel.makeUnaryRequest(
        pathOf(method),
        encoder(method),
        () => ({}),
        { ...this.identity, ...request },
        this.metadata,
        { deadline: Date.now() + within },
        (error) => (error ? reject(error) : resolve()),
      );
    });
  }

  private async execute(plan: object, sql: string, { step, signal, onProgress }: Call): Promise<Answer> {
    signal?.throwIfAborted();
    const operation = randomUUID();
    const request = { ...this.identity, plan, client: 'weir', operation };
    const stream = this.channel.makeServerStreamRequest(
      pathOf('ExecutePlan'),
      encoder('ExecutePlan'),
      decodeResponse,
      request,
      this.metadata,
    );
    const hangUp = (): void => stream.cancel();
    const stop = (): void =>
      void this.ask('Interrupt', { type: ONE_OPERATION, operation }).then(hangUp, hangUp);
    signal?.addEventListener('abort', stop);
    const batches: Uint8Array[] = [];
    const counts = new Map<string, number>();
    try {
      for await (const { batch, progress, measures = [] } of stream as AsyncIterable<Response>) {
        if (batch) batches.push(batch.data);
        if (progress) onProgress?.(fractionDone(progress));
        for (const { name, values } of measures) if (values?.[0]) counts.set(name, values[0].long ?? 0);
      }
      return { batches, counts };
    } catch (error) {
      signal?.throwIfAborted();
      const failure = error as ServiceError;
      throw (
        connectionError(failure, this.address) ?? sparkError(failure.details ?? failure.message, sql, step)
      );
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }
}
