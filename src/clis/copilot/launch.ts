import { join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, RunMode } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { hasOption } from '../run-options.ts';
import { type Grant, grantOf } from './allows.ts';
import { DENY_FLAGS_GIVEN, PROGRAM } from './files.ts';
import { handlerOf } from './handler.ts';
import { storedPattern } from './hook/rules.ts';
import { hooksSwitch, userSetting } from './settings.ts';
import { isHooked, SPELLINGS } from './translate.ts';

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
  if (/^(true|1|yes|on|y)$/i.test(snapshot.env.COPILOT_ALLOW_ALL?.trim() ?? '')) return 'COPILOT_ALLOW_ALL';
  const setting = userSetting(snapshot, 'settings.json', 'defaultPermissionMode');
  return setting === undefined || setting === 'manual' ? undefined : 'defaultPermissionMode';
}

/** A plugin's hook runs in any folder, trusted or not. */
function pluginFiles(rules: Rule[], folder: string, snapshot: Snapshot): Record<string, string> {
  const nest = <T>(list: Rule[], key: 'effect' | 'tool', inner: (same: Rule[]) => T): Record<string, T> =>
    Object.fromEntries([...groupBy(list, (rule) => rule[key])].map(([name, same]) => [name, inner(same)]));
  const stored = nest(rules, 'effect', (same) => nest(same, 'tool', (alike) => [...new Set(alike.map(storedPattern))]));
  const [program, rulesFile] = [snapshot.program(PROGRAM), join(folder, 'rules.json')];
  const handler = handlerOf([snapshot.node, program, rulesFile, snapshot.root], snapshot.platform);
  return {
    [join(folder, 'plugin.json')]: jsonFile({ name: 'git-setup-cli', hooks: 'hooks.json' }),
    [join(folder, 'hooks.json')]: jsonFile({ version: 1, hooks: { preToolUse: [handler] } }),
    [rulesFile]: jsonFile(stored),
  };
}

export function launch({ policy, mode = policy.mode, folder, args }: RunRequest, snapshot: Snapshot): Launch {
  const { flags, does } = mappingOf(mode ?? 'none', args);
  const allowsAll = hasOption([...flags, ...args], ...ALLOWS_ALL);
  const off = hooksSwitch(snapshot, snapshot.checkout);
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
    const grant = isHooked(rule) && !noHook ? { flags: [], hooked: rule } : grantFor(rule);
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
    env: denyFlag ? { [DENY_FLAGS_GIVEN]: '1' } : {},
    files: hooked.length > 0 ? pluginFiles(hooked, folder, snapshot) : {},
    notEnforced: skipped,
    notes: [
      ...(mode ? [`In Copilot, mode ${mode} means that ${does}.`] : []),
      ...(hooked.length > 0 ? [SPELLINGS] : []),
      ...(denyFlag ? [`Our asks refuse in this run, as approving one would override your ${denyFlag}.`] : []),
      ...(folders.length > 0 ? ['Copilot also loads the skills and agents of an extra folder.'] : []),
    ],
  };
}
