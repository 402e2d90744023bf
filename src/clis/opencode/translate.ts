import { valueAt } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import { ruleWithEffect } from '../../engine/rules/text.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced, Policy } from '../../model/policy.ts';
import type { Effect } from '../../model/rule.ts';
import { covers } from '../../text/wildcard-sets.ts';
import type { Translation } from '../cli.ts';
import { type View, viewFromRoot } from '../path-reach.ts';
import type { SettingsFile } from '../settings-file.ts';
import { beatenBy, type Line, toRestate } from './clash.ts';
import { CONFIG, layersOf } from './config.ts';
import { keyOf, TIERS } from './keys.ts';
import { folderPatterns, type Patterns, patternsOf } from './patterns.ts';
import { BUILT_IN, byTool, type TheirRule, type Theirs, theirRules } from './their-rules.ts';

const SCHEMA = 'https://opencode.ai/config.json';
export const GETS_PAST =
  'OpenCode matches text, and runs what no rule names: `env git push`, `FOO=1 git push` and quoted words get past a command rule. Path rules do not bind commands or its grep tool.';

/** Their built-in deny of edits comes before all of `permission`, so an ask or allow of ours would lift it. */
export const READ_ONLY_AGENTS = ['plan', 'explore'];

/** A rule or an extra folder. */
export interface Wish {
  name: string;
  effect: Effect;
  found: Patterns | string;
  label: Pick<Wanted, 'rule' | 'reason'>;
}

export const wishesOf = ({ rules, directories }: Policy, view: View): Wish[] => [
  ...rules.map((rule) => ({
    name: ruleWithEffect(rule),
    effect: rule.effect,
    found: patternsOf(rule, view),
    label: { rule },
  })),
  ...directories.map(
    (folder): Wish => ({
      name: `directory ${folder}`,
      effect: 'allow',
      found: folderPatterns(folder),
      label: { reason: 'an extra folder' },
    }),
  ),
];

/** Each pattern as `forTool` compares it. An MCP tool's key is a little wider than its name. */
export const linesOf = ({ tool, patterns }: Patterns, effect: Effect, forRun: boolean): Line[] =>
  BUILT_IN.includes(tool)
    ? patterns.map((pattern) => ({ pattern, effect }))
    : [{ pattern: keyOf(tool, effect, forRun).replace(/ \*$/, ''), effect }];

function entriesFor(tool: string, { pattern, effect }: Line, label: Wish['label'], forRun: boolean): Wanted[] {
  const member = (path: string[], value: Effect): Wanted => ({
    file: CONFIG,
    kind: 'member',
    path,
    value,
    rank: TIERS.indexOf(value),
    ...label,
  });
  const entry = member(['permission', keyOf(tool, effect, forRun), pattern], effect);
  if (tool !== 'edit' || effect === 'deny') return [entry];
  const locks = READ_ONLY_AGENTS.map((agent) =>
    member(['agent', agent, 'permission', keyOf(tool, 'deny', forRun), pattern], 'deny'),
  );
  return [entry, ...locks.map((lock) => ({ ...lock, rule: undefined, reason: 'keeps this agent read-only' }))];
}

/** The entries that keep a rule of the user's in force behind one of ours. */
export function restatement(tool: string, rule: TheirRule, forRun: boolean): Wanted[] {
  const label = { reason: `your own ${rule.effect}, said again so that ours cannot weaken it` };
  return BUILT_IN.includes(tool)
    ? entriesFor(tool, rule, label, forRun)
    : entriesFor(rule.pattern, { ...rule, pattern: '*' }, label, forRun);
}

export function place(wishes: Wish[], all: Theirs, forRun: boolean): Omit<Translation, 'notes'> {
  const [entries, notEnforced]: [Wanted[], NotEnforced[]] = [[], []];
  const rulesFor = byTool(all);
  for (const { name, effect, found, label } of wishes) {
    const miss = (reason: string): unknown => notEnforced.push({ rule: name, reason });
    if (typeof found === 'string') {
      miss(found);
      continue;
    }
    const { tool, patterns } = found;
    const theirs = rulesFor(tool);
    const reasons = linesOf(found, effect, forRun).flatMap((line, index) => {
      const restated = toRestate(line, theirs.own);
      const blocker = 'blocker' in restated ? restated.blocker : undefined;
      // An ask for what the user denies is met by a deny. A restated MCP ask would be wider than theirs.
      const raised = effect === 'ask' && blocker && covers(blocker.pattern, line.pattern);
      const kept = 'blocker' in restated ? [] : restated;
      const obstacle = raised
        ? undefined
        : (blocker ?? kept.find((rule) => rule.effect === 'ask' && !BUILT_IN.includes(tool)));
      if (obstacle) return `it would weaken a stricter rule in ${obstacle.source}`;
      const written: Line = { pattern: patterns[index] ?? '', effect: raised ? 'deny' : effect };
      entries.push(
        ...entriesFor(tool, written, label, forRun),
        ...kept.flatMap((rule) => restatement(tool, rule, forRun)),
      );
      const rival = beatenBy(line, theirs.later);
      return rival ? `a looser rule in ${rival.source} comes later, and wins where both match` : [];
    });
    if (reasons[0]) miss(reasons[0]);
  }
  return { entries, notEnforced };
}

/** The configs of a start at the root, and the user's rules in them. */
export function surveyRoot(snapshot: Snapshot): { layers: SettingsFile[]; theirs: Theirs } {
  const { root, home, record } = snapshot;
  const layers = layersOf(snapshot, root, root);
  const ours = record.entries.flatMap(({ file, path }) => (file === CONFIG && path[0] === 'permission' ? [path] : []));
  return { layers, theirs: theirRules(layers, home, locate(snapshot, CONFIG), ours) };
}

export function translate(policy: Policy, snapshot: Snapshot): Translation {
  const { layers, theirs } = surveyRoot(snapshot);
  const { entries, notEnforced } = place(wishesOf(policy, viewFromRoot(snapshot)), theirs, false);
  if (policy.mode) {
    notEnforced.push({
      rule: `mode ${policy.mode}`,
      reason: 'its config has no modes; see `git setup-cli run opencode --mode`',
    });
  }
  if (entries.length === 0) return { entries, notEnforced, notes: [] };
  const schema = valueAt(layers.find(({ file }) => file === locate(snapshot, CONFIG))?.value, ['$schema']) ?? SCHEMA;
  if (schema === SCHEMA) {
    entries.unshift({
      file: CONFIG,
      kind: 'member',
      path: ['$schema'],
      value: SCHEMA,
      reason: 'without it, OpenCode rewrites the file',
    });
  }
  const notes = [
    'OpenCode reads this from the main checkout and its subfolders, and needs no trust. In a worktree, use `git setup-cli run opencode`.',
    'Keys such as "bas?" are wildcards for a tool\'s name. They keep our rules from replacing your own "bash".',
    ...(policy.rules.length > 0 ? [GETS_PAST] : []),
  ];
  return { entries, notEnforced, notes };
}
