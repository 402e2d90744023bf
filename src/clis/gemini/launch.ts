import { join } from 'node:path';
import { locate } from '../../engine/places.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RunMode } from '../../model/policy.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { viewForRun } from '../path-reach.ts';
import { approvalMode, hasOption, inMode, listOption, valuesOf, withOptions } from '../run-options.ts';
import { lastSet } from '../settings-file.ts';
import { isTrusted, layersOf, POLICY, USER_POLICIES } from './files.ts';
import { listed, resolvePath, theirRules } from './their-rules.ts';
import { GETS_PAST, tablesFor } from './translate.ts';

const MODES: Partial<Record<RunMode, string>> = {
  default: 'default',
  custom: 'default',
  acceptEdits: 'auto_edit',
  plan: 'plan',
  bypassPermissions: 'yolo',
  allowAll: 'yolo',
  dangerouslyAllowAll: 'yolo',
  none: undefined,
};

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { cwd } = snapshot;
  const { policy, args, folder } = request;
  const setting = inMode(request, 'Gemini CLI', MODES);
  const trusted = isTrusted(snapshot, cwd);
  const layers = layersOf(snapshot, trusted ? cwd : undefined);
  const { options, mode = lastSet(layers, 'general', 'defaultApprovalMode').value } = approvalMode(args, setting);

  // `--policy` replaces all other policy paths, so those in force are named again, ahead of ours.
  const given = valuesOf(args, '--policy').flatMap((value) => value.split(','));
  const [paths = [USER_POLICIES]] = [given, listed(layers, 'policyPaths')].filter(({ length }) => length > 0);
  const inForce = paths.map((path) => resolvePath(snapshot, cwd, path));
  // The run carries what is applied too, so the applied file goes last, where its allows win no tie.
  const applied = inForce.filter((path) => path === locate(snapshot, POLICY));
  const before = inForce.filter((path) => !applied.includes(path));
  const view = viewForRun(cwd, snapshot);
  const tables = tablesFor(policy.rules, view, theirRules(snapshot, { folder: cwd, layers, before, after: [] }));
  const texts = new Set(tables.entries.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0)).map(({ value }) => value));
  const file = join(folder, 'policy.toml');

  const skipsRules = mode === 'auto_edit' && hasOption(args, '--acp', '--experimental-acp');
  const skipped = policy.rules.filter(
    ({ effect, tool }) => skipsRules && effect !== 'allow' && (tool === 'edit' || tool === 'fetch'),
  );
  return {
    command: 'gemini',
    args: withOptions(args, [
      ...listOption('--policy', texts.size > 0 ? (given.length > 0 ? [file] : [...before, file, ...applied]) : []),
      ...listOption('--include-directories', policy.directories),
      ...options,
    ]),
    env: {},
    files: texts.size > 0 ? { [file]: `${[...texts].join('\n\n')}\n` } : {},
    notEnforced: [
      ...tables.notEnforced,
      ...skipped.map((rule) => notEnforced(rule, 'over ACP, auto_edit skips the rules for edits and fetches')),
    ],
    notes: [
      ...(texts.size > 0 ? [GETS_PAST] : []),
      ...(mode === 'auto_edit' ? ['In auto_edit, Gemini CLI also fetches URLs unprompted.'] : []),
      ...(trusted
        ? []
        : [
            'Gemini CLI does not trust this folder. Until you do, it stays in its default mode, and a headless run exits 55.',
          ]),
    ],
  };
}
