import type { LayerRule } from '../layers.ts';

/** Weakest first. Each kind from `unlisted` to `asked` is a prompt, and they differ in what can lift them. */
const KINDS = [
  'allowed',
  /** Nothing allows it. */
  'unlisted',
  /** Claude Code cannot tell what it runs: only a rule for the exact line, or for the whole tool, lifts it. */
  'unclear',
  /** A built-in check on folders and files, which no rule on commands lifts. */
  'checked',
  /** An edit in plan mode. */
  'planned',
  /** Only bypassPermissions lifts it. */
  'protected',
  /** A write through a link that leaves the working folders: as `protected`, but no classifier may allow it. */
  'linked',
  /** Nothing lifts it. */
  'dangerous',
  'asked',
  'denied',
] as const;
export type RulingKind = (typeof KINDS)[number];

/** What the rules and the built-in checks say, before the mode has had its word. */
export interface Ruling {
  kind: RulingKind;
  reason: string;
  rule?: LayerRule;
  /** The narrowest allow rule that might lift a prompt. */
  grant?: string;
  /** Only the sandbox's own leave lets it run. */
  sandboxed?: boolean;
  /** For a command that prompts for another reason: no rule allows it either. */
  alsoUnlisted?: boolean;
}

/** `text` is one command of a line, a path or a URL. */
export interface RuledPart extends Ruling {
  text: string;
}

export const strength = (kind: RulingKind): number => KINDS.indexOf(kind);

/** Of equals, the first. */
export function strongest<T extends Ruling>(decisions: (T | undefined)[]): T | undefined {
  let best: T | undefined;
  for (const next of decisions) if (next && (!best || strength(next.kind) > strength(best.kind))) best = next;
  return best;
}

const KIND_OF_LIST = { allow: 'allowed', ask: 'asked', deny: 'denied' } as const;

/** The decision of the first of these rules. `about` says what it matched, where that is not the whole part. */
export function byRule(rules: LayerRule[], about = ''): Ruling | undefined {
  const rule = rules[0];
  if (!rule) return undefined;
  const reason = `${rule.list === 'deny' ? 'a' : 'an'} ${rule.list} rule matches${about && ` ${about}`}`;
  return { kind: KIND_OF_LIST[rule.list], reason, rule };
}
