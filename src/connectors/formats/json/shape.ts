import { type Json, JsonFault, JsonNumber } from './json-tree.ts';
import { isPlainMoment } from './moments.ts';
import { NumberShape } from './number-shape.ts';

/** All that one place in the documents has held. */
export class Shape {
  hasStrings = false;
  /** Whether every string could be read as such, if it were declared so. */
  readonly allAre = { date: true, timestamp: true };
  hasBooleans = false;
  numbers: NumberShape | undefined;
  /** The shape of the arrays' items. */
  items: Shape | undefined;
  /** In the order in which they first appear. */
  fields: Map<string, Shape> | undefined;

  /** How many kinds of value, null aside. */
  get kinds(): number {
    return [this.hasStrings, this.hasBooleans, this.numbers, this.items, this.fields].filter(Boolean).length;
  }

  add(value: Json): void {
    if (typeof value === 'string') this.addString(value);
    else if (typeof value === 'boolean') this.hasBooleans = true;
    else if (value instanceof JsonNumber) this.ownNumbers().add(value.text);
    else if (Array.isArray(value)) {
      const items = this.ownItems();
      for (const item of value) items.add(item);
    } else if (value !== null) {
      this.fields ??= new Map();
      for (const [key, item] of value) this.field(key).add(item);
    }
  }

  /** Adds a whole document. Either all are objects, or none is. */
  addDocument(document: Json): undefined {
    this.add(document);
    if (this.fields !== undefined && this.kinds > 1)
      throw new JsonFault('some documents are objects and others are not', 'a row must be an object');
  }

  merge({ hasStrings, allAre, hasBooleans, numbers, items, fields }: Shape): void {
    this.hasStrings ||= hasStrings;
    this.allAre.date &&= allAre.date;
    this.allAre.timestamp &&= allAre.timestamp;
    this.hasBooleans ||= hasBooleans;
    if (numbers) this.ownNumbers().merge(numbers);
    if (items) this.ownItems().merge(items);
    if (fields) this.fields ??= new Map();
    for (const [key, field] of fields ?? []) this.field(key).merge(field);
  }

  private addString(text: string): void {
    this.hasStrings = true;
    this.allAre.date &&= isPlainMoment(text, 'date');
    this.allAre.timestamp &&= isPlainMoment(text, 'timestamp');
  }

  private ownNumbers(): NumberShape {
    this.numbers ??= new NumberShape();
    return this.numbers;
  }

  private ownItems(): Shape {
    this.items ??= new Shape();
    return this.items;
  }

  private field(key: string): Shape {
    const known = this.fields?.get(key);
    if (known !== undefined) return known;
    const field = new Shape();
    this.fields?.set(key, field);
    return field;
  }
}
