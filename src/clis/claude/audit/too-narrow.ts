import { formatRule, type ParsedRule } from '../rule.ts';

/** Alone, these print the environment or run what is piped in, so an exact rule is meant. */
const MEANT_ALONE = /^(?:env|set|export|declare|(?:ba|z|da)?sh)$/;

const SUBCOMMAND = '(?: [a-z][a-z-]*)';
const TWO_LEVELS = 'gh|glab|aws|az|gcloud|docker (?:compose|system|volume|image)|git (?:stash|remote|worktree|reflog)';
const ONE_LEVEL =
  'git|npm|pnpm|yarn|bun|cargo|go|pip3?|uv|docker|podman|kubectl|helm|terraform|systemctl|brew|apt(?:-get)?|sudo|twine|gem';
const OPTIONS = '(?: --?[a-zA-Z0-9][\\w-]*){0,8}';
/** A program, its subcommands and its options, with no operand that would make the command complete. */
const NO_OPERAND = new RegExp(
  `^(?:(?:${TWO_LEVELS})${SUBCOMMAND}{1,2}|(?:${ONE_LEVEL})${SUBCOMMAND}|chmod(?: -R)? (?:\\d{3,4}|\\w?\\+\\w)|[\\w.-]+)${OPTIONS}$`,
);

/** For an exact rule that reads as the start of a command, the rule that takes in its arguments. */
export function prefixSpelling({ tool, specifier = '' }: ParsedRule): string | undefined {
  if (tool !== 'Bash' || !NO_OPERAND.test(specifier) || MEANT_ALONE.test(specifier)) return undefined;
  return formatRule(tool, `${specifier} *`);
}
