export const EFFECTS = ['allow', 'ask', 'deny'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Where a path pattern starts: the repository root, the agent's start folder, the home folder or `/`. */
export type Anchor = 'root' | 'start' | 'home' | 'disk';

/** One permission rule, in no CLI's spelling. */
export interface Rule {
  effect: Effect;
  /** `native` carries a rule of one CLI, named in `cli`, that has no neutral form. */
  tool: 'shell' | 'edit' | 'read' | 'fetch' | 'mcp' | 'action' | 'native';
  /**
   * Empty for the whole tool. Otherwise:
   * - shell: `x` is exact, `x *` is `x` with any arguments, and any other `*` is any text
   * - edit, read: a gitignore glob, fixed at `anchor`, with no leading slash; a folder covers what is in it
   * - fetch: a host, or `*.host` for its subdomains
   * - mcp: `server` or `server__tool`
   * - action: the name of something that a command does, such as `push`; for asks and denies only
   */
  pattern: string;
  /** For edit and read. Absent means `root`. */
  anchor?: Anchor;
  cli?: string;
  reason?: string;
  /** On a grant: its script, relative to the root, or false for none. Absent where it must be worked out. */
  script?: string | false;
  /** On an ask or deny: the pattern of the grant that it narrows, which `--except` must not leave bare. */
  narrows?: string;
  /** On a script grant: the folder to protect, where that is more than the script itself. */
  shield?: string;
  /** On an ask or deny: the script paths or folders that it keeps safe. It stays while any grant names one. */
  protects?: string[];
  /** On an action: the commands that `--except` has lifted from it, such as `npm publish`. */
  except?: string[];
  /** On a path ask or deny: globs at the same anchor that it spares, such as `.env.example` among `.env.*`. */
  unless?: string[];
  /** On an edit deny that is there to keep a file from being lost: the hook spares `chmod`, and a new one in a temporary folder. */
  sparesScratch?: boolean;
  /** It only approximates something for a CLI's own matcher, as `git -* push` does. The hook knows the real thing. */
  standsIn?: boolean;
}
