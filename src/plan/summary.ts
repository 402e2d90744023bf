import { once } from '../basics/remembering.ts';
import type { Cli } from '../clis/cli.ts';
import { ruleKey } from '../engine/rules/text.ts';
import type { Entry } from '../model/entry.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import { MODES, type Policy } from '../model/policy.ts';
import type { SetupRecord } from '../model/record.ts';
import { flagOf, HOOKS, isHookRule, mergedPolicy } from '../policy/item.ts';
import type { CliPlan } from './cli-plan.ts';
import { type Change, type Coverage, isSpelledOut, type Row } from './plan.ts';
import { obstaclesBeyondTrust, readinessOf, wantsHook } from './readiness.ts';
import { recordedFor } from './record.ts';
import { entryKey } from './wanted.ts';

// What opens a plan: where each CLI's rules hold, and each rule that comes or goes, once.

export function coverageOf({ request }: CliPlan, after: SetupRecord, snapshot: Snapshot): Coverage | undefined {
  const { cli, apply, undoing } = request;
  if (undoing || apply.length === 0) return undefined;
  const items = recordedFor(cli, { record: after });
  if (items.length === 0) return { cli: cli.name, holds: 'nothing of ours', gaps: [], needsUserHook: false };
  const readiness = readinessOf(cli, snapshot);
  const { userHook, obstacles, noRules } = readiness;
  const wanted = items.some((item) => item.id === HOOKS || wantsHook(cli, item));
  const blocking = wanted ? obstaclesBeyondTrust(readiness) : [];
  const { subfolders, worktrees } = cli.reaches;
  const isGlobal = snapshot.scope === 'global';
  const byHook = wanted && userHook && blocking.length === 0;
  const natively = worktrees
    ? 'in every folder and worktree'
    : subfolders
      ? 'here and in subfolders'
      : 'at the root only';
  const reach = isGlobal
    ? 'in every repository'
    : byHook && (noRules || !worktrees)
      ? 'asks and denies in every folder and worktree, through the hook'
      : natively;
  const trust = obstacles.some(({ cause }) => cause === 'untrusted') ? ', once you trust the folder' : '';
  const missesWorktrees = !isGlobal && !worktrees && !byHook;
  const unhooked = items.filter((item) => item.noHooks && item.policy.rules.some(isHookRule));
  const gaps = [
    ...blocking.map(
      ({ detail, remedy }) => `The hook will not run, so other spellings of a command get past. ${detail} ${remedy}`,
    ),
    ...(unhooked.length > 0
      ? [
          `No hook for ${unhooked.map(flagOf).join(', ')}, so other spellings, and a swapped script, get past. To add it: --hooks`,
        ]
      : []),
    ...(wanted && cli.hook.caveat ? [cli.hook.caveat] : []),
  ];
  return {
    cli: cli.name,
    holds: `${reach}${trust}${missesWorktrees ? `; not in ${subfolders ? '' : 'subfolders or '}worktrees` : ''}`,
    gaps,
    needsUserHook:
      wanted && !isGlobal && !userHook && (missesWorktrees || blocking.some(({ cause }) => cause !== 'switched-off')),
  };
}

const subjectKey = (subject: Change['subject']): string =>
  'setting' in subject ? subject.setting : `${ruleKey(subject)} ${subject.except ?? ''}`;

function subjectsOf({ rules, directories, mode, sandbox }: Policy): Change['subject'][] {
  return [
    ...rules.filter((rule) => !rule.standsIn),
    ...directories.map((folder) => ({
      setting: `folder ${folder}`,
      reason: 'may be read; writes there follow the mode',
    })),
    ...(mode ? [{ setting: `mode ${mode}`, reason: MODES[mode] }] : []),
    ...(sandbox ? [{ setting: 'sandbox', reason: 'confines shell commands, and binds them to the path denies' }] : []),
  ];
}

const HOOK = { setting: 'hook', reason: 'checks each call against the asks and denies, in any spelling' };

function subjectsIn(record: SetupRecord, cli: Cli): Map<string, Change['subject']> {
  const items = recordedFor(cli, { record });
  const subjects = new Map<string, Change['subject']>();
  for (const subject of subjectsOf(mergedPolicy(items))) subjects.set(subjectKey(subject), subject);
  return items.some(({ id }) => id === HOOKS) ? subjects.set(HOOK.setting, HOOK) : subjects;
}

/** A rule counts as added if it is new to the record, or if an entry for it is written again. */
function addedTest({ request: { cli, apply }, translations, results }: CliPlan) {
  const written = once(() => new Set(results.flatMap(({ plan }) => plan.add).map((row) => entryKey(cli, row))));
  const isWritten = (entry: Entry): boolean => written().size > 0 && written().has(entryKey(cli, entry));
  const outcomes = new Map<string, Outcome>();
  for (const item of translations.values()) for (const one of item.outcomes) outcomes.set(ruleKey(one.rule), one);
  const spelledOut = new Set(apply.filter(isSpelledOut).flatMap(({ policy }) => policy.rules.map(ruleKey)));
  return (subject: Change['subject'], isNew: boolean): boolean => {
    if ('setting' in subject) {
      const entries = subject === HOOK ? translations.get(HOOKS)?.entries : undefined;
      const isSetting = (row: Row): boolean => !row.rule && subject.setting.endsWith(` ${row.value}`);
      return isNew || (entries?.some(isWritten) ?? results.some(({ plan }) => plan.add.some(isSetting)));
    }
    const key = ruleKey(subject);
    const outcome = outcomes.get(key);
    if (!outcome || outcome.status === 'dropped' || (spelledOut.has(key) && outcome.entries.length > 0)) return false;
    return isNew || outcome.entries.some(isWritten);
  };
}

export function changesOf(parts: CliPlan[], before: SetupRecord, after: SetupRecord): Change[] {
  const changes = new Map<string, Change>();
  for (const part of parts) {
    const { cli } = part.request;
    const [old, next, isAdded] = [subjectsIn(before, cli), subjectsIn(after, cli), addedTest(part)];
    const note = (sign: Change['sign'], key: string, subject: Change['subject']): void => {
      const known = changes.get(sign + key)?.clis ?? [];
      changes.set(sign + key, { sign, subject, clis: known.concat(cli.name) });
    };
    for (const [key, subject] of next) if (isAdded(subject, !old.has(key))) note('+', key, subject);
    for (const [key, subject] of old) if (!next.has(key)) note('-', key, subject);
  }
  return [...changes.values()];
}
