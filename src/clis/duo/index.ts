import { posix, win32 } from 'node:path';
import { shellForm } from '../../engine/rules/text.ts';
import type { Place } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import type { PlanOnlyCli, Snippet } from '../cli.ts';
import { settingGaps } from '../common/outcomes.ts';
import { modeGap, NO_SCRIPT_GRANTS, reachNote, type Spelled, spellRules } from '../common/plan-only.ts';

const TITLE = 'GitLab Duo';
const TOOLS = {
  shell: ['run_command'],
  read: ['read_file', 'read_files'],
  edit: ['edit_file', 'create_file_with_contents'],
};

function settingsFile({ platform, env, home }: Place): string {
  const { join } = platform === 'win32' ? win32 : posix;
  const usual =
    platform === 'win32' ? join(env.APPDATA || join(home, 'AppData/Roaming'), 'GitLab') : join(home, '.gitlab');
  return join(env.XDG_CONFIG_HOME ? join(env.XDG_CONFIG_HOME, 'gitlab') : usual, 'duo/tool-approvals.yaml');
}

/** A value is a line of YAML: a whole tool, or one pattern of `run_command`. */
const toolLine = (name: string): string => `    - tool: ${name}`;
const patternLine = (pattern: string): string => `        - ${JSON.stringify(pattern)}`;
const isToolLine = (line: string): boolean => line.startsWith(toolLine(''));

function spell({ effect, tool, pattern }: Rule, limited: ReadonlySet<string>): Spelled {
  if (tool !== 'shell' && tool !== 'read' && tool !== 'edit')
    return { gap: 'the format has no rules for hosts or MCP servers' };
  if (pattern === '') {
    if (effect === 'allow' && limited.has(tool)) return { gap: 'it would also grant the paths that other rules limit' };
    return { values: TOOLS[tool].map(toolLine) };
  }
  if (tool !== 'shell') return { gap: 'the format does not say how paths are matched' };
  if (/[?[{\\]/.test(pattern)) return { gap: 'the format has no way to quote ?, [, { or a backslash' };
  const form = shellForm(pattern);
  // The format does not say whether `x *` matches a bare `x`.
  const bare = form.kind === 'prefix' && effect !== 'allow' ? [form.text] : [];
  return { values: [...bare, pattern].map(patternLine) };
}

function snippet(policy: Policy, place: Place): Snippet {
  const onPaths = policy.rules.filter(({ effect, tool, pattern }) => effect !== 'allow' && tool !== 'shell' && pattern);
  const limited = new Set(onPaths.map(({ tool }) => tool));
  const spelled = spellRules(policy.rules, (rule) => spell(rule, limited));
  const lines = EFFECTS.filter((effect) => spelled[effect].length > 0).flatMap((effect) => {
    const patterns = spelled[effect].filter((line) => !isToolLine(line));
    const commands = patterns.length > 0 ? [toolLine('run_command'), '      patterns:', ...patterns] : [];
    return [`  ${effect}:`, ...commands, ...spelled[effect].filter(isToolLine)];
  });
  return {
    file: settingsFile(place),
    text: `${['version: 1', `tool_approvals:${lines.length > 0 ? '' : ' {}'}`, ...lines].join('\n')}\n`,
    notEnforced: [
      ...spelled.notEnforced,
      ...modeGap(policy.mode, TITLE),
      ...settingGaps({ directories: policy.directories }, `${TITLE} has no extra folders`),
    ],
    notes: [
      "This is the format of GitLab's epic 21877. No release is known to read it, so do not rely on these rules.",
      "The folder is Duo's own; the file name is only a suggestion. Headless, Duo approves every tool.",
      reachNote(TITLE),
    ],
  };
}

export const cli: PlanOnlyCli = { name: 'duo', title: TITLE, noScriptGrants: NO_SCRIPT_GRANTS, snippet };
