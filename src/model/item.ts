import type { NotEnforced, Policy } from './policy.ts';

/** One thing that the user names, and can later take back alone. */
export interface Item {
  /**
   * `allowlist`, `preset:NAME`, `policy:FILE`, `add-dir:DIR`, `allow:RULE`, `ask:RULE`,
   * `deny:RULE`, `mode`, `learn`, `sandbox`, `hooks` or `repair`.
   */
  id: string;
  policy: Policy;
  /** Rows left out with `--except`. */
  except?: string[];
  /** The digest of a policy file. */
  source?: string;
  /** Applied with `--no-hooks`. */
  noHooks?: boolean;
  /** On the user-level hook: it was asked for by name, so it stays without any rule. */
  standalone?: boolean;
}

/** An item as it was just read, with what the plan should say of it. */
export interface NamedItem extends Item {
  notEnforced?: NotEnforced[];
  withheld?: NotEnforced[];
  notes?: string[];
  /** What must stand out. */
  cautions?: string[];
  /** Brought up to date on the side, so it gives no consent to a script's new version. */
  implied?: boolean;
  /** The CLIs that a policy file is meant for. */
  clis?: string[];
}
