import { once } from '../../basics/remembering.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { anchorsOf } from '../../engine/rules/matches.ts';
import { ruleText } from '../../engine/rules/text.ts';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import { sentence } from '../../text/quote.ts';
import { coversAmong, isLooser } from '../rules-in-force.ts';
import { type Audited, isInProject, outcomesOf } from './audited.ts';
import { blanketOf } from './blanket.ts';
import { isTooNarrow, widened } from './too-narrow.ts';
import { entryText, removing } from './wording.ts';

/** An ask or deny that does not do what it says. */
export interface Gap {
  rule: NativeRule;
  /** What it means to stop, and nothing does. Empty if that is not clear. */
  missing: Rule[];
  /** The same in the CLI's spelling, where the CLI gave one. */
  spellings?: string[];
}

/** The same path can mean another folder in the user's file than in a project's. */
const spellingKey = (source: NativeRule, effect: Effect, text: string): string =>
  `${text.includes('/') && isInProject(source)} ${effect} ${text}`;

/** Every dead or too narrow ask and deny whose working spelling is not in force. */
export function gapsOf({ cli, dead, live, ours, snapshot, decide }: Audited): Gap[] {
  const asksAndDenies = live.filter(({ effect }) => effect !== 'allow');
  const narrow = asksAndDenies.filter((rule) => !rule.partial && rule.meaning.every(isTooNarrow) && !ours.ofRule(rule));
  const faulty = [...dead.filter(({ effect }) => effect !== 'allow'), ...narrow];
  if (faulty.length === 0) return [];
  const anchors = anchorsOf(snapshot);
  const coversOf = coversAmong(asksAndDenies, anchors);
  // In OpenCode, `"*": "ask"` covers `git push *`, but a later `"git *": "allow"` wins.
  const isOutranked = (wanted: Rule): boolean =>
    cli.outranking !== undefined &&
    examplesOf(wanted, anchors).some((call) =>
      decide(call).parts.some(({ rule }) => rule && isLooser(rule.effect, wanted.effect)),
    );
  const written = new Set(asksAndDenies.map((rule) => spellingKey(rule, rule.effect, rule.text)));
  return faulty.flatMap((rule): Gap | [] => {
    const asStrict = EFFECTS.slice(EFFECTS.indexOf(rule.effect));
    const meant = rule.dead ? (rule.dead.meant ?? []) : rule.meaning;
    const missing = meant
      .map(widened)
      .filter((wanted) => !coversOf([wanted]).some(({ effect }) => asStrict.includes(effect)) || isOutranked(wanted));
    const spellings = meant.some(isTooNarrow)
      ? undefined
      : rule.dead?.spellings?.filter(
          (text) => !asStrict.some((effect) => written.has(spellingKey(rule, effect, text))),
        );
    const isClosed = spellings?.length === 0 || (meant.length > 0 && missing.length === 0);
    return isClosed ? [] : { rule, missing, spellings };
  });
}

const listed = (spellings: string[]): string => spellings.join(' and ');

/** `repairHint` words the offer of `--repair`, where that would work. */
export function gapFindings(gaps: Gap[], audited: Audited, repairHint: (gap: Gap) => string): Finding[] {
  const unspelled = gaps.flatMap(({ missing, spellings }) => (spellings ? [] : missing));
  const firstEntry = new Map(outcomesOf(audited, unspelled).map(({ entries }, at) => [unspelled[at], entries[0]]));
  const spell = (rule: Rule): string => {
    const entry = firstEntry.get(rule);
    return entry && entry.kind !== 'whole' ? entryText(entry) : ruleText(rule);
  };
  return gaps.map((gap) => {
    const { rule, missing, spellings = missing.map(spell) } = gap;
    const remedy =
      spellings.length > 0 ? `Write it as ${listed(spellings)}${repairHint(gap)}.` : 'Rewrite it, or remove it.';
    return rule.dead
      ? findingAt(rule, 'rule-dead', `This ${rule.effect} stops nothing: ${rule.dead.why}.`, remedy)
      : findingAt(rule, 'rule-too-narrow', `This ${rule.effect} misses the same command with any argument.`, remedy);
  });
}

/** A whole key that the CLI does not read, rather than one rule in it. */
const isLegacyKey = ({ address }: NativeRule): boolean =>
  address?.kind === 'member' && typeof address.value === 'object';

export function deadAllows(audited: Audited): Finding[] {
  const written = once(() => new Set(audited.live.map((rule) => spellingKey(rule, rule.effect, rule.text))));
  return audited.dead
    .filter(({ effect }) => effect === 'allow')
    .map((rule) => {
      const { why, spellings = [], meant = [] } = rule.dead ?? {};
      const isNew = spellings.some((text) => !written().has(spellingKey(rule, 'allow', text)));
      const caveat = blanketOf({ meaning: meant }) ? ' if you mean a blanket grant' : '';
      const rewrite = isNew ? `write it as ${listed(spellings)}${caveat}, or ` : '';
      const code = isLegacyKey(rule) ? 'legacy-key' : 'rule-dead';
      return findingAt(rule, code, `This allow grants nothing: ${why}.`, sentence(rewrite + removing(rule, audited)));
    });
}
