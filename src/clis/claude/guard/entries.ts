import { Refusal } from '../../../basics/errors.ts';
import { locate } from '../../../engine/places.ts';
import type { Json } from '../../../model/entry.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import { digest } from '../../../text/digest.ts';
import { shellQuote } from '../../../text/quote.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { askBecause, PASS } from './answer.ts';
import { fileOf, GUARD_FILE, HOOK_LIST, PROGRAMS } from './files.ts';
import { needleOf } from './names.ts';
import { switchedOff } from './switched-off.ts';

/** Hooks run in Git Bash on Windows. */
export const shellPath = (path: string, { platform }: Pick<Snapshot, 'platform'>): string =>
  platform === 'win32' ? path.replaceAll('\\', '/') : path;

/**
 * Claude Code allows a call when a hook fails, so the shell turns every failure into an ask. Copilot runs this hook
 * too and ignores `if`: its calls have no `tool_use_id`, and are picked by the script's name.
 */
function handler(script: string, snapshot: Snapshot): Json {
  const needle = needleOf(script);
  const paths = [snapshot.node, locate(snapshot, GUARD_FILE)].map((path) => shellPath(path, snapshot));
  const guard = [...paths, script].map(shellQuote).join(' ');
  const fallback = shellQuote(askBecause('the guard could not check this. See git setup-cli doctor.'));
  const answer = `case $o in ${PASS}) ;; '') echo ${fallback};; *) printf %s "$o";; esac`;
  const run = `o=$(printf %s "$i" | ${guard}) || o=; ${answer}`;
  return {
    type: 'command',
    if: `Bash(*${needle}*)`,
    command: `i=$(cat); case $i in *tool_use_id*|*${needle}*) ${run};; esac`,
  };
}

export function guardEntries(scripts: string[], snapshot: Snapshot): Wanted[] {
  if (scripts.length === 0) return [];
  const [off] = switchedOff(snapshot, [snapshot.root]);
  if (off) throw new Refusal(`${off.file}:${off.line}: ${off.detail}`, off.remedy);
  return [
    ...Object.entries(PROGRAMS).map(([name, reason]): Wanted => {
      const content = String(snapshot.disk.read(snapshot.program(name)));
      return { file: fileOf(name), kind: 'whole', path: [], value: digest(content), content, reason };
    }),
    {
      file: LOCAL_SETTINGS,
      kind: 'element',
      path: HOOK_LIST,
      value: { matcher: 'Bash', hooks: scripts.toSorted().map((script) => handler(script, snapshot)) },
      reason: `asks unless ${scripts.join(', ')} would run as you consented to it`,
    },
  ];
}
