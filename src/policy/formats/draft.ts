import { refusalIn } from '../../basics/errors.ts';
import { notEnforced, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import type { PolicyFile } from './format.ts';
import { makeRule, type Tool } from './rule-text.ts';

/** A rule's tool, and its text up to the first wildcard. */
interface Reach {
  tool: Rule['tool'];
  lead: string;
}

const leadOf = (pattern: string): string => pattern.split('*', 1)[0] ?? '';

/** Gathers what is read from another tool's file, and what had to be left out. */
export class PolicyDraft {
  readonly policy: PolicyFile;
  private readonly lost: Reach[] = [];

  constructor(format: string) {
    this.policy = { format, rules: [], presets: [], directories: [], notEnforced: [], notes: [] };
  }

  skip(what: string, reason: string): void {
    this.policy.notEnforced.push({ rule: what, reason });
  }

  /** Such a mode is never turned into a grant. */
  skipMode(setting: string): void {
    this.skip(setting, 'a mode that runs things unprompted is not carried over; only the listed rules are');
  }

  /** Adds a rule, or lists `written` with the reason that it has no neutral form. */
  add(effect: Effect, tool: Tool, inner: string | undefined, written: string): void {
    try {
      this.policy.rules.push(makeRule(effect, tool, inner));
    } catch (error) {
      this.skip(`${effect} ${written}`, refusalIn(error).message);
      // A rule for a chain matches nothing in its own tool either, so it limits no allow.
      if (effect !== 'allow' && !(tool === 'shell' && /[|;&]/.test(inner ?? ''))) this.lose(tool);
    }
  }

  /** An exception that could not be kept, and that reached at most `pattern`. The allows that it limited go too. */
  lose(tool: Rule['tool'], pattern = ''): void {
    this.lost.push({ tool, lead: leadOf(pattern) });
  }

  finish(): PolicyFile {
    const limited = overlapTest(this.lost);
    const kept = new Map<string, Rule>();
    for (const rule of this.policy.rules) {
      if (rule.effect === 'allow' && limited(rule)) this.policy.notEnforced.push(notEnforced(rule, WIDER));
      else kept.set(ruleWithEffect(rule), rule);
    }
    return { ...this.policy, rules: [...kept.values()] };
  }
}

const WIDER = 'a rule that may limit it could not be translated, so it might grant more than in its own file';

/** Two patterns can match the same text only if one's lead starts with the other's. */
function overlapTest(lost: readonly Reach[]): (rule: Rule) => boolean {
  const key = (tool: string, lead: string): string => `${tool} ${lead.slice(0, 80)}`;
  const starts = (text: string): string[] => Array.from(text, (_, index) => text.slice(0, index + 1));
  const leads = new Set(lost.map(({ tool, lead }) => key(tool, lead)));
  const beginnings = new Set([...leads].flatMap(starts));
  return ({ tool, pattern }) => {
    if (leads.size === 0) return false;
    const lead = key(tool, leadOf(pattern));
    const open = pattern === '' || pattern.includes('*');
    return (open && beginnings.has(lead)) || starts(lead).some((start) => leads.has(start));
  };
}

/** In the other formats, one leading slash or a drive letter means an absolute path. */
export const neutralPath = (path: string): string =>
  /^[a-z]:[\\/]/i.test(path)
    ? `//${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`
    : path.replace(/^\/+/, '//');

/** A glob in which a final `:*` is not the prefix marker. */
export const literalColon = (glob: string): string => (glob.endsWith(':*') ? `${glob}*` : glob);
