import { once } from '../../basics/remembering.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import { anchorsOf, hostOf, isPathRule, matcherFor } from '../../engine/rules/matches.ts';
import { ruleText, shellForm } from '../../engine/rules/text.ts';
import type { Call } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { absolute, shortPath } from '../../text/path.ts';
import { appliedLimits } from '../list.ts';
import { isLive } from '../rules-in-force.ts';
import type { Session } from './verdict.ts';

/** An ask or deny that seems meant for a call. */
export interface MissedRule {
  /** What says that meaning, and matches the call. */
  rule: Rule;
  /** A sentence on the rule as it is written, and why it does not stop the call. */
  why: string;
  /** As the CLI's settings spell it. */
  text?: string;
}

/** What a call comes down to: for a line, each command that really runs, and each file and host that it uses. */
function plainCalls(call: Call, snapshot: Snapshot): { calls: Call[]; actions: string[] } {
  const { tool, input } = call;
  if (tool === 'fetch' || tool === 'mcp') return { calls: [call], actions: [] };
  if (tool !== 'shell') return { calls: [{ tool, input: absolute(input, snapshot.cwd, snapshot.home) }], actions: [] };
  const { runs, files, fetches, actions } = effectsOf(input, snapshot);
  return {
    calls: [
      ...runs.flatMap(({ spellings }) => spellings.map((input): Call => ({ tool, input }))),
      ...files
        .filter(({ certain }) => certain)
        .map(
          ({ access, path }): Call => ({ tool: access === 'read' || access === 'run' ? 'read' : 'edit', input: path }),
        ),
      ...fetches.filter(({ host }) => host).map(({ host }): Call => ({ tool: 'fetch', input: host })),
    ],
    actions: actions.map(({ action }) => action),
  };
}

/** What a rule's author may have meant by it, each with how the written rule falls short. */
function readingsOf(rule: Rule): [Rule, string][] {
  const { tool, pattern, anchor } = rule;
  const same: [Rule, string] = [rule, 'the CLI does not match it to this form of the call'];
  if (tool === 'shell' && shellForm(pattern).kind === 'exact')
    return [same, [{ ...rule, pattern: `${pattern} *` }, 'it is exact, and the command goes on']];
  if (tool === 'fetch' && hostOf(pattern) === pattern)
    return [same, [{ ...rule, pattern: `*.${pattern}` }, 'it does not cover subdomains']];
  if (!isPathRule(rule) || anchor !== 'start') return [same];
  return [
    same,
    [{ ...rule, anchor: undefined }, 'it starts at the start folder, not at the repository root'],
    ...(/^\w[^/*]*\//.test(pattern)
      ? [[{ ...rule, anchor: 'disk' }, 'it is not an absolute path'] as [Rule, string]]
      : []),
  ];
}

/** The asks and denies that nearly match a call, or that match and are not in force here. Denies come first. */
export function missedRules({ cli, config, snapshot }: Session, call: Call): MissedRule[] {
  const { calls, actions } = plainCalls(call, snapshot);
  const matchers = calls.map((plain) => matcherFor(plain, anchorsOf(snapshot)));
  const tools = new Set<string>(calls.map(({ tool }) => (tool === 'write' ? 'edit' : tool)));
  const winners = once(() =>
    matchers.map((matches) => config.rules.filter((rule) => isLive(rule) && rule.meaning.some(matches))),
  );

  function missOf(native: NativeRule): MissedRule[] {
    const { effect, skipped, dead, meaning, partial, precedence } = native;
    if (partial && !skipped) return [];
    // In `"*": "deny", "git *": "allow"` the allow is meant to win.
    const isSpared = (index: number): boolean =>
      winners()[index]?.some((other) => other.effect !== effect && other.precedence > precedence) === true;
    const fits = (rule: Rule): boolean => matchers.some((matches, index) => matches(rule) && !isSpared(index));
    const meant = (dead?.meant ?? meaning).filter(({ tool }) => tools.has(tool));
    const found = meant.flatMap(readingsOf).find((reading) => fits(reading[0]));
    if (!found) return [];
    const [rule, shortfall] = found;
    const cited = `The ${effect} ${native.text} (${shortPath(native.file, snapshot)}:${native.line()})`;
    const why = skipped
      ? `${cited} is not in force here, because ${skipped.why}.`
      : `${cited} does not stop this: ${dead?.why ?? shortfall}.`;
    return [{ rule, why, text: native.text }];
  }

  const applied = appliedLimits(cli.name, snapshot)
    .filter(({ rule }) =>
      rule.tool === 'action'
        ? actions.includes(rule.pattern) && !rule.except
        : matchers.some((matches) => matches(rule)),
    )
    .map(({ rule, item }) => ({
      rule,
      why: `The ${rule.effect} ${ruleText(rule)} of ${item.id} does not stop this here.`,
    }));
  const written = config.rules.filter(({ effect }) => effect !== 'allow').flatMap(missOf);
  const all = written.some(({ rule }) => rule.effect === 'deny') ? written : [...written, ...applied];
  return ['deny', 'ask'].flatMap((effect) => all.filter(({ rule }) => rule.effect === effect));
}
