import { examplesOf } from '../../engine/rules/examples.ts';
import type { Call } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import { meantRules } from '../rules-in-force.ts';
import type { Direction, Evidence } from './change.ts';
import { callsOf, sharedCalls, standardCalls } from './probes.ts';
import {
  changeKey,
  OUTCOMES,
  type RuleChange,
  type RuleEdits,
  removalOf,
  ruleChange,
  signatureOf,
} from './rule-edits.ts';

export interface Trials {
  /** Each with a call whose verdict changes. */
  shown: RuleChange[];
  /** Verdicts that changed with no rule to blame, as under another mode. */
  unexplained: Partial<Record<Direction, Evidence>>;
  /** Rules that overlap too many others for their shared calls to be tried. */
  untried: NativeRule[];
}

const MAX_PAIRS = 20_000;

/** Tries the calls of each rule that came, went or moved, those that it shares with any other rule, and everyday ones. */
export function tryCalls(edits: RuleEdits): Trials {
  const { before, after, anchors, added, removed, kept, overtaking, overlapping } = edits;
  const among = (rules: NativeRule[]): ((rule: NativeRule) => boolean) => {
    const signatures = new Set(rules.map(signatureOf));
    return (rule) => signatures.has(signatureOf(rule));
  };
  const [isAdded, isRemoved, isOvertaken] = [among(added), among(removed), among(overtaking.map(([, loser]) => loser))];
  const trials: Trials = { shown: [], unexplained: {}, untried: [] };
  const blamed = new Set<string>();

  /** `source` is the changed rule that the call was made from. */
  function attempt(call: Call, source?: NativeRule): void {
    const old = before.judge(call);
    const now = after.judge(call);
    const step = OUTCOMES.indexOf(now.outcome) - OUTCOMES.indexOf(old.outcome);
    if (step === 0) return;
    const direction = step < 0 ? 'looser' : 'stricter';
    const evidence = { call, before: old.outcome, after: now.outcome };
    const blame = (rule: NativeRule, change: () => RuleChange): void => {
      const key = changeKey(rule, direction);
      if (!blamed.has(key)) trials.shown.push(change());
      blamed.add(key);
    };
    /** An allow that comes loosens, and so does an ask or deny that goes. */
    const changesThisWay = (rule: NativeRule): boolean => ((rule.effect === 'allow') === isAdded(rule)) === step < 0;

    const deciders = [...old.deciding.filter(isRemoved), ...now.deciding.filter(isAdded)];
    const [beaten, winner] = [old.deciding.find(isOvertaken), now.deciding[0]];
    if (deciders.length === 0 && beaten && winner) {
      const what = `is now outranked by ${winner.effect} ${winner.text}`;
      blame(beaten, () => ruleChange(beaten, direction, what, { evidence }, winner));
      return;
    }
    const likely = (deciders.length === 0 && source ? [source] : deciders).filter(changesThisWay);
    const culprits = likely.length > 0 ? likely : deciders.slice(0, 1);
    if (culprits.length === 0) trials.unexplained[direction] ??= evidence;
    for (const rule of culprits) {
      blame(rule, () =>
        isAdded(rule)
          ? ruleChange(rule, direction, 'is new', { evidence })
          : removalOf(rule, edits, direction, { evidence }),
      );
    }
  }

  const changed = meantRules([...added, ...removed]);
  for (const { native, rule } of changed) for (const call of callsOf(rule, anchors)) attempt(call, native);
  let pairs = 0;
  for (const { native, rule } of [...changed, ...meantRules([...new Set(overtaking.map(([winner]) => winner))])]) {
    const others = overlapping(rule).filter((other) => other.native.effect !== native.effect);
    pairs += others.length;
    if (pairs > MAX_PAIRS && others.length > 0) trials.untried.push(native);
    else for (const other of others) for (const call of sharedCalls(rule, other.rule, anchors)) attempt(call);
  }
  // Under another mode or sandbox, a rule that stays may do something else.
  const affected = meantRules(before.settings === after.settings ? [] : kept);
  const everyday = [...standardCalls(anchors), ...affected.flatMap(({ rule }) => examplesOf(rule, anchors))];
  for (const call of everyday) attempt(call);
  return trials;
}
