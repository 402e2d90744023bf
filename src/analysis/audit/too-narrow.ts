import type { Rule } from '../../model/rule.ts';

/** Alone, these print the environment or run what is piped in, so an exact rule is meant. */
const MEANT_ALONE = /^(?:env|printenv|set|export|declare|(?:ba|z|da)?sh)$/;

const SUBCOMMAND = '(?: [a-z][a-z:-]*)';
const TWO_LEVELS = 'gh|glab|aws|az|gcloud|docker (?:compose|system|volume|image)|git (?:stash|remote|worktree|reflog)';
/** What follows these is a file or a name, so `rm build` is complete. */
const TAKES_OPERANDS = 'rm|rmdir|cat|ls|cd|touch|mkdir|less|head|tail|echo|kill|killall|pkill|dropdb|ssh';
const OPTIONS = '(?: --?[a-zA-Z0-9][\\w-]*){0,8}';
const STARTS = [
  `(?:${TWO_LEVELS})${SUBCOMMAND}{1,2}`,
  'chmod(?: -R)? (?:\\d{3,4}|\\w?\\+\\w)',
  `(?:${TAKES_OPERANDS})`,
  `(?!(?:${TAKES_OPERANDS}) )[\\w.-]+${SUBCOMMAND}?`,
];
/** A program, its subcommands and its options, with no operand that would make the command complete. */
const NO_OPERAND = new RegExp(`^(?:${STARTS.join('|')})${OPTIONS}$`);

/** An exact ask or deny that reads as the start of a command, such as `git push`. */
export const isTooNarrow = ({ effect, tool, pattern }: Rule): boolean =>
  effect !== 'allow' && tool === 'shell' && NO_OPERAND.test(pattern) && !MEANT_ALONE.test(pattern);

export const widened = (rule: Rule): Rule => (isTooNarrow(rule) ? { ...rule, pattern: `${rule.pattern} *` } : rule);
