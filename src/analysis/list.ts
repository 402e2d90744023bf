import { join } from 'node:path';
import { remembering } from '../basics/remembering.ts';
import type { WrittenCli } from '../clis/cli.ts';
import { FOLDER_NAME } from '../clis/common/hook-files.ts';
import { stateFolder } from '../engine/places.ts';
import { ruleText } from '../engine/rules/text.ts';
import type { Config, NativeRule, Scope } from '../model/config.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedItem } from '../model/record.ts';
import type { Effect, Rule } from '../model/rule.ts';
import { isHookRule } from '../policy/item.ts';
import { ownershipOf } from './ownership.ts';
import { coveringRules, isLooser } from './rules-in-force.ts';

export interface ListedRule {
  cli: string;
  effect: Effect;
  rule: string;
  scope: Scope;
  /** Absolute. For a rule that only the hook holds, our record. */
  file: string;
  line: number | null;
  /** The id of the item that it came with. Null for the user's own. */
  item: string | null;
  inForce: boolean;
  /** Completes "it is not in force, because ...". */
  why: string | null;
  heldBy: 'cli' | 'hook';
}

/** A rule of an applied item. */
export interface AppliedRule {
  rule: Rule;
  item: RecordedItem;
  global: boolean;
}

/** The asks and denies that were applied for a CLI, in this repository and with `--global`. */
export const appliedLimits = (cli: string, { record, userRecord }: Snapshot): AppliedRule[] =>
  [record, userRecord].flatMap(({ items }, index) =>
    items
      .filter((item) => item.cli === cli)
      .flatMap((item) => item.policy.rules.map((rule) => ({ rule, item, global: index > 0 })))
      .filter(({ rule }) => isHookRule(rule)),
  );

export const recordFileOf = (global: boolean, snapshot: Snapshot): string =>
  join(global ? stateFolder(snapshot) : join(snapshot.commonDir, FOLDER_NAME), 'record.json');

type Covering = ReturnType<typeof coveringRules>;

function nativeRows(config: Config, covering: Covering, snapshot: Snapshot): ListedRule[] {
  const ours = ownershipOf(snapshot);
  const highestLooserThan = remembering((effect: Effect) =>
    config.rules.reduce(
      (most, rule) => (isLooser(rule.effect, effect) ? Math.max(most, rule.precedence) : most),
      -Infinity,
    ),
  );
  /** Where order or priority decides, a looser rule can take all of an ask's or deny's calls. */
  const cancelled = ({ meaning, precedence, effect }: NativeRule): string | undefined => {
    if (highestLooserThan(effect) <= precedence) return undefined;
    const winners = meaning.map((rule) => covering(rule).sort((a, b) => b.precedence - a.precedence)[0]);
    const cancels = (other?: NativeRule): boolean =>
      other !== undefined && other.precedence > precedence && isLooser(other.effect, effect);
    return winners[0] && winners.every(cancels)
      ? `the ${winners[0].effect} ${winners[0].text} takes precedence`
      : undefined;
  };
  return config.rules.map((rule) => {
    const why = rule.skipped?.why ?? rule.dead?.why ?? cancelled(rule) ?? null;
    const { effect, text, scope, file } = rule;
    const item = ours.ofRule(rule)?.items[0] ?? null;
    const line = rule.line();
    return { cli: config.cli, effect, rule: text, scope, file, line, item, inForce: !why, why, heldBy: 'cli' };
  });
}

/** Applied rules that no rule of the CLI's own holds from here. */
function hookRows(cli: WrittenCli, covering: Covering, snapshot: Snapshot): ListedRule[] {
  const limits = appliedLimits(cli.name, snapshot).filter(
    ({ rule }) => !covering(rule).some(({ effect }) => effect === rule.effect),
  );
  const [obstacle] = limits.length > 0 ? cli.hook.obstacles(snapshot) : [];
  return limits.map(({ rule, item, global }) => {
    const why = item.noHooks ? 'it was applied with --no-hooks' : (obstacle?.detail ?? null);
    return {
      cli: cli.name,
      effect: rule.effect,
      rule: ruleText(rule),
      scope: global ? 'user' : 'local',
      file: recordFileOf(global, snapshot),
      line: null,
      item: item.id,
      inForce: !why,
      why,
      heldBy: 'hook',
    };
  });
}

/** Every rule that a run from `snapshot.cwd` reads, or that its author would expect it to. */
export function listRules(cli: WrittenCli, snapshot: Snapshot): ListedRule[] {
  const config = cli.read(snapshot);
  const covering = coveringRules(config.rules);
  return [...nativeRows(config, covering, snapshot), ...hookRows(cli, covering, snapshot)];
}
