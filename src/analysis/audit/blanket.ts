import { blanketReason } from '../../engine/blanket.ts';
import { isPathRule } from '../../engine/rules/matches.ts';
import type { NativeRule } from '../../model/config.ts';
import { namesHelper } from './withheld.ts';

/** What an allow opens up, if that is any code or any host. Most CLIs keep their file tools to the project anyway. */
export function blanketOf({ meaning, partial }: Pick<NativeRule, 'meaning' | 'partial'>): string | undefined {
  if (partial) return undefined;
  for (const rule of meaning) {
    const reason = isPathRule(rule) || namesHelper(rule.pattern) ? undefined : blanketReason(rule);
    if (reason) return reason;
  }
  return undefined;
}
