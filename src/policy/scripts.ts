import { posix } from 'node:path';
import type { Rule } from './rule.ts';

export const INTERPRETER = /^(?:(?:ba|z|da|k|fi)?sh|source|\.|node|tsx|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const WORD = /(?:'[^']*'|"[^"]*"|\\.|\S)+/g;
const QUOTED = /'([^']*)'|"([^"$`]*)"|\\(.)/g;

/**
 * The repository script that a shell pattern runs, directly or through an interpreter, relative to a checkout.
 * It holds a `*` if the pattern's path does.
 */
export function grantedScript(pattern: string): string | undefined {
  if (!/[./]/.test(pattern)) return undefined;
  const words: string[] = pattern.match(WORD) ?? [];
  const [first = '', ...rest] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
  const interpreted = INTERPRETER.test(posix.basename(first));
  // After one of these options comes code or a module's name, not a script.
  const inline = first.endsWith('sh') ? /^-\w*c$/ : /^-[cemp]$/;
  const operand = rest.findIndex((word) => !word.startsWith('-') || inline.test(word));
  const typed = interpreted ? (rest[operand] ?? '') : first;
  const word = typed.replace(QUOTED, '$1$2$3');
  const isLiteral = !/[$`;&|<>()]/.test(typed.replace(QUOTED, ''));
  if (!isLiteral || !(interpreted ? /\/|\.\w+$/ : /\//).test(word) || /^[-/~*]|^\w:/.test(word)) return undefined;
  const path = posix.normalize(word);
  return path.startsWith('../') || path.endsWith('/') ? undefined : path;
}

export const scriptOf = ({ effect, tool, pattern, script }: Rule): string | undefined =>
  effect === 'allow' && tool === 'shell' ? (script ?? grantedScript(pattern)) : undefined;

export const scriptsOf = (rules: readonly Rule[]): string[] => [
  ...new Set(rules.flatMap((rule) => scriptOf(rule) ?? [])),
];
