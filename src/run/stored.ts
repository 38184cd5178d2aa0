import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { WeirError } from '../errors.ts';

/** The version of all that is kept in `.weir/`. Fields may be added without a new one. */
export const FORMAT = 1;

function damaged(file: string, cause?: unknown): WeirError {
  return new WeirError('format', `${file} is damaged`, { hint: 'restore it from a backup', cause });
}

/** What a stored file or line holds. One that a later release wrote is refused, as it might be misread. */
export function storedContent<Content>(json: { format?: unknown } | null, file: string): Content {
  const { format, ...content } = json ?? {};
  if (typeof format !== 'number') throw damaged(file);
  if (format > FORMAT)
    throw new WeirError(
      'format',
      `${file} has format ${format}, and this Weir reads up to format ${FORMAT}`,
      {
        hint: 'a later release wrote it; update Weir',
      },
    );
  return content as Content;
}

/** Undefined where there is no such file. */
export function readStored<Content>(file: string): Content | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return storedContent(JSON.parse(readFileSync(file, 'utf8')), file);
  } catch (cause) {
    throw cause instanceof SyntaxError ? damaged(file, cause) : cause;
  }
}

/** Whatever happens, the file has either its old content or its new one. */
export function writeStored(file: string, content: object): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, `${JSON.stringify({ format: FORMAT, ...content }, undefined, 1)}\n`, { flush: true });
  renameSync(draft, file);
}
