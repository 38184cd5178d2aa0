import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPeer } from '../support/bundled.ts';
import { agreement } from '../support/contenders.ts';
import { generatedFolder } from '../support/data.ts';
import { type Command, fastest, type Measure, measure, race } from '../support/measure.ts';
import { ratioText, type Suite, secondsText } from '../support/suite.ts';
import { duckdb, polars, sparkStatements, type Trial, weir, weirFlow } from '../workloads/contenders.ts';
import { orderFields, type Shape, tables } from '../workloads/tables.ts';
import { WORKLOADS, type Workload } from '../workloads/workloads.ts';

/** 10M wide rows are 7 GB of CSV, and more JSON than Polars can hold, so they run only where `--rows` asks. */
const SIZES: Readonly<Record<Shape, readonly number[]>> = {
  narrow: [1000, 1_000_000, 10_000_000],
  wide: [1000, 1_000_000],
};

interface Result extends Record<'cold' | 'cached' | 'sql' | 'frames', Measure> {
  readonly spark: Measure | undefined;
}

async function trialOf(workload: Workload, rows: number, shape: Shape): Promise<Trial> {
  const all = tables(rows, shape);
  const files = Object.fromEntries(workload.files.map((file) => [file, all[file]]));
  const fields = orderFields(rows, shape);
  const declared = fields.filter((field) => workload.typed?.(field));
  return { ...workload, folder: await generatedFolder(`${shape}-${rows}`, files), fields, declared };
}

function fasterWay(commands: readonly Command[], folder: string): Command {
  if (commands.length === 1) return commands[0] as Command;
  const measures = commands.map((command) => measure(command, folder));
  return commands[measures.indexOf(fastest(measures))] as Command;
}

async function contest(trial: Trial, runs: number): Promise<Result> {
  const { folder, name, ordered } = trial;
  const [coldFlow, cachedFlow] = [weirFlow(trial, 'cold'), weirFlow(trial, 'cached')];
  measure(weir('cache', cachedFlow), folder);
  const commands = [
    weir('run', coldFlow),
    weir('run', cachedFlow),
    fasterWay(duckdb(trial), folder),
    fasterWay(polars(trial), folder),
  ];
  const agree = agreement(folder, name, ordered);
  const [cold, cached, sql, frames] = (await race(commands, folder, runs, agree)) as [
    Measure,
    Measure,
    Measure,
    Measure,
  ];
  rmSync(join(folder, 'cached'), { recursive: true });
  const url = process.env.SPARK_REMOTE;
  const spark =
    url === undefined
      ? undefined
      : measure(
          [process.execPath, await bundledPeer('spark-statements'), url, ...sparkStatements(trial)],
          folder,
        );
  if (spark) await agree(commands.length);
  return { cold, cached, sql, frames, spark };
}

function cell({ seconds, megabytes }: Measure): string {
  return `${secondsText(seconds)}, ${Math.round(megabytes)} MB`;
}

/** The speed of the cold and the cached run against the faster peer, against Spark, and the memory against Polars. */
function ratios({ cold, cached, sql, frames, spark }: Result): number[] {
  const { seconds } = fastest([sql, frames]);
  const overSpark = (spark?.seconds ?? Number.NaN) / cold.seconds;
  return [seconds / cold.seconds, seconds / cached.seconds, overSpark, cold.megabytes / frames.megabytes];
}

function geometricMeans(lines: readonly number[][]): number[] {
  const meanAt = (at: number): number =>
    Math.exp(lines.reduce((sum, line) => sum + Math.log(line[at] as number), 0) / lines.length);
  return (lines[0] ?? []).map((_, at) => meanAt(at));
}

function ratioCell(ratio: number): string {
  return Number.isNaN(ratio) ? '' : ratioText(ratio);
}

export const peers: Suite = {
  summary:
    'ten workloads as whole processes, against plain DuckDB SQL, Polars, and any Spark at SPARK_REMOTE',
  async *run({ rows, runs, wants }) {
    yield [
      ...['Workload', 'Weir', 'Weir, cached', 'DuckDB SQL', 'Polars', 'Spark'],
      ...['Speed, cold', 'Speed, cached', "Speed / Spark's", "Memory / Polars'"],
    ];
    for (const shape of ['narrow', 'wide'] as const) {
      const workloads = WORKLOADS.filter(({ name }) => wants(`${shape} ${name}`));
      for (const size of workloads.length === 0 ? [] : rows === undefined ? SIZES[shape] : [rows]) {
        const lines: number[][] = [];
        for (const workload of workloads) {
          const result = await contest(await trialOf(workload, size, shape), runs);
          const { cold, cached, sql, frames, spark } = result;
          lines.push(ratios(result));
          const times = [cell(cold), secondsText(cached.seconds), cell(sql), cell(frames)];
          yield [
            workload.name,
            ...times,
            spark ? secondsText(spark.seconds) : '',
            ...ratios(result).map(ratioCell),
          ];
        }
        const title = `**${size.toLocaleString('en')} ${shape} rows: geometric mean**`;
        yield [title, '', '', '', '', '', ...geometricMeans(lines).map(ratioCell)];
      }
    }
  },
};
