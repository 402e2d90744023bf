import { refusalAt } from '../../basics/errors.ts';
import { MAX_NESTING } from '../../basics/limits.ts';
import { type KeyPath, lineFinder } from '../../documents/json-read.ts';
import { parseToml } from '../../documents/toml.ts';
import type { ParsedFile } from './field.ts';

/** A comment, a string of any of the four kinds, or a bare word. */
const TOKEN = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|[\w-]+/g;

export function tomlSource(text: string, file: string): ParsedFile {
  const { value, problem } = parseToml(text, { maxDepth: MAX_NESTING });
  if (problem) throw refusalAt(file, problem);
  return { file, value, lineOf: (path) => lineFinder(text)(offsetOf(text, path)) };
}

/** The library keeps no positions, so this finds each key in turn, and counts values for an index. */
function offsetOf(text: string, path: KeyPath): number {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  let at = -1;
  for (const step of path) {
    const spellings = [step, `"${step}"`, `'${step}'`];
    const isKey = ({ 0: token, index }: RegExpExecArray, position: number): boolean =>
      position > at && spellings.includes(token) && /^[ \t]*[=.\]]/.test(text.slice(index + token.length));
    const next = typeof step === 'number' ? at + 1 + step : tokens.findIndex(isKey);
    if (!tokens[next]) break;
    at = next;
  }
  return tokens[at]?.index ?? 0;
}
