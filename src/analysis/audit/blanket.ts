import { remembering } from '../../basics/remembering.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { shapeOf } from '../../engine/effects/pattern.ts';
import { isPathRule } from '../../engine/rules/matches.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Rule } from '../../model/rule.ts';
import { namesHelper } from './withheld.ts';

/** A name in the place of a stand-in can only fix more, as a host does. */
const isNarrowShape = remembering((pattern: string) => !blanketReason({ effect: 'allow', tool: 'shell', pattern }));

function reasonOf(rule: Rule): string | undefined {
  const { tool, pattern } = rule;
  if (isPathRule(rule) || (tool === 'shell' && isNarrowShape(shapeOf(pattern)))) return undefined;
  return namesHelper(pattern) ? undefined : blanketReason(rule);
}

/** What an allow opens up, if that is any code or any host. Most CLIs keep their file tools to the project anyway. */
export const blanketOf = ({ meaning, partial }: Pick<NativeRule, 'meaning' | 'partial'>): string | undefined =>
  partial ? undefined : meaning.map(reasonOf).find(Boolean);
