import { groupBy } from '../../basics/collections.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { anchorsOf } from '../../engine/rules/matches.ts';
import type { Verdict } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { sentence } from '../../text/quote.ts';
import { bindsAsMuch, coversAmong, isLooser } from '../rules-in-force.ts';
import type { Audited } from './audited.ts';
import { isTableRow } from './table-rows.ts';
import { cite, removing, someOf } from './wording.ts';

/** A plan names each allow that another rule of the same item beats, and our tables narrow their own allows. */
function isIntended(allow: NativeRule, winner: NativeRule, audited: Audited): boolean {
  const [own, other] = [audited.ours.ofRule(allow), audited.ours.ofRule(winner)];
  if (own?.items.some((item) => other?.items.includes(item))) return true;
  return isTableRow(allow, audited) && isTableRow(winner, audited);
}

/** A rule that never decides a call, and the one that does. */
interface Shadowed {
  rule: NativeRule;
  winner: NativeRule;
}

function findingOn({ rule, winner }: Shadowed, audited: Audited): Finding {
  const rival = `The ${winner.effect} ${cite(winner, rule, audited)}`;
  const outranking = audited.cli.outranking?.(rule, winner);
  const finding = (detail: string, remedy: string): Finding =>
    findingAt(rule, 'rule-shadowed', detail, sentence(remedy));
  if (rule.effect !== 'allow')
    return finding(
      `${rival} takes precedence, and cancels this ${rule.effect}.`,
      `${outranking ?? 'remove it'}, or narrow that rule`,
    );
  // An element of a list has no rank of its own.
  const canOutrank = outranking && winner.file === rule.file && winner.address?.kind !== 'element';
  const remove = removing(rule, audited, false);
  return finding(
    `${rival} always beats this allow.`,
    canOutrank ? `${outranking}, or ${remove}` : `${remove}, or narrow the ${winner.effect}`,
  );
}

function shadowedAllows(audited: Audited): Shadowed[] {
  const { live, snapshot, decide } = audited;
  const coversOf = coversAmong(['deny', 'ask'].flatMap((effect) => live.filter((rule) => rule.effect === effect)));
  const verdictsOn = ({ meaning }: NativeRule): Verdict[] =>
    meaning.flatMap((rule) => examplesOf(rule, anchorsOf(snapshot))).map((call) => decide(call).verdict);

  /** The CLI has the last word: in some, an allow for a whole line beats an ask, and a read deny stops edits too. */
  function winnerOver(allow: NativeRule): NativeRule | undefined {
    const { meaning, precedence } = allow;
    const winner = coversOf(meaning).find(
      (other) => other.precedence > precedence && bindsAsMuch(other, allow) && !isIntended(allow, other, audited),
    );
    if (winner) return verdictsOn(allow).includes('allow') ? undefined : winner;
    if (!meaning.every(({ tool, pattern }) => tool === 'edit' && pattern !== '')) return undefined;
    const unreadable = coversOf(meaning.map((rule) => ({ ...rule, tool: 'read' }))).find(
      (other) => other.effect === 'deny' && !isIntended(allow, other, audited),
    );
    return unreadable && verdictsOn(allow).every((verdict) => verdict === 'deny') ? unreadable : undefined;
  }

  return live.flatMap((rule) => {
    const winner = rule.effect === 'allow' && winnerOver(rule);
    return winner ? { rule, winner } : [];
  });
}

/** Where order or priority decides, a looser rule can win. Whether ours hold is judged from the record. */
function cancelledRules(audited: Audited): Shadowed[] {
  const { live, ours } = audited;
  return (['deny', 'ask'] as const).flatMap((effect) => {
    const rules = live.filter((rule) => rule.effect === effect && !ours.ofRule(rule));
    const lowest = rules.reduce((least, { precedence }) => Math.min(least, precedence), Infinity);
    const rivals = live.filter(({ precedence }) => precedence > lowest);
    if (!rivals.some((rule) => isLooser(rule.effect, effect))) return [];
    const coversOf = coversAmong(rivals.sort((a, b) => b.precedence - a.precedence));
    return rules.flatMap((rule) => {
      const [winner] = coversOf(rule.meaning);
      if (!winner || winner.precedence <= rule.precedence || !isLooser(winner.effect, effect)) return [];
      return { rule, winner };
    });
  });
}

const isCatchAll = ({ meaning }: NativeRule): boolean => meaning.some(({ pattern }) => pattern === '');

/** Rules for one agent are partial, but a last `"*"` among them still cancels those before it. */
function beatenForAgents(audited: Audited): Shadowed[] {
  const idle = audited.live.filter(({ partial, agent }) => partial && agent !== undefined);
  return [...groupBy(idle, ({ agent }) => agent).values()].flatMap((rules) => {
    const wide = rules.filter(isCatchAll).sort((a, b) => b.precedence - a.precedence);
    const coversOf = coversAmong(wide.map((rule) => ({ ...rule, partial: false })));
    return rules.flatMap((rule) => {
      const [winner] = coversOf(rule.meaning);
      const wins = winner && winner.precedence > rule.precedence && winner.effect !== rule.effect;
      return wins && (rule.effect === 'allow' || isLooser(winner.effect, rule.effect)) ? { rule, winner } : [];
    });
  });
}

export const shadowedRules = (audited: Audited): Shadowed[] => [
  ...cancelledRules(audited),
  ...beatenForAgents(audited),
  ...shadowedAllows(audited),
];

/** Where order or priority decides, a misplaced catch-all is one mistake, however many of a file's rules it beats. */
export function shadowFindings(shadowed: Shadowed[], audited: Audited): Finding[] {
  const isMisplaced = ({ rule, winner }: Shadowed): boolean =>
    audited.cli.outranking !== undefined && isCatchAll(winner) && winner.file === rule.file;
  return Array.from(
    groupBy(shadowed, (one) => (isMisplaced(one) ? one.winner : one)).values(),
    ([first, ...others]) => {
      const finding = findingOn(first as Shadowed, audited);
      if (others.length === 0) return finding;
      const detail = `${finding.detail} It also beats ${someOf(others.map(({ rule }) => rule.text))}.`;
      return { ...finding, detail, remedy: `${finding.remedy} Do the same for each rule that it beats.` };
    },
  );
}
