import type { NotEnforced, Policy } from './policy.ts';

/** One thing that the user names, and can later take back alone. */
export interface Item {
  /** `allowlist`, `preset:NAME`, `policy:FILE`, `add-dir:DIR`, `mode`, `hooks` or `repair`. */
  id: string;
  policy: Policy;
  /** Rows left out with `--except`. */
  except?: string[];
  /** The digest of a policy file. */
  source?: string;
  /** Applied with `--no-hooks`. */
  noHooks?: boolean;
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
}
