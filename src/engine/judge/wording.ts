import type { Objection } from '../../model/hook.ts';
import type { Rule } from '../../model/rule.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { ruleWithEffect } from '../rules/text.ts';

const MAX_QUOTED = 120;

/** Text from a record, a file name or the call, which must not pass for the hook's own words. */
export function quoted(text: string): string {
  const masked = maskSecrets(text.slice(0, MAX_QUOTED * 4));
  const clipped = masked.length > MAX_QUOTED ? `${masked.slice(0, MAX_QUOTED)}...` : masked;
  return JSON.stringify(clipped).replace(/[^ -~]+/g, (run) => run.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '?'));
}

export const ask = (reason: string): Objection => ({ effect: 'ask', reason });

const NO_WAY_ROUND = 'Do not look for another way to do it: carry on without it, or ask the user.';

/** `subject` starts the sentence: `Reading ".env"`. */
export function meets(subject: string, rule: Rule, instead?: string): Objection {
  const effect = rule.effect === 'deny' ? 'deny' : 'ask';
  const why = typeof rule.reason === 'string' && rule.tool !== 'action' ? ` (${quoted(rule.reason)})` : '';
  const advice = instead ?? (effect === 'deny' ? NO_WAY_ROUND : '');
  return { effect, rule, reason: `${subject} meets the rule ${quoted(ruleWithEffect(rule))}${why}. ${advice}`.trim() };
}

/** For what only points to a rule. It never denies. */
export const mayMeet = (text: string, rule: Rule): Objection => ({
  effect: 'ask',
  rule,
  reason: `${quoted(text)} may meet the rule ${quoted(ruleWithEffect(rule))}. Write it out in full, with no variable or generated code.`,
});

export const strictest = <T extends { effect: string }>(among: readonly T[]): T | undefined =>
  among.find(({ effect }) => effect === 'deny') ?? among[0];
