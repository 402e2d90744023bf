import { join } from 'node:path';
import { refusalAt } from '../../basics/errors.ts';
import { isObject, objectIn, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import { EFFECTS } from '../../model/rule.ts';
import { jsonFile } from '../../text/quote.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { approvalMode, CTRLYOKE_MODES } from '../common/gemini-family.ts';
import { gapsIn, outcomeWith } from '../common/outcomes.ts';
import { viewForRun } from '../common/path-reach.ts';
import { hasOption, inMode, listOption, withOptions } from '../common/run-options.ts';
import { readSettings } from '../common/settings-file.ts';
import { defaultsFile, isTrusted, settingsOff, VERSION } from './files.ts';
import { modeNamed } from './layers.ts';
import { NEAREST_MODES } from './read.ts';
import { autoNotes, modeIn, outcomeOf } from './write.ts';

/** Our file takes the place of the system's defaults, so it carries those too. No flag takes an ask. */
function defaultsWith(entries: Wanted[], snapshot: Snapshot): string {
  const { file, value = { $version: VERSION }, problem } = readSettings(snapshot, defaultsFile(snapshot));
  if (problem) throw refusalAt(file, problem);
  const permissions = { ...objectIn(valueAt(value, ['permissions'])) };
  for (const effect of EFFECTS) {
    const ours = entries.flatMap(({ path, value }) => (path[1] === effect ? String(value) : []));
    permissions[effect] = [...new Set([...stringsIn(permissions[effect]), ...ours])];
  }
  return jsonFile({ ...(isObject(value) && value), permissions });
}

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { cwd, platform } = snapshot;
  const { policy, args, folder } = request;
  const setting = inMode(request, 'Qwen Code', { ...NEAREST_MODES, ...CTRLYOKE_MODES });
  const trusted = isTrusted(snapshot, cwd);
  const { options, mode: given } = approvalMode(args, setting);
  const mode = modeNamed(given) ?? modeIn(snapshot, trusted ? cwd : undefined);
  const off = settingsOff(snapshot) ?? ['--bare', '--safe-mode'].find((name) => hasOption(args, name));
  const file = join(folder, 'settings.json');
  const setup = { file, view: viewForRun(cwd, snapshot), platform, mode };
  const outcomes = policy.rules.map((rule) =>
    off ? outcomeWith(rule, [], `${off} makes Qwen Code skip all settings`) : outcomeOf(rule, setup),
  );
  const entries = outcomes.flatMap((outcome) => outcome.entries);
  const notes = autoNotes(outcomes, mode);
  if (mode === 'auto-edit')
    notes.push('In auto-edit, Qwen Code also fetches URLs, and reads and writes outside the folder, unprompted.');
  if (!trusted)
    notes.push('Qwen Code does not trust this folder. Until you do, it starts only in default or plan mode.');
  return {
    command: 'qwen',
    args: withOptions(args, [...listOption('--include-directories', policy.directories), ...options]),
    env: entries.length > 0 ? { QWEN_CODE_SYSTEM_DEFAULTS_PATH: file } : {},
    files: entries.length > 0 ? { [file]: defaultsWith(entries, snapshot) } : {},
    notEnforced: gapsIn(outcomes),
    notes,
  };
}
