import { type Cli, isWritten, type Launch, type RunRequest } from '../../clis/cli.ts';
import { notEnforced, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import { isHookRule } from '../../policy/item.ts';
import { needsHook } from '../readiness.ts';
import { policyFor, UNGUARDED } from '../wanted.ts';

type Launchable = Cli & Required<Pick<Cli, 'launch'>>;

function nativeLaunch(cli: Launchable, request: RunRequest, hooked: boolean, snapshot: Snapshot): Launch {
  const unguarded = request.policy.rules.filter((rule) => !hooked && isWritten(cli) && needsHook(cli, rule));
  const rules = request.policy.rules.filter((rule) => !unguarded.includes(rule));
  const { policy, notEnforced: unspelled } = policyFor(cli, { ...request.policy, rules }, hooked);
  const launch = cli.launch({ ...request, policy }, snapshot);
  // With the hook, only what it cannot hold is still missed. A stand-in is never missed by itself.
  const held = new Set(
    policy.rules.filter((rule) => rule.standsIn || (hooked && isHookRule(rule))).map(ruleWithEffect),
  );
  return {
    ...launch,
    notEnforced: [
      ...unspelled,
      ...unguarded.map((rule) => notEnforced(rule, UNGUARDED)),
      ...launch.notEnforced.filter(({ rule }) => !held.has(rule)),
    ],
  };
}

/** How to start a CLI with a policy for one run, with the hook if it is wanted and would run. */
export async function launchWith(
  cli: Launchable,
  request: RunRequest,
  wanted: boolean,
  snapshot: Snapshot,
): Promise<Launch> {
  if (!isWritten(cli)) return nativeLaunch(cli, request, false, snapshot);
  // With no rules of its own to write, a CLI's launch is the hook.
  if (cli.targets.length === 0) return cli.launch(request, snapshot);
  if (!wanted) return nativeLaunch(cli, request, false, snapshot);
  const { withHook } = await import('../../clis/common/hook-run.ts');
  const hooked = await withHook(cli, nativeLaunch(cli, request, true, snapshot), request, snapshot);
  if (!('whyNot' in hooked)) return hooked;
  const launch = nativeLaunch(cli, request, false, snapshot);
  const caution = `This run has no hook, so other spellings of a command get past. ${hooked.whyNot}`;
  return { ...launch, cautions: [...(launch.cautions ?? []), caution] };
}
