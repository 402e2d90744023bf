import type { Json } from '../../documents/entry.ts';
import type { Source } from './field.ts';

const KEY = /^([a-z]\w{0,99}):(?: +|$)/;
const ITEM = /^ *- +/;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
/** Text that YAML cannot take for a map, a comment, a number, null or a boolean. */
const PLAIN = /^(?!(?:null|true|false)$)(?!.*(?:: |:$|#))(?:[a-z]|\.\.?\/|~\/)/i;

const scalar = (text: string): Json | undefined =>
  QUOTED.test(text) ? text.slice(1, -1) : PLAIN.test(text) ? text : text === '1' ? 1 : undefined;

function inline(text: string): Json | undefined {
  if (!text.startsWith('[') || !text.endsWith(']')) return scalar(text);
  const parts = text.slice(1, -1).split(',');
  const items = parts.map((part) => (/[[\]{}]/.test(part) ? undefined : scalar(part.trim())));
  return items.every((item) => item !== undefined) ? items : undefined;
}

/**
 * The YAML that most policies are: keys at the top, each with one value or a list of one-line values.
 * It is several times quicker than the library, which gets the file if this returns undefined at any other line.
 */
export function flatSource(text: string, file: string): Source | undefined {
  const keys = new Map<string, { value: Json; line: number; itemLines: number[] }>();
  let list: { value: Json; itemLines: number[] } | undefined;
  let indent = 0;
  for (const [index, untrimmed] of text.split('\n').entries()) {
    if (/^ *(?:#|$)/.test(untrimmed)) continue;
    if (/[^ -~]/.test(untrimmed)) return undefined;
    const line = untrimmed.trimEnd();
    const [lead, key] = KEY.exec(line) ?? ITEM.exec(line) ?? [];
    if (lead === undefined) return undefined;
    const rest = line.slice(lead.length);
    const value = key === undefined ? scalar(rest) : rest === '' ? null : inline(rest);
    if (value === undefined) return undefined;
    if (key !== undefined) {
      if (keys.has(key) || !PLAIN.test(key)) return undefined;
      const entry = { value, line: index + 1, itemLines: [] };
      keys.set(key, entry);
      list = value === null ? entry : undefined;
      continue;
    }
    if (list?.value === null) [list.value, indent] = [[], lead.indexOf('-')];
    if (!list || lead.indexOf('-') !== indent) return undefined;
    (list.value as Json[]).push(value);
    list.itemLines.push(index + 1);
  }
  const [first] = keys.values();
  if (!first) return undefined;
  return {
    file,
    value: Object.fromEntries(Array.from(keys, ([key, { value }]) => [key, value])),
    lineOf([key, index]) {
      const { line, itemLines } = keys.get(String(key)) ?? { line: first.line, itemLines: [] };
      return itemLines[Number(index)] ?? line;
    },
  };
}
