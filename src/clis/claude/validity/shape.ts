import type { KeyPath } from '../../../documents/json-read.ts';
import { isObject } from '../../../documents/json-value.ts';
import type { Json, JsonObject } from '../../../model/entry.ts';
import { didYouMean } from '../../../text/suggest.ts';

export const KINDS = {
  string: 'a string',
  number: 'a number',
  true: 'true',
  false: 'false',
  object: 'an object',
  list: 'a list',
  null: 'null',
};
export type Kind = keyof typeof KINDS;

/** What a value must be for its file to be read. Each limit binds only the kind of value that it is about. */
export interface Shape {
  kinds?: Kind[];
  words?: string[];
  pattern?: string;
  url?: true;
  /** Of a string or a list. */
  shortest?: number;
  longest?: number;
  whole?: true;
  least?: number;
  above?: number;
  most?: number;
  element?: Shape;
  keys?: Record<string, Shape>;
  /** For a key that is not in `keys`. */
  others?: Shape;
  needs?: string[];
  /** Further shapes for an object, by the value of one of its keys. */
  by?: { key: string; cases: Record<string, Shape> };
}

export interface WrongValue {
  path: KeyPath;
  fix: string;
}

export function kindOf(value: Json): Kind {
  if (value === null || typeof value === 'boolean') return `${value}`;
  return Array.isArray(value) ? 'list' : (typeof value as Kind);
}

function kindsWanted({ kinds = [], words }: Shape): string {
  const choice = words && (words.length > 1 ? `one of ${words.join(', ')}` : `"${words[0]}"`);
  const useful = kinds.filter((kind) => kind !== 'null');
  return useful.map((kind) => (kind === 'string' && choice) || KINDS[kind]).join(' or ');
}

/** Completes "Make it ...". */
function unmetLimit(value: Json, shape: Shape): string | undefined {
  const { kinds, words, pattern, url, shortest = 0, longest = Infinity, whole, least, above, most } = shape;
  if (kinds && !kinds.includes(kindOf(value))) return kindsWanted(shape);
  if (typeof value === 'number') {
    const fits = value >= (least ?? value) && value <= (most ?? value) && (above === undefined || value > above);
    if (fits && (!whole || Number.isInteger(value))) return undefined;
    const limits = Object.entries({ 'at least': least, above, 'at most': most });
    const range = limits.flatMap(([words, limit]) => (limit === undefined ? [] : ` ${words} ${limit}`)).join(' and');
    return `a ${whole ? 'whole ' : ''}number${range.replace(/^ at/, ' of at')}`;
  }
  if (typeof value !== 'string' && !Array.isArray(value)) return undefined;
  if (value.length < shortest) return shortest === 1 ? 'hold something' : `at least ${shortest} long`;
  if (value.length > longest) return `at most ${longest} long`;
  if (typeof value !== 'string') return undefined;
  if (words && !words.includes(value)) return kindsWanted({ kinds: ['string'], words });
  if (url && !URL.canParse(value)) return 'a whole URL';
  return pattern && !new RegExp(pattern).test(value) ? `match ${pattern}` : undefined;
}

const own = <T>(table: Record<string, T> | undefined, key: Json | undefined): T | undefined =>
  table && typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;

function wrongMemberIn(value: JsonObject, { keys, others, needs, by }: Shape, path: KeyPath): WrongValue | undefined {
  const missing = needs?.find((key) => value[key] === undefined);
  if (missing) return { path: [...path, missing], fix: `Add "${missing}".` };
  for (const [key, member] of Object.entries(value)) {
    const wrong = wrongValueIn(member, own(keys, key) ?? others, [...path, key]);
    if (wrong) return wrong;
  }
  return by && wrongValueIn(value, own(by.cases, value[by.key]), path);
}

/** The first thing in a value that does not have its shape. */
export function wrongValueIn(value: Json, shape: Shape | undefined, path: KeyPath): WrongValue | undefined {
  if (!shape) return undefined;
  const wanted = unmetLimit(value, shape);
  if (wanted === '') return { path, fix: 'Remove it.' };
  if (wanted) {
    const hint = shape.words && typeof value === 'string' ? didYouMean(value, shape.words) : '';
    return { path, fix: `Make it ${wanted}, or remove it.${hint}` };
  }
  if (isObject(value)) return wrongMemberIn(value, shape, path);
  if (!Array.isArray(value) || !shape.element) return undefined;
  for (const [index, element] of value.entries()) {
    const wrong = wrongValueIn(element, shape.element, [...path, index]);
    if (wrong) return wrong;
  }
  return undefined;
}
