import { oncePer } from '../../../basics/collections.ts';
import { NotAttempted } from '../../../basics/errors.ts';
import { isOnPath } from '../../../engine/places.ts';
import type { Place, Snapshot } from '../../../model/place.ts';
import { setting, trustedLayers } from '../layers.ts';

export const SANDBOX_KEYS = [
  ['enabled', true, 'shell commands run in the sandbox'],
  ['failIfUnavailable', true, 'Claude Code refuses to start where it cannot have one'],
  ['allowUnsandboxedCommands', false, 'an agent cannot ask to leave it'],
  ['autoAllowBashIfSandboxed', false, 'commands still need an allow, which 2.1.220 would waive'],
] as const;

/** A user who has chosen to waive prompts in the sandbox keeps that. */
export function sandboxKeys(place: Place): (typeof SANDBOX_KEYS)[number][] {
  const layers = trustedLayers(place, place.root ?? place.cwd);
  const isWaived = setting(layers, ['sandbox', 'autoAllowBashIfSandboxed'])?.value === true;
  return SANDBOX_KEYS.filter(([key]) => key !== 'autoAllowBashIfSandboxed' || !isWaived);
}

/** Whether a sandbox that is not this repository's `--sandbox` may be on. The user's file is read in any repository. */
export const mayMeetOtherSandbox = oncePer((snapshot: Snapshot): boolean => {
  if (snapshot.scope === 'global') return true;
  if (snapshot.record.entries.some(({ path }) => path.join('.') === 'sandbox.enabled')) return false;
  return setting(trustedLayers(snapshot, snapshot.root), ['sandbox', 'enabled'])?.value === true;
});

const NEEDS = ['bwrap', 'socat'];

const NOTES = [
  'In the sandbox a command writes only in the working folders, and each new network host prompts. A denied read holds for the files that exist when a command starts; one for any folder, such as .env, holds in this repository and under the start folder.',
  'On Linux the sandbox needs bubblewrap and socat. Inside it `git status` lists placeholders such as .bashrc and .mcp.json, and `git add -A` fails: add files by name.',
];

/** What a plan must say before it turns the sandbox on. */
export function sandboxAdvice(place: Place): { notes: string[]; cautions: string[] } {
  if (place.platform === 'win32') {
    throw new NotAttempted('Claude Code has no sandbox on Windows, so it would refuse to start.', 'Use it in WSL 2.');
  }
  const missing = place.platform === 'linux' ? NEEDS.filter((program) => !isOnPath(program, place)) : [];
  const caution = `Claude Code will refuse to start, as PATH has no ${missing.join(' or ')}. Install the packages bubblewrap and socat.`;
  return { notes: NOTES, cautions: missing.length > 0 ? [caution] : [] };
}
