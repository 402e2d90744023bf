import type { Disk } from '../../model/place.ts';
import type { Mode, NotEnforced } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import type { Field } from './field.ts';

/** What a policy file asks for. Presets are not expanded, and protections not yet added. */
export interface PolicyFile {
  format: string;
  rules: Rule[];
  presets: string[];
  /** Rows to leave out of `presets`, as `--except` takes them. They never touch `rules`. */
  except?: string[];
  /** The CLIs that the policy is for. */
  clis?: string[];
  /** As written. */
  directories: string[];
  mode?: Mode;
  notEnforced: NotEnforced[];
  notes: string[];
}

export interface PolicyContext {
  /** The names that `presets` may hold. */
  presets: string[];
  /** The names that `clis` may hold. */
  clis?: string[];
  disk?: Disk;
  root: string;
  home: string;
}

export interface PolicyFormat {
  recognises(top: Field): boolean;
  read(top: Field, context: PolicyContext & { file: string }): PolicyFile;
}
