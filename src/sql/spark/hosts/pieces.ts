import { string } from '../quote.ts';

/** The text with each `piece` put through `change`. The pattern's matches must cover all of the text. */
export function byPieces(text: string, pattern: string, change: string): string {
  return `array_join(transform(regexp_extract_all(${text}, ${string(`(?s)${pattern}`)}, 0), piece -> ${change}), '')`;
}
