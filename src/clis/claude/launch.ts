import { join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { NotAttempted } from '../../basics/errors.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import { MODES, RUN_MODES, type RunMode } from '../../model/policy.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { weakeningAsks } from './write/exact-ask.ts';
import { spell } from './write/index.ts';
import { sandboxAdvice, sandboxKeys } from './write/sandbox.ts';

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
  // In this file `/x` would start at the file's own folder, so the checkout that we are in is spelled out instead.
  const places = [...new Set([snapshot.root, snapshot.checkout])].map((root) => ({
    root,
    platform: snapshot.platform,
  }));
  const needless = weakeningAsks(policy.rules, snapshot);
  const spelled = policy.rules
    .filter((rule) => !needless.has(rule))
    .map((rule) => {
      const plain = places.map((place) => spell(rule, place));
      const isBound = policy.sandbox && rule.effect === 'deny' && (rule.tool === 'read' || rule.tool === 'edit');
      return { rule, forms: isBound ? [...plain, ...places.map((place) => spell(rule, place, true))] : plain };
    });
  const permissions = Object.fromEntries(
    [...groupBy(spelled, ({ rule }) => rule.effect)].map(([list, rules]) => [
      list,
      [...new Set(rules.flatMap(({ forms }) => forms.flatMap(({ values }) => values)))],
    ]),
  );
  const sandbox = policy.sandbox && {
    sandbox: Object.fromEntries(sandboxKeys(snapshot).map(([key, value]) => [key, value])),
  };
  const advice = sandbox ? sandboxAdvice(snapshot) : undefined;
  const hasSettings = sandbox || spelled.some(({ forms }) => forms[0]?.values.length);
  const settings = join(folder, 'settings.json');
  const permissionMode = mode && mode in PERMISSION_MODES ? PERMISSION_MODES[mode] : mode;
  return {
    command: 'claude',
    args: [
      ...(hasSettings ? ['--settings', settings] : []),
      ...(permissionMode ? ['--permission-mode', permissionMode] : []),
      // Without `=`, the flag would take the user's prompt as one more folder.
      ...policy.directories.map((directory) => `--add-dir=${directory}`),
      ...args,
    ],
    env: {},
    files: hasSettings ? { [settings]: jsonFile({ permissions, ...sandbox }) } : {},
    notEnforced: spelled.flatMap(({ rule, forms }) => {
      const why = forms.at(-1)?.why;
      return why ? notEnforced(rule, why) : [];
    }),
    notes: [...(mode ? [`Mode ${mode}: ${{ ...MODES, ...RUN_MODES }[mode]}.`] : []), ...(advice?.notes ?? [])],
    cautions: advice?.cautions,
  };
}
