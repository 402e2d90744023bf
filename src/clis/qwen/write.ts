import { userFile } from '../../engine/places.ts';
import type { Outcome, Target, Wanted, Writing } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { foldersAndMode, writtenMode } from '../common/gemini-family.ts';
import { outcomeWith } from '../common/outcomes.ts';
import { type View, viewFromRoot } from '../common/path-reach.ts';
import { layersOf, MODE_KEY, SETTINGS, userSettingsFile, versionEntries } from './files.ts';
import { type ApprovalMode, inForceAt, modeNamed } from './layers.ts';
import { isTooWideForAuto } from './match/auto.ts';
import { guardsOf, spell } from './spellings.ts';
import { parseRule } from './tools.ts';

export const targetAt = (file: string): Target => ({
  file,
  format: 'jsonc',
  keys: ['$version', 'permissions', 'context.includeDirectories', MODE_KEY.join('.')],
});

export const userTarget = (place: Place): Target => targetAt(userFile(userSettingsFile(place), place));

/** The mode that the files set for a start in `folder`, or with none, in a folder that has no settings. */
export const modeIn = (place: Place, folder?: string): ApprovalMode =>
  modeNamed(inForceAt(layersOf(place, folder), MODE_KEY).at(-1)?.value) ?? 'auto';

/** Why a mode of Qwen Code's skips a rule, if it does. */
function skippedIn(mode: ApprovalMode, { effect, tool }: Rule): string | undefined {
  if (effect !== 'ask') return undefined;
  if (mode === 'yolo') return 'in yolo, Qwen Code skips every ask';
  const skipped = mode === 'auto-edit' && tool !== 'shell' && tool !== 'mcp';
  return skipped ? 'in auto-edit, Qwen Code skips the asks for files and fetches' : undefined;
}

export interface Destination {
  file: string;
  view: View;
  platform: string;
  mode: ApprovalMode;
}

export function outcomeOf(rule: Rule, { file, view, platform, mode }: Destination, spelledAs = rule): Outcome {
  const spelled = spell(spelledAs, view, platform);
  if ('reason' in spelled) return outcomeWith(rule, [], spelled.reason);
  const element = (effect: string, value: string): Wanted => ({
    file,
    kind: 'element',
    path: ['permissions', effect],
    value,
  });
  const entries = [
    ...spelled.map((value) => ({ ...element(rule.effect, value), rule })),
    ...guardsOf(rule).map((value) => ({
      ...element('ask', value),
      reason: 'an allow alone would run any command inside it',
    })),
  ];
  return outcomeWith(rule, entries, skippedIn(mode, rule));
}

/** In the user's settings, a path starts at the folder that Qwen Code starts in, which need not be a root. */
function globalOutcomeOf(rule: Rule, setup: Destination): Outcome {
  const { effect, tool, pattern, anchor = 'root' } = rule;
  if ((tool !== 'edit' && tool !== 'read') || pattern === '' || anchor === 'home' || anchor === 'disk')
    return outcomeOf(rule, setup);
  const why =
    "in your settings, Qwen Code takes a path from the folder that it starts in, not from a repository's root";
  // A name that needs escaping has only an absolute spelling.
  const outcome = outcomeOf(rule, setup);
  const isAbsolute = outcome.entries.some(({ value }) => parseRule(String(value)).specifier.startsWith('//'));
  if (anchor === 'start' && !isAbsolute) return outcome;
  if (effect === 'allow') return outcomeWith(rule, [], why);
  if (isAbsolute || (/^\*\*\/.*[^*/]/.test(pattern) && setup.platform !== 'win32'))
    return outcomeOf(rule, setup, { ...rule, anchor: 'disk', pattern: `**/${pattern}` });
  return outcome.status === 'native' ? { ...outcome, status: 'partial', why } : outcome;
}

export function autoNotes(outcomes: Outcome[], mode: ApprovalMode): string[] {
  const setAside = outcomes.some(({ entries }) =>
    entries.some(({ rule, value }) => rule?.effect === 'allow' && isTooWideForAuto(parseRule(String(value)))),
  );
  return mode === 'auto' && setAside
    ? [
        'In auto, its default mode, Qwen Code sets aside allows for npm, make, python and the like, and asks its classifier. They hold with --mode default.',
      ]
    : [];
}

export function write(policy: Policy, snapshot: Snapshot): Writing {
  const { root, home, platform } = snapshot;
  const isGlobal = snapshot.scope === 'global';
  const file = isGlobal ? userTarget(snapshot).file : SETTINGS;
  const mode = modeNamed(writtenMode(policy)) ?? modeIn(snapshot, isGlobal ? undefined : root);
  // For every repository, a rule must not depend on where this one is.
  const view = viewFromRoot(isGlobal ? { root: '/start', home } : snapshot);
  const setup = { file, view, platform, mode };
  const outcomes = policy.rules.map((rule) => (isGlobal ? globalOutcomeOf(rule, setup) : outcomeOf(rule, setup)));
  const { settings, skipped } = foldersAndMode(policy, 'qwen', file, MODE_KEY);
  const notes = autoNotes(outcomes, mode);
  if (settings.length > 0 || outcomes.some(({ entries }) => entries.length > 0)) {
    const version = versionEntries(file, snapshot);
    if (version.length === 0)
      notes.push(`${file} is in another version's format, so Qwen Code will rewrite it at its next start.`);
    settings.unshift(...version);
  }
  return { outcomes, settings, skipped, notes };
}
