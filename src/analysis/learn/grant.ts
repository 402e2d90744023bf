import type { Call } from '../../model/call.ts';
import type { Rule } from '../../model/rule.ts';

/** An allow that may be proposed. */
export interface Grant {
  rule: Rule;
  /** They take what is risky back out of it. */
  asks: Rule[];
  /** The same allow without its runner, folder and options: `pytest *` for `uv run .venv/bin/pytest *`. */
  inner: Rule;
  /** The plainest call that it allows. */
  sample: Call;
  /** It is proposed only for a CLI whose own checks on paths would still stop this call. */
  outside?: Call;
  /** It is proposed only for a CLI that runs this call unprompted already, and only where it has ended prompts. */
  alreadyFree?: Call;
  /** Commands that whoever runs this one is likely to run too, the likeliest first. */
  relatives: string[];
}

export interface RuleDraft {
  /** The words that the rule names. */
  words: string[];
  /** The same in their plainest spelling: `git commit` for `git -C /repo commit`. */
  plain?: string[];
  reason: string;
  exact?: boolean;
  /** What follows `words` in each ask. */
  carved?: string[];
  relatives?: string[];
  /** It writes where its arguments say. */
  writes?: boolean;
  /** It prints the files that its arguments name. */
  reads?: boolean;
}

/** `tail` follows the allow's own words. */
export const askWithin = ({ pattern }: Rule, tail: string): Rule => ({
  effect: 'ask',
  tool: 'shell',
  pattern: pattern.replace(/ \*$/, '') + tail,
  narrows: pattern,
  reason: 'risky forms of the learned commands',
});

/** `lead` is what comes before the command: variables and runners. */
export function shellGrant(
  lead: string[],
  { words, plain = words, reason, exact, carved = [], relatives = [], writes, reads }: RuleDraft,
): Grant {
  const allow = (text: string): Rule => ({
    effect: 'allow',
    tool: 'shell',
    pattern: exact ? text : `${text} *`,
    reason,
  });
  const command = [...lead, ...words].join(' ');
  const rule = allow(command);
  return {
    rule,
    asks: carved.map((tail) => askWithin(rule, tail)),
    inner: allow(plain.join(' ')),
    sample: { tool: 'shell', input: command },
    outside: writes ? { tool: 'shell', input: `${command} /outside/folder` } : undefined,
    alreadyFree: reads ? { tool: 'shell', input: `${command} word file` } : undefined,
    relatives: relatives.map((relative) => [...lead, relative].join(' ')),
  };
}
