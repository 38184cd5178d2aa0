import { FORMS, type Form, type LineShape, type ShapeQuestion } from '../../plan/tables/line-shape.ts';
import { accepts, filled, formAutomaton, type State } from './field-forms.ts';
import { BLOCK_ROOM, lineBlocks } from './line-blocks.ts';
import { LineMatcher } from './line-matcher.ts';
import { lastRowEnd, RowEnds } from './row-ends.ts';

interface Candidate {
  readonly form: Form;
  readonly start: State;
}

/** The blocks that make a first guess. */
const HEAD_BLOCKS = 2;
/** A matcher takes about as long to build as so many lines take to look at. */
const LINES_PER_MATCHER = 16;

function candidatesOf({ table, types }: ShapeQuestion, field: number, hasBreaks: boolean): Candidate[] {
  const mustBeFilled = typeof table.emptyRows === 'object' && table.emptyRows.filledField === field;
  // Telling the rows apart takes a step for each quote, which is too slow where every field has two.
  return FORMS.filter((form) => !hasBreaks || form !== 'quoted').flatMap((form) => {
    const start = formAutomaton(form, types[field], table.delimiter, hasBreaks);
    return start === undefined ? [] : [{ form, start: mustBeFilled ? filled(start) : start }];
  });
}

/** The fields as they are written, with their quotes. */
function writtenFields(line: string, delimiter: string): string[] {
  const fields: string[] = [];
  let isOpen = false;
  for (const piece of line.split(delimiter)) {
    fields.push(isOpen ? fields.pop() + delimiter + piece : piece);
    if (piece.split('"').length % 2 === 0) isOpen = !isOpen;
  }
  return fields;
}

/** Finds the narrowest shape that all lines of a table have. */
export class ShapeFinder {
  readonly question: ShapeQuestion;
  /** Those at the ends of the files read so far. A shape allows no others. */
  emptyLines = 0;
  private hasBreaks = false;
  private blocks: AsyncGenerator<Buffer | undefined>;
  /** For each field, the forms that no line has ruled out. Undefined once a line fits none. */
  private candidates: Candidate[][] | undefined;
  private matcher: LineMatcher | undefined;
  private linesSinceMatcher = 0;
  private sawOpenQuote = false;

  constructor(question: ShapeQuestion) {
    this.question = question;
    this.blocks = this.start();
  }

  /** The shape of the lines read so far; undefined where they have none. */
  get shape(): LineShape | undefined {
    const forms = this.candidates?.map(([narrowest]) => (narrowest as Candidate).form);
    return forms && { forms, hasBreaks: this.hasBreaks };
  }

  /** A file that cannot be read has no shape, and is left for the scan to report. */
  async read(reach: 'head' | 'rest', signal: AbortSignal | undefined): Promise<void> {
    for (let count = 0; this.candidates && (reach === 'rest' || count < HEAD_BLOCKS); count++) {
      signal?.throwIfAborted();
      const { done, value } = await this.blocks.next().catch(() => ({ done: false, value: undefined }));
      if (done) return;
      if (value === undefined) this.candidates = undefined;
      else this.widenFor(value);
      if (this.linesSinceMatcher > 0) this.renewMatcher();
      if (this.sawOpenQuote && !this.hasBreaks) {
        await this.close();
        this.hasBreaks = true;
        this.blocks = this.start();
        count = -1;
      }
    }
  }

  async close(): Promise<void> {
    await this.blocks.return(undefined);
  }

  private start(): AsyncGenerator<Buffer | undefined> {
    const { question, hasBreaks } = this;
    this.emptyLines = 0;
    this.matcher = undefined;
    this.candidates = Array.from({ length: question.table.width }, (_, field) =>
      candidatesOf(question, field, hasBreaks),
    );
    return lineBlocks({ ...question.table, hasBreaks }, Buffer.allocUnsafe(BLOCK_ROOM), (count) => {
      this.emptyLines += count;
    });
  }

  /** Halves the lines, so that only those that the matcher refuses are looked at one by one. */
  private widenFor(lines: Buffer): void {
    const { hasBreaks } = this;
    if (this.candidates === undefined || this.matcher?.matches(lines, hasBreaks)) return;
    const middle =
      lastRowEnd(lines.subarray(0, lines.length >> 1), hasBreaks) || new RowEnds(lines, hasBreaks).next();
    if (middle === 0 || middle === lines.length) this.widenForLine(lines.toString('latin1'));
    else for (const half of [lines.subarray(0, middle), lines.subarray(middle)]) this.widenFor(half);
  }

  private widenForLine(line: string): void {
    const { delimiter, lineEnd, width } = this.question.table;
    const fields = line.endsWith(lineEnd) ? writtenFields(line.slice(0, -lineEnd.length), delimiter) : [];
    const left = this.candidates?.map((each, field) =>
      each.filter(({ start }) => accepts(start, fields[field] ?? '')),
    );
    const fits = fields.length === width && left?.every(({ length }) => length > 0);
    this.candidates = fits ? left : undefined;
    this.sawOpenQuote = line.split('"').length % 2 === 0;
    if (++this.linesSinceMatcher >= LINES_PER_MATCHER) this.renewMatcher();
  }

  private renewMatcher(): void {
    const { delimiter, lineEnd } = this.question.table;
    const starts = this.candidates?.map(([narrowest]) => (narrowest as Candidate).start);
    this.matcher = starts && new LineMatcher(starts, delimiter, lineEnd);
    this.linesSinceMatcher = 0;
  }
}
