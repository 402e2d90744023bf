import { notEnforced, shellForm } from '../../engine/rules/text.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import type { Translation } from '../cli.ts';
import { leftToRun } from '../left-to-run.ts';
import { MODEL_ANSWERS, modelReviewer, readConfig } from './config.ts';

export const RULES_FILE = '.codex/rules/git-setup-cli.rules';
const HEADER = '# Written by git setup-cli. To take it back: git setup-cli codex --undo';

export const SPELLINGS =
  'A Codex rule matches the first words of a plain command only: `git -C . push`, `env git push` and `git push 2>&1` ' +
  'get past it, and run inside the sandbox.';
const REACH =
  'Codex reads the rules in the main checkout and its subdirectories once you trust the folder, never in a worktree.';

const PLAIN_WORDS = /^[\w./-]+(?: [\w@%+=:,./-]+)*$/;

/** The words of one command with no variable, glob or redirect. Codex matches no other kind. */
function literalWords(text: string): string[] | undefined {
  if (PLAIN_WORDS.test(text)) return text.split(' ');
  const { commands, constructs, failed } = parseCommandLine(text);
  const [command] = commands;
  if (!command || failed || commands.length > 1 || constructs.size > 0) return undefined;
  const { words, assignments, redirects } = command;
  // Half of a surrogate pair is a syntax error in Starlark, which would cost the user every rule.
  const literal = words.every(({ isStatic, text }) => isStatic && !/^~|\\|\p{Cs}/u.test(text));
  return literal && assignments.length + redirects.length === 0 ? words.map(({ value }) => value) : undefined;
}

/** The line that holds a rule, or why none can. An exact command becomes a prefix, which is stricter. */
export function lineOf({ effect, tool, pattern }: Rule): { line: string } | { reason: string } {
  if (tool !== 'shell') return { reason: 'a Codex rules file covers shell commands only' };
  if (effect === 'allow') {
    return { reason: 'a Codex allow removes the sandbox, and the command already runs unprompted inside it' };
  }
  const form = shellForm(pattern);
  const words = form.kind === 'exact' || form.kind === 'prefix' ? literalWords(form.text) : undefined;
  if (!words) return { reason: 'Codex matches only the first words of a command, with no wildcard or shell syntax' };
  const list = words.map((word) => JSON.stringify(word)).join(', ');
  return { line: `prefix_rule(pattern=[${list}], decision="${effect === 'ask' ? 'prompt' : 'forbidden'}")` };
}

const entryOf = (value: string): Wanted => ({ file: RULES_FILE, kind: 'lines', path: [], value });

export function translate(policy: Policy, snapshot: Snapshot): Translation {
  const reviewed = modelReviewer(readConfig(snapshot));
  const entries: Wanted[] = [];
  const skipped: NotEnforced[] = leftToRun(policy, 'codex');
  for (const rule of policy.rules) {
    const held = lineOf(rule);
    if ('reason' in held) skipped.push(notEnforced(rule, held.reason));
    else {
      entries.push({ ...entryOf(held.line), rule });
      if (reviewed && rule.effect === 'ask') skipped.push(notEnforced(rule, `${MODEL_ANSWERS} (approvals_reviewer)`));
    }
  }
  if (entries.length === 0) return { entries, notEnforced: skipped, notes: [] };
  const header = { ...entryOf(HEADER), reason: 'says whose file this is' };
  return { entries: [header, ...entries], notEnforced: skipped, notes: [REACH, SPELLINGS] };
}
