import { orRefusal, Refusal } from '../../basics/errors.ts';
import type { KeyPath } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';
import { clipped } from '../../text/quote.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { didYouMean } from '../../text/suggest.ts';

/** A parsed file, whatever its syntax. */
export interface ParsedFile {
  file: string;
  value: Json | undefined;
  /** The line of the key or element at this path, or of the nearest one above it that exists. */
  lineOf(path: KeyPath): number;
}

/** Text from a file, fit for a message. It is masked before it is cut, as half a secret is not recognised. */
export const quoted = (text: string): string => `"${clipped(maskSecrets(text), 120)}"`;

export const repeatedKey = (place: string, key: string): Refusal =>
  new Refusal(`${place}: the key ${quoted(key)} appears twice, so one would be lost.`, 'Merge the two into one.');

/** One value of a file. Each accessor checks its type, and refuses with the file and line. */
export class Field {
  constructor(
    private readonly source: ParsedFile,
    readonly value: Json | undefined,
    private readonly path: KeyPath = [],
  ) {}

  get isMap(): boolean {
    return isObject(this.value);
  }

  /** A YAML key with nothing after it reads as null, which counts as absent. */
  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  private get name(): string {
    const key = quoted(this.path.findLast((step) => typeof step === 'string') ?? 'the file');
    return typeof this.path.at(-1) === 'number' ? `an entry of ${key}` : key;
  }

  fail(cause: string, fix?: string): never {
    throw new Refusal(`${this.source.file}:${this.source.lineOf(this.path)}: ${cause}`, fix);
  }

  /** Runs `action`, and gives any Refusal of it this value's file and line. */
  placing<T>(action: () => T): T {
    const result = orRefusal(action);
    return result instanceof Refusal ? this.fail(result.message, result.fix) : result;
  }

  has(key: string): boolean {
    return valueAt(this.value, [key]) !== undefined;
  }

  get(key: string): Field {
    return new Field(this.source, valueAt(this.value, [key]), [...this.path, key]);
  }

  keys(): string[] {
    if (!this.isSet) return [];
    if (!this.isMap) this.fail(`${this.name} must be a map of keys and values.`, 'Put its keys under it.');
    return Object.keys(this.value as object);
  }

  /** Refuses any other key: a misspelt `deny` must not pass in silence. */
  only(known: readonly string[]): this {
    const key = this.keys().find((name) => !known.includes(name));
    if (key === undefined) return this;
    const fix = `The keys here are: ${known.join(', ')}.`;
    return this.get(key).fail(`unknown key ${quoted(key)}.${didYouMean(key, known)}`, fix);
  }

  /** For a format that gains keys over time: returns the other keys, and refuses only a likely misspelling. */
  others(known: readonly string[]): string[] {
    const others = this.keys().filter((key) => !known.includes(key));
    for (const key of others) this.get(key).refuseTypo(key, known, 'key');
    return others;
  }

  /** Where unknown names are legal, one that is a slip away from a known name is still a mistake. */
  refuseTypo(word: string, known: readonly string[], noun: string): void {
    const alike = known.filter((name) => Math.abs(name.length - word.length) < 3);
    const hint = known.includes(word) ? '' : didYouMean(word, alike);
    if (hint) this.fail(`unknown ${noun} ${quoted(word)}.${hint}`, 'Correct it, or remove it.');
  }

  items(): Field[] {
    if (!this.isSet) return [];
    if (!Array.isArray(this.value)) this.fail(`${this.name} must be a list.`, 'Put it in square brackets.');
    return this.value.map((value, index) => new Field(this.source, value, [...this.path, index]));
  }

  text(): string {
    if (this.value === undefined) this.fail(`${this.name} is missing.`, 'Add it.');
    if (this.value === null || this.value === '') this.fail(`${this.name} is empty.`, 'Fill it in, or remove it.');
    if (typeof this.value !== 'string') this.fail(`${this.name} must be text.`, 'Write one value, in quotes.');
    return this.value;
  }

  oneOf<T extends string>(known: readonly T[], noun: string): T {
    const text = this.text();
    if (known.includes(text as T)) return text as T;
    return this.fail(`unknown ${noun} ${quoted(text)}.${didYouMean(text, known)}`, `Use one of: ${known.join(', ')}.`);
  }

  /** Every format that has a version is at 1. */
  versionOne(): void {
    if (this.value === 1) return;
    const fix = `Set ${this.name} to the number 1, without quotes.`;
    if (this.value === undefined) this.fail(`${this.name} is missing.`, fix);
    this.fail(`${this.name} is not 1, the only version that this release reads.`, fix);
  }
}
