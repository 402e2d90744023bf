import { notEnforced } from '../../engine/rules/text.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import type { Translation } from '../cli.ts';
import { type View, viewFromRoot } from '../path-reach.ts';
import { foldersAndMode } from '../settings-file.ts';
import { isTrusted, layersOf, POLICY, SETTINGS, USER_POLICIES } from './files.ts';
import { priorityFor, rivalsOf, standingAt } from './priority.ts';
import { selectorsOf, tableOf } from './selectors.ts';
import { listed, resolvePath, rulesAt, type Sources, type TheirRule, theirRules } from './their-rules.ts';

export const GETS_PAST =
  'Gemini CLI matches text: `env git push`, `/usr/bin/git push` and quoted words get past a command rule. Path rules bind only its file tools, at any depth.';

/** Among equal priorities the first table wins, so the stricter ones go first. */
export function tablesFor(rules: Rule[], view: View, theirs: TheirRule[]): Omit<Translation, 'notes'> {
  const result: Omit<Translation, 'notes'> = { entries: [], notEnforced: [] };
  for (const rule of rules) {
    const miss = (reason: string): unknown => result.notEnforced.push(notEnforced(rule, reason));
    const selectors = selectorsOf(rule, view);
    if (typeof selectors === 'string') miss(selectors);
    for (const selector of typeof selectors === 'string' ? [] : selectors) {
      const { effect, extra } = selector;
      const rivals = rivalsOf(selector, theirs);
      const priority = priorityFor(effect, rivals);
      const { weakens, beatenBy } = standingAt(priority, effect, rivals);
      if (!extra && weakens) miss(`it would outrank a stricter rule in ${weakens.file}`);
      else if (!extra && beatenBy) miss(`a looser rule in ${beatenBy.file} outranks it where both match`);
      if (weakens) continue;
      result.entries.push({
        file: POLICY,
        kind: 'lines',
        path: [],
        value: `${tableOf(selector)}\npriority = ${priority}`,
        rank: EFFECTS.length - EFFECTS.indexOf(effect),
        rule: extra ?? rule,
      });
    }
  }
  return result;
}

/** What is loaded beside our file at the root, and whether the user's policy folder must be named for it. */
export function sourcesAtRoot(snapshot: Snapshot): Sources & { namesFolder: boolean } {
  const { root, record } = snapshot;
  const layers = layersOf(snapshot, root);
  const paths = listed(layers.slice(0, -1), 'policyPaths');
  const ours = paths.includes(POLICY) ? paths.indexOf(POLICY) : paths.length;
  const [before, after] = [
    paths.slice(0, ours),
    [...paths.slice(ours + 1), ...listed(layers.slice(-1), 'policyPaths')],
  ];
  // Where paths of their own have replaced the folder, naming it again must not bring its allows to life.
  const isOff = before.length + after.length > 0 && !record.entries.some(({ value }) => value === USER_POLICIES);
  const inFolder = rulesAt(snapshot, resolvePath(snapshot, root, USER_POLICIES), 0);
  const namesFolder = !isOff || inFolder.every(({ effect }) => effect === 'deny');
  return {
    folder: root,
    layers,
    before: [...new Set([...before, ...(namesFolder ? [USER_POLICIES] : [])])],
    after,
    namesFolder,
  };
}

const policyPath = (value: string, rank: number, reason: string): Wanted => ({
  file: SETTINGS,
  kind: 'element',
  path: ['policyPaths'],
  value,
  rank,
  reason,
});

export function translate(policy: Policy, snapshot: Snapshot): Translation {
  const sources = sourcesAtRoot(snapshot);
  const { entries, notEnforced } = tablesFor(policy.rules, viewFromRoot(snapshot), theirRules(snapshot, sources));
  const notes = entries.length > 0 ? [GETS_PAST] : [];
  if (entries.length > 0) {
    const folder = policyPath(USER_POLICIES, 0, 'keeps your own policies in force, and first');
    if (sources.namesFolder) entries.push({ ...folder, underpins: true });
    entries.push(policyPath(POLICY, 1, 'loads our rules'));
  }
  const rest = foldersAndMode(policy, 'gemini', SETTINGS, ['general', 'defaultApprovalMode']);
  entries.push(...rest.entries);
  notEnforced.push(...rest.notEnforced);
  if (entries.length > 0) {
    const trust = isTrusted(snapshot, snapshot.root)
      ? 'while you trust the folder'
      : 'once you trust the folder, which you have not done yet';
    notes.unshift(
      `Gemini CLI reads this only when started at the root, ${trust}. In a subfolder or a worktree, use \`git setup-cli run gemini\`.`,
    );
  }
  return { entries, notEnforced, notes };
}
