import { join } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import { userFile } from '../../engine/places.ts';
import { shellForm } from '../../engine/rules/text.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Outcome, Wanted, Writing } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { shortPath } from '../../text/path.ts';
import { leftToRun, outcomeWith } from '../common/outcomes.ts';
import { MODEL_ANSWERS } from './config.ts';
import { userFolder } from './files.ts';
import { type CodexConfig, read } from './read.ts';
import { wordsLine } from './rules.ts';
import { pathAccessAt } from './sandbox.ts';
import { plainCommands } from './shell.ts';

export const RULES_FILE = '.codex/rules/git-setup-cli.rules';
export const userRulesFile = (place: Place): string =>
  userFile(join(userFolder(place), 'rules', 'git-setup-cli.rules'), place);

/** What Codex makes of the user's files alone. */
export const readForUser = (place: Place): CodexConfig =>
  read(
    {
      ...place,
      cwd: userFolder(place),
      checkout: undefined,
      root: undefined,
      env: { ...place.env, CODEX_HOME: userFolder(place) },
    },
    { trusted: true },
  );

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

/** The git commands that only read, and so work although `.git` is read-only. */
const GIT_READS =
  /^git (?:status|diff|log|show|blame|grep|describe|shortlog|reflog|rev-\w+|ls-\w+|cat-file|merge-base|for-each-ref|check-\w+|\w+ (?:list|show|--list|--show-current|--get|-[alrv]+)|(?:branch|tag|remote)$)(?![\w-])/;

/** An allow is never written. This says what happens to the command without one. */
function whyNoAllow({ pattern }: Rule, { sandbox, place }: CodexConfig): string {
  if (sandbox.kind === 'danger-full-access') {
    const by = sandbox.chosen ? shortPath(sandbox.chosen.file, place) : 'this mode';
    return `${by} turns Codex's sandbox off, so commands need no allow`;
  }
  const lifts = 'a Codex allow removes the sandbox';
  const wayOut =
    sandbox.approval === 'never'
      ? 'add your own allow to ~/.codex/rules/default.rules'
      : 'approve it when Codex asks to leave the sandbox, or add your own allow to ~/.codex/rules/default.rules';
  const canWriteGit = pathAccessAt(sandbox, join(place.root ?? place.cwd, '.git'))?.access === 'write';
  if (pattern.startsWith('git ') && !GIT_READS.test(pattern) && !canWriteGit) {
    return `${lifts}, and in it .git is read-only, so this fails there: ${wayOut}`;
  }
  const limits = [...(sandbox.kind === 'read-only' ? ['no writes'] : []), ...(sandbox.network ? [] : ['no network'])];
  return `${lifts}; without one, the command starts unprompted inside it${limits.length > 0 ? `, with ${limits.join(' and ')}` : ''}`;
}

/** The line that holds a rule, or why none can. An exact command becomes a prefix, which is stricter. */
export function lineOf(rule: Rule, config: CodexConfig): { line: string; gap?: string } | { reason: string } {
  const { effect, tool, pattern } = rule;
  if (tool !== 'shell') return { reason: 'a Codex rules file covers shell commands only' };
  if (effect === 'allow') return { reason: whyNoAllow(rule, config) };
  const form = shellForm(pattern);
  const words = form.kind === 'exact' || form.kind === 'prefix' ? literalWords(form.text) : undefined;
  if (!words || !('text' in form))
    return { reason: 'Codex matches only the first words of a command, with no wildcard or shell syntax' };
  const isMatched = PLAIN_WORDS.test(form.text) || plainCommands(form.text, parseCommandLine(form.text));
  const gap = 'Codex matches no rule against a line with a quoted program, or with a bare ~, ^, # or brace';
  return { line: wordsLine(words, effect), gap: isMatched ? undefined : gap };
}

/** Our rules count only once the folder is trusted, and then so does its config. */
const configOf = oncePer((snapshot: Snapshot) =>
  snapshot.scope === 'global' ? readForUser(snapshot) : read(snapshot, { trusted: true }),
);

export function write(policy: Policy, snapshot: Snapshot): Writing {
  const isGlobal = snapshot.scope === 'global';
  const config = configOf(snapshot);
  const file = isGlobal ? userRulesFile(snapshot) : RULES_FILE;
  const entryOf = (value: string): Wanted => ({ file, kind: 'lines', path: [], value });
  const outcomes = policy.rules.map((rule): Outcome => {
    const held = lineOf(rule, config);
    if ('reason' in held) return outcomeWith(rule, [], held.reason);
    const isReviewed = config.sandbox.reviewed && rule.effect === 'ask';
    const why = isReviewed ? `${MODEL_ANSWERS} (approvals_reviewer)` : held.gap;
    return outcomeWith(rule, [{ ...entryOf(held.line), rule }], why);
  });
  const header = `# Written by git setup-cli. To take it back: git setup-cli codex --undo${isGlobal ? ' --global' : ''}`;
  const writes = outcomes.some(({ entries }) => entries.length > 0);
  return {
    outcomes,
    settings: writes ? [{ ...entryOf(header), reason: 'says whose file this is' }] : [],
    skipped: leftToRun(policy, 'codex'),
    notes: [],
  };
}
