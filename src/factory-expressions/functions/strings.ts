import { declare, type FactoryFunctions } from '../declare.ts';
import { ExpressionError, isList, MAX_TEXT, textOf } from '../values.ts';

/** Lower case of the same length, so that positions hold. */
function folded(text: string): string {
  return text.replace(/[^İ]+/g, (part) => part.toLowerCase());
}

function substring(text: string, start: number, length = text.length - start): string {
  if (start >= 0 && length >= 0 && start + length <= text.length) return text.slice(start, start + length);
  throw new ExpressionError(`substring cannot take ${length} characters from position ${start} of '${text}'`);
}

function replace(text: string, old: string, fresh: string): string {
  if (old === '') throw new ExpressionError('replace cannot look for an empty string');
  const parts = text.split(old);
  if ((parts.length - 1) * fresh.length > MAX_TEXT)
    throw new ExpressionError(`replace gives more than ${MAX_TEXT} characters`);
  return parts.join(fresh);
}

export function guid(format: string, random: () => number): string {
  const digit = (from: number, count: number): string => (from + Math.floor(random() * count)).toString(16);
  const id = 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (at) =>
    at === 'x' ? digit(0, 16) : digit(8, 4),
  );
  const found = { D: id, N: id.replaceAll('-', ''), B: `{${id}}`, P: `(${id})` }[format.toUpperCase()];
  if (found === undefined) throw new ExpressionError(`guid takes the format D, N, B or P, not '${format}'`);
  return found;
}

export const STRINGS: FactoryFunctions = {
  concat: declare(['any', 'any*'], (parts) =>
    parts.every(isList) ? parts.flat() : parts.map(textOf).join(''),
  ),
  startsWith: declare(['text', 'text'], ([text, part]) => folded(text).startsWith(folded(part))),
  endsWith: declare(['text', 'text'], ([text, part]) => folded(text).endsWith(folded(part))),
  indexOf: declare(['text', 'text'], ([text, part]) => folded(text).indexOf(folded(part))),
  lastIndexOf: declare(['text', 'text'], ([text, part]) => folded(text).lastIndexOf(folded(part))),
  guid: declare(['text?'], ([format = 'D'], { random }) => guid(format, random)),
  replace: declare(['text', 'text', 'text'], (args) => replace(...args)),
  split: declare(['text', 'text'], ([text, separator]) =>
    separator === '' ? [text] : text.split(separator),
  ),
  substring: declare(['text', 'whole', 'whole?'], (args) => substring(...args)),
  toLower: declare(['text'], ([text]) => text.toLowerCase()),
  toUpper: declare(['text'], ([text]) => text.toUpperCase()),
  trim: declare(['text'], ([text]) => text.trim()),
};
