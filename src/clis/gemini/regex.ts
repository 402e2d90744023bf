import { RE2JS } from 're2js';
import { remembering } from '../../basics/remembering.ts';
import { LONGEST_PATTERN, shapesOf } from './regex-shapes.ts';

const MOST_STEPS = 2000;
const TOO_LARGE = 'its pattern is too large. Use smaller counts';

/** Gemini CLI uses this engine too, which takes linear time. Throws for bad syntax. */
const compile = remembering((regex: string) => RE2JS.compile(regex));

export const regexFinds = (regex: string, text: string): boolean => compile(regex).test(text);

/** Whether Gemini CLI takes it for a nested repeat: `(a+)*`, but also `(git .*)?` and `(?:a|b)+`. */
function looksNested(written: string): boolean {
  const first = written.search(/\([^()]*[*+?{]/);
  return first >= 0 && /\)[*+?{]/.test(written.slice(first));
}

/** About how many steps the counts make, so that `(a long text){1000}` is never compiled. */
const repeatsOf = (regex: string): number =>
  Array.from(regex.matchAll(/(\)?)\{(?:\d+,)?(\d+),?\}/g)).reduce(
    (sum, [, group, count]) => sum + Number(count) * (group ? regex.length : 1),
    0,
  );

/** Why Gemini CLI drops the rule that has this expression, of which the user wrote `written`. */
export function whyDropped(regex: string, written: string): string | undefined {
  if (regex.length > LONGEST_PATTERN) return `its pattern is over ${LONGEST_PATTERN} characters long. Split it`;
  if (looksNested(written))
    return 'its pattern has a quantifier on a group, after another inside one. Write `(x|)` for an optional group';
  // Compiling thousands would take longer than all the rest of a command.
  if (shapesOf(regex).isPlain && regex.length < MOST_STEPS - 50) return undefined;
  if (repeatsOf(regex) > 10 * MOST_STEPS) return TOO_LARGE;
  try {
    return compile(regex).programSize() > MOST_STEPS ? TOO_LARGE : undefined;
  } catch {
    return 'its pattern is not valid in RE2, which has no lookahead, lookbehind or backreference';
  }
}
