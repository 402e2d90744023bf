import { join } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, RunMode } from '../../model/policy.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { hasOption } from '../run-options.ts';
import { brokenRulesFiles } from './checks.ts';
import { type Config, MODEL_ANSWERS, modelReviewer, readConfig, rootHider } from './config.ts';
import { lineOf, RULES_FILE, SPELLINGS } from './translate.ts';

interface Mapping {
  flags: string[];
  does: string;
  /** The flags take the place of a permission profile. */
  setsSandbox?: boolean;
}

const sandboxed = (sandbox: string, does: string): Mapping => ({
  flags: ['--sandbox', sandbox, '--ask-for-approval', 'on-request'],
  does,
  setsSandbox: true,
});
const READ_ONLY = sandboxed('read-only', 'edits prompt, and commands run unprompted in a read-only sandbox');
const WORKSPACE = sandboxed('workspace-write', 'edits and commands run unprompted in the sandbox; leaving it prompts');
const BYPASS: Mapping = {
  flags: ['--dangerously-bypass-approvals-and-sandbox'],
  does: 'everything runs with no sandbox, and what a rules file asks for or denies is refused',
  setsSandbox: true,
};

const MAPPINGS: Record<RunMode, Mapping> = {
  default: READ_ONLY,
  custom: READ_ONLY,
  plan: READ_ONLY,
  acceptEdits: WORKSPACE,
  allowAll: WORKSPACE,
  dontAsk: { flags: ['--ask-for-approval', 'never'], does: 'the sandbox stays as it is, and a prompt is a refusal' },
  auto: {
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

/** Why Codex would not load this checkout's rules. */
function whyUnread(config: Config, args: string[], snapshot: Snapshot): string | undefined {
  const option = LEAVES_RULES.find((name) => args.some((arg) => arg.startsWith(name)));
  if (option) return `with ${option}, Codex may not read the rules of this checkout`;
  if (!config.trusted) return 'Codex does not trust this folder, so it skips its rules';
  if (rootHider(config) && snapshot.cwd !== snapshot.checkout) return 'project_root_markers hides the rules from here';
  const [broken] = brokenRulesFiles(config, snapshot);
  return broken && `Codex drops every rule because of a mistake at ${broken.file}:${broken.line}`;
}

/** No flag carries a rule, so one holds only if it is already in this checkout's file. */
function droppedRules({ policy, mode, args }: RunRequest, config: Config, snapshot: Snapshot): NotEnforced[] {
  const { disk, checkout, linked } = snapshot;
  const file = join(checkout, RULES_FILE);
  const written = new Set(disk.stat(file)?.kind === 'file' ? String(disk.read(file)).split(/\r?\n/) : []);
  const unwritten = linked
    ? "Codex has no flag for rules, and does not read the main checkout's from a worktree"
    : 'Codex has no flag for rules; apply them first, with `git setup-cli codex ITEM`';
  const unread = whyUnread(config, args, snapshot);
  const reviewed = mode === 'auto' || hasOption(args, '--approve-for-me') || modelReviewer(config);
  return policy.rules.flatMap((rule) => {
    const held = lineOf(rule);
    const reason = 'reason' in held ? held.reason : written.has(held.line) ? unread : unwritten;
    if (reason) return notEnforced(rule, reason);
    return reviewed && rule.effect === 'ask' ? notEnforced(rule, MODEL_ANSWERS) : [];
  });
}

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { policy, args, mode = policy.mode } = request;
  const config = readConfig(snapshot);
  const mapping = MAPPINGS[mode ?? 'none'];
  const profile = config.setting('default_permissions');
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
  const dropped = droppedRules({ ...request, mode }, config, snapshot);
  return {
    command: 'codex',
    args: [...mapping.flags, ...added.flatMap((folder) => ['--add-dir', folder]), ...args],
    env: {},
    files: {},
    notEnforced: [...dropped, ...refused.map((folder) => ({ rule: `directory ${folder}`, reason: readOnly }))],
    notes: [
      ...(mode ? [`In Codex, mode ${mode} means that ${mapping.does}.`] : []),
      ...(dropped.length < policy.rules.length ? [SPELLINGS] : []),
    ],
  };
}
