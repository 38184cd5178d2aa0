import { type FactoryObject, type FactoryValue, isList, isRecord } from '../../factory-expressions/values.ts';
import { redact } from '../../secrets.ts';

export const HIDDEN = '***';

export const SECRET_NAME =
  /pass(word|wd|phrase)|pwd|secret|token|credential|authori[sz]ation|(api|access|account|private|auth|function|subscription).?key|conn(ection)?.?str|cookie|^pfx$|^sas|sas$/i;
/** A password in a URL, and a key in a query or a connection string. */
const SECRET_TEXT =
  /(?<=:\/\/[^\s/:@]{0,99}:)[^\s/@]+(?=@)|(?<=\b(?:password|pwd|sig|code|token|secret|(?:api_?|account)?key)=)[^\s;&'"]+/gi;
/** Shorter texts of an answer would hide ordinary words in messages. */
const SHORTEST_IN_ANSWER = 12;
const SHORTEST = 3;

/** Keeps a run's secrets out of what is written down of it. */
export class Secrets {
  private readonly known = new Set<string>();

  /** Learns each text in a value that is known to be secret. */
  hide(value: FactoryValue, shortest = SHORTEST): void {
    if (typeof value === 'string' && value.length >= shortest) this.known.add(value);
    else if (typeof value === 'object' && value !== null)
      for (const item of Object.values(value)) this.hide(item, shortest);
  }

  /** Any long text of a server's answer may be a token. */
  hideInAnswer(answer: FactoryValue): void {
    this.hide(answer, SHORTEST_IN_ANSWER);
  }

  /** Learns the secrets among parameters, by their types and names, and gives the parameters without them. */
  hideParameters(values: FactoryObject, declared: FactoryObject = {}): FactoryObject {
    const hidden = (value: FactoryValue): FactoryValue => {
      if (isList(value)) return value.map(hidden);
      if (isRecord(value)) return this.hideParameters(value);
      return typeof value === 'bigint'
        ? String(value)
        : typeof value === 'string'
          ? this.clean(value)
          : value;
    };
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => {
        const isSecure = [declared[name], value].some(
          (each) => isRecord(each) && /^securestring$/i.test(String(each.type)),
        );
        if (!isSecure && !SECRET_NAME.test(name)) return [name, hidden(value)];
        this.hide(value);
        return [name, HIDDEN];
      }),
    );
  }

  clean(text: string): string {
    // The longest go first, as one that has lost a part would no longer be found.
    const found = [...this.known]
      .filter((secret) => text.includes(secret))
      .sort((a, b) => b.length - a.length);
    const cleaned = found.reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text);
    return redact(cleaned).replace(SECRET_TEXT, HIDDEN);
  }
}
