import { distinct } from '../../basics/collections.ts';
import { actionsGrantedBy } from '../../engine/actions/granted.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import { covers } from '../../engine/rules/compare.ts';
import { anchorsOf, matcherFor } from '../../engine/rules/matches.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import type { Call } from '../../model/call.ts';
import type { Run } from '../../model/effects.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { askWithin, type Grant } from './grant.ts';

export interface Vetoes {
  /** With an ask for each narrower ask or deny that it would get round, as `rtk git add *` does `git add -f*`. */
  narrowed(grant: Grant): Grant;
  /** Why a grant is never proposed. */
  against(grant: Grant): 'declined' | 'ruled' | 'unknown' | undefined;
  /** Whether the user declined this very command, or an ask or deny names it. */
  stops(run: Run): boolean;
}

/** Each command of a declined line, in each spelling. Where the line has a guardrail action, that is what was declined. */
function declinedCalls(call: Call, snapshot: Snapshot): Call[] {
  if (call.tool !== 'shell') return [call];
  const { runs, actions } = effectsOf(call.input, { cwd: snapshot.root, home: snapshot.home });
  const causes = runs.filter(({ text }) => actions.length === 0 || actions.some(({ run }) => runs[run]?.text === text));
  return causes.flatMap(({ spellings }) => spellings.map((input) => ({ tool: 'shell', input })));
}

/** `npm run test` and `pnpm test` are one task. */
const asTask = (text: string): string => text.replace(/^(?:npm|pnpm|yarn|bun)(?: run)? /, 'npm ');

/** `rules` are all those in force, in any of the CLIs. */
export function vetoesOf(declined: Call[], rules: Rule[], snapshot: Snapshot): Vetoes {
  const anchors = anchorsOf(snapshot);
  const matching = (input: string): ((rule: Rule) => boolean) => matcherFor({ tool: 'shell', input }, anchors);
  const calls = declined.flatMap((call) => declinedCalls(call, snapshot));
  const texts = new Set(calls.map(({ input }) => input));
  const refusals = calls.flatMap((call) =>
    [call, { ...call, input: asTask(call.input) }].map((one) => matcherFor(one, anchors)),
  );
  // An ask on a whole tool is a default, which allows are meant to be exceptions to.
  const limits = rules.filter(({ effect, pattern }) => effect !== 'allow' && !/^\*?$/.test(pattern));
  const allows = rules.filter(({ effect }) => effect === 'allow');

  function isRisky({ rule, asks }: Grant): boolean {
    if (blanketReason(rule) || maskSecrets(rule.pattern) !== rule.pattern) return true;
    if (rule.tool !== 'shell') return false;
    const isOpen = ({ example }: { example: string }): boolean => !asks.some(matching(example));
    return grantedScripts(rule.pattern).unclear !== undefined || actionsGrantedBy(rule.pattern).some(isOpen);
  }

  return {
    narrowed(grant) {
      const { rule, inner, asks } = grant;
      if (rule.tool !== 'shell' || !rule.pattern.endsWith(' *')) return grant;
      const start = asTask(inner.pattern).slice(0, -1);
      const carried = limits
        .filter((limit) => limit.tool === 'shell' && asTask(limit.pattern).startsWith(start))
        .filter((limit) => !limit.pattern.startsWith(rule.pattern.slice(0, -1)))
        .map(({ pattern }) => askWithin(rule, asTask(pattern).slice(start.length - 1)));
      return { ...grant, asks: distinct([...asks, ...carried], ({ pattern }) => pattern) };
    },
    stops: ({ spellings, onlyReads }) =>
      spellings.some((spelling) => (!onlyReads && texts.has(spelling)) || limits.some(matching(spelling))),
    against(grant) {
      const { rule, inner, asks } = grant;
      const forms = [rule, inner, { ...inner, pattern: asTask(inner.pattern) }];
      if (refusals.some((matches) => forms.some(matches) && !asks.some(matches))) return 'declined';
      const coversSome = (limit: Rule): boolean =>
        forms.some((form) => covers({ ...limit, pattern: asTask(limit.pattern) }, form) || covers(limit, form));
      if (limits.some(coversSome)) return 'ruled';

      // Its asks would take away an allow that the user has.
      if (asks.some((ask) => allows.some((allow) => covers(ask, allow)))) return 'ruled';
      return isRisky(grant) ? 'unknown' : undefined;
    },
  };
}
