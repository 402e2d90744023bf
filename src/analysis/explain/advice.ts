import { distinct } from '../../basics/collections.ts';
import { Refusal, refusalIn, unlessRefused } from '../../basics/errors.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { parseTypedRule } from '../../clis/import/typed-rule.ts';
import { stateFolder } from '../../engine/places.ts';
import { ruleKey, ruleText } from '../../engine/rules/text.ts';
import type { Call, Verdict } from '../../model/call.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { sentence, shellQuote } from '../../text/quote.ts';
import { maskSecrets, maskSecretsOf } from '../../text/secrets.ts';
import { cautionsOn, grantFor } from './grants.ts';
import { type MissedRule, missedRules } from './missed.ts';
import { applyCommand } from './origin.ts';
import { isStricter, type Session, sessionOf } from './verdict.ts';

/** The snapshot once some single rules are applied. It throws what that apply would. */
export type Planner = (
  clis: WrittenCli[],
  rules: { allow?: string[]; deny?: string[] },
  snapshot: Snapshot,
) => Promise<Snapshot>;

export interface Advice {
  /** The allow rules, in the CLI's spelling, that `allowCommand` adds. Together they end the prompt. */
  suggestions: string[];
  allowCommand: string | null;
  /** Where a deny nearly matched or is not in force here. `command` is null if no apply makes it hold. */
  wouldDeny: { rule: string; command: string | null } | null;
  cautions: string[];
  notes: string[];
}

/** A command can need a rule for itself and one for each of several files. */
const MAX_ROUNDS = 4;
const MAX_SUGGESTIONS = 10;
const MAX_NOTES = 5;

/** A command stands bare where it reads back as the same rule. */
function typed(rule: Rule, snapshot: Snapshot): string {
  const [bare] = unlessRefused(() => parseTypedRule(rule.pattern, rule.effect, snapshot)) ?? [];
  return bare && ruleKey(bare) === ruleKey(rule) ? rule.pattern : ruleText(rule);
}

const isOutsideRepository = ({ disk, commonDir }: Snapshot): boolean => !disk.stat(commonDir);

/** Plans the rules as the printed command would, and reads the result back. */
async function tryRules(
  { cli, snapshot, mode }: Session,
  rules: Rule[],
  global: boolean,
  plan: Planner,
): Promise<{ session: Session; command: string } | Refusal> {
  const effect = rules[0]?.effect ?? 'allow';
  const texts = rules.map((rule) => typed(rule, snapshot));
  const { scope, ownFolder, record, userRecord } = snapshot;
  const start: Snapshot = global
    ? { ...snapshot, scope: 'global', ownFolder: stateFolder(snapshot), record: userRecord }
    : snapshot;
  try {
    const planned = await plan([cli], { [effect]: texts }, start);
    const flags = texts.map((text) => `--${effect} ${shellQuote(text)}`).join(' ');
    return {
      session: await sessionOf(cli, global ? { ...planned, scope, ownFolder, record } : planned, mode),
      command: applyCommand(cli.name, flags, global, snapshot),
    };
  } catch (error) {
    return refusalIn(error);
  }
}

async function denyThatHolds(session: Session, call: Call, rule: Rule, plan: Planner): Promise<Advice['wouldDeny']> {
  for (const global of isOutsideRepository(session.snapshot) ? [true] : [false, true]) {
    const tried = await tryRules(session, [rule], global, plan);
    if (!(tried instanceof Refusal) && tried.session.verdictOn(call) === 'deny')
      return { rule: ruleText(rule), command: tried.command };
  }
  return { rule: ruleText(rule), command: null };
}

const allowsIn = ({ config }: Session): string[] =>
  config.rules.filter(({ effect }) => effect === 'allow').map(({ text }) => text);

/** Only rules that have been tried: with all of them, the verdict is allow. */
async function allowsThatLift(start: Session, call: Call, plan: Planner): Promise<Partial<Advice>> {
  const { snapshot } = start;
  let [session, rules]: [Session, Rule[]] = [start, []];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const open = session.decide(call).parts.filter(({ verdict }) => verdict !== 'allow');
    // What a rule stops on purpose is not for an allow to undo, but `"*": "ask"` only sets the default.
    const isMeant = open.some(({ rule }) => rule?.effect !== 'allow' && rule?.meaning.some(({ pattern }) => pattern));
    if (isMeant || open.length > MAX_SUGGESTIONS) break;
    const more = distinct([...rules, ...open.flatMap((part) => grantFor(call, part, snapshot) ?? [])], ruleKey);
    if (
      more.length === rules.length ||
      more.some(({ pattern }) => maskSecrets(maskSecretsOf(call.input, pattern)) !== pattern)
    )
      break;
    rules = more;
    const tried = await tryRules(start, rules, isOutsideRepository(snapshot), plan);
    if (tried instanceof Refusal) return { notes: [`No allow can be added for this: ${tried.message}`] };
    session = tried.session;
    if (session.verdictOn(call) !== 'allow') continue;
    const known = new Set(allowsIn(start));
    const suggestions = [...new Set(allowsIn(session).filter((text) => !known.has(text)))];
    return { suggestions, allowCommand: tried.command, cautions: cautionsOn(call, snapshot) };
  }
  const outcomes = unlessRefused(() => start.cli.write?.({ rules, directories: [] }, snapshot).outcomes);
  const why = outcomes?.find(({ status }) => status === 'dropped')?.why;
  return why ? { notes: [sentence(`No allow can be added for this: ${why}`)] } : {};
}

/** What to do about a verdict that is not a deny. */
export async function adviceOn(
  session: Session,
  call: Call,
  verdict: Verdict,
  hints: string[],
  plan: Planner,
): Promise<Partial<Advice>> {
  const isAsked = verdict === 'ask' && session.rule(call).parts.some((part) => part.verdict === 'ask' && part.rule);
  const isOpen = ({ rule }: MissedRule): boolean => isStricter(rule.effect, verdict) || (verdict === 'ask' && !isAsked);
  const missed = missedRules(session, call).filter(isOpen);
  const [first] = missed;
  if (!first) return verdict === 'allow' ? {} : allowsThatLift(session, call, plan);
  return {
    // The CLI's own hints say more of a rule than we can.
    notes: distinct(missed.toReversed(), ({ rule }) => ruleKey(rule))
      .reverse()
      .filter(({ text }) => !text || !hints.some((hint) => hint.includes(text)))
      .slice(0, MAX_NOTES)
      .map(({ why }) => sentence(why)),
    wouldDeny: first.rule.effect === 'deny' ? await denyThatHolds(session, call, first.rule, plan) : null,
  };
}
