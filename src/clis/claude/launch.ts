import { join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { NotAttempted } from '../../basics/errors.ts';
import type { Snapshot } from '../../model/place.ts';
import { MODES, RUN_MODES, type RunMode } from '../../model/policy.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { translatePermissions } from './translate.ts';

/** Where the names differ. Ask and deny rules hold in every mode of Claude Code. */
const PERMISSION_MODES: Partial<Record<RunMode, string | undefined>> = {
  dangerouslyAllowAll: 'bypassPermissions',
  allowAll: 'bypassPermissions',
  custom: 'default',
  none: undefined,
};

export function launch({ policy, mode = policy.mode, folder, args }: RunRequest, snapshot: Snapshot): Launch {
  if (args.some((arg) => /^--settings(=|$)/.test(arg))) {
    throw new NotAttempted(
      'Claude Code keeps only the last --settings, so yours would drop these rules.',
      'Pass that file with --policy instead.',
    );
  }
  const carried = { rules: policy.rules, directories: [] };
  // In this file `/x` would start at the file's own folder, so the checkout that we are in is spelled out instead.
  const translations = [...new Set([snapshot.root, snapshot.checkout])].map((root) =>
    translatePermissions(carried, { ...snapshot, root }),
  );
  const lists = groupBy(
    translations.flatMap(({ entries }) => entries),
    ({ path }) => path.at(-1),
  );
  const permissions = Object.fromEntries(
    [...lists].map(([list, entries]) => [list, [...new Set(entries.map(({ value }) => value))]]),
  );
  const settings = join(folder, 'settings.json');
  const permissionMode = mode && mode in PERMISSION_MODES ? PERMISSION_MODES[mode] : mode;
  return {
    command: 'claude',
    args: [
      ...(lists.size > 0 ? ['--settings', settings] : []),
      ...(permissionMode ? ['--permission-mode', permissionMode] : []),
      // Without `=`, the flag would take the user's prompt as one more folder.
      ...policy.directories.map((directory) => `--add-dir=${directory}`),
      ...args,
    ],
    env: {},
    files: lists.size > 0 ? { [settings]: jsonFile({ permissions }) } : {},
    notEnforced: translations[0]?.notEnforced ?? [],
    notes: mode ? [`Mode ${mode}: ${{ ...MODES, ...RUN_MODES }[mode]}.`] : [],
  };
}
