import { groupBy } from '../../basics/collections.ts';
import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Mode, NotEnforced, RunMode } from '../../model/policy.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { settingGaps } from '../common/outcomes.ts';
import { hasOption } from '../common/run-options.ts';
import { MODEL_ANSWERS } from './config.ts';
import { type CodexConfig, read } from './read.ts';
import { lineOf } from './write.ts';

interface Mapping {
  flags: string[];
  does: string;
  /** The mode that `read` knows these flags by. */
  like?: Mode;
  /** The flags take the place of a permission profile. */
  setsSandbox?: boolean;
}

const sandboxed = (like: Mode, sandbox: string, does: string): Mapping => ({
  flags: ['--sandbox', sandbox, '--ask-for-approval', 'on-request'],
  does,
  like,
  setsSandbox: true,
});
const READ_ONLY = sandboxed('default', 'read-only', 'edits prompt, and commands run unprompted in a read-only sandbox');
const WORKSPACE = sandboxed(
  'acceptEdits',
  'workspace-write',
  'edits and commands run unprompted in the sandbox; leaving it prompts',
);
const BYPASS: Mapping = {
  flags: ['--dangerously-bypass-approvals-and-sandbox'],
  does: 'everything runs with no sandbox, and what a rules file asks for or denies is refused',
  like: 'bypassPermissions',
  setsSandbox: true,
};

const MAPPINGS: Record<RunMode, Mapping> = {
  default: READ_ONLY,
  custom: READ_ONLY,
  plan: READ_ONLY,
  acceptEdits: WORKSPACE,
  allowAll: WORKSPACE,
  dontAsk: {
    like: 'dontAsk',
    flags: ['--ask-for-approval', 'never'],
    does: 'the sandbox stays as it is, and a prompt is a refusal',
  },
  auto: {
    like: 'auto',
    flags: ['--approve-for-me'],
    does: 'commands run in the sandbox, and a model answers prompts',
    setsSandbox: true,
  },
  bypassPermissions: BYPASS,
  dangerouslyAllowAll: BYPASS,
  none: { flags: [], does: 'its own settings decide' },
};

/** With one of these, Codex works elsewhere, or skips the rules or the trust that they need. */
const LEAVES_RULES = ['--ignore-rules', '--ignore-user-config', '--worktree', '--cd', '-C', '--cloud', '--remote'];

const SPELLINGS =
  'A Codex rule matches the first words of a plain command only: without the hook, `git -C . push`, `env git push` and ' +
  '`git push 2>&1` get past it.';

/** No flag carries a rule, so one holds only if it is already in a file that this run reads. */
function droppedRules({ policy, args }: RunRequest, config: CodexConfig, { linked }: Snapshot): NotEnforced[] {
  const written = groupBy(config.starlark.commands, ({ text }) => text);
  const option = LEAVES_RULES.find((name) => args.some((arg) => arg.startsWith(name)));
  const whyNot = (line: string): string | undefined => {
    const copies = written.get(line);
    if (!copies)
      return `Codex has no flag for rules; apply them first, with \`git setup-cli codex ITEM${linked ? ' --global' : ''}\``;
    if (option) return `with ${option}, Codex may not read the rules of this checkout`;
    return copies.every(({ skipped }) => skipped) ? copies[0]?.skipped?.why : undefined;
  };
  const reviewed = config.sandbox.reviewed || hasOption(args, '--approve-for-me');
  return policy.rules.flatMap((rule) => {
    const held = lineOf(rule, config);
    const reason = 'reason' in held ? held.reason : (whyNot(held.line) ?? held.gap);
    if (reason) return notEnforced(rule, reason);
    return reviewed && rule.effect === 'ask' ? notEnforced(rule, MODEL_ANSWERS) : [];
  });
}

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { policy, args, mode = policy.mode } = request;
  const mapping = MAPPINGS[mode ?? 'none'];
  const config = read(snapshot, { mode: mapping.like });
  const profile = config.toml.setting('default_permissions');
  // A built-in profile starts with a colon, and holds no rule of the user's.
  if (mapping.setsSandbox && mode !== 'dangerouslyAllowAll' && profile && !String(profile.value).startsWith(':')) {
    throw new NotAttempted(
      `mode ${mode} would make Codex drop the permission profile "${profile.value}" of ${profile.file}, with its denies.`,
      'Run it without a mode, so that the profile decides.',
    );
  }
  if (mapping.flags.length + policy.directories.length > 0 && args[0] === 'app-server') {
    throw new NotAttempted('`codex app-server` ignores the flags for a mode and for extra folders.', 'Leave them out.');
  }
  // Codex exits at once if it is given a folder to write in and a read-only sandbox.
  const [added, refused] = mapping === READ_ONLY ? [[], policy.directories] : [policy.directories, []];
  const readOnly = 'in this mode Codex can read any folder, and takes none to write in';
  const dropped = droppedRules(request, config, snapshot);
  return {
    command: 'codex',
    args: [...mapping.flags, ...added.flatMap((folder) => ['--add-dir', folder]), ...args],
    env: {},
    files: {},
    notEnforced: [...dropped, ...settingGaps({ directories: refused }, readOnly)],
    notes: [
      ...(mode ? [`In Codex, mode ${mode} means that ${mapping.does}.`] : []),
      ...(dropped.length < policy.rules.length ? [SPELLINGS] : []),
    ],
  };
}
