import type { Call } from '../../model/call.ts';
import { trusting } from '../trusting.ts';
import { isStricter, type Ruling, type Session, sessionOf } from './verdict.ts';

/** The ruling once the folder is trusted, if that differs. */
export async function onceTrusted(session: Session, call: Call, { verdict }: Ruling): Promise<Ruling | undefined> {
  const { cli, snapshot, config, mode } = session;
  if (![...config.rules, ...config.settings].some(({ skipped }) => skipped?.cause === 'untrusted')) return undefined;
  const trusted = await sessionOf(trusting(cli), snapshot, mode);
  return trusted.verdictOn(call) === verdict ? undefined : trusted.rule(call);
}

/** What our hook would say and why it does not run, if that would be stricter. */
export function stalledHook({ cli, snapshot, askHook }: Session, call: Call, { hook, verdict }: Ruling) {
  const answer = hook ? undefined : askHook(call);
  const [obstacle] = answer && isStricter(answer.effect, verdict) ? cli.hook.obstacles(snapshot) : [];
  return answer && obstacle && { ...obstacle, effect: answer.effect };
}

/** Either in a few words, for a row of `explain all`. */
export async function caveatOn(session: Session, call: Call, ruling: Ruling): Promise<string | null> {
  const trusted = await onceTrusted(session, call, ruling);
  if (trusted) return `${trusted.verdict} once you trust the folder`;
  const stalled = stalledHook(session, call, ruling);
  return stalled ? `our hook would ${stalled.effect}, but does not run` : null;
}
