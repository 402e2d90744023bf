// The values and built-in functions that people use in rules files. Anything else is `Unknown`, never a guess.

export type Value = string | number | boolean | null | Value[] | Map<Value, Value> | Callable;
export type Callable = (args: Value[], named: Map<string, Value>, offset: number) => Value;

/** Only Starlark itself can work this out. */
class Unknown extends Error {}

export function unknown(): never {
  throw new Unknown();
}

const LONGEST = 10_000;

/** A loop that doubles a list or a string must not fill the memory. */
const bounded = <T extends string | Value[]>(value: T): T => (value.length > LONGEST ? unknown() : value);

export const textOf = (value: Value | undefined): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : unknown();

export const itemsOf = (value: Value | undefined): Value[] =>
  Array.isArray(value) ? [...value] : value instanceof Map ? [...value.keys()] : unknown();

export const sizeOf = (value: Value): number =>
  Array.isArray(value) || typeof value === 'string' ? value.length : value instanceof Map ? value.size : 0;

export const isTrue = (value: Value): boolean => (typeof value === 'object' ? sizeOf(value) > 0 : Boolean(value));

const scalar = (value: Value): Value => (value !== null && typeof value === 'object' ? unknown() : value);

/** Puts `valueFor(name)` in place of each match of `holes`. */
export function fill(text: string, holes: RegExp, valueFor: (name: string) => Value | undefined): string {
  let length = text.length;
  return text.replace(holes, (hole, name?: string) => {
    const value = name === undefined ? hole.charAt(0) : textOf(valueFor(name));
    length += value.length;
    return length > LONGEST ? unknown() : value;
  });
}
export const BRACES = /\{\{|\}\}|\{([^{}]*)\}/g;

export const OPERATORS: Record<string, (a: Value, b: Value) => Value> = {
  '+': (a, b) => {
    if (typeof a === 'number' && typeof b === 'number') return a + b;
    if (typeof a === 'string' && typeof b === 'string') return bounded(a + b);
    return Array.isArray(a) && Array.isArray(b) ? bounded([...a, ...b]) : unknown();
  },
  '%': (a, b) => {
    const values = Array.isArray(b) ? [...b] : [b];
    return typeof a === 'string'
      ? fill(a, /%%|%(.)/g, (kind) => (/[sd]/.test(kind) ? values.shift() : null))
      : unknown();
  },
  '==': (a, b) => scalar(a) === scalar(b),
  '!=': (a, b) => scalar(a) !== scalar(b),
  in: (a, b) => (typeof b === 'string' ? b.includes(textOf(a)) : itemsOf(b).includes(scalar(a))),
};

export function elementOf(whole: Value, key: Value): Value {
  const found = whole instanceof Map ? whole.get(key) : typeof key === 'number' ? itemsOf(whole).at(key) : undefined;
  return found === undefined ? unknown() : found;
}

function methodsOf(self: Value): Record<string, Callable> {
  if (typeof self === 'string') {
    return {
      split: ([at, limit]) => {
        if (limit !== undefined) return unknown();
        return at === undefined ? self.split(/\s+/).filter(Boolean) : self.split(textOf(at));
      },
      join: ([items]) =>
        itemsOf(items)
          .map(textOf)
          .reduce((all, next, at) => bounded(at ? all + self + next : next), ''),
      format: (args, named) => {
        const rest = [...args];
        return fill(self, BRACES, (name) => (name === '' ? rest.shift() : (named.get(name) ?? args[Number(name)])));
      },
    };
  }
  if (self instanceof Map) {
    return {
      items: () => [...self],
      keys: () => [...self.keys()],
      values: () => [...self.values()],
      get: ([key = null, otherwise = null]) => (self.has(key) ? elementOf(self, key) : otherwise),
    };
  }
  if (!Array.isArray(self)) return {};
  const extend = (items: Value[]): null => {
    bounded(self).push(...items);
    return null;
  };
  return { append: extend, extend: ([items]) => extend(itemsOf(items)) };
}

export const methodOf = (self: Value, name: string): Callable =>
  new Map(Object.entries(methodsOf(self))).get(name) ?? unknown();

export const BUILT_IN: Record<string, Value> = {
  True: true,
  False: false,
  None: null,
  list: ([items = []]) => itemsOf(items),
  str: ([value]) => textOf(value),
  len: ([value]) => (typeof value === 'string' ? value : itemsOf(value)).length,
};

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', f: '\f', v: '\v' };

/** The text of a string token. An unknown escape, such as `\q`, keeps its backslash. */
export function unquote(token: string): string {
  const [, prefix = '', , body = ''] = /^([rfb]*)("""|'''|.)(.*)\2$/s.exec(token) ?? [];
  if (prefix.includes('r') || !body.includes('\\')) return body;
  return body.replace(/\\(?:(x\w{2}|u\w{4}|U\w{8})|([0-7]{1,3})|(\r?\n)|(.))/g, (all, hex, octal, newline, other) => {
    if (newline) return '';
    if (other) return ESCAPES[other] ?? (/["'\\]/.test(other) ? other : all);
    const code = hex ? Number.parseInt(hex.slice(1), 16) : Number.parseInt(octal, 8);
    return code <= 0x10ffff ? String.fromCodePoint(code) : unknown();
  });
}
