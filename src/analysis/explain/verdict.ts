import { oncePer } from '../../basics/collections.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { ruleText } from '../../engine/rules/text.ts';
import type { Call, Decision, HookAnswer, PartDecision, Verdict } from '../../model/call.ts';
import type { Config } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { HOOKS } from '../../policy/item.ts';
import type { HookAnswerer } from '../hook-answer.ts';
import { appliedLimits, recordFileOf } from '../list.ts';
import { type Origin, originFinder } from './origin.ts';

export interface ExplainedPart extends Partial<Origin> {
  text: string;
  verdict: Verdict;
  /** `rule`, `file` (absolute) and `line` are null where no rule decided. Our hook's rules have no line. */
  rule: string | null;
  file: string | null;
  line: number | null;
  reason: string;
}

/** What becomes of a call, our hook included. */
export interface Ruling {
  verdict: Verdict;
  /** One for each command of a line, and one more where our hook is stricter than the CLI. */
  parts: ExplainedPart[];
  /** Null where our hook has nothing to say, or would not run. */
  hook: Pick<HookAnswer, 'effect' | 'reason'> | null;
}

/** One CLI, as it starts in one folder. */
export interface Session {
  cli: WrittenCli;
  snapshot: Snapshot;
  config: Config;
  mode?: Mode;
  /** The CLI's own decision. */
  decide(call: Call): Decision;
  /** What our hook would say, whether or not it runs here. */
  askHook: HookAnswerer;
  /** The verdict alone, our hook included. */
  verdictOn(call: Call): Verdict;
  rule(call: Call): Ruling;
}

const STRICTNESS: Record<Verdict, number> = { allow: 0, classifier: 1, ask: 2, deny: 3 };

export const isStricter = (a: Verdict, b: Verdict): boolean => STRICTNESS[a] > STRICTNESS[b];

export async function sessionOf(cli: WrittenCli, snapshot: Snapshot, mode?: Mode): Promise<Session> {
  const config = cli.read(snapshot, { mode });
  const decide = oncePer((call: Call): Decision => cli.decide(config, call));
  const limits = appliedLimits(cli.name, snapshot);
  const hasHook = [snapshot.record, snapshot.userRecord].some(({ items }) =>
    items.some((item) => item.cli === cli.name && item.id === HOOKS),
  );
  const askHook =
    hasHook || limits.length > 0
      ? oncePer((await import('../hook-answer.ts')).hookAnswerer(cli, snapshot, { mode: config.mode.name }))
      : () => undefined;
  let hookRuns: boolean | undefined;
  const origins = originFinder(cli.name, snapshot, limits);

  const nativePart = ({ text, verdict, rule, reason }: PartDecision): ExplainedPart => ({
    text,
    verdict,
    rule: rule?.text ?? null,
    file: rule?.file ?? null,
    line: rule?.line() ?? null,
    reason,
    ...(rule && origins.ofNative(rule)),
  });
  function hookPart({ input }: Call, { effect, reason, rule }: HookAnswer): ExplainedPart {
    const { global, ...origin } = (rule && origins.ofApplied(rule)) ?? { global: false };
    return {
      text: input,
      verdict: effect,
      rule: rule ? ruleText(rule) : null,
      file: rule ? recordFileOf(global, snapshot) : null,
      line: null,
      reason: `our hook says: ${reason.replace(/\.$/, '')}`,
      ...origin,
    };
  }
  function hookAnswer(call: Call): HookAnswer | undefined {
    const answer = hookRuns === false ? undefined : askHook(call);
    // Checking the hook's files is slow, and matters only once it has something to say.
    if (answer) hookRuns ??= cli.hook.obstacles(snapshot).length === 0;
    return hookRuns ? answer : undefined;
  }
  function verdictOn(call: Call): Verdict {
    const { verdict } = decide(call);
    const effect = hookAnswer(call)?.effect;
    return effect && isStricter(effect, verdict) ? effect : verdict;
  }
  function rule(call: Call): Ruling {
    const own = decide(call);
    const verdict = verdictOn(call);
    const answer = hookAnswer(call);
    const parts = own.parts.map(nativePart);
    if (answer && verdict !== own.verdict) parts.push(hookPart(call, answer));
    return { verdict, parts, hook: answer ? { effect: answer.effect, reason: answer.reason } : null };
  }
  return { cli, snapshot, config, mode, decide, askHook, verdictOn, rule };
}
