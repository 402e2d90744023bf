import { isObject } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Json } from '../../model/entry.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import type { Translation } from '../cli.ts';
import { type View, viewFromRoot } from '../path-reach.ts';
import { foldersAndMode, lastSet, readSettings, writtenMode } from '../settings-file.ts';
import { isTrusted, layersOf, SETTINGS, VERSION } from './files.ts';
import { guardsOf, spell } from './spellings.ts';

export const MODE_KEY = ['tools', 'approvalMode'];

/** Why a mode of Qwen Code's drops a rule, if it does. */
export function droppedIn(mode: Json | undefined, { effect, tool }: Rule): string | undefined {
  if (effect !== 'ask') return undefined;
  if (/^yolo$/i.test(String(mode).trim())) return 'in yolo, Qwen Code skips every ask';
  const skipped = /^auto[-_]?edit$/i.test(String(mode).trim()) && tool !== 'shell' && tool !== 'mcp';
  return skipped ? 'in auto-edit, Qwen Code skips the asks for files and fetches' : undefined;
}

export function listsFor(rules: Rule[], view: View, platform: string, mode: Json | undefined): Translation {
  const [entries, missed]: [Wanted[], NotEnforced[]] = [[], []];
  const add = (effect: string, value: string, more: Partial<Wanted>): unknown =>
    entries.push({ file: SETTINGS, kind: 'element', path: ['permissions', effect], value, ...more });
  for (const rule of rules) {
    const spelled = spell(rule, view, platform);
    const reason = 'reason' in spelled ? spelled.reason : droppedIn(mode, rule);
    if (reason) missed.push(notEnforced(rule, reason));
    if ('reason' in spelled) continue;
    for (const value of spelled) add(rule.effect, value, { rule });
    for (const value of guardsOf(rule)) add('ask', value, { reason: 'an allow alone would run any command inside it' });
  }
  const notes =
    entries.length > 0
      ? ['In Qwen Code, `env git push`, `/usr/bin/git push` and `bash -c` get past a command rule.']
      : [];
  const cautions = entries.some(({ rule }) => rule && guardsOf(rule).length > 0)
    ? [
        'In Qwen Code an agent can run any code through a command that you allow: no rule sees the X="$(...)" before it.',
      ]
    : [];
  return { entries, notEnforced: missed, notes, cautions };
}

/** Top-level keys of the first format that bear on what the agent may do, or are common in it. */
const OLD_KEYS =
  /^(?:(?:allowed|core|exclude)Tools|(?:allow|exclude)MCPServers|approvalMode|autoAccept|sandbox|folderTrust\w*|includeDirectories|excludedProjectEnvVars|\w+AuthType|model|theme|contextFileName|usageStatisticsEnabled|fileFiltering|checkpointing|contentGenerator|vimMode|preferredEditor|maxSessionTurns|sessionTokenLimit|tavilyApiKey|disable[A-Z]\w+|(?:hide|show|skip|use|enable)[A-Z]\w+|\w+Command)$/;

/** Qwen Code converts an older file at its next start, but not once it claims the current version. */
function isOlder(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  if ('$version' in value) return value.$version !== VERSION;
  return Object.entries(value).some(([key, it]) => OLD_KEYS.test(key) && !(key === 'model' && isObject(it)));
}

export function translate(policy: Policy, snapshot: Snapshot): Translation {
  const { root, platform } = snapshot;
  const inForce = writtenMode(policy) ?? lastSet(layersOf(snapshot, root), ...MODE_KEY).value;
  const { entries, notEnforced, notes, cautions } = listsFor(policy.rules, viewFromRoot(snapshot), platform, inForce);
  const rest = foldersAndMode(policy, 'qwen', SETTINGS, MODE_KEY);
  entries.push(...rest.entries);
  notEnforced.push(...rest.notEnforced);
  if (entries.length === 0) return { entries, notEnforced, notes };

  if (isOlder(readSettings(snapshot, locate(snapshot, SETTINGS)).value)) {
    notes.push(`${SETTINGS} is in another version's format, so Qwen Code will rewrite it at its next start.`);
  } else {
    entries.unshift({
      file: SETTINGS,
      kind: 'member',
      path: ['$version'],
      value: VERSION,
      reason: 'without it, Qwen Code rewrites the file',
    });
  }
  const trust = isTrusted(snapshot, root) ? '' : ', once you trust the folder, which you have not done yet';
  notes.unshift(
    `Qwen Code reads this only when started at the root${trust}. In a subfolder or a worktree, use \`git setup-cli run qwen\`.`,
  );
  return { entries, notEnforced, notes, cautions };
}
