import { posix } from 'node:path';
import type { Rule } from './rule.ts';

export const INTERPRETER = /^(?:(?:ba|z|da|k|fi)?sh|source|\.|node|tsx|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const WORD = /'([^']*)'|"([^"]*)"|((?:\\.|\S)+)/g;

/**
 * The repository script that a shell pattern runs, directly or through an interpreter, relative to a checkout.
 * It holds a `*` if the pattern's path does.
 */
export function grantedScript(pattern: string): string | undefined {
  if (!/[./]/.test(pattern)) return undefined;
  const words = Array.from(pattern.matchAll(WORD), ([, single, double, bare]) => single ?? double ?? bare ?? '');
  const [first = '', ...rest] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
  const interpreted = INTERPRETER.test(posix.basename(first));
  const operand = rest.findIndex((word) => !/^-(?![cemp]$)/.test(word));
  const word = interpreted ? (rest[operand] ?? '') : first;
  if (!(interpreted ? /\/|\.\w+$/ : /\//).test(word) || /^[-/~*]|^\w:|[$`=;&|<>()]/.test(word)) return undefined;
  const path = posix.normalize(word.replaceAll('\\ ', ' '));
  return path.startsWith('../') || path.endsWith('/') ? undefined : path;
}

export const scriptOf = ({ effect, tool, pattern, script }: Rule): string | undefined =>
  effect === 'allow' && tool === 'shell' ? (script ?? grantedScript(pattern)) : undefined;

export const scriptsOf = (rules: readonly Rule[]): string[] => [
  ...new Set(rules.flatMap((rule) => scriptOf(rule) ?? [])),
];
