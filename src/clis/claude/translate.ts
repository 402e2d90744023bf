import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Entry } from '../../model/entry.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import { MODES, type Mode, type Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { globQuote } from '../../text/quote.ts';
import type { Translation } from '../cli.ts';
import { LOCAL_SETTINGS } from './files.ts';
import { formatRule } from './rule.ts';

type Where = Pick<Snapshot, 'root' | 'platform'>;

/** The root as a rule spells it: `//srv/app`, or `//c/src/app` for `C:\src\app`. */
function rootPattern({ root, platform }: Where): string {
  const path =
    platform === 'win32' ? root.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`) : root;
  if (!/[\p{Cc}\\]|^\/\//u.test(path)) return `/${globQuote(path.replace(/\/$/, ''))}`;
  throw new NotAttempted(
    `a path rule for ${root} is not proved to hold: that is a network path, or has a backslash or control character.`,
    'Move the repository to a plain local path.',
  );
}

function pathPatterns({ effect, pattern, anchor = 'root' }: Rule, where: Where): string[] {
  if (anchor !== 'root') return [{ start: '', home: '~/', disk: '//' }[anchor] + pattern];
  const root = rootPattern(where);
  const nested = pattern.startsWith('**') ? [] : [`${root}/.git-paw/worktrees/*/${pattern}`];
  // `/x` starts at the agent's start folder, which is the wrong one from a subfolder: too loose for an allow.
  return [`${root}/${pattern}`, ...nested, ...(effect === 'allow' ? [] : [`/${pattern}`])];
}

/** Empty for a rule that Claude Code cannot hold. */
function spell(rule: Rule, where: Where): string[] {
  const { effect, tool, pattern } = rule;
  const whole = pattern === '';
  switch (tool) {
    case 'native':
      return [pattern];
    case 'action':
      return [];
    case 'shell':
      return [formatRule('Bash', pattern || undefined)];
    case 'fetch':
      return [formatRule('WebFetch', whole ? undefined : `domain:${pattern}`)];
    case 'mcp':
      return whole && effect === 'allow' ? [] : [`mcp__${pattern || '*'}`];
    case 'read':
      return whole ? ['Read'] : pathPatterns(rule, where).map((path) => formatRule('Read', path));
    case 'edit':
      // `Edit(path)` covers every tool that writes, but a bare `Edit` only itself.
      return whole
        ? ['Edit', 'Write', 'NotebookEdit']
        : pathPatterns(rule, where).map((path) => formatRule('Edit', path));
  }
}

const permission = (kind: Entry['kind'], key: string, value: string): Entry => ({
  file: LOCAL_SETTINGS,
  kind,
  path: ['permissions', key],
  value,
});

function modeEntry(mode: Mode): Wanted {
  if (mode !== 'bypassPermissions' && mode !== 'auto') {
    return { ...permission('member', 'defaultMode', mode), reason: MODES[mode] };
  }
  throw new NotAttempted(
    `Claude Code ignores the mode ${mode} (${MODES[mode]}) in ${LOCAL_SETTINGS}.`,
    `Set it for one run: git setup-cli run claude --mode ${mode}`,
  );
}

function reachNotes(rules: Rule[]): string[] {
  const paths = rules.filter(
    ({ tool, pattern, anchor = 'root' }) => /^(edit|read)$/.test(tool) && pattern && anchor === 'root',
  );
  const notes = [
    paths.length > 0 &&
      'Path rules hold for the main checkout and for worktrees in .git-paw/worktrees, from any folder. In any other worktree, a path ask or deny holds only when Claude Code starts at its top, and a path allow does not hold.',
    paths.some(({ effect, tool }) => effect === 'ask' && tool === 'edit') &&
      'An ask on editing a path does not stop a shell command that writes it; a deny does.',
  ];
  return notes.filter((note) => note !== false);
}

export function translatePermissions({ rules, directories, mode }: Policy, where: Where): Translation {
  const spelled = rules.map((rule) => ({ rule, values: spell(rule, where) }));
  const folder = 'may be read; writes there follow the mode';
  return {
    entries: [
      ...spelled.flatMap(({ rule, values }) =>
        values.map((value) => ({ ...permission('element', rule.effect, value), rule })),
      ),
      ...directories.map((path) => ({ ...permission('element', 'additionalDirectories', path), reason: folder })),
      ...(mode ? [modeEntry(mode)] : []),
    ],
    notEnforced: spelled.flatMap(({ rule, values }) =>
      values.length === 0 ? notEnforced(rule, 'Claude Code allows MCP tools only by server') : [],
    ),
    notes: reachNotes(rules),
  };
}

/** The key, the tool and the first word: what stays the same from one version of a table to the next. */
const shapeOf = ({ path, value }: Entry): string => `${path} ${String(value).split(/[ :]/, 1)[0]?.replace(/\)$/, '')}`;

export function produces(policy: Policy, where: Where): (entry: Entry) => boolean {
  const shapes = new Set(translatePermissions(policy, where).entries.map(shapeOf));
  return (entry) => entry.path[0] !== 'permissions' || shapes.has(shapeOf(entry));
}
