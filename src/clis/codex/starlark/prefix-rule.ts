import { MAX_NESTING } from '../../../basics/limits.ts';
import { didYouMean } from '../../../text/suggest.ts';
import { Mistake, type Token } from './scan.ts';

const PARAMETERS = ['pattern', 'decision', 'match', 'not_match', 'justification'];
const DECISIONS = ['allow', 'prompt', 'forbidden'];

/** The value of strings, numbers and lists, with escapes as typed. Undefined for what only Starlark can work out. */
function literalOf(tokens: Token[]): unknown {
  const parts = tokens.map(({ kind, text, depth }, index) => {
    if (kind === 'string') return /^["']/.test(text) ? JSON.stringify(text.replace(/^("""|'''|.)(.*)\1$/s, '$2')) : '?';
    if (text === ',' && tokens[index + 1]?.text === ']') return '';
    return depth > MAX_NESTING ? '?' : text;
  });
  try {
    return JSON.parse(parts.join(''));
  } catch {
    return undefined;
  }
}

const isString = (value: unknown): value is string => typeof value === 'string';
const isFilledList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isPattern = (value: unknown): value is (string | string[])[] =>
  isFilledList(value) && value.every((word) => isString(word) || (isFilledList(word) && word.every(isString)));

/** Undefined where quoting or a program's path makes it hard to tell. */
function fits(pattern: (string | string[])[], example: unknown): boolean | undefined {
  const words = isString(example) ? example.trim().split(/\s+/) : [example].flat();
  if (/["'\\#]/.test(`${pattern}${words}`) || String(words[0]).includes('/')) return undefined;
  return pattern.every((choices, index) => [choices].flat().some((choice) => choice === words[index]));
}

function argumentsOf(call: Token[]): Map<string, Token[]> {
  const groups: Token[][] = [[]];
  for (const token of call.slice(2, -1)) {
    if (token.text === ',' && token.depth === 1) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  const named = new Map<string, Token[]>();
  for (const [index, group] of groups.entries()) {
    const [first, second] = group;
    if (!first) continue;
    const [name = '', value] = second?.text === '=' ? [first.text, group.slice(2)] : [PARAMETERS[index], group];
    if (!PARAMETERS.includes(name)) {
      const fix = `Use only ${PARAMETERS.join(', ')}.${didYouMean(name, PARAMETERS)}`;
      throw new Mistake(first.offset, `An unknown argument "${name}"`, fix);
    }
    if (named.has(name) || value.length === 0) throw new Mistake(first.offset, `"${name}" must have one value`);
    named.set(name, value);
  }
  return named;
}

/** For the tokens of one whole `prefix_rule(...)`. Throws a Mistake for an argument that Codex rejects. */
export function checkPrefixRule(call: Token[]): void {
  if (call.some(({ text }) => text === '*')) return;
  const given = argumentsOf(call);
  const mistake = (name: string, cause: string, fix: string): Mistake =>
    new Mistake((given.get(name) ?? call)[0]?.offset ?? 0, cause, fix);
  const [pattern, decision, match, notMatch, why] = PARAMETERS.map((name) => literalOf(given.get(name) ?? []));

  if (!given.has('pattern') || (pattern !== undefined && !isPattern(pattern))) {
    throw mistake('pattern', 'A rule without a list of words as its pattern', 'Write it as pattern=["git", "push"].');
  }
  if (decision !== undefined && !DECISIONS.some((known) => known === decision)) {
    throw mistake('decision', `The decision ${JSON.stringify(decision)}`, 'Use "allow", "prompt" or "forbidden".');
  }
  if (isString(why) && why.trim() === '') throw mistake('justification', 'An empty justification', 'Remove it.');
  if (!isPattern(pattern)) return;
  for (const [name, examples, wrong] of [
    ['match', match, false],
    ['not_match', notMatch, true],
  ] as const) {
    if (Array.isArray(examples) && examples.some((example) => fits(pattern, example) === wrong)) {
      throw mistake(name, `An example in "${name}" that the pattern contradicts`, 'Correct it or the pattern.');
    }
  }
}
