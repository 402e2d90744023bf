import { NotAttempted, orRefusal, Refusal } from '../../basics/errors.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { notEnforced, ruleText } from '../../engine/rules/text.ts';
import { grantedScripts, scriptsOf } from '../../engine/scripts.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced } from '../../model/policy.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import { withProtections } from '../../policy/protect.ts';
import { within } from '../../text/path.ts';
import type { ItemOptions } from './options.ts';

// Rules of the user's own making: those of a policy file, and single ones from the command line.

/** A script of this repository needs its protection however the grant spells its path. */
function markAbsoluteScript(rule: Rule, root: string): Rule {
  const isGrant = rule.effect === 'allow' && rule.tool === 'shell' && rule.pattern.includes(`${root}/`);
  const script = isGrant ? grantedScripts(rule.pattern.replaceAll(`${root}/`, './')).scripts[0] : undefined;
  return script === undefined ? rule : { ...rule, script };
}

/** Why the script behind a grant cannot be protected, and so is not granted. */
function whyUnprotectable(rule: Rule, root: string): string | undefined {
  if (rule.effect !== 'allow' || rule.tool !== 'shell') return undefined;
  const { scripts, unclear } = grantedScripts(rule.pattern.replaceAll(`${root}/`, './'));
  if (scripts.length === 0 && !unclear) return undefined;
  const isVague = scripts.some((script) => script.includes('*')) || scripts.length > scriptsOf([rule]).length;
  const why = unclear ?? (isVague ? 'name each script in full, from the root' : undefined);
  return why && `a script is granted only with its protection and digest: ${why}`;
}

function cautionOn(rule: Rule, { root }: Snapshot): string | undefined {
  if (rule.effect !== 'allow') return undefined;
  const reason = blanketReason(rule);
  if (reason) return `Blanket grant: ${ruleText(rule)} ${reason}.`;
  const outside = rule.anchor === 'home' || (rule.anchor === 'disk' && within(root, `/${rule.pattern}`) === undefined);
  return outside ? `${ruleText(rule)} reaches outside this repository.` : undefined;
}

/** The rules that can be planned, and what the plan must say of them and of the rest. */
export function vetted(
  rules: readonly Rule[],
  snapshot: Snapshot,
): { rules: Rule[]; notEnforced: NotEnforced[]; cautions: string[] } {
  const judged = rules
    .map((rule) => markAbsoluteScript(rule, snapshot.root))
    .map((rule) => ({ rule, why: whyUnprotectable(rule, snapshot.root) }));
  const kept = judged.flatMap(({ rule, why }) => (why ? [] : rule));
  return {
    rules: kept,
    notEnforced: judged.flatMap(({ rule, why }) => (why ? notEnforced(rule, why) : [])),
    cautions: kept.flatMap((rule) => cautionOn(rule, snapshot) ?? []),
  };
}

/** The items for `--allow RULE`, `--ask RULE` and `--deny RULE`. An id is the same for every spelling of its rule. */
export async function singleRules(options: ItemOptions, snapshot: Snapshot): Promise<NamedItem[]> {
  const { parseTypedRule } = await import('../../clis/import/typed-rule.ts');
  const parsed = (text: string, effect: Effect): Rule[] => {
    const rules = orRefusal(() => parseTypedRule(text, effect, snapshot));
    if (rules instanceof Refusal) throw new NotAttempted(`--${effect}: ${rules.message}`, rules.fix);
    return rules;
  };
  return EFFECTS.flatMap((effect) => (options[effect] ?? []).flatMap((text) => parsed(text, effect))).map((rule) => {
    const { rules, ...remarks } = vetted([rule], snapshot);
    return {
      id: `${rule.effect}:${ruleText(rule)}`,
      policy: { rules: withProtections(rules), directories: [] },
      ...remarks,
    };
  });
}
