import { posix } from 'node:path';
import type { Rule } from '../model/rule.ts';
import { toWord } from './shell/word.ts';
import { peelWrappers } from './shell/wrappers.ts';

export const INTERPRETER = /^(?:(?:ba|z|da|k|fi)?sh|source|\.|node|tsx|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
/** Package managers' ways to start a program or a script. */
const RUNNER = /^(?:npx|bunx|(?:uv|poetry|pipenv|pdm|deno|bun) run|(?:pnpm|yarn|npm|bundle) exec)(?: -[\w=-]*)* /;
/** As most grants start, with nothing to unwrap or normalise. */
const PLAIN_SCRIPT = /^(?:\.?\w[\w.-]*\/)+\w[\w-]*\.sh(?= |$)/;
const WORD = /(?:'[^']*'|"[^"]*"|\\.|\S)+/g;
const QUOTED = /'([^']*)'|"([^"$`]*)"|\\(.)/g;

/**
 * The repository script that a shell pattern runs, directly or through a wrapper, runner or interpreter, relative to a checkout.
 * It holds a `*` if the pattern's path does.
 */
export function grantedScript(pattern: string): string | undefined {
  if (!/[./]/.test(pattern)) return undefined;
  const plain = PLAIN_SCRIPT.exec(pattern)?.[0];
  if (plain) return plain;
  const typedWords: string[] = pattern.match(WORD) ?? [];
  const command = typedWords.slice(typedWords.findIndex((word) => !/^\w+=/.test(word))).map((text) => toWord({ text }));
  const unwrapped = (peelWrappers(command).at(-1)?.words ?? command).map(({ text }) => text);
  const runner = RUNNER.exec(unwrapped.join(' '))?.[0].trim().split(' ').length ?? 0;
  const [first = '', ...rest] = unwrapped.slice(runner);
  if (runner > 0 && /^[\w-]+\.(?:py|[cm]?[jt]s|rb|sh)$/.test(first)) return first;
  const interpreted = INTERPRETER.test(posix.basename(first));
  // After one of these options comes code or a module's name, not a script.
  const inline = first.endsWith('sh') ? /^-\w*c$/ : /^-[cemp]$/;
  const operand = rest.findIndex((word) => !word.startsWith('-') || inline.test(word));
  const typed = interpreted ? (rest[operand] ?? '') : first;
  const word = typed.replace(QUOTED, '$1$2$3');
  const isLiteral = !/[$`;&|<>()]/.test(typed.replace(QUOTED, ''));
  if (!isLiteral || !(interpreted ? /\/|\.\w+$/ : /\//).test(word) || /^[-/~*@]|^\w:/.test(word)) return undefined;
  const path = posix.normalize(word);
  return path.startsWith('../') || path.endsWith('/') ? undefined : path;
}

export const scriptOf = ({ effect, tool, pattern, script }: Rule): string | undefined =>
  effect === 'allow' && tool === 'shell' ? (script ?? grantedScript(pattern)) : undefined;

export const scriptsOf = (rules: readonly Rule[]): string[] => [
  ...new Set(rules.flatMap((rule) => scriptOf(rule) ?? [])),
];
