import type { Wanted } from '../../model/outcome.ts';
import type { Effect } from '../../model/rule.ts';
import { READ_ONLY_AGENTS } from './agents.ts';
import { beatenBy, type OurRule, type TheirRules, toRestate } from './clash.ts';
import { BUILT_IN, type KeyOwner, keyOf, TIERS } from './keys.ts';
import { patternCovers } from './pattern-sets.ts';
import type { Patterns } from './patterns.ts';
import type { PermissionRule } from './rules.ts';

/** Where our rules go, and the rules that they meet there. */
export interface Destination {
  file: string;
  keyOwner: KeyOwner;
  theirs(tool: string): TheirRules;
}

type Label = Pick<Wanted, 'rule' | 'reason'>;

const LOCK: Label = { reason: 'keeps this agent read-only' };

/** Each pattern as `theirRules` compares it. An MCP tool's key is a little wider than its name. */
export const linesOf = ({ tool, patterns }: Patterns, effect: Effect, keyOwner: KeyOwner): OurRule[] =>
  BUILT_IN.includes(tool)
    ? patterns.map((pattern) => ({ pattern, effect }))
    : [{ pattern: keyOf(tool, effect, keyOwner).replace(/ \*$/, ''), effect }];

function membersFor(
  tool: string,
  { pattern, effect }: OurRule,
  label: Label,
  { file, keyOwner }: Destination,
): Wanted[] {
  const member = (path: string[], value: Effect, { rule, reason }: Label): Wanted => {
    return { file, kind: 'member', path, value, rank: TIERS.indexOf(value), rule, reason };
  };
  const entry = member(['permission', keyOf(tool, effect, keyOwner), pattern], effect, label);
  if (tool !== 'edit' || effect === 'deny') return [entry];
  const locks = READ_ONLY_AGENTS.map((agent) =>
    member(['agent', agent, 'permission', keyOf(tool, 'deny', keyOwner), pattern], 'deny', LOCK),
  );
  return [entry, ...locks];
}

/** The entries that keep a rule of the user's in force behind one of ours. */
export function restatement(tool: string, rule: PermissionRule, destination: Destination): Wanted[] {
  const label = { reason: `your own ${rule.effect}, said again so that ours cannot weaken it` };
  return BUILT_IN.includes(tool)
    ? membersFor(tool, rule, label, destination)
    : membersFor(rule.pattern, { ...rule, pattern: '*' }, label, destination);
}

export const whereIs = ({ agent, file }: PermissionRule): string =>
  agent === undefined ? file : `the agent "${agent}" (${file})`;

/** All the entries of a rule, or none and the reason. With both, something later beats it in part. */
export function entriesOf(
  found: Patterns | string,
  effect: Effect,
  label: Label,
  destination: Destination,
): { entries: Wanted[]; why?: string } {
  if (typeof found === 'string') return { entries: [], why: found };
  const { tool, patterns } = found;
  const { own, later } = destination.theirs(tool);
  // A project's rules under the same key take that key's place, ahead of ours, and we cannot see them to say them again.
  const shared =
    destination.keyOwner === 'global' && effect === 'allow' && own.find(({ key }) => key === tool || key === '*');
  if (shared) {
    return {
      entries: [],
      why: `"${shared.key}" in ${shared.file} puts a project's rules ahead of ours, so this could weaken them`,
    };
  }
  const entries: Wanted[] = [];
  let rival: PermissionRule | undefined;
  for (const [index, line] of linesOf(found, effect, destination.keyOwner).entries()) {
    const restated = toRestate(line, own);
    const [blocker, kept] = 'blocker' in restated ? [restated.blocker, []] : [undefined, restated];
    // An ask for what the user denies is met by a deny. A restated MCP ask would be wider than theirs.
    const raised = effect === 'ask' && blocker && patternCovers(blocker.pattern, line.pattern);
    const obstacle = raised
      ? undefined
      : (blocker ?? kept.find((rule) => rule.effect === 'ask' && !BUILT_IN.includes(tool)));
    if (obstacle) return { entries: [], why: `it would weaken a stricter rule in ${whereIs(obstacle)}` };
    entries.push(
      ...membersFor(tool, { pattern: patterns[index] ?? '', effect: raised ? 'deny' : effect }, label, destination),
      ...kept.flatMap((rule) => restatement(tool, rule, destination)),
    );
    rival ??= beatenBy(line, later);
  }
  return { entries, why: rival && `a looser rule in ${whereIs(rival)} comes later, and wins where both match` };
}
