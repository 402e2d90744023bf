import type { Removal, WrittenCli } from '../../clis/cli.ts';
import type { Address, NativeRule } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import { type Audited, auditedAtRoot } from './audited.ts';
import { redundantIn } from './redundant.ts';
import { type Unsafe, unsafeIn } from './unsafe.ts';
import { isPrunable, someOf } from './wording.ts';

/** For a rule that `isPrunable`. */
export const removalOf = (rule: NativeRule, reason: string, { targets }: Audited): Removal => ({
  ...(rule.address as Address),
  file: targets.get(rule.file)?.file ?? rule.file,
  reason,
});

/** Each allow that can go unasked, with why. Taking one out never loosens a verdict. */
export function needlessIn(audited: Audited, unsafe: Unsafe): Map<NativeRule, string> {
  const covers = redundantIn(audited, unsafe);
  const dead = new Set(audited.dead);

  function reasonToGo(rule: NativeRule): string | undefined {
    if (unsafe.secret.has(rule)) return 'holds a credential; rotate it';
    if (dead.has(rule)) return `never matches: ${rule.dead?.why}`;
    const withheld = unsafe.withheld.get(rule);
    if (withheld && !unsafe.blanket.has(rule)) return `covers ${someOf(withheld)}`;
    const cover = covers.get(rule);
    return cover && `covered by ${cover.text}${cover.file === rule.file ? '' : ` in the ${cover.scope} settings`}`;
  }

  return new Map(
    audited.config.rules.flatMap((rule) => {
      const reason = isPrunable(rule, audited) && reasonToGo(rule);
      return reason ? [[rule, reason]] : [];
    }),
  );
}

/** What `--prune` takes out of the files that we may write. */
export function prunable(cli: WrittenCli, snapshot: Snapshot): Removal[] {
  const audited = auditedAtRoot(cli, snapshot);
  return Array.from(needlessIn(audited, unsafeIn(audited)), ([rule, reason]) => removalOf(rule, reason, audited));
}
