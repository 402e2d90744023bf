import { distinct } from '../basics/collections.ts';
import { locate, userFile } from '../engine/places.ts';
import { ruleKey } from '../engine/rules/text.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedItem } from '../model/record.ts';
import { HOOKS, isHookRule, scriptsIn } from '../policy/item.ts';
import { type Claim, isLeaving } from './claims.ts';
import { type CliPlan, planCli } from './cli-plan.ts';
import { EXCLUDE } from './exclude.ts';
import { type FileResult, planFile } from './file.ts';
import { planProgram } from './hook-program.ts';
import { nextRecord, recordDuring } from './next-record.ts';
import { type FilePlan, isSpelledOut, type Plan, type Request } from './plan.ts';
import { RECORD_FILE } from './record.ts';
import { checkContent, checkPlace, foldersOf } from './safe-target.ts';
import { planScript } from './scripts.ts';
import { changesOf, coverageOf } from './summary.ts';
import { spellsRoot } from './wanted.ts';

function planExclude(claims: Claim[], snapshot: Snapshot): FileResult[] {
  if (claims.length === 0) return [];
  if (claims.some((claim) => claim.wanted || isLeaving(claim))) checkPlace(EXCLUDE.file, undefined, snapshot);
  checkContent(EXCLUDE, [], snapshot);
  return [planFile({ target: EXCLUDE, claims, isOurs: ({ value, hides }) => value === `/${hides}` }, snapshot)];
}

/** What others depend on is written first and removed last: the hook's program, the exclude line, then each CLI's targets in order. */
function inWritingOrder(files: FilePlan[]): FilePlan[] {
  const gains = ({ add }: FilePlan): boolean => add.length > 0;
  return [...files.filter(gains), ...files.filter((file) => !gains(file)).reverse()];
}

function recordedItems({ request: { cli, apply }, translations }: CliPlan, { root }: Snapshot): RecordedItem[] {
  return apply.map(({ id, policy, except, source, noHooks, standalone }) => {
    const { entries = [], outcomes = [] } = translations.get(id) ?? {};
    // The plainest spellings of an action still hold without the hook, and doctor goes on checking those.
    const unenforced = outcomes
      .filter(
        ({ rule, status }) =>
          isHookRule(rule) && (status === 'dropped' || (status === 'partial' && rule.tool !== 'action')),
      )
      .map(({ rule }) => ruleKey(rule));
    return {
      ...{ cli: cli.name, id, policy, except, source, noHooks, standalone },
      root: id !== HOOKS && spellsRoot(entries, root) ? root : undefined,
      unenforced: unenforced.length > 0 ? unenforced : undefined,
    };
  });
}

/** Apply, re-apply, sync, undo and prune. It sees the disk only through the snapshot, and refuses before anything is written. */
export function makePlan(requests: Request[], snapshot: Snapshot): Plan {
  checkPlace(RECORD_FILE, undefined, snapshot);
  const parts = requests.map((request) => planCli(request, snapshot));
  const excludes = parts.flatMap((part) => part.excludes);
  const results = [...planExclude(excludes, snapshot), ...parts.flatMap((part) => part.results)];
  const named = requests.flatMap(({ apply }) => apply);
  const scripts = scriptsIn(named.filter(({ implied }) => !implied)).map((script) => planScript(script, snapshot));
  const aboveRecord = snapshot.scope === 'global' ? foldersOf(userFile(snapshot.ownFolder, snapshot)) : [];
  const missing = [
    ...new Set([...aboveRecord, ...results.flatMap(({ plan }) => (plan.after ? foldersOf(plan.file) : []))]),
  ].filter((folder) => folder !== OWN_FOLDER && !snapshot.disk.stat(locate(snapshot, folder)));

  const before = snapshot.record;
  const applied = parts.flatMap((part) => recordedItems(part, snapshot));
  const after = nextRecord(before, { parts, applied, results, scripts, missing, aboveRecord });
  const program = planProgram(parts, after, snapshot);
  const files = inWritingOrder([...program, ...results.map(({ plan }) => plan)]);
  const gains = files.some(({ add }) => add.length > 0) || after.pruned.length > before.pruned.length;
  const loses =
    requests.some(({ undoing }) => undoing) ||
    files.some(({ remove }) => remove.length > 0) ||
    before.own.some(({ lost }) => lost);
  const absolute = (folders: string[]): string[] => folders.map((folder) => locate(snapshot, folder));
  const remarks = [...named, ...requests, ...parts, ...parts.flatMap(({ translations }) => [...translations.values()])];
  const missed = parts.flatMap(({ request, translations }) =>
    [...translations.values()].flatMap(({ notEnforced }) =>
      notEnforced.map((row) => ({ cli: request.cli.name, ...row })),
    ),
  );
  return {
    coverage: parts.flatMap((part) => coverageOf(part, after, snapshot) ?? []),
    changes: changesOf(parts, before, after),
    files,
    scripts: scripts.map((plan) => (Object.hasOwn(after.scripts, plan.script) ? plan : { ...plan, fresh: [] })),
    notEnforced: distinct([...named.flatMap(({ notEnforced = [] }) => notEnforced), ...missed]),
    withheld: (gains && named.find(isSpelledOut)?.withheld) || [],
    notes: [...new Set(remarks.flatMap(({ notes = [] }) => notes))],
    cautions: [...new Set(remarks.flatMap(({ cautions = [] }) => cautions))],
    folders: {
      make: absolute(missing),
      remove: absolute(before.folders.filter((folder) => !after.folders.includes(folder))),
    },
    record: { before, during: !gains ? before : loses ? recordDuring(before, after, results) : after, after },
  };
}
