import type { Anchors } from '../../engine/rules/matches.ts';
import { overlapFinder } from '../../engine/rules/rule-index.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Rule } from '../../model/rule.ts';
import { isLive } from '../list.ts';

/** Equal for two rules that do the same wherever they stand. A rule that we understand only in part must be spelled the same. */
export const signatureOf = ({ effect, text, meaning, partial, address }: NativeRule): string =>
  JSON.stringify([effect, text, meaning.map(({ reason, ...rule }) => rule), partial && (address?.path ?? [])]);

/** How the rules in force differ between two revisions. */
export interface RuleEdits {
  added: NativeRule[];
  removed: NativeRule[];
  /** Pairs that overlap, of which the first now wins and did not before. Both are the head's. */
  overtaking: [NativeRule, NativeRule][];
  kept: NativeRule[];
}

/** Of two copies of a rule, the stronger counts. */
const bySignature = (rules: NativeRule[]): Map<string, NativeRule> =>
  new Map(
    rules
      .filter(isLive)
      .toSorted((a, b) => a.precedence - b.precedence)
      .map((rule) => [signatureOf(rule), rule]),
  );

export interface Piece {
  native: NativeRule;
  rule: Rule;
}

export const piecesOf = (rules: NativeRule[]): Piece[] =>
  rules.flatMap((native) => native.meaning.map((rule) => ({ native, rule })));

export function ruleEdits(before: NativeRule[], after: NativeRule[], anchors: Anchors): RuleEdits {
  const [old, now] = [bySignature(before), bySignature(after)];
  const only = (rules: typeof old, other: typeof old): NativeRule[] =>
    [...rules].flatMap(([signature, rule]) => (other.has(signature) ? [] : rule));
  const earlier = new Map(
    [...now].flatMap(([signature, rule]) =>
      old.has(signature) ? [[rule, old.get(signature)?.precedence ?? 0] as const] : [],
    ),
  );
  const kept = [...earlier.keys()];
  const was = (rule: NativeRule): number => earlier.get(rule) ?? 0;
  const isInOrder = kept.every((rule, index) => {
    const previous = kept[index - 1] ?? rule;
    return Math.sign(was(rule) - was(previous)) === Math.sign(rule.precedence - previous.precedence);
  });
  const overlapping = isInOrder ? () => [] : overlapFinder(piecesOf(kept), ({ rule }) => rule, anchors);
  const overtaking = kept.flatMap((winner) =>
    [...new Set(winner.meaning.flatMap((rule) => overlapping(rule).map(({ native }) => native)))]
      .filter((loser) => loser.effect !== winner.effect)
      .filter((loser) => Math.sign(winner.precedence - loser.precedence) > Math.sign(was(winner) - was(loser)))
      .map((loser): [NativeRule, NativeRule] => [winner, loser]),
  );
  return { added: only(now, old), removed: only(old, now), overtaking, kept };
}
