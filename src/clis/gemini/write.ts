import { oncePer } from '../../basics/collections.ts';
import type { Outcome, Wanted, Writing } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import type { SetupRecord } from '../../model/record.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import { foldersAndMode } from '../common/gemini-family.ts';
import { outcomeWith } from '../common/outcomes.ts';
import { type View, viewFromRoot } from '../common/path-reach.ts';
import { type GeminiConfig, TIERS } from './config.ts';
import {
  homeOf,
  layersOf,
  listed,
  POLICY,
  resolvePath,
  SETTINGS,
  USER_POLICIES,
  USER_POLICY,
  userFiles,
} from './files.ts';
import { whyAskLapses } from './mcp-asks.ts';
import { policyFilesAt, readPolicyFile } from './policy-file.ts';
import { priorityFor, rivalFinder, standingAt } from './priority.ts';
import { read } from './read.ts';
import { callsOf, selectorsOf, tableOf } from './selectors.ts';

/** Where our tables go among the user's rules. */
export interface Destination {
  /** As in an entry. */
  file: string;
  view: View;
  /** What is loaded besides our file. */
  config: GeminiConfig;
  /** The policy paths that are loaded before our file, and so win a tie. */
  before: string[];
}

/** Among equal priorities the first table wins, so the stricter ones go first. */
export function outcomesFor(rules: Rule[], { file, view, config, before }: Destination): Outcome[] {
  const { place } = config;
  const earlier = new Set(before.flatMap((path) => policyFilesAt(place, resolvePath(place, path))));
  const winsTie = (level: number, file: string): boolean => level >= TIERS.admin || earlier.has(file);
  const rivalsOf = rivalFinder(
    config.rules
      .filter((rule) => !rule.skipped && rule.file !== resolvePath(place, file))
      .map((rule) => ({ rule, priority: rule.level - TIERS.user + (winsTie(rule.level, rule.file) ? 0.5 : -0.5) })),
  );

  return rules.map((rule): Outcome => {
    const selectors = selectorsOf(rule, view);
    if (typeof selectors === 'string') return outcomeWith(rule, [], selectors);
    let why = whyAskLapses(rule, config);
    const entries = selectors.flatMap((selector): Wanted[] => {
      const { effect, extra } = selector;
      const rivals = rivalsOf(callsOf(extra ?? rule, selector));
      const priority = priorityFor(effect, rivals);
      const { weakens, beatenBy } = standingAt(priority, effect, rivals);
      if (!extra && weakens) why = `it would outrank a stricter rule in ${weakens.file}`;
      else if (!extra && beatenBy) why = `a looser rule in ${beatenBy.file} outranks it where both match`;
      const rank = EFFECTS.length - EFFECTS.indexOf(effect);
      return weakens
        ? []
        : [{ file, kind: 'lines', path: [], value: tableOf(selector, priority), rank, rule: extra ?? rule }];
    });
    const status = !why ? 'native' : entries.some((entry) => entry.rule === rule) ? 'partial' : 'dropped';
    return { rule, entries, why, status };
  });
}

/** Where paths of the user's own have replaced their folder, naming it again must not bring its allows to life. */
function mayNameFolder(place: Place, otherPaths: string[], records: SetupRecord[]): boolean {
  if (otherPaths.length === 0 || records.some(({ entries }) => entries.some(({ value }) => value === USER_POLICIES)))
    return true;
  return policyFilesAt(place, resolvePath(place, USER_POLICIES))
    .map((file) => readPolicyFile(place, file))
    .every(({ tables, problem }) => problem || tables.every(({ fields }) => fields.decision === 'deny'));
}

/** For every repository, a path from the root is that path in any folder. Path allows are never written. */
const inAnyFolder = (rule: Rule): Rule =>
  (rule.tool === 'read' || rule.tool === 'edit') &&
  rule.pattern !== '' &&
  rule.anchor !== 'home' &&
  rule.anchor !== 'disk'
    ? { ...rule, anchor: 'disk', pattern: `**/${rule.pattern}` }
    : rule;

const destinationOf = oncePer((snapshot: Snapshot) => {
  const { root, home, record, userRecord } = snapshot;
  const isGlobal = snapshot.scope === 'global';
  const files = isGlobal ? userFiles(snapshot) : { policy: POLICY, settings: SETTINGS };
  const ours = isGlobal ? USER_POLICY : POLICY;
  // In its home folder Gemini CLI reads no project's settings.
  const cwd = isGlobal ? homeOf(snapshot) : root;
  const place = { ...snapshot, cwd, root: cwd, checkout: cwd };

  const layers = layersOf(place, cwd);
  const paths = listed(layers.slice(0, -1), 'policyPaths');
  const at = paths.includes(ours) ? paths.indexOf(ours) : paths.length;
  const [ahead, after] = [paths.slice(0, at), [...paths.slice(at + 1), ...listed(layers.slice(-1), 'policyPaths')]];
  const namesFolder = mayNameFolder(place, [...ahead, ...after], [record, userRecord]);
  const before = namesFolder && !paths.includes(USER_POLICIES) ? [...ahead, USER_POLICIES] : ahead;
  const config = read(place, { trusted: true, policyPaths: [...before, ...after] });

  const destination = {
    file: files.policy,
    view: viewFromRoot({ root: isGlobal ? home : root, home }),
    config,
    before,
  };
  return { destination, files, ours, namesFolder };
});

export function write(policy: Policy, snapshot: Snapshot): Writing {
  const { destination, files, ours, namesFolder } = destinationOf(snapshot);
  const isGlobal = snapshot.scope === 'global';
  const outcomes = outcomesFor(isGlobal ? policy.rules.map(inAnyFolder) : policy.rules, destination).map(
    (outcome, index) => {
      const rule = policy.rules[index] as Rule;
      const entries = outcome.entries.map((entry) => (entry.rule === outcome.rule ? { ...entry, rule } : entry));
      return { ...outcome, rule, entries };
    },
  );

  const element = { file: files.settings, kind: 'element' as const, path: ['policyPaths'] };
  const folder = {
    ...element,
    value: USER_POLICIES,
    rank: 0,
    reason: 'keeps your own policies in force, and first',
    keepIfUserAdds: true,
  };
  const loading = [...(namesFolder ? [folder] : []), { ...element, value: ours, rank: 1, reason: 'loads our rules' }];
  const rest = foldersAndMode(policy, 'gemini', files.settings, ['general', 'defaultApprovalMode']);
  const hasTables = outcomes.some(({ entries }) => entries.length > 0);
  return { outcomes, settings: [...(hasTables ? loading : []), ...rest.settings], skipped: rest.skipped, notes: [] };
}
