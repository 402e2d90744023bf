import { NotAttempted } from '../../../basics/errors.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { Rule } from '../../../model/rule.ts';
import { globQuote } from '../../../text/quote.ts';
import { posixPath } from '../match/path-pattern.ts';

export type Where = Pick<Snapshot, 'root' | 'platform'> & Partial<Pick<Snapshot, 'scope'>>;

/** The native spellings of one rule, and what they miss of it. */
export interface Spellings {
  values: string[];
  why?: string;
}

/** Where git-paw and Claude Code itself put worktrees. */
const WORKTREE_FOLDERS = ['.git-paw/worktrees', '.claude/worktrees'];

/** The root as a rule spells it: `//srv/app`, or `//c/src/app` for `C:\src\app`. */
function rootPattern({ root, platform }: Where): string {
  const path = platform === 'win32' ? posixPath(root) : root;
  if (!/[\p{Cc}\\]|^\/\//u.test(path)) return `/${globQuote(path.replace(/\/$/, ''))}`;
  throw new NotAttempted(
    `a path rule for ${root} is not proved to hold: that is a network path, or has a backslash or control character.`,
    'Move the repository to a plain local path.',
  );
}

/** The user's file cannot name the root of whichever repository a run is in. */
function inEveryRepository({ effect, pattern }: Rule): Spellings {
  if (effect === 'allow') return { values: [], why: "a user-level allow cannot start at each repository's root" };
  // `//**/src/**` would take in every repository that lies under a folder named src.
  if (/\.[^/]+$/.test(pattern)) return { values: [`//**/${pattern.replace(/^\*\*\//, '')}`] };
  return { values: [pattern], why: 'it starts where Claude Code does, so from a subfolder it misses the rest' };
}

export function pathPatterns(rule: Rule, where: Where): Spellings {
  const { effect, pattern, anchor = 'root' } = rule;
  if (anchor !== 'root') return { values: [{ start: '', home: '~/', disk: '//' }[anchor] + pattern] };
  if (where.scope === 'global') return inEveryRepository(rule);
  const root = rootPattern(where);
  const nested = pattern.startsWith('**') ? [] : WORKTREE_FOLDERS.map((folder) => `${root}/${folder}/*/${pattern}`);
  // `/x` starts at the agent's start folder, which is the wrong one from a subfolder: too loose for an allow.
  return { values: [`${root}/${pattern}`, ...nested, ...(effect === 'allow' ? [] : [`/${pattern}`])] };
}

const hasWildcard = (glob: string): boolean => /[*?[]/.test(glob.replace(/\\./g, ''));

/**
 * Whether the Linux sandbox turns a deny into a mount. It finds the files for a Read glob by searching its first plain
 * folder, which must not be the whole disk, and it takes no glob for an Edit, a final `/**` aside.
 */
export function bindsInSandbox(tool: string, specifier: string): boolean {
  if (tool === 'Edit') return !hasWildcard(specifier.replace(/\/\*\*$/, ''));
  return !specifier.startsWith('//') || !hasWildcard(specifier.split('/')[2] ?? '');
}

/** The spellings of a path deny that bind any program in the sandbox. */
export function sandboxPatterns(rule: Rule, where: Where): Spellings {
  const { tool, anchor = 'root', pattern } = rule;
  const name = tool === 'read' ? 'Read' : 'Edit';
  const own = pathPatterns(rule, where).values.filter((path) => bindsInSandbox(name, path));
  if (own.length > 0) return { values: own };
  const root = where.scope === 'global' ? [] : [`${rootPattern(where)}/`];
  if (tool === 'read') return { values: [...root, ''].map((start) => start + pattern.replace(/^(?!\*\*\/)/, '**/')) };
  const top = pattern.replace(/^\*\*\//, '');
  if (anchor === 'home' || !bindsInSandbox(name, top)) {
    return { values: [], why: 'the sandbox takes no wildcard in a path that must not be written' };
  }
  // In the user's file `/x` is beside that file, and a plain `x` is under the start folder.
  const values = root.length > 0 ? [`${root[0]}${top}`, `/${top}`] : [top];
  return { values, why: 'the sandbox guards only the copy at the top of the repository and of the start folder' };
}
