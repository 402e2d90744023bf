import type { Call } from '../../model/call.ts';
import type { Rule } from '../../model/rule.ts';

/** An allow that may be proposed. */
export interface Grant {
  rule: Rule;
  /** They take what is risky back out of it. */
  asks: Rule[];
  /** The same allow without its runner: `pytest *` for `uv run pytest *`. */
  inner: Rule;
  /** The plainest call that it allows. */
  sample: Call;
  /** It is proposed only for a CLI whose own checks on paths would still stop this call. */
  outside?: Call;
  /** Commands that whoever runs this one is likely to run too, the likeliest first. */
  relatives: string[];
}

export interface Shape {
  /** The words that the rule names. */
  words: string[];
  reason: string;
  exact?: boolean;
  /** What follows `words` in each ask. */
  carved?: string[];
  relatives?: string[];
  /** It writes where its arguments say. */
  writes?: boolean;
}

/** `lead` is what comes before the command: variables and runners. */
export function shellGrant(
  lead: string[],
  { words, reason, exact, carved = [], relatives = [], writes }: Shape,
): Grant {
  const allow = (text: string): Rule => ({
    effect: 'allow',
    tool: 'shell',
    pattern: exact ? text : `${text} *`,
    reason,
  });
  const command = [...lead, ...words].join(' ');
  const rule = allow(command);
  const ask = { effect: 'ask', tool: 'shell', narrows: rule.pattern, reason: 'more than was learned' } as const;
  return {
    rule,
    asks: carved.map((tail) => ({ ...ask, pattern: command + tail })),
    inner: allow(words.join(' ')),
    sample: { tool: 'shell', input: command },
    outside: writes ? { tool: 'shell', input: `${command} /outside/folder` } : undefined,
    relatives: relatives.map((relative) => [...lead, relative].join(' ')),
  };
}
