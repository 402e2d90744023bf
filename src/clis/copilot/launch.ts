import { join } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, RunMode } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { NO_ASKS } from '../common/hook-files.ts';
import { runRecord, runSite, settingsWith } from '../common/hook-run.ts';
import { hasOption } from '../common/run-options.ts';
import { type Grant, grantOf } from './allows.ts';
import { allowsAllTools } from './files.ts';
import { dialect } from './hook/dialect.ts';
import { declare } from './hook/setup.ts';
import { settingIn } from './read-files.ts';
import { hooksSwitch, userDocument } from './settings.ts';

interface Mapping {
  flags: string[];
  does: string;
}

const PROMPTS: Mapping = { flags: [], does: 'reads run, and edits and most commands prompt' };
const EVERYTHING: Mapping = {
  flags: ['--yolo'],
  does: 'all tools, paths and URLs run unprompted, unless a hook objects',
};

const MAPPINGS: Record<Exclude<RunMode, 'auto'>, Mapping> = {
  default: PROMPTS,
  custom: PROMPTS,
  acceptEdits: { flags: ['--allow-tool=write'], does: 'edits run unprompted, and most commands prompt' },
  plan: { flags: ['--plan'], does: 'edits are refused, and so are commands that it knows to write' },
  dontAsk: { flags: [], does: 'whatever would have prompted is refused' },
  allowAll: { flags: ['--allow-all-tools'], does: 'all tools run unprompted, but paths outside the folder prompt' },
  bypassPermissions: EVERYTHING,
  dangerouslyAllowAll: EVERYTHING,
  none: { flags: [], does: 'its own settings decide' },
};
const ALLOWS_ALL = ['--yolo', '--allow-all', '--allow-all-tools'];

function mappingOf(mode: RunMode, args: string[]): Mapping {
  if (mode === 'auto') {
    throw new NotAttempted('Copilot has no mode auto: its assisted approval is experimental.', 'Choose another mode.');
  }
  if (mode === 'dontAsk' && !hasOption(args, '--prompt', '-p')) {
    throw new NotAttempted('Copilot has no mode dontAsk in an interactive session.', 'Add `-- -p PROMPT`.');
  }
  return MAPPINGS[mode];
}

/** No flag turns these off. */
function standingApproval(snapshot: Snapshot): string | undefined {
  if (allowsAllTools(snapshot)) return 'COPILOT_ALLOW_ALL';
  const setting = settingIn(userDocument(snapshot, 'settings.json'), 'defaultPermissionMode');
  return setting === undefined || setting === 'manual' ? undefined : 'defaultPermissionMode';
}

/** A plugin's hook runs in any folder, trusted or not. */
function pluginFiles(rules: Rule[], { policy, folder }: RunRequest, snapshot: Snapshot): Launch['files'] {
  return {
    [join(folder, 'plugin.json')]: jsonFile({ name: 'git-setup-cli', hooks: 'hooks.json' }),
    [join(folder, 'hooks.json')]: settingsWith({}, declare(runSite('copilot', dialect, folder, snapshot))),
    ...runRecord('copilot', { policy: { ...policy, rules }, folder }, snapshot),
  };
}

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { policy, mode = policy.mode, folder, args } = request;
  const { flags, does } = mappingOf(mode ?? 'none', args);
  const allowsAll = hasOption([...flags, ...args], ...ALLOWS_ALL);
  const off = hooksSwitch(snapshot);
  const noHook = off && `disableAllHooks in ${off.file} stops the hook that holds the asks and denies`;
  const grantFor = (rule: Rule): Grant => {
    // Without the hook, an allow would cover what an ask or deny carves out of it.
    if (noHook) return { reason: noHook };
    if (rule.tool !== 'shell') return grantOf(rule, snapshot);
    if (allowsAll) return { flags: [] };
    return args.includes('--acp')
      ? { reason: 'with --acp, an allow covers chained commands' }
      : grantOf(rule, snapshot);
  };

  const hooked: Rule[] = [];
  const grants = new Set<string>();
  const skipped: NotEnforced[] = [];
  for (const rule of policy.rules) {
    const grant = rule.effect !== 'allow' && !noHook ? { flags: [], hooked: rule } : grantFor(rule);
    if ('reason' in grant) skipped.push(notEnforced(rule, grant.reason));
    else {
      for (const flag of grant.flags) grants.add(flag);
      if (grant.hooked) hooked.push(grant.hooked);
    }
  }
  const standing = mode && mode !== 'none' && !hasOption(flags, ...ALLOWS_ALL) && standingApproval(snapshot);
  if (standing) skipped.push({ rule: `mode ${mode}`, reason: `your ${standing} approves calls that would prompt` });

  const denyFlag = ['--deny-tool', '--deny-url'].find((name) => hasOption(args, name));
  const plugin = hooked.length > 0 ? [`--plugin-dir=${folder}`] : [];
  const folders = policy.directories.map((directory) => `--add-dir=${directory}`);
  return {
    command: 'copilot',
    args: [...new Set([...flags, ...grants]), ...plugin, ...folders, ...args],
    env: denyFlag ? { [NO_ASKS]: '1' } : {},
    files: hooked.length > 0 ? pluginFiles(hooked, request, snapshot) : {},
    notEnforced: skipped,
    notes: [
      ...(mode ? [`In Copilot, mode ${mode} means that ${does}.`] : []),
      ...(denyFlag ? [`Our asks refuse in this run, as approving one would override your ${denyFlag}.`] : []),
      ...(folders.length > 0 ? ['Copilot also loads the skills and agents of an extra folder.'] : []),
    ],
  };
}
