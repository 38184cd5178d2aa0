import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { agreement } from '../support/agreement.ts';
import { bundledPeer } from '../support/bundled.ts';
import { generatedFolder } from '../support/data.ts';
import { type Command, fastest, KILLED, type Measure, measure, race } from '../support/measure.ts';
import { ratioText, type Suite, secondsText } from '../support/suite.ts';
import {
  canHold,
  duckdb,
  polars,
  sparkStatements,
  type Trial,
  weir,
  weirFlow,
} from '../workloads/contenders.ts';
import { orderFields, SHAPES, type Shape, tables } from '../workloads/tables.ts';
import { WORKLOADS, type Workload } from '../workloads/workloads.ts';

/** 10M wide rows take up to two hours, and 70 GB of disk, so they run only where `--rows` asks. */
const SIZES: Readonly<Record<Shape, readonly number[]>> = {
  narrow: [1000, 1_000_000, 10_000_000],
  multiline: [10_000_000],
  wide: [1000, 1_000_000],
};

/** With more wide rows, a source's copy would not fit the cache, and each peer's way is chosen on this many. */
const MOST_WIDE_ROWS = 1_000_000;

interface Result extends Record<'cold' | 'sql', Measure> {
  readonly cached: Measure | undefined;
  readonly frames: Measure | undefined;
  readonly spark: Measure | undefined;
}

async function trialOf(workload: Workload, rows: number, shape: Shape): Promise<Trial> {
  const all = tables(rows, shape);
  const files = Object.fromEntries(workload.files.map((file) => [file, all[file]]));
  const fields = orderFields(rows, shape);
  const declared = fields.filter((field) => workload.typed?.(field));
  return { ...workload, folder: await generatedFolder(`${shape}-${rows}`, files), shape, fields, declared };
}

function fasterWay(ways: (trial: Trial) => Command[], trial: Trial, smaller: Trial): Command[] {
  const commands = ways(trial);
  if (commands.length <= 1) return commands;
  const measures = ways(smaller).map((command) => measure(command, smaller));
  return [commands[measures.indexOf(fastest(measures))] as Command];
}

/** One run, as it takes so much longer than the others. */
async function onSpark(trial: Trial): Promise<Measure | undefined> {
  const url = process.env.SPARK_REMOTE;
  if (url === undefined || !canHold(trial, 'spark')) return undefined;
  return measure(
    [process.execPath, await bundledPeer('spark-statements'), url, ...sparkStatements(trial)],
    trial,
  );
}

async function contest(trial: Trial, smaller: Trial, runs: number): Promise<Result> {
  const { folder, name, ordered } = trial;
  const coldRun = weir('run', weirFlow(trial, 'cold'));
  const cachedFlows = trial === smaller ? [weirFlow(trial, 'cached')] : [];
  for (const flow of cachedFlows) measure(weir('cache', flow), trial);
  const commands = [
    coldRun,
    ...cachedFlows.map((flow) => weir('run', flow)),
    ...fasterWay(duckdb, trial, smaller),
    ...fasterWay(polars, trial, smaller),
  ];
  const agree = agreement(folder, name, ordered, () => measure(coldRun, { folder }));
  const [cold, ...others] = (await race(commands, trial, runs, agree)) as [Measure, ...Measure[]];
  const [cached] = others.splice(0, cachedFlows.length);
  const [sql, frames] = others as [Measure, Measure?];
  rmSync(join(folder, 'cached'), { recursive: true, force: true });
  const spark = await onSpark(trial);
  if (spark) await agree(commands.length);
  return { cold, cached, sql, frames, spark };
}

function cell(result: Measure): string {
  return result === KILLED
    ? 'out of memory'
    : `${secondsText(result.seconds)}, ${Math.round(result.megabytes)} MB`;
}

/** The speed of the cold and the cached run against the faster peer, against Spark, and the memory against Polars. */
function ratios({ cold, cached, sql, frames, spark }: Result): number[] {
  const { seconds } = fastest([sql, frames ?? sql]);
  const overSpark = (spark?.seconds ?? Number.NaN) / cold.seconds;
  return [
    seconds / cold.seconds,
    seconds / (cached?.seconds ?? Number.NaN),
    overSpark,
    cold.megabytes / (frames?.megabytes ?? Number.NaN),
  ];
}

function geometricMeans(lines: readonly number[][]): number[] {
  const meanAt = (at: number): number => {
    const known = lines.map((line) => line[at] as number).filter((ratio) => !Number.isNaN(ratio));
    return Math.exp(known.reduce((sum, ratio) => sum + Math.log(ratio), 0) / known.length);
  };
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
    for (const shape of SHAPES) {
      const workloads = WORKLOADS.filter(
        ({ name, files }) =>
          wants(`${shape} ${name}`) && (shape !== 'multiline' || files[0]?.endsWith('.csv')),
      );
      for (const size of workloads.length === 0 ? [] : rows === undefined ? SIZES[shape] : [rows]) {
        const lines: number[][] = [];
        for (const workload of workloads) {
          const trial = await trialOf(workload, size, shape);
          const isHuge = shape === 'wide' && size > MOST_WIDE_ROWS;
          const result = await contest(
            trial,
            isHuge ? await trialOf(workload, MOST_WIDE_ROWS, shape) : trial,
            runs,
          );
          const { cold, cached, sql, frames, spark } = result;
          lines.push(ratios(result));
          const times = [
            cell(cold),
            cached ? secondsText(cached.seconds) : '',
            cell(sql),
            frames ? cell(frames) : '',
          ];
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
