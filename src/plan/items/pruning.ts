import { type Cleanup, cleanups } from '../../analysis/audit/cleanups.ts';
import { prunable } from '../../analysis/audit/prune.ts';
import type { Removal, WrittenCli } from '../../clis/cli.ts';
import { ruleText } from '../../engine/rules/text.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Choice, ItemOptions } from './options.ts';
import { singleRules } from './own-item.ts';

const VERBS: Record<Cleanup['kind'], string> = {
  blanket: 'Remove the blanket grant',
  family: 'Allow',
  'one-off': 'Remove the one-off',
};

const choiceOf = (cleanup: Cleanup): Choice<Cleanup> => ({
  title: `${VERBS[cleanup.kind]} ${cleanup.add?.pattern ?? cleanup.text}${cleanup.add ? ` ${cleanup.reason}` : ''}`,
  description: cleanup.add ? undefined : `It ${cleanup.reason}.`,
  selected: false,
  value: cleanup,
});

/** What `--prune` takes out, and the prefix rules that the user ticked in place of exact ones. */
export async function pruning(
  cli: WrittenCli,
  { choose }: ItemOptions,
  snapshot: Snapshot,
): Promise<{ removals: Removal[]; items: NamedItem[] }> {
  const offered = choose ? cleanups(cli, snapshot) : [];
  const ticked =
    (offered.length > 0 && (await choose?.(`Clean up more for ${cli.title}?`, offered.map(choiceOf)))) || [];
  const removals = [...prunable(cli, snapshot), ...ticked.flatMap((cleanup) => cleanup.removals)];
  const allow = ticked.flatMap(({ add, text }) => (add ? text : []));
  const ask = ticked.flatMap(({ asks = [] }) => asks.map(ruleText));
  return {
    // The record notes where each rule stood, which takes them in the order of their list.
    removals: removals.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)),
    items: allow.length > 0 ? await singleRules({ allow, ask }, snapshot) : [],
  };
}
