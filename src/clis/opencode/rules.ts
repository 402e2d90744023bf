import { dirname } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { membersOf, valueAt } from '../../documents/json-value.ts';
import type { NativeRule, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import type { Effect } from '../../model/rule.ts';
import { absolute } from '../../text/path.ts';
import { withMeaning } from '../common/meaning.ts';
import type { Layer } from '../common/settings-file.ts';
import type { AgentLayer } from './agents.ts';
import { withVariables } from './config.ts';
import { meaningOf, textOf } from './meaning.ts';
import { actionsIn, isEffect, ownersIn } from './schema.ts';

/** What OpenCode needs of a rule to match it. */
export interface PatternRule {
  /** A pattern for the tool's name. */
  key: string;
  /** With the home folder and variables filled in. */
  pattern: string;
  effect: Effect;
}

export interface PermissionRule extends NativeRule, PatternRule {
  /** From the older `tools`, which comes before `permission`. */
  isSwitch?: boolean;
  /** The pattern as written. Absent where the key has one action, and no patterns. */
  written?: string;
}

export interface MergedRules {
  /** In the order of their files, with those that another has replaced. */
  all: PermissionRule[];
  /** Those of the top level that count, in OpenCode's order: the last match wins. */
  top: PermissionRule[];
  /** Each agent's, which come after `top`. */
  agents: Map<string, PermissionRule[]>;
}

function effectOf(action: Json, { file }: Layer, place: Place): unknown {
  const [, path] = /^\{file:(.+)\}$/.exec(String(action)) ?? [];
  return path
    ? place.disk
        .read(absolute(path, dirname(file), place.home))
        ?.toString()
        .trim()
    : withVariables(String(action), place);
}

/** `isIdle` is for the rules of an agent that a run does not start with. They are partial. */
function rulesIn(
  layer: AgentLayer,
  owner: string[],
  isIdle: boolean,
  servers: string[],
  place: Place,
): PermissionRule[] {
  const { scope, file, lineOf } = layer;
  const agent = owner[1];
  const suffix = agent === undefined ? '' : ` (agent ${agent})`;
  const rule = (path: string[], value: Json, key: string, effect: Effect, written?: string): PermissionRule => {
    const pattern = withVariables(written ?? '*', place)
      .replace(/^(?:~(?=\/|$)|\$HOME)/, () => place.home)
      .replaceAll('\\', '/');
    const skipped = layer.skipped ?? (effect === 'allow' ? undefined : layer.unreliable);
    // The switches `write` and `patch` set `edit`.
    const text = textOf(path.at(-2) === 'tools' ? (path.at(-1) ?? key) : key, written ?? '*') + suffix;
    const address = file.includes('.json') ? { kind: 'member' as const, path, value } : undefined;
    const line = (): number => lineOf(path);
    return withMeaning(
      { scope, file, line, skipped, key, pattern, written, effect, agent, precedence: 0, text, address },
      () => {
        const found = meaningOf(key, pattern, effect, servers, place);
        if (!isIdle) return found;
        const dead = found.dead && { ...found.dead, spellings: found.dead.spellings?.map((one) => one + suffix) };
        return { ...found, dead, partial: true };
      },
    );
  };
  const rules = membersOf(valueAt(layer.value, [...owner, 'tools'])).map(([tool, on]): PermissionRule => {
    const key = tool === 'write' || tool === 'patch' ? 'edit' : tool;
    return Object.assign(rule([...owner, 'tools', tool], on, key, on ? 'allow' : 'deny'), { isSwitch: true });
  });
  for (const { keys, action } of actionsIn(valueAt(layer.value, [...owner, 'permission']))) {
    const effect = isEffect(action) ? action : effectOf(action, layer, place);
    if (isEffect(effect)) rules.push(rule([...owner, 'permission', ...keys], action, keys[0] ?? '*', effect, keys[1]));
  }
  return rules;
}

/**
 * A deep merge: a key or a pattern keeps its first position, and takes its last action. One action replaces a key's
 * patterns, and the other way round. Plain objects hold them, as those put a key of digits first, as OpenCode's do.
 */
function merged(rules: PermissionRule[]): PermissionRule[] {
  const keys: Record<string, { whole?: PermissionRule; patterns?: Record<string, PermissionRule> }> =
    Object.create(null);
  for (const rule of rules) {
    const { key, written } = rule;
    const patterns = keys[key]?.patterns ?? Object.create(null);
    if (written !== undefined) patterns[written] = rule;
    keys[key] = written === undefined ? { whole: rule } : { patterns };
  }
  return Object.values(keys).flatMap(({ whole, patterns = {} }) => whole ?? Object.values(patterns));
}

const replacedInFile = ({ text, line }: PermissionRule): Omit<Skipped, 'cause'> => ({
  why: `${text} on line ${line()} sets the same permission, and wins`,
  remedy: 'Remove the one that you do not mean.',
});

const replacedBy = ({ key }: PermissionRule, by: PermissionRule | undefined): Omit<Skipped, 'cause'> => ({
  why: `"${key}" in ${by?.file} replaces it when OpenCode merges them. Say it again there`,
});

/** A rule that another replaces is not in force, unless that one says the same. */
function rank(written: PermissionRule[], inOrder: PermissionRule[], start: number): void {
  const counted = new Map(inOrder.map((rule, index) => [rule, start + index]));
  if (counted.size === written.length) {
    for (const [rule, precedence] of counted) rule.precedence = precedence;
    return;
  }
  const byPattern = new Map(inOrder.map((rule) => [`${rule.key}\0${rule.pattern}`, rule]));
  const byKey = new Map(inOrder.map((rule) => [rule.key, rule]));
  for (const rule of written) {
    const successor = counted.has(rule)
      ? rule
      : (byPattern.get(`${rule.key}\0${rule.pattern}`) ?? byPattern.get(`${rule.key}\0*`));
    rule.precedence = (successor && counted.get(successor)) ?? 0;
    if (successor?.effect === rule.effect) continue;
    const by = successor ?? byKey.get(rule.key);
    rule.skipped = { cause: 'overruled', ...(by?.file === rule.file ? replacedInFile(by) : replacedBy(rule, by)) };
  }
}

/** `agent` is the one that a run starts with. */
export function readRules(layers: Layer[], agent: string, place: Place): MergedRules {
  const servers = layers
    .flatMap(({ value }) => membersOf(valueAt(value, ['mcp'])).map(([name]) => name))
    .sort((a, b) => b.length - a.length);
  const owned = layers.flatMap((layer) => ownersIn(layer.value).map((owner) => ({ layer, owner })));
  const isOff = new Map(
    owned.flatMap(({ layer, owner }) => {
      const value = layer.skipped ? undefined : valueAt(layer.value, [...owner, 'disable']);
      return owner[1] === undefined || value === undefined ? [] : [[owner[1], value === true] as const];
    }),
  );
  // The older `mode` is merged into `agent` last.
  const all = owned
    .filter(({ owner }) => !isOff.get(owner[1] ?? ''))
    .sort((a, b) => Number(a.owner[0] === 'mode') - Number(b.owner[0] === 'mode'))
    .flatMap(({ layer, owner }) => rulesIn(layer, owner, (owner[1] ?? agent) !== agent, servers, place));
  const heeded = groupBy(
    all.filter(({ skipped }) => !skipped),
    (rule) => rule.agent,
  );
  const ofTop = (heeded.get(undefined) ?? []).toSorted(
    (a, b) => Number(b.isSwitch ?? false) - Number(a.isSwitch ?? false),
  );
  const top = merged(ofTop);
  rank(ofTop, top, 0);
  const agents = new Map<string, PermissionRule[]>();
  for (const [name, written] of heeded) {
    if (name === undefined) continue;
    agents.set(name, merged(written));
    rank(written, agents.get(name) ?? [], top.length);
  }
  for (const [index, rule] of all.entries()) if (rule.skipped) rule.precedence = index;
  return { all, top, agents };
}
