import { resolve } from 'node:path';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import { digest } from '../../text/digest.ts';
import { hasTeamPolicy, policyFileOf, TEAM_ITEM } from './options.ts';
import { rowItems } from './row-items.ts';

/** The applied policy files, and the team's, may have gained asks and denies. A run takes those, and nothing that loosens. */
export async function withNewGuards(
  items: NamedItem[],
  snapshot: Snapshot,
): Promise<{ items: NamedItem[]; notes: string[] }> {
  const team = hasTeamPolicy(snapshot) ? [TEAM_ITEM] : [];
  const ids = new Set([...items.map(({ id }) => id), ...team]);
  const result = { items: [...items], notes: [] as string[] };
  for (const id of ids) {
    const old = items.find((item) => item.id === id);
    const file = policyFileOf(id);
    const bytes = file && snapshot.disk.read(resolve(snapshot.checkout, file));
    if (!bytes || digest(bytes) === old?.source) continue;
    const [next] = await rowItems([id], [], items, snapshot);
    const known = new Set(old?.policy.rules.map(ruleKey));
    const rules = next?.policy.rules.filter((rule) => rule.effect !== 'allow' && !known.has(ruleKey(rule))) ?? [];
    const added = rules.filter(({ standsIn }) => !standsIn).map(ruleWithEffect);
    const state = `${file} ${old ? 'has changed since it was applied' : 'is not applied'}`;
    const takes =
      added.length > 0 ? `This run adds its new asks and denies: ${added.join(', ')}.` : 'It has no new ask or deny.';
    result.notes.push(`${state}. ${takes} To apply it: git setup-cli sync`);
    result.items.push({ id, policy: { rules, directories: [] } });
  }
  return result;
}
