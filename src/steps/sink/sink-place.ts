import type { NodeOf } from '../../script/syntax.ts';
import { type FileFormatName, type FileLocation, formatOfPath } from '../support/location.ts';
import { optionError, type SinkOptions, type SinkStep } from './sink-options.ts';

const NAMING = ['partitionFileNames', 'filePattern', 'rowUrlColumn', 'rowFolderUrlColumn'] as const;

/** A sink's folder, and the one file in it where the location names one. */
interface SinkPlace {
  readonly folder: string;
  readonly file: string | undefined;
  /** The folder that `truncate` clears. */
  readonly clear: string | undefined;
  readonly format: FileFormatName;
}

export function pathIn(base: string, path: string): string {
  if (/^([/\\]|[a-z]:[/\\])/i.test(path)) return path;
  return path === '' ? base : `${base}/${path}`;
}

/** The arguments after the kind in `partitionBy(kind, count, columns…)`, where it is of one of these kinds. */
export function partitioning(step: SinkStep, ...kinds: string[]): NodeOf<'call'>['args'] | undefined {
  const [kind, ...rest] = step.clauses('partitionBy').at(-1)?.args ?? [];
  return kind?.kind === 'string' && kinds.includes(kind.value) ? rest : undefined;
}

function namingOption(step: SinkStep): (typeof NAMING)[number] | undefined {
  const [option, other] = NAMING.filter((name) => [step.options[name] ?? []].flat().some(Boolean));
  if (other !== undefined)
    throw optionError(step, other, `${option} and ${other} both name the files`, 'keep one of them');
  return option;
}

function formatOfNames({ partitionFileNames, filePattern }: SinkOptions): FileFormatName | undefined {
  return formatOfPath(partitionFileNames?.[0] ?? filePattern ?? '');
}

function split(path: string): { folder: string; file: string } {
  const at = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
  return { folder: path.slice(0, at) || '/', file: path.slice(at + 1) };
}

function folderAndFile(
  step: SinkStep,
  { base, path, from }: FileLocation,
): Pick<SinkPlace, 'folder' | 'file'> {
  const whole = pathIn(base, path);
  if (from === 'override') return split(whole);
  const naming = namingOption(step);
  const isSpread = naming !== undefined || partitioning(step, 'key') !== undefined;
  if (from === 'store') {
    if (!step.options.fileName) return { folder: whole, file: undefined };
    return isSpread ? { folder: split(whole).folder, file: undefined } : split(whole);
  }
  const isFolder =
    /(^|\/)\.{0,2}$/.test(path) || (formatOfPath(path) === undefined && (isSpread || step.options.truncate));
  if (isFolder) return { folder: whole, file: undefined };
  if (isSpread)
    throw optionError(
      step,
      naming ?? 'path',
      `path names one file, so ${naming ?? "partitionBy('key', …)"} has nothing to name`,
      "give a folder instead, as in path: 'out/', format: 'delimited'",
    );
  return split(whole);
}

export function sinkPlace(step: SinkStep, location: FileLocation): SinkPlace {
  if (location.path.includes('\0')) throw optionError(step, 'path', 'a path cannot hold the character NUL');
  const { folder, file } = folderAndFile(step, location);
  const format = location.format ?? formatOfNames(step.options);
  if (format === undefined)
    throw optionError(
      step,
      'path',
      `nothing tells what format ${step.name} is to write to ${location.path || 'its folder'}`,
      "end the name in .csv, .tsv, .json, .jsonl, .parquet or .xlsx, or add format: 'delimited', 'json', 'parquet' or 'excel'",
    );
  const clears = step.options.truncate && (file === undefined || location.from === 'store');
  // ADF reads a row's file name from the container, whatever folder the dataset has.
  const fromContainer = location.from === 'store' && Boolean(step.options.rowUrlColumn);
  return { folder: fromContainer ? location.base : folder, file, clear: clears ? folder : undefined, format };
}
