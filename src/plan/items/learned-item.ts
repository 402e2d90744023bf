import type { WrittenCli } from '../../clis/cli.ts';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { LEARNED } from '../../policy/item.ts';
import { withProtections } from '../../policy/protect.ts';
import type { Request } from '../plan.ts';
import { recordedFor } from '../record.ts';
import { withFollowers } from './followers.ts';

export const learnedBefore = (cli: WrittenCli, snapshot: Snapshot): Item | undefined =>
  recordedFor(cli, snapshot).find(({ id }) => id === LEARNED);

/** `rules` are allows and the asks that narrow them. `except` names the allows that the user does not want. */
export const learnedItem = (rules: Rule[], except: string[]): NamedItem => ({
  id: LEARNED,
  policy: { rules: withProtections(rules), directories: [] },
  except: except.length > 0 ? except : undefined,
});

/** Makes an undo of single allows take them out of the learned item too. They are not learned again. */
export function withoutLearned(request: Request, single: Item[], snapshot: Snapshot): Request {
  const old = learnedBefore(request.cli, snapshot);
  const named = new Set(single.flatMap(({ policy }) => policy.rules.map(ruleKey)));
  const gone = old?.policy.rules.filter((rule) => rule.effect === 'allow' && named.has(ruleKey(rule))) ?? [];
  if (!old || gone.length === 0 || request.undo.includes(LEARNED)) return request;
  const rest = old.policy.rules.filter((rule) =>
    rule.effect === 'allow'
      ? !gone.includes(rule)
      : rule.narrows && !gone.some(({ pattern }) => pattern === rule.narrows),
  );
  const item = { ...learnedItem(rest, [...(old.except ?? []), ...gone.map(ruleWithEffect)]), implied: true };
  const notes = ['It was a learned rule. --learn will leave it out from now on.'];
  return withFollowers({ ...request, apply: [...request.apply, item], notes }, undefined, snapshot);
}
