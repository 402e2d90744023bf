import { NotAttempted, unlessRefused } from '../../../basics/errors.ts';
import { userFile } from '../../../engine/places.ts';
import { isPathRule } from '../../../engine/rules/matches.ts';
import type { Entry, Json } from '../../../model/entry.ts';
import type { Outcome, Target, Wanted, Writing } from '../../../model/outcome.ts';
import type { Place, Snapshot } from '../../../model/place.ts';
import { MODES, type Mode, type Policy } from '../../../model/policy.ts';
import type { Rule } from '../../../model/rule.ts';
import { outcomeWith } from '../../common/outcomes.ts';
import { LOCAL_SETTINGS, userSettings } from '../files.ts';
import { formatRule, mcpName } from '../rule.ts';
import { weakeningAsks } from './exact-ask.ts';
import { pathPatterns, type Spellings, sandboxPatterns, type Where } from './paths.ts';
import { mayMeetOtherSandbox, SANDBOX_KEYS, sandboxAdvice, sandboxKeys } from './sandbox.ts';

const KEYS = [
  ...['allow', 'ask', 'deny', 'additionalDirectories', 'defaultMode'].map((key) => `permissions.${key}`),
  ...SANDBOX_KEYS.map(([key]) => `sandbox.${key}`),
];

const LISTS = { allow: ['permissions', 'allow'], ask: ['permissions', 'ask'], deny: ['permissions', 'deny'] };

const userTarget = (place: Place): string => userFile(userSettings(place), place);

export const targets: Target[] = [{ file: LOCAL_SETTINGS, format: 'json', keys: KEYS, personal: true }];
export const userTargets = (place: Place): Target[] => [{ file: userTarget(place), format: 'json', keys: KEYS }];

/** PowerShell, the main shell on Windows, is a tool of its own. An allow gets no twin: the same words differ there. */
const withTwin = ({ effect }: Rule, text: string): string[] =>
  effect !== 'allow' && /^Bash(?:$|\()/.test(text) ? [text, text.replace('Bash', 'PowerShell')] : [text];

export function spell(rule: Rule, where: Where, inSandbox = false): Spellings {
  const { effect, tool, pattern } = rule;
  const whole = pattern === '';
  switch (tool) {
    case 'native':
      return { values: withTwin(rule, pattern) };
    case 'action':
      return { values: [], why: 'its rules match the words of a command, not what it does' };
    case 'shell':
      return { values: withTwin(rule, formatRule('Bash', pattern || undefined)) };
    case 'fetch':
      return { values: [formatRule('WebFetch', whole ? undefined : `domain:${pattern}`)] };
    case 'mcp':
      if (whole && effect === 'allow') return { values: [], why: 'Claude Code allows MCP tools only by server' };
      return { values: [`mcp__${mcpName(pattern) || '*'}`] };
    case 'read':
    case 'edit': {
      if (whole && inSandbox) return { values: [], why: 'the sandbox binds paths, not a whole tool' };
      // `Edit(path)` covers every tool that writes, but a bare `Edit` only itself.
      if (whole) return { values: tool === 'read' ? ['Read'] : ['Edit', 'Write', 'NotebookEdit'] };
      const { values, why } = (inSandbox && effect === 'deny' ? sandboxPatterns : pathPatterns)(rule, where);
      return { values: values.map((path) => formatRule(tool === 'read' ? 'Read' : 'Edit', path)), why };
    }
  }
}

function checkMode(mode: Mode, { scope }: Where): void {
  if (mode !== 'bypassPermissions' && (mode !== 'auto' || scope === 'global')) return;
  throw new NotAttempted(
    scope === 'global'
      ? `the mode ${mode} is too wide for every repository: ${MODES[mode]}.`
      : `Claude Code ignores the mode ${mode} (${MODES[mode]}) in ${LOCAL_SETTINGS}.`,
    `Set it for one run: git setup-cli run claude --mode ${mode}`,
  );
}

const EDIT_ASK_NOTE =
  "Claude Code's own ask on editing a path does not stop a shell command that writes it; a deny does.";

export function write({ rules, directories, mode, sandbox }: Policy, snapshot: Snapshot): Writing {
  const file = snapshot.scope === 'global' ? userTarget(snapshot) : LOCAL_SETTINGS;
  const entry = (kind: Entry['kind'], key: string, value: Json): Entry => ({ file, kind, path: key.split('.'), value });
  if (mode) checkMode(mode, snapshot);
  const alsoBinds = mayMeetOtherSandbox(snapshot);
  const needless = weakeningAsks(rules, snapshot);
  const outcomes = rules.map((rule): Outcome => {
    if (needless.has(rule)) return outcomeWith(rule, []);
    const { values: own, why } = spell(rule, snapshot, sandbox);
    const values = alsoBinds ? [...new Set([...own, ...spell(rule, snapshot, true).values])] : own;
    const entries = values.map((value): Wanted => ({ file, kind: 'element', path: LISTS[rule.effect], value, rule }));
    return outcomeWith(rule, entries, why);
  });
  const settings: Wanted[] = [
    ...directories.map((path) => ({
      ...entry('element', 'permissions.additionalDirectories', path),
      reason: 'may be read; writes there follow the mode',
    })),
    ...(mode ? [{ ...entry('member', 'permissions.defaultMode', mode), reason: MODES[mode] }] : []),
    ...(sandbox ? sandboxKeys(snapshot) : []).map(([key, value, reason]) => ({
      ...entry('member', `sandbox.${key}`, value),
      reason,
    })),
  ];
  const asksOnPath = rules.some(
    ({ effect, tool, pattern, anchor = 'root' }) => effect === 'ask' && tool === 'edit' && pattern && anchor === 'root',
  );
  return {
    outcomes,
    settings,
    skipped: [],
    ...(sandbox ? sandboxAdvice(snapshot) : { notes: asksOnPath ? [EDIT_ASK_NOTE] : [] }),
  };
}

/** The list, the tool and the first word: what stays the same from one version of a table to the next. */
function shapeOf(list: string | undefined, value: Json): string {
  const text = String(value);
  return `${list} ${text.startsWith('mcp__') ? mcpName(text) : text.split(/[ :]/, 1)[0]?.replace(/\)$/, '')}`;
}

export function produces({ rules, directories, mode }: Policy, { root, platform }: Where): (entry: Entry) => boolean {
  const spellingsOf = (rule: Rule): string[] =>
    isPathRule(rule)
      ? (['repository', 'global'] as const).flatMap((scope) =>
          [false, true].flatMap(
            (inSandbox) => unlessRefused(() => spell(rule, { root, platform, scope }, inSandbox).values) ?? [],
          ),
        )
      : spell(rule, { root, platform }).values;
  const shapes = new Set([
    ...rules.flatMap((rule) => spellingsOf(rule).map((value) => shapeOf(rule.effect, value))),
    ...directories.map((path) => shapeOf('additionalDirectories', path)),
    ...(mode ? [shapeOf('defaultMode', mode)] : []),
  ]);
  return ({ path, value }) => path[0] !== 'permissions' || shapes.has(shapeOf(path[1], value));
}
