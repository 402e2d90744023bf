// What Gemini CLI and its fork, Qwen Code, have in common.

import { NotAttempted, unlessRefused } from '../../basics/errors.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Finding } from '../../model/finding.ts';
import type { Wanted, Writing } from '../../model/outcome.ts';
import type { Place } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { settingGaps } from './outcomes.ts';
import { hasOption, valuesOf } from './run-options.ts';

export const notTrusted = (command: string, file: string, folder: string): Finding => ({
  code: 'not-trusted',
  name: folder,
  detail: `${command} skips the settings of a folder that it does not trust, denies included.`,
  remedy: `Start ${command} there and trust the folder, or add ${JSON.stringify(folder)}: "TRUST_FOLDER" to ${file}.`,
  file,
});

/** Both put the environment's value in place of this in any string of their settings. */
export const VARIABLE = /\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})/g;
export const namesVariable = (text: string): boolean => text.search(VARIABLE) >= 0;

/** The looser modes of both skip some rules, which another item may bring, so those are left to `run`. */
export const writtenMode = ({ mode }: Policy): string | undefined =>
  mode === 'default' || mode === 'plan' ? mode : undefined;

const FOLDERS_KEY = ['context', 'includeDirectories'];

/** A policy's extra folders and mode, in the settings file of either. */
export function foldersAndMode(
  policy: Policy,
  cli: string,
  file: string,
  modeKey: string[],
): Pick<Writing, 'settings' | 'skipped'> {
  const settings = policy.directories
    .filter((folder) => !namesVariable(folder))
    .map((value): Wanted => ({ file, kind: 'element', path: FOLDERS_KEY, value, reason: 'an extra folder' }));
  const value = writtenMode(policy);
  if (value) settings.push({ file, kind: 'member', path: modeKey, value, reason: 'the mode that it starts in' });
  const see = `see \`git setup-cli run ${cli}\``;
  const skipped = [
    ...settingGaps(
      { directories: policy.directories.filter(namesVariable) },
      `its settings read $ as a variable; ${see}`,
    ),
    ...(value
      ? []
      : settingGaps({ mode: policy.mode }, `its settings hold only the modes default and plan safely; ${see}`)),
  ];
  return { settings, skipped };
}

/** For `--approval-mode`: the options to add, and the mode that the run then has. */
export function approvalMode(args: string[], wanted: string | undefined): { options: string[]; mode?: string } {
  const given = hasOption(args, '--yolo', '-y') ? 'yolo' : valuesOf(args, '--approval-mode', '--approvalMode').at(-1);
  if (given !== undefined && wanted !== undefined && given !== wanted) {
    throw new NotAttempted(`the arguments ask for the mode ${given}, and the items for ${wanted}.`, 'Name only one.');
  }
  return { options: wanted && !given ? ['--approval-mode', wanted] : [], mode: given ?? wanted };
}

/** The `NAME=value` lines of a `.env` file, which both load into their own environment. */
export const variablesIn = (file: string, { disk }: Place, skipped: Skipped | undefined): Omit<Setting, 'kind'>[] =>
  // It may be a Python environment or a pipe.
  String(unlessRefused(() => disk.read(file)))
    .split('\n')
    .flatMap((text, index) => {
      const [, key, value] = /^\s*(?:export\s+)?(\w+)\s*=\s*["']?([^\s"']+)/.exec(text) ?? [];
      return key && value ? { key, value, scope: 'shared', file, line: () => index + 1, skipped } : [];
    });

/** What both make of the modes that only `run` takes. */
export const CTRLYOKE_MODES = { custom: 'default', allowAll: 'yolo', dangerouslyAllowAll: 'yolo', none: undefined };
