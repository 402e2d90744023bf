import { join } from 'node:path';
import { NotAttempted, Refusal } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { RunMode } from '../../model/policy.ts';
import { EFFECTS } from '../../model/rule.ts';
import { Field } from '../../policy/formats/field.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { readSettings } from '../common/settings-file.ts';
import { AGENT_MODES, permissions, settingsFile } from './rules.ts';

const SKIP_PROMPTS = '--dangerously-skip-permissions';
const UNPROMPTED: RunMode[] = ['bypassPermissions', 'allowAll', 'dangerouslyAllowAll'];

/** The user's keys that limit the agent. An unknown key would make Antigravity reject the whole file. */
const KEPT_KEYS = ['toolPermission', 'agentMode', 'enableTerminalSandbox', 'allowNonWorkspaceAccess'];

export function launch({ policy, mode = policy.mode, folder, args }: RunRequest, snapshot: Snapshot): Launch {
  if (mode === 'dontAsk') {
    throw new NotAttempted('Antigravity has no mode like dontAsk.', 'Use --mode default, which prompts instead.');
  }
  const unprompted = mode !== undefined && UNPROMPTED.includes(mode);
  const skipsAsks = unprompted || args.some((arg) => /^--?dangerously-skip-permissions(?:=|$)/.test(arg));
  const { notEnforced: gaps, ...lists } = permissions(policy.rules, snapshot);
  const lost = policy.rules.filter(({ effect }) => skipsAsks && effect === 'ask');
  const lostGaps = lost.map((rule) => notEnforced(rule, `only denies are documented to hold with ${SKIP_PROMPTS}`));
  const listed = new Set(lostGaps.map(({ rule }) => rule));

  const agentMode = mode === 'custom' ? AGENT_MODES.default : AGENT_MODES[mode as keyof typeof AGENT_MODES];
  const needsFile = agentMode !== undefined || EFFECTS.some((effect) => lists[effect].length > 0);
  if (needsFile && args.some((arg) => /^--?settings(?:=|$)/.test(arg))) {
    throw new NotAttempted('your --settings would replace the file that carries the rules.', 'Leave it out.');
  }
  const file = join(folder, 'settings.json');
  const text = (): string => jsonFile(runSettings(lists, agentMode, snapshot));
  return {
    command: 'agy',
    args: [
      ...(needsFile ? ['--settings', file] : []),
      ...(unprompted ? [SKIP_PROMPTS] : []),
      ...policy.directories.flatMap((directory) => ['--add-dir', directory]),
      ...args,
    ],
    env: {},
    files: needsFile ? { [file]: text() } : {},
    notEnforced: [...lostGaps, ...gaps.filter(({ rule }) => !listed.has(rule))],
    notes: [
      'Not proved: these flags and settings are as documented and reported for Antigravity 1.5.7, which was never run.',
      ...(needsFile
        ? ['Your own rules and limits are copied into the settings of this run, so that they still hold.']
        : []),
    ],
  };
}

/** `--settings` may replace the user's file, so what limits the agent there is carried over. */
function runSettings(lists: Record<string, string[]>, agentMode: string | undefined, snapshot: Snapshot): JsonObject {
  const user = userSettings(snapshot);
  const settings: JsonObject = Object.fromEntries(
    KEPT_KEYS.filter((key) => user.has(key)).map((key) => [key, user.get(key).value as Json]),
  );
  if (agentMode !== undefined) {
    settings.agentMode = agentMode;
    // Anything else but `strict` would run commands unprompted, whatever the mode.
    if (settings.toolPermission !== 'strict') settings.toolPermission = 'request-review';
  }
  const merged = EFFECTS.map((effect) => {
    const own = user.get('permissions').get(effect).items();
    return [effect, [...new Set([...own.map((rule) => rule.text()), ...(lists[effect] ?? [])])]];
  });
  return { ...settings, permissions: Object.fromEntries(merged) };
}

function userSettings(place: Place): Field {
  const { file, value, problem, lineOf } = readSettings(place, settingsFile(place.home), {});
  if (problem)
    throw new Refusal(`${file}:${problem.line}: ${problem.cause}, so your rules cannot be kept.`, problem.fix);
  return new Field({ file, value, lineOf }, value);
}
