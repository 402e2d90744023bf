import type { Cli, Translation, WrittenCli } from '../clis/cli.ts';
import type { Entry } from '../documents/entry.ts';
import { identity } from '../documents/json.ts';
import type { Item } from '../policy/item.ts';
import { type NotEnforced, notEnforced, type Policy } from '../policy/policy.ts';
import { isConsent } from '../policy/protect.ts';
import type { Rule } from '../policy/rule.ts';
import { scriptOf } from '../policy/scripts.ts';
import type { Snapshot } from '../repo/snapshot.ts';

/** The policy less other CLIs' native rules, and less the script grants that this CLI cannot protect. */
export function policyFor(cli: Cli, policy: Policy): { policy: Policy; notEnforced: NotEnforced[] } {
  const objection = (rule: Rule): string | undefined => {
    if ((rule.cli ?? cli.name) !== cli.name) return `only ${rule.cli} has such a rule`;
    return cli.noScriptGrants && scriptOf(rule) !== undefined ? cli.noScriptGrants : undefined;
  };
  const judged = policy.rules.map((rule) => ({ rule, reason: objection(rule) }));
  return {
    policy: { ...policy, rules: judged.flatMap(({ rule, reason }) => (reason ? [] : rule)) },
    notEnforced: judged.flatMap(({ rule, reason }) => (reason ? notEnforced(rule, reason) : [])),
  };
}

export function translateItem(cli: WrittenCli, item: Item, snapshot: Snapshot): Translation {
  const own = policyFor(cli, item.policy);
  const translation = cli.translate(own.policy, snapshot);
  const { entries } = translation;
  // The asks on our own command come with an item's rules, never alone.
  const onlyConsent = entries.some(({ rule }) => rule) && entries.every(({ rule }) => !rule || isConsent(rule));
  const bare = onlyConsent && own.policy.directories.length === 0 && !own.policy.mode;
  return {
    ...translation,
    entries: bare ? [] : entries,
    notEnforced: [...own.notEnforced, ...translation.notEnforced],
  };
}

/** Equal for entries that mean the same to this CLI. */
export const entryKey = ({ canonical }: WrittenCli, { file, kind, path, value }: Entry): string =>
  `${file}\0${path.join('\0')}\0${identity(canonical && kind === 'element' && typeof value === 'string' ? canonical(value) : value)}`;

const words = (text: string): string => `/${text}/`.replace(/\W+/g, '/').toLowerCase();

/** Whether a move of the repository could break these entries. Punctuation is ignored: each CLI quotes a path its own way. */
export function spellsRoot(entries: Entry[], root: string): boolean {
  const wanted = words(root);
  const longest = wanted.split('/').reduce((a, b) => (b.length > a.length ? b : a));
  const text = JSON.stringify(entries.map(({ path, value }) => [path, value]));
  return text.toLowerCase().includes(longest) && words(text).includes(wanted);
}
