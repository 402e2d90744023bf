import type { Mode, NotEnforced } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import type { Field } from './field.ts';

/** What a policy file asks for. Presets are not expanded, and protections not yet added. */
export interface PolicyFile {
  format: string;
  rules: Rule[];
  presets: string[];
  /** As written. */
  directories: string[];
  mode?: Mode;
  notEnforced: NotEnforced[];
  notes: string[];
}

export interface Context {
  /** The names that `presets` may hold. */
  presets: string[];
  root: string;
  home: string;
}

export interface Format {
  recognises(top: Field): boolean;
  read(top: Field, context: Context & { file: string }): PolicyFile;
}
