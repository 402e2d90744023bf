import type { Cli, Translation, WrittenCli } from '../clis/cli.ts';
import { identity } from '../documents/json.ts';
import { notEnforced } from '../engine/rules/text.ts';
import { scriptOf } from '../engine/scripts.ts';
import type { Entry } from '../model/entry.ts';
import type { Item } from '../model/item.ts';
import type { Writing } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { NotEnforced, Policy } from '../model/policy.ts';
import type { Rule } from '../model/rule.ts';
import { isConsent } from '../policy/protect.ts';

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

const flattened = ({ outcomes, settings, skipped, notes, cautions }: Writing): Translation => ({
  entries: [...settings, ...outcomes.flatMap(({ entries }) => entries)],
  notEnforced: [...skipped, ...outcomes.flatMap(({ rule, why }) => (why ? notEnforced(rule, why) : []))],
  notes,
  cautions,
});

export function translateItem(cli: WrittenCli, item: Item, snapshot: Snapshot): Translation {
  const own = policyFor(cli, item.policy);
  const translation = cli.write
    ? flattened(cli.write(own.policy, snapshot))
    : (cli.translate?.(own.policy, snapshot) as Translation);
  const entries = [...translation.entries, ...(own.policy.guarded ? cli.hook.entries(snapshot, own.policy) : [])];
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
