import { once } from '../../basics/remembering.ts';
import { coverFinder } from '../../engine/rules/rule-index.ts';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Mode } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { isConsent, withProtections } from '../../policy/protect.ts';

const keyOf = (rule: Rule): string => `${ruleKey(rule)} ${rule.except ?? ''} ${rule.unless ?? ''}`;

/** No other change is sure to. With no mode of ours, another file's takes over, which may be `bypassPermissions`. */
const modeTightens = (old: Mode | undefined, next: Mode | undefined): boolean =>
  old === next || (old === 'acceptEdits' && (next === 'default' || next === 'plan'));

/** Tells whether the asks and denies among `rules` stop all that another one does, at least as firmly. */
function stopsAsMuch(rules: Rule[]): (old: Rule) => boolean {
  const guards = rules.filter(({ effect, standsIn }) => effect !== 'allow' && !standsIn);
  const keys = new Set(guards.map(keyOf));
  const actions = guards.filter(({ tool }) => tool === 'action');
  // A stand-in counts here, as the rule that it spells is among the guards.
  const forms = (): Rule[] =>
    rules.filter(({ effect }) => effect !== 'allow').flatMap((rule) => nativeForms(rule, true));
  const covering = once(() => coverFinder(forms(), (rule) => rule));
  return (old) => {
    const isFirm = ({ effect }: Rule): boolean => effect === 'deny' || old.effect === 'ask';
    if (keys.has(keyOf(old))) return true;
    if (old.tool !== 'action') return covering()(old).some(isFirm);
    return actions.some(
      (rule) =>
        rule.pattern === old.pattern && isFirm(rule) && (rule.except ?? []).every((text) => old.except?.includes(text)),
    );
  };
}

/**
 * As much of an item's new version as loosens nothing beyond what was consented to, and the rest as phrases. With no
 * `old` version, that is its asks and denies.
 */
export function tightened(old: Item | undefined, next: NamedItem): { item: NamedItem; loosenings: string[] } {
  const before = old?.policy ?? { rules: [], directories: [] };
  const { rules, directories, mode } = next.policy;
  const consented = new Set(before.rules.map(ruleKey));
  const isStillStopped = stopsAsMuch(rules);
  const newAllows = new Set(rules.filter((rule) => rule.effect === 'allow' && !consented.has(ruleKey(rule))));
  const kept = rules.filter((rule) => !newAllows.has(rule));
  // Also one that only narrowed or protected a grant that goes: a wider allow may stand behind that grant.
  const dropped = before.rules.filter((rule) => rule.effect !== 'allow' && !rule.standsIn && !isStillStopped(rule));
  const newFolders = directories.filter((folder) => !before.directories.includes(folder));
  const keepsMode = !modeTightens(before.mode, mode);
  const loosenings = [
    ...[...newAllows].map((rule) => `add ${ruleWithEffect(rule)}`),
    ...dropped.map((rule) => `drop ${ruleWithEffect(rule)}`),
    ...newFolders.map((folder) => `add the folder ${folder}`),
    ...(keepsMode ? [mode ? `set the mode ${mode}` : `drop the mode ${before.mode}`] : []),
  ];
  if (loosenings.length === 0) return { item: { ...next, implied: true }, loosenings };
  const droppedKeys = new Set(dropped.map(ruleKey));
  const spellings = before.rules.filter(
    ({ standsIn, tool }) => standsIn && tool !== 'shell' && dropped.some(({ unless }) => unless),
  );
  const policy = {
    ...next.policy,
    rules: withProtections([
      ...kept.filter((rule) => !droppedKeys.has(ruleKey(rule)) && !isConsent(rule)),
      ...dropped,
      ...spellings,
    ]),
    directories: directories.filter((folder) => !newFolders.includes(folder)),
    mode: keepsMode ? before.mode : mode,
  };
  // With the old digest, or none, doctor goes on saying that the file is not fully applied.
  const source = next.source === undefined ? undefined : (old?.source ?? '');
  return { item: { ...next, policy, source, implied: true, cautions: [], withheld: undefined }, loosenings };
}
