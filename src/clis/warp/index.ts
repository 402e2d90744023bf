import { posix, win32 } from 'node:path';
import { shellForm } from '../../engine/rules/text.ts';
import type { Place } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { WARP_DEFAULT_ASKS } from '../../policy/formats/warp.ts';
import { regexQuote } from '../../text/quote.ts';
import type { PlanOnlyCli, Snippet } from '../cli.ts';
import { settingGaps } from '../common/outcomes.ts';
import { modeGap, NO_SCRIPT_GRANTS, reachNote, type Spelled, spellRules } from '../common/plan-only.ts';

const ONLY_PROMPTS = 'Warp cannot deny, so it is written as a prompt';

/** The key that makes Warp prompt for every use of a tool. */
const PROMPT_KEYS: Partial<Record<Rule['tool'], string>> = {
  shell: 'execute_commands',
  edit: 'apply_code_diffs',
  read: 'read_files',
  mcp: 'mcp_permissions',
};

function settingsFile({ platform, env, home }: Place): string {
  if (platform === 'darwin') return posix.join(home, '.warp_cli/settings.toml');
  if (platform === 'win32') {
    return win32.join(env.LOCALAPPDATA || win32.join(home, 'AppData/Local'), 'warp/Warp/config/cli/settings.toml');
  }
  return posix.join(env.XDG_CONFIG_HOME || posix.join(home, '.config'), 'warp-terminal/cli/settings.toml');
}

/** Warp adds `^` and `$` without a group, so the regex must have no `|` of its own: `regexQuote` escapes them all. */
function commandRegex({ effect, pattern }: Rule): string {
  const grant = effect === 'allow';
  // Warp lets an allowed command redirect into any file, and its `.` stops at a line break.
  const any = grant ? '[^<>]*' : '[\\s\\S]*';
  const form = shellForm(pattern);
  if (form.kind === 'all') return any;
  const literal = (text: string): string => (grant ? regexQuote(text) : regexQuote(text).replace(/ +/g, '\\s+'));
  return form.text.split(/\*+/).map(literal).join(any) + (form.kind === 'prefix' ? `(\\s${any})?` : '');
}

function spell(rule: Rule): Spelled {
  const { effect, tool, pattern } = rule;
  const gap = effect === 'deny' ? ONLY_PROMPTS : undefined;
  if (tool === 'shell') {
    const outranked = effect === 'allow' && WARP_DEFAULT_ASKS.includes(pattern.split(' ', 1)[0] ?? '');
    return outranked ? { gap: "Warp's built-in denylist prompts for it" } : { values: [commandRegex(rule)], gap };
  }
  if (tool === 'fetch') return { gap: 'Warp has no rules for hosts' };
  if (pattern !== '') {
    return { gap: tool === 'mcp' ? 'Warp names an MCP server by an id, not a name' : 'Warp has no rules for paths' };
  }
  return { gap: effect === 'allow' ? 'it would be granted in every repository, with no exceptions' : gap };
}

/** A literal string where TOML allows one, as a regex is full of backslashes. */
const tomlString = (text: string): string => (/['\p{Cc}]/u.test(text) ? JSON.stringify(text) : `'${text}'`);

const tomlList = (key: string, values: string[]): string[] =>
  values.length === 0 ? [] : [`${key} = [`, ...values.map((value) => `  ${tomlString(value)},`), ']'];

function snippet(policy: Policy, place: Place): Snippet {
  const { allow, ask, deny, notEnforced } = spellRules(policy.rules, spell);
  const prompted = policy.rules.filter(({ effect, pattern }) => effect !== 'allow' && !pattern).map(({ tool }) => tool);
  if (policy.mode === 'default') prompted.push('shell', 'edit');
  const lines = [
    '[agents.execution_profiles.default]',
    ...[...new Set(prompted)].flatMap((tool) => (PROMPT_KEYS[tool] ? `${PROMPT_KEYS[tool]} = "always_ask"` : [])),
    ...tomlList('command_allowlist', allow),
    ...tomlList('command_denylist', [
      ...new Set([...WARP_DEFAULT_ASKS.map((name) => `${name}(\\s.*)?`), ...deny, ...ask]),
    ]),
    '',
    '[agents.warp_agent.other]',
    'auto_approve_bypasses_command_denylist = false',
  ];
  return {
    file: settingsFile(place),
    text: `${lines.join('\n')}\n`,
    notEnforced: [
      ...notEnforced,
      ...modeGap(policy.mode === 'default' ? undefined : policy.mode, 'Warp'),
      ...settingGaps({ directories: policy.directories }, 'Warp has no extra folders'),
    ],
    notes: [
      reachNote('Warp'),
      'If the file has these tables, add the entries to its lists and keep your own. A table may appear only once.',
      `A command_denylist replaces Warp's built-in one, so its ${WARP_DEFAULT_ASKS.length} defaults come first.`,
      "Warp's denylist only prompts, and auto-approve skips it by default. The last line turns that skip off.",
      'Warp matches a command as typed, so `env git push` or `/usr/bin/git push` gets past a rule for git push.',
    ],
  };
}

export const cli: PlanOnlyCli = { name: 'warp', title: 'Warp', noScriptGrants: NO_SCRIPT_GRANTS, snippet };
