import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { CompiledFlow } from '../compile/compile-flow.ts';
import { isWithin, realPath } from '../connectors/output/paths.ts';
import { cannotWrite } from '../connectors/output/targets.ts';
import { WeirError } from '../errors.ts';
import type { SourcePlan } from '../steps/source/source-facts.ts';
import type { Workbook } from './sink-jobs.ts';

export const PROJECT_PARTS = [
  'weir.json',
  'dataflow',
  'dataset',
  'pipeline',
  'trigger',
  'factory',
  'linkedService',
  '.weir',
];

/** The real paths that make up the flow and its project. */
export function ownFiles({ definition: { catalog, script } }: CompiledFlow): string[] {
  const flowFile = realPath(script.locate(0).file);
  const root = realPath(catalog.root);
  const isProject = existsSync(join(root, 'weir.json')) || isWithin(join(root, 'dataflow'), flowFile);
  const parts = ['.git', ...(isProject ? PROJECT_PARTS : [])].map((name) => realPath(join(root, name)));
  return [...(existsSync(flowFile) ? [flowFile] : []), ...parts];
}

/** A script may name a file in one of the project's folders; a row may not. */
export function refuseOwnFile(
  step: string,
  target: string,
  own: readonly string[],
  isFromRow: boolean,
): void {
  if (own.some((part) => (isFromRow ? isWithin(part, target) : part === target)))
    throw cannotWrite(step, target, 'it is part of the flow or its project');
}

function filesOf({ facts }: SourcePlan): string[] {
  return facts.parts.flatMap(({ originals }) => originals).map((file) => realPath(file));
}

/** Whether the source names this very folder, or a file or pattern right in it. Clearing it then rewrites it. */
function readsFolder({ request: { location, options } }: SourcePlan, folder: string): boolean {
  const wildcards = options.wildcardPaths?.map((pattern) => join(location.base, pattern)) ?? [];
  const paths = wildcards.length > 0 ? wildcards : [resolve(location.base, location.path)];
  return paths.every((path) => realPath(existsSync(path) ? path : dirname(path)) === folder);
}

/** Refuses to clear a real folder that holds more than output. `rewritten` has the files that the run writes. */
export function refuseClearing(
  step: string,
  folder: string,
  flow: CompiledFlow,
  rewritten: ReadonlySet<string>,
): void {
  const refuse = (reason: string): never => {
    throw new WeirError('clear-folder', `${step} will not clear ${folder}: ${reason}`, {
      hint: 'give the sink a folder of its own, or take out truncate: true',
    });
  };
  const root = realPath(flow.definition.catalog.root);
  if (isWithin(folder, root)) refuse(`it ${folder === root ? 'is' : 'holds'} the project's root`);
  if (isWithin(folder, realPath(homedir()))) refuse('it holds your home folder');
  const own = ownFiles(flow).find((part) => isWithin(folder, part) || isWithin(part, folder));
  if (own !== undefined) refuse(`${own} is part of the flow or its project`);
  for (const source of flow.sources.filter((each) => !readsFolder(each, folder))) {
    const input = filesOf(source).find((file) => isWithin(folder, file) && !rewritten.has(file));
    if (input !== undefined) refuse(`it holds ${input}, which ${source.step} reads`);
  }
}

/** A workbook is written whole, so a flow that writes back to the one it reads must not drop the other sheets. */
export async function refuseLosingSheets({ file, formats }: Workbook, flow: CompiledFlow): Promise<void> {
  if (!flow.sources.some((source) => filesOf(source).includes(file.target))) return;
  const { sheetNames } = await import('../connectors/output/workbook.ts');
  const written = formats.map(({ sheet }) => sheet.toLowerCase());
  const existing = await sheetNames(file.target);
  const lost = existing.filter((name) => !written.includes(name.toLowerCase()));
  const replacesOnlySheet = existing.length === 1 && formats[0]?.sheet === file.steps[0];
  if (lost.length === 0 || replacesOnlySheet) return;
  const reason = `the flow reads it, and it would lose the sheet${lost.length > 1 ? 's' : ''} ${lost.join(', ')}`;
  throw cannotWrite(
    file.steps.join(', '),
    file.target,
    reason,
    'write another file, or give each sheet a sink with its sheetName',
  );
}
