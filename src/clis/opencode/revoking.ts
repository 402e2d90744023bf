import type { NativeRule } from '../../model/config.ts';
import { isFromFile } from './judge.ts';
import type { OpenCodeConfig } from './read.ts';

/** OpenCode allows what no rule names, so an allow that is only removed can stay in effect. */
export function revoking({ rules, judge }: OpenCodeConfig, allow: NativeRule): string | undefined {
  const rule = rules.find((one) => one === allow);
  if (!rule) return undefined;
  const { key, pattern, isSwitch } = rule;
  const why = 'as OpenCode allows this with no rule too';
  if (isSwitch) return `Remove it, and set "${key}": "ask" in a "permission" beside "tools", ${why}.`;
  // It takes no patterns.
  if (key === 'webfetch') return `Make it an ask, ${why}.`;
  if (/^\*+$/.test(pattern)) return `Make it an ask, ${why}. Then allow only what you need by name.`;
  const isOpen = key === 'bash' && !isFromFile(judge(key, 'a-command-that-no-rule-names'));
  return isOpen ? `Remove it, and put "*": "ask" first in "bash", ${why}.` : undefined;
}
