import { groupBy } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { anchorsOf, isPathRule } from '../../engine/rules/matches.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import { sentence } from '../../text/quote.ts';
import { bindsAsMuch, coversAmong, overlapsAmong } from '../rules-in-force.ts';
import { type Audited, deciderFor } from './audited.ts';
import { isTableRow, isWantedRow } from './table-rows.ts';
import { isTooNarrow } from './too-narrow.ts';
import type { Unsafe } from './unsafe.ts';
import { withoutRules } from './what-if.ts';
import { cite, removing } from './wording.ts';

/** A shared file may not be read from a subfolder, and teammates have neither your local file nor your user file. */
const isReadWherever = (cover: NativeRule, rule: NativeRule): boolean =>
  bindsAsMuch(cover, rule) &&
  (cover.file === rule.file || (rule.scope === 'local' && (cover.scope === 'user' || cover.scope === 'managed')));

const meaningKey = ({ meaning }: NativeRule): string => meaning.map(ruleKey).join('\n');

// As `Edit(**/a.sh)` is to `Edit(//**/a.sh)`.
const isRelativeCopyOf =
  ({ meaning }: NativeRule) =>
  (rule: Rule): boolean =>
    rule.anchor === 'start' && meaning.some(({ anchor, pattern }) => anchor === 'disk' && pattern === rule.pattern);

function overlapsOnPurpose(rule: NativeRule, cover: NativeRule, audited: Audited): boolean {
  if (rule.file === cover.file && meaningKey(rule) === meaningKey(cover))
    return rule.text !== cover.text && rule.meaning.some(isPathRule);
  // An ask on a whole tool is a default, and a path rule binds more tools than the one that it names.
  if (cover.meaning.some((one) => one.pattern === '' && (one.effect === 'ask' || isPathRule(one)))) return true;
  // We advise a path deny both from the start folder and from the top of the disk.
  if (rule.effect !== 'allow' && rule.meaning.every(isRelativeCopyOf(cover))) return true;
  if (isWantedRow(rule, audited)) return true;
  // A repaired rule stays beside its working spelling, and our tables overlap.
  if (rule.effect !== 'allow') return rule.meaning.every(isTooNarrow) || isTableRow(rule, audited);
  return isTableRow(rule, audited) && isTableRow(cover, audited);
}

/** A test of whether a rule beats one of another effect that its cover would lose to, as after `git *` and `git push *`. */
function exceptionFinder(live: NativeRule[]): (rule: NativeRule, cover: NativeRule) => boolean {
  let overlapping: ReturnType<typeof overlapsAmong> | undefined;
  return (rule, cover) => {
    if (cover.precedence >= rule.precedence) return false;
    overlapping ??= overlapsAmong(live);
    return rule.meaning
      .flatMap(overlapping)
      .some(
        ({ native: { effect, precedence } }) =>
          effect !== rule.effect && precedence >= cover.precedence && precedence <= rule.precedence,
      );
  };
}

/** The first of each file's rules with one text, so that a thousand copies do not crowd the index. */
function withoutCopies(rules: NativeRule[], onCopy: (copy: NativeRule, first: NativeRule) => void): NativeRule[] {
  const firstsIn = remembering((_: string) => new Map<string, NativeRule>());
  return rules.filter((rule) => {
    if (rule.partial) return false;
    const firsts = firstsIn(rule.file);
    const first = firsts.get(rule.text);
    if (first) onCopy(rule, first);
    else firsts.set(rule.text, rule);
    return !first;
  });
}

function coveredRules(audited: Audited, unsafe: Unsafe): Map<NativeRule, NativeRule> {
  const { live, ours } = audited;
  const unsound = new Set(Object.values(unsafe).flatMap((kind) => [...kind.keys()]));
  const isSound = (rule: NativeRule): boolean => !ours.ofRule(rule) && !unsound.has(rule);
  const byEffect = groupBy(live.filter(isSound), ({ effect }) => effect);
  const isException = exceptionFinder(live);
  const covered = new Map<NativeRule, NativeRule>();
  for (const rules of EFFECTS.map((effect) => byEffect.get(effect) ?? [])) {
    const originals = withoutCopies(rules, (copy, first) => {
      if (meaningKey(copy) === meaningKey(first) && !isException(copy, first)) covered.set(copy, first);
    });
    const coversOf = coversAmong(originals);
    // From the end, so that of two equal rules the first stays.
    for (const rule of rules.toReversed()) {
      if (rule.partial || covered.has(rule)) continue;
      const cover = coversOf(rule.meaning).find(
        (other) =>
          other !== rule &&
          !covered.has(other) &&
          isReadWherever(other, rule) &&
          !overlapsOnPurpose(rule, other, audited) &&
          !isException(rule, other),
      );
      if (cover) covered.set(rule, cover);
    }
  }
  return covered;
}

/** A whole line may be granted where no wildcard grants it, as `find . -delete` is. So the CLI is asked about commands. */
function stillNeeded(covered: Map<NativeRule, NativeRule>, audited: Audited): NativeRule[] {
  const doubtful = [...covered].flatMap(([rule, cover]) =>
    rule.text !== cover.text && rule.meaning.some(({ tool }) => tool === 'shell') ? rule : [],
  );
  if (doubtful.length === 0) return [];
  const decide = deciderFor(audited.cli, withoutRules(audited.snapshot, [...covered.keys()]));
  const anchors = anchorsOf(audited.snapshot);
  const keepsVerdict = (rule: Rule): boolean =>
    examplesOf(rule, anchors)
      .slice(0, 1)
      .map(decide)
      .every(({ verdict, parts }) => verdict === rule.effect && parts.some((part) => part.rule));
  return doubtful.filter(({ meaning }) => !meaning.every(keepsVerdict));
}

/** Each rule that could go without changing a verdict, with a rule that covers it and that stays. */
export function redundantIn(audited: Audited, unsafe: Unsafe): Map<NativeRule, NativeRule> {
  const covered = coveredRules(audited, unsafe);
  for (const rule of stillNeeded(covered, audited)) covered.delete(rule);
  // A cover may have gone since, in favour of a wider one. Those that went last come first.
  for (const [rule, cover] of [...covered].reverse()) covered.set(rule, covered.get(cover) ?? cover);
  return new Map(audited.live.filter((rule) => covered.has(rule)).map((rule) => [rule, covered.get(rule) ?? rule]));
}

export const redundantRules = (audited: Audited, unsafe: Unsafe): Finding[] =>
  Array.from(redundantIn(audited, unsafe), ([rule, cover]) => {
    const detail = `${cite(cover, rule, audited)} already covers it.`;
    return findingAt(rule, 'rule-redundant', detail, sentence(removing(rule, audited)));
  });
