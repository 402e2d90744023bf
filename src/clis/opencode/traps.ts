import { join } from 'node:path';
import { valueAt, valuesAt } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { beatenBy, strictness, toRestate } from './clash.ts';
import { linesOf, restatement, whereIs } from './entries.ts';
import { judgeOf } from './judge.ts';
import { BUILT_IN, fits, keyOf } from './keys.ts';
import { joinsCommands, ONE_COMMAND } from './meaning.ts';
import { patternCovers } from './pattern-sets.ts';
import { patternsOf } from './patterns.ts';
import type { OpenCodeConfig } from './read.ts';
import type { PermissionRule } from './rules.ts';
import { destinationOf } from './write.ts';

const lapse = (rule: PermissionRule, detail: string, remedy: string): Finding =>
  findingAt(rule, 'rule-lapses', detail, remedy);

/** Rules that the user has written since our apply, which ours weaken or which beat ours. */
function clashes(snapshot: Snapshot): Finding[] {
  const items = snapshot.record.items.filter(({ cli }) => cli === 'opencode');
  if (items.length === 0) return [];
  const { config, view, ...destination } = destinationOf(snapshot);
  const { keyOwner, theirs } = destination;
  const file = locate(snapshot, destination.file);
  const written = config.layers.find((layer) => layer.file === file)?.value;
  const recorded = new Set(snapshot.record.entries.map(({ path }) => path.join('\0')));
  // The hook, which is written as whole files, holds a rule whatever comes after it.
  const hasHook = snapshot.record.entries.some(({ cli, kind }) => cli === 'opencode' && kind === 'whole');
  const clashOf = (rule: Rule, mustHoldNatively: boolean): Finding[] => {
    const found = patternsOf(rule, view);
    if (typeof found === 'string') return [];
    const { tool, patterns } = found;
    const finding = (detail: string, remedy: string): Finding[] => [
      { code: 'rule-void', name: ruleWithEffect(rule), detail, remedy, file },
    ];
    const isKept = (their: PermissionRule): boolean =>
      restatement(tool, their, destination).every(({ path, value }) => valueAt(written, path) === value);
    const { own, later } = theirs(tool);
    for (const [index, line] of linesOf(found, rule.effect, keyOwner).entries()) {
      if (!recorded.has(['permission', keyOf(tool, rule.effect, keyOwner), patterns[index]].join('\0'))) continue;
      const restated = toRestate(line, own);
      const weakened = 'blocker' in restated ? restated.blocker : restated.find((their) => !isKept(their));
      if (
        weakened &&
        !later.some(({ precedence, agent }) => agent === undefined && precedence === weakened.precedence)
      ) {
        return finding(
          `it weakens "${weakened.pattern}": "${weakened.effect}" in ${whereIs(weakened)}.`,
          'Apply the item again.',
        );
      }
      const rival = mustHoldNatively ? beatenBy(line, later) : undefined;
      if (rival && (rule.effect === 'deny' || patternCovers(rival.pattern, line.pattern))) {
        return finding(
          `"${rival.pattern}": "${rival.effect}" in ${whereIs(rival)} comes later, and wins.`,
          'Remove or narrow that rule, or move it ahead of ours.',
        );
      }
    }
    return [];
  };
  return items.flatMap(({ policy, unenforced, noHooks = false }) =>
    policy.rules.flatMap((rule) => clashOf(rule, (noHooks || !hasHook) && !unenforced?.includes(ruleKey(rule)))),
  );
}

/** A path is matched from the top of the checkout, whole: `.env` misses `api/.env`, and `**` + `/.env` misses `.env`. */
function narrowPaths({ top, judge, place }: OpenCodeConfig): Finding[] {
  const { cwd, checkout = cwd, disk } = place;
  const folders = disk.list(checkout).filter(({ kind, name }) => kind === 'folder' && !/^\.|^node_modules$/.test(name));
  return top.flatMap((rule) => {
    const { key, pattern, effect } = rule;
    if ((key !== 'read' && key !== 'edit') || effect === 'allow') return [];
    const misses = (path: string): boolean =>
      !fits(pattern, path) &&
      strictness(judge(key, path)) < strictness(rule) &&
      judge(key, pattern) === rule &&
      !rule.dead;
    const add = (more: string): string => `Add ${JSON.stringify(more)}: "${effect}" beside it.`;
    const [, atTop] = /^\*+\/(.+)/.exec(pattern) ?? [];
    if (atTop) {
      const detail =
        'In OpenCode it needs a folder before the slash, so it misses the copy at the top of the checkout.';
      return misses(atTop) ? lapse(rule, detail, add(atTop)) : [];
    }
    if (!/[*?]/.test(pattern) && disk.stat(join(checkout, pattern))?.kind === 'folder') {
      return misses(`${pattern}/file`)
        ? lapse(rule, 'It names the folder, and none of the files in it.', add(`${pattern}/*`))
        : [];
    }
    const hasCopies =
      /^\.env/.test(pattern) ||
      (!pattern.includes('/') && folders.some(({ name }) => disk.stat(join(checkout, name, pattern))));
    return hasCopies && misses(`folder/${pattern}`)
      ? lapse(rule, 'It covers only the copy at the top of the checkout.', add(`*/${pattern}`))
      : [];
  });
}

/** Another agent's own rules come last, so its `"bash": "allow"` or `"*": "ask"` lifts every deny for it. */
function openAgents({ top, agents, agent: first, judge, place }: OpenCodeConfig): Finding[] {
  if (agents.size === 0) return [];
  const guards = top.filter(({ key, pattern, effect, dead }) => {
    // To deny a whole tool and then give it to one agent is a way to set agents up.
    const isGuard = effect === 'deny' ? pattern !== '*' : effect === 'ask' && key === 'bash';
    return isGuard && !dead && BUILT_IN.includes(key);
  });
  guards.sort((a, b) => strictness(b) - strictness(a));
  return [...agents].flatMap(([agent, own]) => {
    if (agent === first || guards.length === 0) return [];
    const judgeAgent = judgeOf(own, agent, place);
    return own.flatMap((rule) => {
      const isOpen = rule.pattern === '*' && rule.effect !== 'deny';
      const lifted =
        isOpen &&
        guards.find(
          ({ key, pattern, effect }) =>
            effect !== rule.effect && judgeAgent(key, pattern) === rule && judge(key, pattern).effect === effect,
        );
      if (!lifted) return [];
      const detail = `An agent's rules come last, so for this one it lifts the ${lifted.effect} ${lifted.text}, and any like it.`;
      return lapse(rule, detail, "Say those rules again after it, in this agent's own permission.");
    });
  });
}

const pipelines = ({ top }: OpenCodeConfig): Finding[] =>
  top
    .filter((rule) => rule.key === 'bash' && rule.effect !== 'allow' && joinsCommands(rule.pattern) && !rule.dead)
    .map((rule) => lapse(rule, `${ONE_COMMAND}, so it misses the plain line.`, 'Name one of the commands alone.'));

const UNREAD_KEYS = {
  'agent.*.options.permissions': 'Write them under "permission", with a key for each tool, as in `edit: deny`.',
  'agents.*.permission': 'Rename "agents" to "agent".',
  'agents.*.tools': 'Rename "agents" to "agent".',
};

const unreadAgents = ({ layers }: OpenCodeConfig): Finding[] =>
  layers.flatMap(({ value, file, lineOf }) =>
    Object.entries(UNREAD_KEYS).flatMap(([key, remedy]) =>
      valuesAt(value, key).map(({ path }) => ({
        code: 'not-read',
        name: String(path.at(-1)),
        detail: 'OpenCode 1 does not read this key of an agent, so these rules limit nothing.',
        remedy,
        file,
        line: lineOf(path),
      })),
    ),
  );

export const traps = (config: OpenCodeConfig, snapshot: Snapshot): Finding[] => [
  ...clashes(snapshot),
  ...narrowPaths(config),
  ...pipelines(config),
  ...openAgents(config),
  ...unreadAgents(config),
];
