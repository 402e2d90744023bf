import { distinct } from '../../basics/collections.ts';
import { NotAttempted } from '../../basics/errors.ts';
import { ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { bare, namedBy, protectedRules, strayException, without } from '../../policy/except.ts';
import { flagOf, TABLES, tableItem } from '../../policy/item.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { withProtections } from '../../policy/protect.ts';
import { shellQuote } from '../../text/quote.ts';

// Tables and policy files: the items that have rows, which `--except` can leave out.

export interface Rows {
  /** From a fixed table. */
  presets: Rule[];
  /** From the user's own file. */
  own: Rule[];
  item: NamedItem;
}

async function rowsOf(id: string, snapshot: Snapshot): Promise<Rows> {
  const table = TABLES.get(id);
  if (table) return { presets: table.rules(), own: [], item: tableItem(id, table) };
  return (await import('./policy-file.ts')).policyRows(id, snapshot);
}

/** An exception to a rule of the user's own is kept with its effect, so that it can never come to lift another. */
function ownException(text: string, own: Rule[]): string[] {
  const [rule, other] = distinct(namedBy(text, own), ({ effect }) => effect);
  if (!rule) return [];
  const hasEffect = /^(?:allow|ask|deny) \w+(?:\(|$)/.test(text);
  const spelled = rule.tool === 'action' ? `shell(${bare(text)})` : ruleText(rule);
  if (!other) return [hasEffect ? text : `${rule.effect} ${spelled}`];
  throw new NotAttempted(
    `--except "${text}" names both ${ruleWithEffect(rule)} and ${ruleWithEffect(other)}.`,
    `Name one with its effect, as in --except ${shellQuote(ruleWithEffect(rule))}.`,
  );
}

/** Each keeps the exceptions that it was applied with. A new one goes to the tables if it names a row of one. */
export async function rowItems(
  ids: string[],
  named: string[],
  recorded: Item[],
  snapshot: Snapshot,
): Promise<NamedItem[]> {
  const all = await Promise.all(ids.map((id) => rowsOf(id, snapshot)));
  const inTables = (text: string, among: Rows[]): boolean =>
    among.some(({ presets }) => namedBy(text, withProtections(presets)).length > 0);
  const absent = all.flatMap(({ item }) => item.notEnforced ?? []).map(({ rule }) => rule);
  for (const text of named.filter((text) => !absent.includes(`directory ${text}`))) {
    if (inTables(text, all) || all.some(({ own }) => namedBy(text, withProtections(own)).length > 0)) continue;
    const rows = all
      .flatMap(({ presets, own }) => [...presets, ...own])
      .flatMap((rule) => [rule, ...nativeForms(rule, false)]);
    throw strayException(text, rows, 'row of these items');
  }
  return Promise.all(
    all.map(async (rows): Promise<NamedItem> => {
      const { presets, own, item } = rows;
      const remembered = recorded.find(({ id }) => id === item.id)?.except ?? [];
      const forPresets = [...new Set([...remembered, ...named])].filter((text) => inTables(text, [rows]));
      const others = [
        ...remembered.filter((text) => !forPresets.includes(text)),
        ...named.filter((text) => !inTables(text, all)),
      ];
      const forOwn = [...new Set(others.flatMap((text) => ownException(text, own)))];
      const except = [...forPresets, ...forOwn];
      const mine = own.length > 0 ? (await import('./own-item.ts')).vetted(without(own, forOwn), snapshot) : undefined;
      const kept = [...without(presets, forPresets), ...(mine?.rules ?? [])];
      const rules = protectedRules([...presets, ...own], kept, [...forPresets, ...others]);
      const note = `Left out of ${flagOf(item)}: ${except.join(', ')}. This is remembered while any of the item stays applied.`;
      return {
        ...item,
        policy: { ...item.policy, rules },
        except: except.length > 0 ? except : undefined,
        notEnforced: [...(item.notEnforced ?? []), ...(mine?.notEnforced ?? [])],
        notes: [...(item.notes ?? []), ...(except.length > 0 ? [note] : [])],
        cautions: [...(mine?.cautions ?? []), ...(item.cautions ?? [])],
      };
    }),
  );
}
