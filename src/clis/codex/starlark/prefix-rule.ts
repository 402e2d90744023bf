import type { Effect } from '../../../model/rule.ts';
import { didYouMean } from '../../../text/suggest.ts';
import { Mistake } from './scan.ts';
import type { Value } from './values.ts';

/** For each word of a command, the words that match. */
export type Pattern = string[][];

const PARAMETERS = ['pattern', 'decision', 'match', 'not_match', 'justification'];
export const DECISIONS = new Map<unknown, Effect>([
  ['allow', 'allow'],
  ['prompt', 'ask'],
  ['forbidden', 'deny'],
]);

const isString = (value: unknown): value is string => typeof value === 'string';
const isFilledList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isPattern = (value: unknown): value is (string | string[])[] =>
  isFilledList(value) && value.every((word) => isString(word) || (isFilledList(word) && word.every(isString)));

export const startsWith = (words: readonly unknown[], pattern: Pattern): boolean =>
  pattern.every((choices, index) => choices.includes(words[index] as string));

/** As a shell splits them, so `.\mvnw` is `.mvnw`. */
const wordsOf = (line: string): string[] =>
  (line.match(/(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s\\'"])+/gs) ?? []).map((word) =>
    word.replace(
      /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs,
      (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\$`])/g, '$1'),
    ),
  );

/** Undefined where a comment or a program's path makes it hard to tell. */
function fits(pattern: Pattern, example: Value): boolean | undefined {
  const words = isString(example) ? wordsOf(example) : [example].flat();
  if (!words.every(isString) || words.some((word) => word.startsWith('#'))) return undefined;
  return startsWith(words, pattern) || (/[/\\]/.test(String(words[0])) ? undefined : false);
}

/** The arguments of one `prefix_rule(...)`. Throws a Mistake, at `offsetOf(argument)`, for one that Codex rejects. */
export function prefixRule(
  args: Value[],
  named: Map<string, Value>,
  offsetOf: (name: string) => number,
): { pattern: Pattern; effect: Effect } {
  const mistake = (name: string, cause: string, fix: string): Mistake => new Mistake(offsetOf(name), cause, fix);
  for (const name of named.keys()) {
    if (PARAMETERS.includes(name)) continue;
    const fix = `Use only ${PARAMETERS.join(', ')}.${didYouMean(name, PARAMETERS)}`;
    throw mistake(name, `an unknown argument "${name}"`, fix);
  }
  const [words, decision, match, notMatch, why] = PARAMETERS.map((name, index) => named.get(name) ?? args[index]);
  if (!isPattern(words)) {
    throw mistake('pattern', 'a rule without a list of words as its pattern', 'Write it as pattern=["git", "push"].');
  }
  const effect = DECISIONS.get(decision ?? 'allow');
  if (!effect) {
    const shown = isString(decision) ? JSON.stringify(decision) : 'that is given';
    throw mistake('decision', `the decision ${shown}`, 'Use "allow", "prompt" or "forbidden".');
  }
  if (isString(why) && why.trim() === '') throw mistake('justification', 'an empty justification', 'Remove it.');
  const pattern = words.map((word) => [word].flat());
  for (const [name, examples, wrong] of [
    ['match', match, false],
    ['not_match', notMatch, true],
  ] as const) {
    if (Array.isArray(examples) && examples.some((example) => fits(pattern, example) === wrong)) {
      throw mistake(
        name,
        `an example in "${name}" that the pattern contradicts`,
        'Correct it or the pattern. It is split as a shell would.',
      );
    }
  }
  return { pattern, effect };
}
