import { valueAt } from '../../../documents/json-value.ts';
import { locate, userFile } from '../../../engine/places.ts';
import type { Json } from '../../../model/entry.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import { shellQuote } from '../../../text/quote.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { TIMEOUT_SECONDS } from '../../common/hook-files.ts';
import { powerShellLine, type Site, shellLine } from '../../common/hook-line.ts';
import {
  type Declaring,
  declaration,
  droppedFile,
  hookSetup,
  PRE_TOOL_USE,
  switchedOff,
  untrusted,
} from '../../common/hook-setup.ts';
import { readConfig } from '../config.ts';
import { userPath } from '../files.ts';
import { hookFiles, hooksSwitch } from '../settings.ts';
import { dialect } from './dialect.ts';
import { trustEntries, trustIn } from './trust.ts';

const HOOKS = '.codex/hooks.json';

/** Codex hands the line to the user's own shell, which may be fish, or on Windows cmd. */
export function groupFor(site: Site): Wanted {
  const command =
    site.snapshot.platform === 'win32'
      ? `powershell -NoProfile -EncodedCommand ${Buffer.from(powerShellLine(site), 'utf16le').toString('base64')}`
      : `exec /bin/sh -c ${shellQuote(shellLine(site))}`;
  return declaration(site.file, PRE_TOOL_USE, { command, timeout: TIMEOUT_SECONDS });
}

function recordedGroups(scope: Site['level'], snapshot: Snapshot): Json[] {
  const { entries } = scope === 'global' ? snapshot.userRecord : snapshot.record;
  return entries.flatMap(({ cli, kind, value }) => (cli === 'codex' && kind === 'element' ? [value] : []));
}

function declare(site: Site): Wanted[] {
  const { level, file, snapshot } = site;
  const group = groupFor(site);
  if (level !== 'global') return [group];
  const trust = trustIn(locate(snapshot, file), group.value, recordedGroups(level, snapshot), snapshot);
  return [group, ...trustEntries(trust, snapshot)];
}

export function switchObstacles(snapshot: Snapshot): HookObstacle[] {
  const off = hooksSwitch(readConfig(snapshot));
  return off ? [switchedOff('features.hooks = false', dialect.title, { file: off.file })] : [];
}

const obstacles: Declaring['obstacles'] = (snapshot, { site, file, planned }) => {
  const scope = site.level;
  const config = userPath(snapshot, 'config.toml');
  const recorded = recordedGroups(scope, snapshot);
  const trust = trustIn(file, (!planned && recorded[0]) || groupFor(site).value, recorded, snapshot);
  const toml = readConfig(snapshot);
  const state = valueAt(toml.layers.find(({ file }) => file === config)?.value, ['hooks', 'state', trust.key]);
  const willTrust = planned && scope === 'global' && trustEntries(trust, snapshot).length > 0;
  const dropped = hookFiles(toml, snapshot).some((layer) => layer.file === file && layer.skipped?.cause === 'invalid');
  const found = [...(dropped ? [droppedFile(file, dialect.title)] : []), ...switchObstacles(snapshot)];
  if (valueAt(state, ['enabled']) === false)
    found.push(switchedOff('enabled = false', dialect.title, { file: config }));
  if (scope === 'repository' && !toml.trusted) {
    const detail = 'Codex skips the hooks of a folder that it does not trust.';
    found.push(untrusted({ detail, remedy: 'Start codex there and trust the folder.', file: config }));
  }
  if (!willTrust && valueAt(state, ['trusted_hash']) !== trust.hash) {
    const ownsKey = scope === 'global' && state !== undefined;
    const remedy = `Trust it with /hooks in Codex${ownsKey ? '' : ', or run `git setup-cli codex --hooks --global`'}.`;
    found.push({ cause: 'unapproved', detail: 'Codex skips a hook until you trust it.', remedy, file });
  }
  return found;
};

function readFrom(snapshot: Snapshot): string[] {
  const ours = locate(snapshot, HOOKS);
  const isPlanned = snapshot.cwd === snapshot.root && !snapshot.disk.stat(ours);
  const read = hookFiles(readConfig(snapshot), snapshot).filter(({ skipped }) => skipped?.cause !== 'unread');
  return isPlanned || read.some(({ file }) => file === ours) ? [ours] : [];
}

export const hook: HookSetup = hookSetup({
  cli: 'codex',
  dialect,
  projectFile: HOOKS,
  userFile: (place) => userPath(place, 'hooks.json'),
  moreUserTargets: (place) => [{ file: userFile(userPath(place, 'config.toml'), place), format: 'lines' }],
  format: 'json',
  keys: [PRE_TOOL_USE.join('.')],
  declare,
  readFrom,
  obstacles,
});
