export const EFFECTS = ['allow', 'ask', 'deny'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Where a path pattern starts: the repository root, the agent's start folder, the home folder or `/`. */
export type Anchor = 'root' | 'start' | 'home' | 'disk';

/** One permission rule, in no CLI's spelling. */
export interface Rule {
  effect: Effect;
  /** `native` carries a rule of one CLI, named in `cli`, that has no neutral form. */
  tool: 'shell' | 'edit' | 'read' | 'fetch' | 'mcp' | 'native';
  /**
   * Empty for the whole tool. Otherwise:
   * - shell: `x` is exact, `x *` is `x` with any arguments, and any other `*` is any text
   * - edit, read: a gitignore glob, fixed at `anchor`, with no leading slash; a folder covers what is in it
   * - fetch: a host, or `*.host` for its subdomains
   * - mcp: `server` or `server__tool`
   */
  pattern: string;
  /** For edit and read. Absent means `root`. */
  anchor?: Anchor;
  cli?: string;
  reason?: string;
  /** On a grant that names a repository script by its absolute path: that script, relative to the root. */
  script?: string;
  /** On an ask or deny: the pattern of the grant that it narrows, which `--except` must not leave bare. */
  narrows?: string;
  /** On a script grant: the folder to protect, where that is more than the script itself. */
  shield?: string;
  /** On an ask or deny: the script paths or folders that it keeps safe. It stays while any grant names one. */
  protects?: string[];
}

export type ShellForm = { kind: 'all' } | { kind: 'exact' | 'prefix' | 'glob'; text: string };

/** For `prefix`, `text` has no trailing wildcard. */
export function shellForm(pattern: string): ShellForm {
  if (pattern === '') return { kind: 'all' };
  const star = pattern.indexOf('*');
  if (star < 0) return { kind: 'exact', text: pattern };
  if (star === pattern.length - 1 && pattern.endsWith(' *')) return { kind: 'prefix', text: pattern.slice(0, -2) };
  return { kind: 'glob', text: pattern };
}

const ANCHOR_PREFIX: Record<Anchor, string> = { root: '', start: '', home: '~/', disk: '//' };

/** The rule as a policy file spells it, without its effect. */
export function ruleText({ tool, pattern, anchor = 'root' }: Rule): string {
  if (tool === 'native') return pattern;
  if (pattern === '') return tool;
  return tool === 'mcp' ? `mcp__${pattern}` : `${tool}(${ANCHOR_PREFIX[anchor]}${pattern})`;
}

export const ruleWithEffect = (rule: Rule): string => `${rule.effect} ${ruleText(rule)}`;

/** Equal for rules that do the same. */
export const ruleKey = ({ effect, tool, anchor = 'root', pattern }: Rule): string =>
  `${effect} ${tool} ${anchor} ${pattern}`;
