import { WeirError } from '../../../errors.ts';
import type { JsonTable } from '../../../plan/tables/typed.ts';
import type { SourceFile } from '../format-reader.ts';
import { textChunks } from '../text-file.ts';
import { JsonParser, NeedsMoreText } from './json-parser.ts';
import { type Json, JsonFault } from './json-tree.ts';

const MAX_DOCUMENT_MB = 128;

/** Gives true to stop the reading. */
type Visit = (document: Json, line: number) => boolean | undefined;

/** What a reading has shown of a file. */
export interface Sighting {
  readonly form: JsonTable['form'];
  /** The engine can parse the text as it is. */
  readonly isStandard: boolean;
  /** The length of the longest document. */
  readonly longest: number;
  readonly isWhole: boolean;
}

export interface ReadSettings {
  readonly anyEscape: boolean;
  readonly signal: AbortSignal | undefined;
  /** Stops at the first document that ends beyond so many characters. */
  readonly sample?: number;
}

/** Splits text into documents: the values at the top, or the items of the arrays there. */
class Splitter {
  form: JsonTable['form'] = 'lines';
  longest = 0;
  /** The line on which the latest document starts. */
  line = 0;
  /** The characters before the parser's piece. */
  private passed = 0;
  private tops = 0;
  private inArray = false;
  readonly parser: JsonParser;

  constructor(parser: JsonParser) {
    this.parser = parser;
  }

  /** Visits the documents that `more` completes. Gives true if told to stop. */
  feed(more: string, visit: Visit, sample: number): boolean {
    const { parser } = this;
    this.passed += parser.at;
    [parser.text, parser.at] = [parser.text.slice(parser.at) + more, 0];
    for (;;) {
      const { at, line } = parser;
      try {
        if (parser.peek() === '' && !this.inArray) return false;
        const document = this.next();
        if (document === undefined) continue;
        if (visit(document, this.line) || this.passed + parser.at > sample) return true;
      } catch (error) {
        if (!(error instanceof NeedsMoreText)) throw error;
        [parser.at, parser.line] = [at, line];
        return false;
      }
    }
  }

  /** The next document, or undefined for the punctuation between documents. */
  private next(): Json | undefined {
    const { parser } = this;
    const first = parser.peek();
    if (this.inArray ? first !== ']' : !(first === '[' || (first === ',' && this.tops > 0)))
      return this.document();
    parser.at++;
    this.inArray = first === '[';
    if (this.inArray) this.form = 'array';
    if (first !== ']' && this.tops++ > 0) parser.isStandard = false;
    return undefined;
  }

  private document(): Json {
    const { parser } = this;
    const { at, line } = parser;
    const document = parser.value();
    if (this.inArray) {
      parser.endItem(']');
      if (parser.text[parser.at - 1] === ',' && parser.peek() === ']') parser.isStandard = false;
      if (this.tops > 1 && !(document instanceof Map))
        throw new JsonFault('the file holds arrays of bare values', 'a row must be an object', line);
    } else {
      this.tops++;
      if (this.form === 'array') parser.isStandard = false;
      else if (line === this.line || line !== parser.line) this.form = 'documents';
    }
    this.line = line;
    this.longest = Math.max(this.longest, parser.at - at);
    return document;
  }
}

/** Streams the documents of a UTF-8 file. A `JsonFault`, also one of `visit`, gets the file's name and line. */
export async function readDocuments(
  file: SourceFile,
  { anyEscape, signal, sample = Number.POSITIVE_INFINITY }: ReadSettings,
  visit: Visit,
): Promise<Sighting> {
  const parser = new JsonParser(anyEscape);
  const splitter = new Splitter(parser);
  const sighting = (isWhole: boolean): Sighting => {
    const { form, longest } = splitter;
    return { form, longest, isStandard: parser.isStandard, isWhole };
  };
  let waiting = '';
  try {
    for await (const chunk of textChunks(file, {})) {
      signal?.throwIfAborted();
      waiting += chunk;
      const unfinished = parser.text.length - parser.at;
      if (unfinished + waiting.length > MAX_DOCUMENT_MB * 2 ** 20) {
        if (splitter.feed(waiting, visit, sample)) return sighting(false);
        if (parser.at === 0)
          throw new JsonFault(
            `a document is larger than ${MAX_DOCUMENT_MB} MB`,
            'save its rows as one array, or one on each line',
            parser.line,
          );
        waiting = '';
      }
      // A long document is tried again only once its text has doubled. A line's end is never split.
      if (waiting.length <= unfinished || waiting.endsWith('\r')) continue;
      if (splitter.feed(waiting, visit, sample)) return sighting(false);
      waiting = '';
    }
    parser.isLast = true;
    return sighting(!splitter.feed(waiting, visit, Number.POSITIVE_INFINITY));
  } catch (error) {
    if (!(error instanceof JsonFault)) throw error;
    throw new WeirError('bad-json', `${file.name}:${error.line ?? splitter.line}: ${error.message}`, {
      hint: error.hint,
    });
  }
}
