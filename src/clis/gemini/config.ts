import type { Config, NativeRule } from '../../model/config.ts';
import type { Layer } from '../common/settings-file.ts';
import type { ParsedPolicy } from './policy-file.ts';

export const APPROVAL_MODES = ['default', 'autoEdit', 'yolo', 'plan'];
export const MODES_BUT_PLAN = ['default', 'autoEdit', 'yolo'];

/** A rule's level is its tier plus its priority, from 0 to 999. The project's own files are in the user's tier. */
export const TIERS = { extension: 2000, user: 4000, admin: 5000 };

/** Which calls a rule matches, in Gemini CLI's terms. */
export interface Condition {
  /** As it compares them: `mcp_tracker_*` for every tool of a server. */
  tools: string[];
  server?: string;
  /** The words that a command starts with. */
  prefix?: string;
  /** Searched for in the JSON of the call's arguments, which has a NUL round each pair. */
  regex?: string;
  /** Absent means all. */
  modes?: string[];
  /** It is only for a subagent, a headless run or tools with some annotation, which `decide` never asks about. */
  special?: boolean;
  allowsRedirection?: boolean;
  allowsSubstitution?: boolean;
}

/** A rule before its place among the others is known. */
export interface LoadedRule extends Omit<NativeRule, 'precedence'> {
  condition: Condition;
  level: number;
}

export interface GeminiRule extends LoadedRule, NativeRule {}

export interface GeminiConfig extends Config {
  /** In the order of loading, in which the first wins a tie. */
  rules: GeminiRule[];
  /** The settings files in force, in the order of merging. */
  layers: Layer[];
  /** Those, and the one that waits for trust. */
  seenLayers: Layer[];
  /** The policy files that are in force, or wait for trust. */
  policies: (ParsedPolicy & { file: string })[];
  /** The names of the MCP servers in any settings file. */
  servers: string[];
}
